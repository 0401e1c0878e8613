"""What a newcomer's first commands print."""


def test_a_conflict_is_not_shown_as_a_failure(orders):
    orders.source("orders/compose.yaml", "services:\n  db:\n    image: mysql:8\n")
    for command in ("up", "inbox"):
        line = next(line for line in orders.run(command).out.splitlines() if "Sources disagree" in line)
        assert line.endswith(("MySQL 8", "PostgreSQL 14"))


def test_a_port_answers_what_a_project_listens_on(orders):
    orders.source("orders/Dockerfile", "FROM node:22\nEXPOSE 8000\n")
    orders.up("--yes")
    answer = orders.run("ask", "which port does orders listen on", "--json").json
    assert answer["found"]
    assert "8000" in answer["passages"][0]["text"]


def test_a_readme_titled_by_its_project_names_it_once(site):
    site.source("tea/README.md", "# tea\n\nA journal.\n\nOolong steeps for three minutes.\n")
    site.up("--yes")
    assert "code/tea/README.md:1-5  tea  [source]" in site.run("ask", "oolong steeps").out

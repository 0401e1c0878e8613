import shutil

from support import files_of


def unread(site, *options):
    return [file["id"].removeprefix("code/") for file in site.ok("source", "unread", *options)["files"]]


def test_projects_take_turns_with_their_most_useful_prose(site):
    ordered = [
        "a/README.md",
        "b/README.md",
        "a/docs/adr/0001-x.md",
        "b/docs/design.md",
        "a/CHANGELOG.md",
        "a/README.zh.md",
    ]
    for path in [*ordered, "a/CODE_OF_CONDUCT.md", "a/main.py", "a/private.md", "a/tests/notes.md"]:
        site.source(path, "# Title\n\nSome prose.\n")
    site.source("a/.gitignore", "private.md\n")
    site.source("a/empty.md", "\n")
    before = site.state()
    assert unread(site) == ordered
    assert site.state() == before


def test_a_mark_outlives_the_cache_and_lapses_when_the_words_change(orders):
    readme = orders.code / "orders/README.md"
    (file,) = orders.ok("source", "unread")["files"]
    assert (file["path"], file["entity"], file["lines"], file["changed"]) == (
        str(readme),
        "project-orders",
        5,
        False,
    )
    sources = files_of(orders.code)
    assert orders.ok("source", "unread", "--done", readme, "--channel", "periodic-maintenance")["commit"]
    assert orders.ok("source", "unread", "--done", file["id"])["commit"] is None
    assert files_of(orders.code) == sources
    shutil.rmtree(orders.root / ".wiki")
    readme.write_bytes(readme.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert unread(orders) == []
    readme.write_text("# Orders\n\nNew words.\n")
    assert [file["changed"] for file in orders.ok("source", "unread")["files"]] == [True]


def test_the_budget_holds_and_later_rounds_reach_every_file(site):
    for name in "abc":
        site.source(f"{name}/README.md", "绿茶产于杭州。\n" * 1000)
    seen = []
    for remaining in (2, 2, 2):
        listing = site.ok("source", "unread", "--budget", "500")
        (file,) = listing["files"]
        assert (listing["remaining"], file["lines"], file["tokens"]) == (remaining, 62, 496)
        seen += site.ok("source", "unread", "--done", file["id"])["read"]
    assert len(set(seen)) == 3


def test_the_rest_of_a_long_file_is_offered_later(site):
    site.source("a/README.md", "绿茶产于杭州。\n" * 150)
    parts = []
    while files := site.ok("source", "unread", "--budget", "500")["files"]:
        parts += [(file["first_line"], file["lines"], file["changed"]) for file in files]
        for _ in range(2):  # A repeated mark skips nothing.
            site.ok("source", "unread", "--done", "code/a/README.md")
        shutil.rmtree(site.root / ".wiki")
    assert parts == [(1, 62, False), (63, 124, False), (125, 150, False)]


def test_a_project_that_the_owner_rejected_is_not_offered(site):
    site.source("shop/README.md", "# Shop\n\nSells tea.\n")
    site.up()
    assert unread(site) == ["shop/README.md"]
    site.tick(site.items()[0], "reject")
    site.up()
    assert unread(site) == []


def test_bad_requests_mark_nothing(orders):
    orders.source("orders/.env", "A=1\n")
    good, before = "code/orders/README.md", orders.state()
    for options in (
        ["--done"],
        [good],
        ["--budget", "0"],
        ["--done", good, "code/orders/.env"],
        ["--done", good, "x"],
    ):
        assert orders.run("source", "unread", *options).code == 2
    assert orders.run("source", "unread", "--done", good, "--channel", "main-self").code == 3
    assert orders.state() == before

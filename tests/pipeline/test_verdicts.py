"""Each row of the verdict table, from real files."""

import shutil

from support import files_of, git

PAGE = "facts/projects/orders.md"


def readme(*lines):
    return "# Orders\n\nTakes orders from the shop.\n\n" + "".join(f"{line}\n\n" for line in lines)


def compose(image):
    return f"services:\n  db:\n    image: {image}\n"


def test_unknown_entity_is_one_yellow_item_with_its_facts_and_links(site):
    site.source("orders/README.md", readme("Database: PostgreSQL 14", "Maintainer: Example Maintainer"))
    before = files_of(site.code)
    report = site.up()
    (item,) = site.items()
    assert (report["verdicts"]["create"], item["zone"], item["failed"]) == (1, "yellow", [])
    assert not (site.root / PAGE).exists()
    site.tick(item)
    assert site.up()["inbox"] == 0
    assert site.facts("orders", "database") == {"PostgreSQL 14": "active"}
    assert "[[facts/projects/orders|orders]]" in site.read("facts/technologies/PostgreSQL.md")
    assert "[[facts/projects/orders|orders]]" in site.read("facts/people/Example Maintainer.md")
    assert "Wiki-Approval: inbox-tick" in site.git("log", "-1")
    assert site.up()["commit"] is None
    assert files_of(site.code) == before
    assert site.ok("verify", "--strict") == {"ok": True, "problems": []}
    assert site.git("status", "--porcelain") == ""


def test_dry_run_tells_the_same_and_writes_nothing(site):
    site.source("orders/README.md", readme("Database: PostgreSQL 14"))
    before = site.state()
    planned = site.up("--yes", "--dry-run")
    assert (site.state(), planned["commit"]) == (before, None)
    assert site.up("--yes")["changes"] == planned["changes"] != []


def test_ignored_path_is_counted_and_never_read(site):
    site.source("orders/README.md", readme())
    site.source("orders/.gitignore", "package.json\n")
    site.source("orders/package.json", '{"version": "9.9.9"}')
    assert site.up("--yes")["verdicts"]["ignore"] == 1
    assert site.facts("orders", "version") == {}


def test_rejected_project_is_ignored_even_after_it_changes(site):
    site.source("orders/README.md", readme())
    site.up()
    site.tick(site.items()[0], "reject")
    site.up()
    site.source("orders/README.md", readme("License: MIT"))
    report = site.up("--yes")
    assert (report["verdicts"]["ignore"], report["commit"]) == (1, None)
    site.ok("inbox", "reopen", "orders")
    site.up("--yes")
    assert site.facts("orders", "license") == {"MIT": "active"}


def test_hand_edits_stay_and_a_deleted_fact_stays_deleted(orders):
    text = "".join(line for line in orders.read(PAGE).splitlines(True) if "version::" not in line)
    orders.write(
        PAGE, text.replace("type: project\n", "type: project\ntags: [shop]\n") + "\nMy own thoughts.\n"
    )
    orders.source("orders/README.md", readme("Database: PostgreSQL 16"))
    assert orders.up()["verdicts"]["ignore"] == 1
    assert orders.facts("orders", "version") == {}
    assert "tags: [shop]\n" in orders.read(PAGE) and "\nMy own thoughts.\n" in orders.read(PAGE)
    assert orders.git("log", "-1", "--skip=1", "--format=%s") == "Save edits made by hand"


def test_a_deleted_page_is_not_made_again(orders):
    (orders.root / PAGE).unlink()
    orders.source("orders/README.md", readme("License: MIT"))
    assert orders.up("--yes")["verdicts"]["create"] == 0
    assert not (orders.root / PAGE).exists()


def test_a_line_that_does_not_parse_is_kept_and_warned_about(orders):
    orders.edit(PAGE, "- version:: 1.0.0", "- version is 1.0.0")
    report = orders.up()
    assert any(f"{PAGE}:" in warning for warning in report["warnings"])
    orders.edit(PAGE, "- version is", "- version::")
    orders.source("orders/package.json", '{"version": "2.0.0"}')
    orders.up()
    assert orders.facts("orders", "version") == {"2.0.0": "active", "1.0.0": "history"}


def test_changed_value_is_green_and_the_old_one_moves_to_history(orders):
    orders.source("orders/README.md", readme("Database: PostgreSQL 16"))
    report = orders.up()
    assert [(c["zone"], c["summary"]) for c in report["changes"]] == [
        ("green", "database: PostgreSQL 14 → PostgreSQL 16")
    ]
    assert orders.facts("orders", "database") == {"PostgreSQL 16": "active", "PostgreSQL 14": "history"}
    assert "PostgreSQL 14 → PostgreSQL 16" in orders.read(report["report"])
    assert report["report"] in orders.git("show", "--name-only")


def test_what_a_manifest_no_longer_lists_moves_to_history(orders):
    orders.source("orders/package.json", '{"version": "1.0.0", "dependencies": {}}')
    assert orders.up()["inbox"] == 0
    assert orders.facts("orders", "dependency") == {"left-pad ^1.3.0": "history"}


def test_half_saved_manifest_keeps_its_facts(orders):
    orders.source("orders/package.json", '{"version": "1.')
    for _ in range(2):
        report = orders.up()
        assert report["commit"] is None and "code/orders/package.json" in report["warnings"][0]


def test_new_fact_and_a_second_source_are_green(orders):
    orders.source("orders/compose.yaml", compose("postgres:14"))
    orders.source("orders/README.md", readme("Database: PostgreSQL 14", "License: MIT"))
    assert orders.up()["inbox"] == 0
    facts = {fact["attribute"]: fact for fact in orders.ok("facts", "orders")["facts"]}
    assert facts["license"]["value"] == "MIT"
    assert [e["quote"] for e in facts["database"]["evidence"]] == [
        "Database: PostgreSQL 14",
        "image: postgres:14",
    ]
    (orders.code / "orders/compose.yaml").unlink()
    assert orders.up()["inbox"] == 0
    assert "compose.yaml" not in orders.read(PAGE)


def test_a_quote_that_only_moved_writes_nothing_but_reads_at_its_new_line(orders):
    orders.source("orders/README.md", readme("Some more prose.", "Database: PostgreSQL 14"))
    assert orders.up()["commit"] is None
    (fact,) = [f for f in orders.ok("facts")["facts"] if f["attribute"] == "database"]
    assert fact["evidence"][0]["line"] == 7


def test_gone_quote_is_stale_until_archived(orders):
    orders.source("orders/README.md", readme())
    assert orders.up("--yes")["verdicts"]["archive"] == 1
    assert orders.facts("orders", "database") == {"PostgreSQL 14": "stale"}
    assert orders.up()["commit"] is None
    orders.tick(orders.items()[0])
    assert orders.up()["inbox"] == 0
    assert orders.facts("orders", "database") == {"PostgreSQL 14": "history"}
    assert "orders" not in orders.read("facts/technologies/PostgreSQL.md")


def test_a_stale_fact_can_be_kept_as_the_owners_word(orders):
    orders.source("orders/README.md", readme())
    orders.up()
    orders.tick(orders.items()[0], "reject")
    orders.up()
    assert orders.facts("orders", "database") == {"PostgreSQL 14": "active"}
    assert (orders.up()["commit"], orders.ok("verify", "--strict")["ok"]) == (None, True)


def test_a_stale_fact_recovers_when_its_file_returns(orders):
    text = (orders.code / "orders/README.md").read_text()
    (orders.code / "orders/README.md").unlink()
    assert orders.up()["inbox"] == 1
    orders.source("orders/README.md", text)
    assert orders.up()["inbox"] == 0
    assert orders.facts("orders", "database") == {"PostgreSQL 14": "active"}


def test_older_checkout_is_yellow(orders):
    old = (orders.code / "orders/README.md").read_text()
    orders.source("orders/README.md", readme("Database: PostgreSQL 16"))
    orders.up()
    orders.source("orders/README.md", old)
    orders.up("--yes")
    (item,) = orders.items()
    assert (item["verdict"], item["zone"]) == ("update", "yellow")
    assert orders.facts("orders", "database")["PostgreSQL 16"] == "active"
    orders.tick(item)
    orders.up()
    assert "database:: [[facts/technologies/PostgreSQL|PostgreSQL]] 14" in orders.read(PAGE)
    assert orders.facts("orders", "database")["PostgreSQL 16"] == "history"


def test_new_relation_is_yellow_also_in_chinese(orders):
    orders.edit(PAGE, "type: project\n", "type: project\naliases: [订单系统]\n")
    orders.source("billing/README.md", "# Billing\n\nSends invoices.\n")
    orders.up("--yes")
    orders.source("billing/README.md", "# Billing\n\nSends invoices.\n\n每晚从订单系统读取数据。\n")
    assert orders.up()["verdicts"]["link"] == 1
    assert "订单系统" not in orders.read("facts/projects/billing.md")
    orders.up("--yes")
    assert "[[facts/projects/orders|订单系统]]" in orders.read("facts/projects/billing.md")


def test_same_remote_is_a_merge_with_its_reason_in_evolution(site):
    for name, line in (("orders", "License: MIT"), ("orders-copy", "Database: SQLite")):
        site.source(f"{name}/README.md", readme(line))
        git(site.code / name, "init", "-q")
        git(site.code / name, "remote", "add", "origin", "https://example.com/shop/orders.git")
    site.write("note.md", "See [[facts/projects/orders-copy]].\n")
    assert site.up("--yes")["verdicts"]["merge"] == 1
    site.write("facts/projects/orders-copy.md", site.read("facts/projects/orders-copy.md") + "\nMy remark.\n")
    site.tick(site.items()[0])
    assert site.up()["inbox"] == 0
    assert not (site.root / "facts/projects/orders-copy.md").exists()
    assert site.facts("orders-copy", "database") == {"SQLite": "active"}
    assert site.facts("orders", "license") == {"MIT": "active"} and "My remark." in site.read(PAGE)
    assert site.read("note.md") == "See [[facts/projects/orders]].\n"
    assert "same remote" in next((site.root / "evolution").glob("*.md")).read_text()
    assert (site.up()["commit"], site.ok("verify", "--strict")["problems"]) == (None, [])


def test_an_alias_that_is_another_pages_title_is_a_merge(orders):
    orders.source("shop/README.md", "# Shop\n\nThe old name of it.\n")
    orders.up("--yes")
    orders.edit(PAGE, "type: project\n", "type: project\naliases: [shop]\n")
    assert orders.up("--yes")["verdicts"]["merge"] == 1


def test_moved_file_is_followed(orders):
    (orders.code / "orders/web").mkdir()
    (orders.code / "orders/package.json").rename(orders.code / "orders/web/package.json")
    assert orders.up()["inbox"] == 0
    facts = [f for f in orders.ok("facts", "orders")["facts"] if f["attribute"] == "version"]
    assert [(f["component"], f["status"], f["evidence"][0]["source"]) for f in facts] == [
        ("web", "active", "code/orders/web/package.json")
    ]
    assert orders.up()["commit"] is None


def test_renamed_project_folder_keeps_its_page(orders):
    (orders.code / "orders").rename(orders.code / "shop-orders")
    report = orders.up()
    assert (report["inbox"], report["offline"]) == (0, [])
    assert "code/orders/" not in orders.read(PAGE)
    assert orders.facts("shop-orders", "database") == {"PostgreSQL 14": "active"}
    assert (orders.up()["commit"], orders.ok("verify", "--strict")["ok"]) == (None, True)


def test_absent_or_empty_project_is_offline(orders):
    orders.source("other/README.md", "# Other\n\nSomething else entirely.\n")
    orders.up("--yes")
    shutil.rmtree(orders.code / "orders")
    page = orders.read(PAGE)
    assert (orders.up()["inbox"], orders.read(PAGE)) == (1, page)
    (orders.code / "orders").mkdir()
    assert orders.up()["commit"] is None
    assert orders.ok("status")["offline"] == ["code/orders"]
    shutil.rmtree(orders.code)
    assert orders.up()["commit"] is None
    assert orders.ok("status")["offline"] == ["code"]
    assert orders.facts("orders", "database") == {"PostgreSQL 14": "active"}


def test_a_new_commit_alone_changes_nothing(site):
    site.source("orders/README.md", readme())
    git(site.code / "orders", "init", "-q")
    git(site.code / "orders", "commit", "-q", "--allow-empty", "-m", "first", "--date", "2020-03-04T10:00:00")
    site.up("--yes")
    assert "first_activity" in site.read(PAGE)
    git(site.code / "orders", "commit", "-q", "--allow-empty", "-m", "second")
    assert site.up()["commit"] is None


def test_a_note_with_a_technologys_name_gets_the_link_and_no_twin(site):
    site.write("Tools/PostgreSQL.md", "My notes.\n")
    site.source("orders/README.md", readme("Database: PostgreSQL 14"))
    site.up("--yes")
    assert "[[Tools/PostgreSQL|PostgreSQL]]" in site.read(PAGE)
    assert site.read("Tools/PostgreSQL.md") == "My notes.\n"
    assert not list((site.root / "facts/technologies").glob("Postgre*"))


def test_source_text_stays_inert(site):
    site.source(
        "orders/package.json", '{"description": "Uses [[x]] <script> <% x %> [^1] - [x] approve {{y}}"}'
    )
    site.up()
    texts = [site.read("_system/inbox.md")]
    assert site.up()["commit"] is None
    site.up("--yes")
    for text in [*texts, site.read(PAGE), site.read("facts/projects/INDEX-projects.md")]:
        assert "Uses" in text and not any(s in text for s in ("[[x", "<script", "<%", "[^1]", "[x]", "{{"))
    assert list(site.facts("orders", "description")) == [
        "Uses [[x]] <script> <% x %> [^1] - [x] approve {{y}}"
    ]


def test_deleting_the_cache_changes_no_answer(orders):
    orders.source("orders/compose.yaml", compose("mysql:8"))
    orders.edit(PAGE, "- version:: 1.0.0", "- version:: 1.5.0")
    orders.up("--yes")

    def answers():
        report = orders.up()
        asked = [
            orders.ok(*c.split()) for c in ("facts", "inbox", "search orders", "status", "verify", "list")
        ]
        return report["commit"], report["verdicts"], asked

    before = answers()
    shutil.rmtree(orders.root / ".wiki")
    after = answers()
    assert after[:2] == before[:2] == (None, before[1])
    for answer, earlier in zip(after[2], before[2], strict=True):
        assert answer == earlier


def test_a_file_that_is_only_read_differently_is_not_said_to_have_lost_a_fact(site):
    site.source("tea/README.md", "# Tea\n\nSells tea online.\n")
    site.source("tea/package.json", '{"name": "tea", "description": "Sells tea online."}')
    site.up("--yes")
    (site.code / "tea/README.md").rename(site.code / "tea/GUIDE.md")
    summaries = [change["summary"] for change in site.up("--yes")["changes"]]
    assert any(summary.endswith("no longer quoted from code/tea/GUIDE.md") for summary in summaries)

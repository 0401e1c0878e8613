import os

from support import files_of

from vault_tool.markdown.header import read_header
from vault_tool.pages.tree import children
from vault_tool.vault import fresh_cache

LINKING = (
    '\ufeff---\r\nrelated: "[[{0}]]"\r\n---\r\n| a |\r\n|---|\r\n| [[{0}\\|tea]] |\r\n\r\n'
    "[[{0}#Heading]] ![[{0}#^id]] [x]({1}.md) [[{2}]] [[gone]] `[[My Note]]`  \r\n\r\n"
    "~~~\r\nif [[ -d out ]]; [[My Note]]\r\n~~~"
)


def titles(site, parent, sort="manual"):
    with fresh_cache(site.vault_dir) as cache:
        return [node.title for node in children(cache, parent, sort)]


def test_rename_changes_only_link_targets_and_undo_restores_them(site, page):
    site.write("My Note.md", "# Heading\nOolong. ^id\n")
    site.write("links.md", LINKING.format("My Note", "My%20Note", "my note"))
    site.ok("golden", "add", "oolong", "My Note")
    before = files_of(site.root)
    assert page("rename", "My Note", "乌龙 tea", "--reason", "Clearer")["path"] == "乌龙 tea.md"
    assert site.read("links.md") == LINKING.format("乌龙 tea", "乌龙%20tea", "乌龙 tea")
    assert site.read("乌龙 tea.md") == "---\naliases: [My Note]\n---\n# Heading\nOolong. ^id\n"
    assert [link["target"] for link in site.ok("links")["broken"]] == ["gone"]
    assert [(q["path"], q["passed"]) for q in site.ok("golden", "run")["queries"]] == [("乌龙 tea.md", True)]
    assert "Clearer" in next((site.root / "evolution").glob("*.md")).read_text("utf-8")
    site.ok("undo")
    assert files_of(site.root) == before


def test_links_that_may_not_change_get_a_redirect(site, page):
    fixed = {"self/thoughts/mine.md": "[[tea]]\n", "private.md": "[[tea]]\n", "raw/clip.md": "[[tea]]\n"}
    site.write(".gitignore", site.read(".gitignore") + "private.md\n")
    for path, text in {**fixed, "tea.md": "Green.\n"}.items():
        site.write(path, text)
    page("rename", "tea", "cha")
    assert {path: site.read(path) for path in fixed} == fixed and "[[cha|cha]]" in site.read("tea.md")
    assert site.ok("read", "tea")["path"] == "cha.md"
    assert page("rename", "cha", "tea")["path"] == "tea.md"
    assert site.read("tea.md").endswith("Green.\n") and not site.ok("links")["broken"]
    site.ok("undo")
    assert "[[cha|cha]]" in site.read("tea.md") and site.read("cha.md").endswith("Green.\n")


def test_rename_to_another_case_or_a_taken_name(site, page, refused):
    site.write("tea.md", "Green.\n")
    site.write("notes/milk.md", "[[tea]]\n")
    assert page("rename", "tea", "Tea")["path"] == "Tea.md"
    assert "notes/milk.md" in refused(2, "page", "rename", "Tea", "Milk")
    assert page("rename", "Tea", "a/b")["path"] == "a-b.md"
    assert site.ok("read", "a/b")["path"] == "a-b.md" and site.read("notes/milk.md") == "[[a-b]]\n"


def test_up_follows_a_renamed_project(orders, page):
    page("rename", "orders", "Shop")
    page("rename", "PostgreSQL", "Postgres")
    orders.source("orders/README.md", "# Orders\n\nTakes orders from the shop.\n\nDatabase: PostgreSQL 16\n")
    assert orders.up("--yes")["verdicts"]["create"] == 0
    assert orders.facts("Shop", "database") == {"PostgreSQL 16": "active", "PostgreSQL 14": "history"}
    assert orders.ok("verify", "--strict")["ok"]


def test_merge_keeps_the_facts_text_and_names_of_both(orders, page):
    orders.source("shop/README.md", "# Shop\n\nLicense: MIT\n")
    orders.up("--yes")
    page("append", "shop", "My words.")
    orders.write("a.md", "[[shop]]\n")
    before = files_of(orders.root)
    path = page("merge", "shop", "orders")["path"]
    assert orders.facts("orders", "license") == {"MIT": "active"} and orders.facts("orders", "database")
    assert "My words." in orders.read(path) and orders.read("a.md") == "[[orders]]\n"
    assert orders.ok("read", "shop")["path"] == path
    orders.ok("undo")
    pages = {name: text for name, text in files_of(orders.root).items() if "decisions.jsonl" not in name}
    assert pages == before and orders.up("--yes")["commit"] is None


def test_merge_carries_relative_links_but_not_trust(site, page):
    site.write("a/one.md", "---\nby: owner\nsource: book\n---\n![](./cup.png)\n")
    site.write("a/cup.png", b"\x89PNG")
    site.write("b/two.md", '---\nparent: "[[one]]"\n---\nTwo.\n')
    page("merge", "one", "two")
    assert read_header(site.read("b/two.md")).fields == {"source": "book", "aliases": ["one"]}
    assert "![](../a/cup.png)" in site.read("b/two.md")


def test_archive_and_delete_keep_links_and_sources_and_can_be_restored(orders, page, refused):
    path, sources = "facts/projects/orders.md", files_of(orders.code)
    page("set", "orders", "status", "provisional")
    orders.write(path, orders.read(path) + "\nBy hand.\n")
    text = orders.read(path)
    for away, back in (("archive", "unarchive"), ("delete", "restore")):
        page(away, "orders")
        assert ("By hand." in orders.read(path)) == (away == "archive")
        assert orders.up("--yes")["commit"] is None and not orders.ok("links")["broken"]
        assert path not in [hit["path"] for hit in orders.ok("search", "orders")["hits"]]
        page(back, "orders")
        assert orders.read(path) == text
    assert files_of(orders.code) == sources
    refused(2, "page", "restore", "orders")


def test_restored_text_follows_renames_and_keeps_its_broken_links(site, page, refused):
    site.write("tea.md", "[[milk]] and [[gone]]\n")
    site.write("milk.md", "White.\n")
    page("delete", "tea")
    assert "is deleted" in refused(2, "page", "append", "tea", "More.")
    page("rename", "milk", "cream")
    site.write("tea.md", site.read("tea.md") + "Typed on the stub.\n")
    page("new", "tea")
    assert "“gone” leads to no file" in site.run("page", "restore", "tea", "--yes").err
    assert site.read("tea.md") == "[[cream]] and [[gone]]\n\nTyped on the stub.\n"


def test_a_file_removed_by_hand_is_restored(site, page, refused):
    path = page("new", "Tea", "--body", "Green.")["path"]
    text = site.read(path)
    for saving in (False, True):
        (site.root / path).unlink()
        assert not saving or site.ok("save")["commit"]
        page("restore", "Tea")
        assert site.read(path) == text
    (site.root / "self/identity.md").unlink()
    refused(3, "page", "restore", "identity")


def test_the_tree(site, page, refused):
    for number, name in enumerate(("b", "c", "a", "top", "deep/d")):
        os.utime(site.write(f"notes/{name}.md", "Text.\n"), (number, number))
    assert titles(site, None) == ["notes", "self"]
    assert titles(site, "notes/") == ["deep", "a", "b", "c", "top"]
    assert titles(site, "notes", "updated") == ["deep", "top", "a", "c", "b"]
    for name in "abc":
        page("move", name, "top")
    for name, position, order in (("a", 3, "bca"), ("a", 1, "abc"), ("c", 2, "acb"), ("b", 2, "abc")):
        page("move", name, "top", "--position", position)
        assert titles(site, "notes/top.md") == list(order)
    page("move", "a", "top", "--position", 9)
    page("pin", "c")
    assert titles(site, "notes/top.md") == list("cba") and titles(site, "notes/top.md", "title") == list(
        "cab"
    )
    assert "under itself" in refused(2, "page", "move", "top", "a")
    page("rename", "top", "peak")
    assert "  peak\n    c (pinned)\n    b\n    a\n" in site.run("list", "--tree").out
    page("move", "a")
    assert site.read("notes/a.md") == "Text.\n"


def test_no_header_hides_a_note_from_the_tree(site):
    parents = {
        "a": "[[b]]",
        "b": '"[[a]]"',
        "c": '"[[c]]"',
        "d": '"[[gone]]"',
        "e": "old",
        "f": "{x: 1}",
        "g": "",
    }
    for name, parent in parents.items():
        site.write(f"{name}.md", f"---\nparent: {parent}\norder: nan\n---\n")
    site.write("old.md", "---\nstatus: archived\n---\n")
    rows = {
        row["title"]: row["parent"] for row in site.ok("list", "--tree")["tree"] if "/" not in row["path"]
    }
    assert rows == dict.fromkeys(parents) | {"b": "a.md"}

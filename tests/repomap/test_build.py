import shutil

import pytest
from support import Site, fake_token, files_of, git, put

from vault_tool.markdown.links import find_links
from vault_tool.repomap import grouping

FOLDER = "facts/context/shop"
OVERVIEW, TABLE = f"{FOLDER}/shop code map.md", f"{FOLDER}/shop symbols.md"
BILLING = f"{FOLDER}/shop symbols in billing.md"


@pytest.fixture
def shop(tmp_path):
    folder = tmp_path / "shop"
    put(folder / "cart.py", "class Cart:\n    def add(self, item): ...\n")
    put(folder / "package.json", '{\n"description": "A shop.",\n"dependencies": {\n"koa": "^2.0.0"\n}\n}\n')
    git(folder, "init", "-q")
    commit(folder)
    return folder


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", "Work")


def build(site, folder, *options):
    return site.ok("repo", "build", folder, *options)


def status(site):
    (found,) = site.ok("repo", "status")["maps"]
    return found


def test_a_first_build_needs_confirmation_and_a_rebuild_does_not(site, shop):
    before, source = site.state(), files_of(shop)
    assert site.run("repo", "build", shop).code == 3
    assert site.state() == before
    assert build(site, shop, "--yes")["overview"] == OVERVIEW
    assert "| 2 | `Cart.add` | `def add(self, item)` |" in site.read(TABLE)
    assert "koa ^2.0.0" in site.read(f"{FOLDER}/shop tech stack.md")
    assert files_of(shop) == source
    assert not any(str(shop).encode() in content for content in files_of(site.root).values())
    put(shop / "pay.go", "package a\nfunc Pay() {}\n")
    again = build(site, shop)
    assert again["parsed"] == 1
    assert "`func Pay()`" in site.read(TABLE)
    assert site.ok("verify", "--strict")["ok"]
    assert site.ok("facts")["facts"] == []


def test_commits_that_change_nothing_mapped_age_the_map_but_not_the_vault(site, shop):
    build(site, shop, "--yes")
    put(shop / "cart.py", "class Cart:\n    def add(self, item): return 1\n# A remark.\n")
    for _ in range(19):
        commit(shop)
    assert (status(site)["behind"], status(site)["state"]) == (19, "fresh")
    commit(shop)
    shutil.rmtree(site.root / ".wiki")
    assert status(site)["state"] == "stale"
    assert build(site, shop)["commit"] is None
    assert (status(site)["behind"], status(site)["state"]) == (0, "fresh")


def test_a_clone_does_not_know_where_the_repository_is(site, shop, tmp_path):
    build(site, shop, "--yes")
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", site.root, "clone")
    clone = Site(tmp_path / "clone", site.code)
    assert (status(clone)["path"], status(clone)["state"]) == (None, "offline")
    assert {page["ownership"] for page in status(clone)["pages"]} == {"rebuildable"}
    assert build(clone, shop)["commit"] is None
    assert status(clone)["state"] == "fresh"


def test_an_edited_page_is_the_owners_until_handed_back(site, shop):
    build(site, shop, "--yes")
    site.edit(TABLE, "Modules", "Mine. Modules")
    (site.root / FOLDER / "shop tech stack.md").unlink()
    shutil.rmtree(site.root / ".wiki")
    mine = site.read(TABLE)
    put(shop / "pay.py", "def pay(): ...\n")
    assert build(site, shop)["taken_over"] == [TABLE]
    assert site.read(TABLE) == mine
    assert "tech stack" not in site.read(OVERVIEW)
    (gone,) = [page for page in status(site)["pages"] if page["ownership"] == "ignored"]
    assert site.run("repo", "mark", TABLE, "rebuildable").code == 3
    site.ok("repo", "mark", TABLE, "rebuildable", "--yes")
    site.ok("repo", "mark", gone["id"], "rebuildable", "--yes")
    site.ok("repo", "mark", "shop directories", "ignored", "--yes")
    assert build(site, shop)["removed"] == [f"{FOLDER}/shop directories.md"]
    assert "def pay()" in site.read(TABLE)
    assert "Mine." in site.git("show", f"HEAD~1:{TABLE}")
    assert "tech stack" in site.read(OVERVIEW)
    assert build(site, shop)["commit"] is None
    assert site.ok("verify", "--strict")["ok"]


def test_a_removed_modules_page_goes_without_breaking_a_link(site, shop, monkeypatch):
    monkeypatch.setattr(grouping, "ROWS", 2)
    put(shop / "billing/bill.py", "def bill(): ...\ndef refund(): ...\n")
    build(site, shop, "--yes")
    note = site.write("note.md", "See [[shop symbols in billing]].\n")
    shutil.rmtree(shop / "billing")
    build(site, shop)
    assert "type: redirect" in site.read(BILLING)
    assert site.ok("verify", "--strict")["ok"]
    assert build(site, shop)["commit"] is None
    note.unlink()
    assert build(site, shop)["removed"] == [BILLING]
    assert site.ok("verify", "--strict")["ok"]


def test_only_what_may_be_read_is_mapped_and_the_unparsed_are_named(site, shop, tmp_path):
    for path in (
        "node_modules/a.js",
        "dist/a.js",
        "src/build/a.py",
        "out/a.py",
        ".ssh/a.py",
        "sub/private.py",
    ):
        put(shop / path, "def hidden(): ...\nfunction hidden() {}\n")
    put(shop / "sub/.gitignore", "private.py\n")
    (shop / "link.py").symlink_to(put(tmp_path / "outside/a.py", "def hidden(): ...\n"))
    (shop / "linked").symlink_to(tmp_path / "outside")
    put(shop / "torn.py", "def whole(): ...\n\ndef torn(:\n")
    put(shop / "gbk.py", "# 订单\r\n\r\ndef 结账(金额): ...\r\n".encode("gbk"))
    assert build(site, shop, "--yes")["unparsed"] == ["torn.py"]
    table = site.read(TABLE)
    assert "hidden" not in table
    assert "| 1 | `whole` |" in table
    assert "| 3 | `结账` |" in table
    assert "`torn.py`" in site.read(OVERVIEW)


def test_a_part_of_a_repository_obeys_the_gitignore_above_it(site, shop):
    put(shop / ".gitignore", "local_*.py\n")
    put(shop / "api/local_keys.py", "def hidden(): ...\n")
    put(shop / "api/app.py", "def serve(): ...\n")
    assert build(site, shop / "api", "--yes")["symbols"] == 1


def test_signatures_are_inert_and_secrets_do_not_fail_the_build(site, shop):
    put(
        shop / "odd.py",
        f"def a(key='{fake_token()}'): ...\ndef b(x: A | B = [[gone]], y='<% z %> <script>[^1]'): ...\n",
    )
    site.write("shop code map.md", "Mine.\n")
    site.write("note.md", "[[shop code map]]\n")
    assert build(site, shop, "--yes")["overview"] == f"{FOLDER}/shop code map (2).md"
    table = site.read(TABLE)
    assert [link.label for link in find_links(table)] == ["shop code map"]
    assert not any(active in table for active in ("<%", "<script", "[^", "A | B"))
    assert not any(fake_token().encode() in p.read_bytes() for p in site.root.rglob("*") if p.is_file())
    assert site.ok("verify", "--strict")["ok"]


def test_an_emptied_repository_keeps_its_map(site, shop):
    build(site, shop, "--yes")
    before = site.state()
    (shop / "cart.py").unlink()
    assert site.run("repo", "build", shop).code == 2
    assert site.state() == before


def test_symbol_tables_do_not_crowd_notes_out_of_a_search(site, shop, monkeypatch):
    monkeypatch.setattr(grouping, "ROWS", 3)
    for n in range(12):
        put(shop / f"p{n}/m.py", "def sync(): ...\ndef error(): ...\ndef read_timeout(): ...\n")
    site.write("trouble.md", "When sync shows an error, sign in again.\n")
    build(site, shop, "--yes")
    assert site.ok("search", "sync error timeout")["hits"][0]["path"] == "trouble.md"
    assert "read_timeout" in site.ok("search", "read_timeout")["hits"][0]["snippet"]

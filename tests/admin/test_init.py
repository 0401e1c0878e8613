import re
import shutil

import pytest
from support import Site, files_of, git, put, wiki


def test_init_makes_the_layers_in_one_commit_and_is_safe_to_repeat(site):
    for path in (
        "INDEX.md",
        "facts/projects",
        "self/identity.md",
        "self/thoughts/values.md",
        "evolution",
        "_system/rules.md",
    ):
        assert (site.root / path).exists()
    before = site.state()
    again = wiki("init", site.root, "--source", site.code, "--json")
    assert (again.json["commit"], site.state()) == (None, before)
    assert (site.git("rev-list", "--count", "HEAD"), site.git("status", "--porcelain")) == ("1", "")
    assert site.ok("verify", "--strict")["ok"] and site.up()["commit"] is None


def test_a_chinese_vault_has_no_english_prose(tmp_path):
    site = Site.make(tmp_path, "--lang", "zh")
    site.source("订单/README.md", "# 订单\n\n处理商店的订单。\n\n数据库：MySQL\n")
    site.source("订单/compose.yaml", "services:\n  db:\n    image: postgres:16\n")
    site.up("--yes")
    assert site.facts("订单", "database") == {"MySQL": "disputed", "PostgreSQL 16": "disputed"}
    for path, content in files_of(site.root).items():
        if path.endswith(".md") and not path.startswith("."):
            prose = re.sub(r"`[^`]*`", "", content.decode())
            assert not re.search(r"[A-Za-z]+ [a-z]+ [a-z]+", prose), path


@pytest.mark.parametrize("repository", [False, True])
def test_adoption_changes_no_note_and_avoids_every_clash(tmp_path, repository):
    root = tmp_path / "vault"
    notes = {
        "index.md": "[[values]] [[inbox]] [[rules]] [[gone]]\r\n",
        "Drafts/a.md": "---\nbad: {{date}}\n---\n",
        "notes/values.md": "Mine.\n",
        "notes/Inbox.md": "Mine.\n",
        "notes/rules.md": "Mine.\n",
        "Self/me.md": "Mine.\n",
        ".gitignore": ".obsidian",
    }
    for path, text in notes.items():
        put(root / path, text)
    if repository:
        git(root, "init", "-q")
        git(root, "add", ".")
        git(root, "commit", "-q", "-m", "Mine")
    site = Site.make(tmp_path)
    after = files_of(root)
    assert after.pop(".gitignore").startswith(b".obsidian\n.wiki/\n")
    assert all(after[path] == text.encode() for path, text in notes.items() if path != ".gitignore")
    names = [entry.name.lower() for entry in root.iterdir()]
    assert len(names) == len(set(names))
    links = site.ok("links")
    assert ([link["target"] for link in links["broken"]], links["ambiguous"]) == (["gone"], [])


def test_a_failed_init_leaves_nothing(tmp_path):
    assert wiki("init", tmp_path / "new", "--source", tmp_path / "absent").code == 2
    assert not (tmp_path / "new").exists()


def test_a_newer_format_is_refused(site):
    site.edit("_system/config.toml", "format = 2", "format = 3")
    result = site.run("status")
    assert result.code == 3 and "format 3" in result.err


def test_a_clone_reads_nothing_until_it_is_told_where_the_source_is(orders, tmp_path):
    git(tmp_path, "clone", "-q", str(orders.root), "clone")
    clone = Site(tmp_path / "clone", tmp_path / "elsewhere")
    assert clone.ok("source", "list")["sources"] == [{"name": "code", "path": None, "online": False}]
    shutil.copytree(orders.code, clone.code)
    assert clone.ok("source", "add", clone.code, "--name", "code")["commit"] is None
    assert clone.up()["commit"] is None
    assert clone.ok("facts", "orders")["facts"][0]["evidence"][0]["url"].startswith(clone.code.as_uri())


def test_relocate_rewrites_the_links_and_remove_keeps_the_facts(orders, tmp_path):
    moved = orders.code.rename(tmp_path / "new place (2)")
    before = files_of(moved)
    orders.ok("source", "relocate", "code", moved)
    page = orders.read("facts/projects/orders.md")
    assert f"{orders.code.as_uri()}/" not in page and f"{moved.as_uri()}/orders/README.md" in page
    assert (orders.up()["commit"], orders.ok("verify", "--strict")["ok"]) == (None, True)
    orders.ok("source", "remove", "code")
    assert orders.up()["commit"] is None and orders.read("facts/projects/orders.md") == page
    assert files_of(moved) == before


def test_settings_keep_comments_and_limits_are_refused_not_clamped(site):
    site.write("_system/config.toml", "\ufeff# Mine.\r\nformat = 1  # Keep.\r\n")
    site.ok("config", "set", "search.hits", "12")
    assert site.read("_system/config.toml").startswith("\ufeff# Mine.\r\nformat = 1  # Keep.\r\n")
    assert site.run("config", "set", "search.hits", "21").code == 3
    assert site.run("config", "set", "search.hits", "many").code == 2
    assert (
        site.ok("config", "get", "search.hits")["value"]
        == site.ok("config", "list")["settings"]["search.hits"]
        == 12
    )

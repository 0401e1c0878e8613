import shutil

import pytest
from support import fake_token

from vault_tool import NotFound, Vault

PACKAGE = """{"name": "shop", "description": "Sells tea online.", "version": "1.2.0",
"scripts": {"dev": "vite --port 5173", "test": "vitest", "build": "vite build"},
"dependencies": {"vue": "^3.4.0"}}"""


@pytest.fixture
def shop(site):
    site.source("shop/package.json", PACKAGE)
    site.source("shop/CHANGELOG.md", "## 1.10.0\n\n- Add gift cards\n\n## 1.9.0\n\n- Fix totals\n")
    site.source("other/go.mod", "module example.com/other\n\ngo 1.22\n")
    site.up("--yes")
    return site


def test_it_says_how_to_work_on_the_project(shop):
    text = shop.ok("brief", "shop")["text"]
    wanted = ("Sells tea online.", "`npm run dev`", "test: `npm", "Vue ^3.4.0", "1.10.0 — Add gift cards")
    assert [text.index(part) for part in wanted] == sorted(text.index(part) for part in wanted)


def test_the_working_directory_chooses_the_project(shop, monkeypatch):
    monkeypatch.chdir(shop.code / "shop")
    assert Vault.open(shop.root).brief().project == "shop"
    monkeypatch.chdir(shop.code)
    with pytest.raises(NotFound):
        Vault.open(shop.root).brief()


def test_a_small_budget_keeps_what_matters_most(shop):
    small = shop.ok("brief", "shop", "--budget", "50")
    assert small["tokens"] <= 50 < shop.ok("brief", "shop")["tokens"]
    assert "npm run dev" in small["text"]


def test_lessons_are_told_and_those_in_the_inbox_are_labelled(shop):
    lesson = ("--type", "anti-pattern", "--body", "In [[shop]], a float loses cents.", "--yes")
    shop.ok("page", "new", "Prices as floats", *lesson)
    shop.write("drafts/Seed.md", "---\ntitle: Seed first\ntype: strategy\ntags: [shop]\n---\n\nSeed it.\n")
    text = shop.ok("brief", "shop")["text"]
    assert "- Prices as floats" in text
    assert "- Seed first: Seed it. [in the inbox, not approved]" in text
    assert "floats" not in shop.ok("brief", "other")["text"]
    shop.ok("config", "set", "search.exclude", '["drafts/", "facts/knowledge/"]')
    assert "Lessons" not in shop.ok("brief", "shop")["text"]


def test_a_changed_source_shows_before_the_next_run(shop):
    shop.source("shop/package.json", PACKAGE.replace("^3.4.0", "^4.0.0"))
    text = shop.ok("brief", "shop")["text"]
    assert "Changed since the last `wiki up`: package.json" in text
    assert "Vue ^3.4.0 [stale]" in text


def test_disputes_and_a_gone_folder_are_told(shop):
    shop.edit(
        "facts/projects/shop.md", "## Facts\n\n", f"## Facts\n\n- version:: 9.0\n- note:: {fake_token()}\n"
    )
    assert fake_token() not in shop.ok("brief", "shop")["text"]
    shop.edit("facts/projects/shop.md", f"- note:: {fake_token()}\n", "")
    shop.up()
    assert "disputed: version 9.0 / 1.2.0" in shop.ok("brief", "shop")["text"]
    shutil.rmtree(shop.code / "shop")
    assert "[gone]" in shop.ok("brief", "shop")["text"]

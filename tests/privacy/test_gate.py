"""What the gate stops and lets pass in a vault, and how the owner overrules it."""

import json

import pytest
from support import fake_token

from vault_tool.cli.session import Session

CHOSEN = "Tr0ub" + "4dor9Zq"


def commit(site):
    site.git("add", "-A")
    site.git("commit", "-qm", "By hand")


def test_old_text_never_locks_a_note(site):
    table = f"|---|---|\n| NAS | {CHOSEN}x |\n"
    site.write("old.md", f"password: {CHOSEN}\n\n| Host | Login |\n{table}")
    commit(site)
    site.write("old.md", f"Intro.\n\nThe password: {CHOSEN}\n\n| Host | Password |\n{table}")
    assert site.ok("save")["saved"] == ["old.md"]
    (site.root / "old.md").rename(site.root / "moved.md")
    assert sorted(site.ok("save")["saved"]) == ["moved.md", "old.md"]
    site.write("moved.md", site.read("moved.md") + f"\n{fake_token()}\n")
    refused = site.run("save")
    assert refused.code == 3 and refused.err.count("moved.md:") == 1 and "moved.md:9" in refused.err


def test_a_plugins_code_passes_but_not_its_settings(site):
    site.write(".obsidian/plugins/sync/main.js", f'var clientSecret="{fake_token()}";')
    assert site.ok("save")["commit"]
    site.write(".obsidian/plugins/sync/data.json", json.dumps({"apiKey": fake_token()}))
    assert site.run("save").code == 3


def test_a_tutorial_password_only_warns_in_the_owners_note(site):
    site.write("mysql.md", "# MySQL\n\nmysql -uroot -p123456\n")
    saved = site.run("save")
    assert saved.code == 0 and "mysql.md" in saved.err and "line 3" in saved.err and "123456" not in saved.err
    assert site.run("page", "new", "Login", "--body", "password: 123456", "--yes").code == 3


@pytest.fixture
def stopped(site):
    site.write("a.md", f"password: {CHOSEN}\n\n{fake_token()}\n")
    (site.root / "密码.md").write_bytes(f"这是测试环境的数据库。\n密码：{CHOSEN}2\n".encode("gb18030"))
    return site


def test_all_findings_are_named_at_once_and_allowed_with_one_tick(stopped):
    refused = stopped.run("save")
    assert refused.code == 3 and CHOSEN not in refused.err
    assert all(place in refused.err for place in ("a.md:1", "a.md:3", "密码.md:2"))
    (item,) = stopped.ok("allow")["items"]
    assert stopped.run("save").code == 3
    stopped.tick(item, "allow")
    stopped.up()
    assert CHOSEN not in stopped.git("log", "-p")
    assert sorted(stopped.ok("save")["saved"]) == ["a.md", "密码.md"]


def test_a_tick_allows_nothing_that_was_typed_after_the_question(stopped):
    (item,) = stopped.ok("allow")["items"]
    stopped.tick(item, "allow")
    stopped.edit("a.md", CHOSEN, f"{CHOSEN}3")
    stopped.run("up")
    assert "a.md:1" in stopped.run("save").err
    stopped.ok("allow")
    assert len(stopped.items()) == 1


@pytest.mark.parametrize(("answer", "code"), [("y", 0), ("n", 3)])
def test_on_a_terminal_one_answer_decides_them_all(stopped, monkeypatch, answer, code):
    monkeypatch.setattr(Session, "interactive", True)
    monkeypatch.setattr("click.prompt", lambda *_, **__: answer)
    assert stopped.run("allow").code == code
    assert stopped.run("save").code == code


@pytest.mark.parametrize("password", ["orders", "mariadb", "123456", CHOSEN])
def test_a_password_costs_a_compose_file_no_other_fact(site, password):
    site.source("orders/package.json", '{"name": "orders"}')
    site.source(
        "orders/docker-compose.yml",
        f"services:\n  db:\n    image: mariadb:11\n    environment:\n      MARIADB_PASSWORD: {password}\n",
    )
    site.up("--yes")
    assert site.facts("orders", "database") == {"MariaDB 11": "active"}
    assert site.items() == [] and f"PASSWORD: {password}" not in site.git("log", "-p")


def test_a_quote_is_cut_short_of_a_secret_on_its_line(site):
    site.source("orders/package.json", '{"name": "orders"}')
    site.source("orders/README.md", f"# Orders\n\n## Notes\n\n数据库：PostgreSQL，密码：{CHOSEN}\n")
    site.up("--yes")
    assert site.facts("orders", "database") == {"PostgreSQL": "active"}
    assert CHOSEN not in site.git("log", "-p")
    assert site.up()["commit"] is None

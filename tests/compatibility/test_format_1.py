"""A vault that uses every feature of format 1, with its history. It is never regenerated or edited."""

import json
from pathlib import Path

import pytest
from stored_vaults import open_stored
from support import files_of

FIXTURE = Path(__file__).parent / "format-1"
ANSWERS = json.loads((FIXTURE / "answers.json").read_text("utf-8"))


@pytest.fixture
def old(tmp_path):
    return open_stored(FIXTURE, tmp_path)


def answers(site, command, key):
    """Later releases may add keys."""
    return [{name: row[name] for name in ANSWERS[command][0]} for row in site.ok(command)[key]]


def test_a_format_1_vault_opens_whole(old):
    for command, key in (("facts", "facts"), ("inbox", "items"), ("list", "pages")):
        assert answers(old, command, key) == ANSWERS[command]
    assert old.ok("verify", "--strict")["ok"] and old.ok("golden", "run")["ok"]
    assert "I value slow mornings." in old.ok("self", "show", "values")["pages"][0]["text"]
    assert old.ok("search", "Retry failed calls at once")["hits"][0]["title"] == "Backoff"
    assert any(hit["path"].startswith("raw/") for hit in old.ok("search", "Fridays", "--level", "3")["hits"])
    assert old.ok("config", "get", "search.hits")["value"] == 10
    assert [page["ownership"] for page in old.ok("repo", "status")["maps"][0]["pages"]] == ["rebuildable"] * 4
    assert sum(run["undone"] for run in old.ok("log", "--limit", "100")["runs"]) == 1
    assert old.git("status", "--porcelain") == ""


def test_its_ledger_and_history_still_work(old):
    old.up()
    now = answers(old, "facts", "facts")
    for fact in ANSWERS["facts"]:  # The upgrade may move a minor fact to its project's details page.
        details = f"facts/details/{Path(fact['page']).stem} details.md"
        assert fact in now or fact | {"page": details} in now
    assert "scratch" not in [item["entity"] for item in old.items()]
    for item in old.items():
        if item["zone"] != "red":
            old.tick(item, item["choices"][0])
    old.up()
    assert [item["zone"] for item in old.items()] == ["red"]
    assert "Brew at 80 degrees." in old.ok("read", "Tea")["text"]
    assert old.facts("orders", "license") == {"MIT": "history"} and old.facts("billing", "description")
    old.ok("page", "restore", "Mistake", "--yes")
    assert "About Mistake." in old.ok("read", "Mistake")["text"]


def test_the_first_run_upgrades_it_in_one_commit_that_can_be_undone(old):
    packages = ", ".join(f'"part-{number}": "1.0.0"' for number in range(20))
    old.source("wide/package.json", f'{{"dependencies": {{{packages}}}}}')
    before, head = files_of(old.root), old.git("rev-parse", "HEAD")
    old.ok("brief", "orders"), old.ok("changes"), old.up("--dry-run")
    assert files_of(old.root) == before
    old.up("--yes")
    assert old.git("rev-parse", "HEAD^") == head and "format = 2" in old.read("_system/config.toml")
    assert old.ok("verify", "--strict")["ok"] and old.up()["commit"] is None
    old.ok("undo")
    changed = {path for path, _ in files_of(old.root).items() ^ before.items()}
    assert all("INDEX" in path or path.startswith(("_system/reports/", "_system/inbox")) for path in changed)


def test_another_command_raises_the_format_only_for_what_is_new_in_it(old):
    old.ok("page", "new", "Plain", "--body", "Words.", "--yes")
    assert "format = 1" in old.read("_system/config.toml")
    old.source("orders/NOTES.txt", "Tokens last a day.\n")
    old.ok("page", "new", "Cited", "--body", "A day.[^1]\n\n[^1]: code/orders/NOTES.txt:1", "--yes")
    assert "format = 2" in old.read("_system/config.toml")

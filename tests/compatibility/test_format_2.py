"""A vault with what format 2 adds, and its history. Once released, it is never regenerated or edited."""

import json
from pathlib import Path

import pytest
from stored_vaults import open_stored

FIXTURE = Path(__file__).parent / "format-2"
ANSWERS = json.loads((FIXTURE / "answers.json").read_text("utf-8"))


@pytest.fixture
def old(tmp_path):
    return open_stored(FIXTURE, tmp_path)


def answers(site, command, key):
    """Later releases may add keys."""
    return [{name: row[name] for name in ANSWERS[command][0]} for row in site.ok(command)[key]]


def test_a_format_2_vault_opens_whole(old):
    for command, key in (("facts", "facts"), ("inbox", "items"), ("list", "pages")):
        assert answers(old, command, key) == ANSWERS[command]
    assert {"details", "meeting", "organization"} <= {page["type"] for page in ANSWERS["list"]}
    assert [citation["status"] for citation in old.ok("facts", "Tokens")["citations"]] == ["active", "stale"]
    assert old.ok("verify")["ok"] and "articles: Tokens [stale]" in old.ok("brief", "shop")["text"]
    assert "Vue ^2.7.0 → ^3.4.0" in str(old.ok("changes", "--since", "2025-01-01"))
    assert old.git("status", "--porcelain") == ""


def test_its_deletions_rejections_and_remarks_hold(old):
    old.up("--yes")
    facts = answers(old, "facts", "facts")
    assert all(fact in facts for fact in ANSWERS["facts"])
    assert not [fact for fact in facts if fact["value"].startswith("part-a") or fact["entity"] == "scratch"]
    assert "(ask Ann)" in old.ok("read", "shop details")["text"]

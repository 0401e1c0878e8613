"""A "Next:" line advises only what can be done, and is not done yet."""

import shutil

from terminal import on_terminal


def test_a_source_with_nothing_in_it_is_named(site):
    assert "No project or document was found in code." in site.run("up").out


def test_a_vault_without_sources_is_told_to_add_one(site):
    site.ok("source", "remove", "code")
    assert "Next: wiki source add DIR" in site.run("up").out
    assert site.run("init").out.endswith("wiki source add DIR\n")


def test_status_does_not_send_you_to_a_source_that_is_offline(orders):
    shutil.rmtree(orders.code)
    assert "wiki source relocate" in orders.ok("status")["next"]


def test_a_terminal_is_told_when_a_bare_wiki_would_miss_the_vault(site, monkeypatch):
    site.source("tea/README.md", "# Tea\n\nBrews tea.\n")
    assert f"add --vault {site.root} to each command" in on_terminal(site, "up")[1]
    monkeypatch.chdir(site.root)
    screen = on_terminal(site, "inbox")[1]
    assert "Next: tick in" in screen and "--vault" not in screen

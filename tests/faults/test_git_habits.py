"""Stashes, auto-commits, hooks, inner repositories and sync tools."""

import os
import shutil

import pytest
from support import git, put

from vault_tool.storage.repository import Repository

PAGE = "facts/projects/orders.md"
CONFLICT = "<<<<<<< Updated upstream\nOne.\n=======\nTwo.\n>>>>>>> Stashed changes\n"


def bump(site, version="2.0.0"):
    site.source("orders/package.json", f'{{\n"version": "{version}"\n}}\n')


def hook(site, name, script):
    site.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)


def test_a_conflicted_stash_pop_stops_writes_until_it_is_settled(orders):
    orders.edit(PAGE, "1.0.0", "1.0.1")
    orders.git("stash", "-q")
    bump(orders)
    orders.up()
    with pytest.raises(AssertionError, match="CONFLICT"):
        orders.git("stash", "pop")
    head = orders.git("rev-parse", "HEAD")
    for command in (["save"], ["page", "append", "orders", "More.", "--yes"]):
        result = orders.run(*command)
        assert result.code == 3 and f"conflict in {PAGE}" in result.err
    assert orders.git("rev-parse", "HEAD") == head
    orders.ok("reindex")
    orders.up()
    assert "<<<<<<<" not in orders.read(PAGE) and orders.git("ls-files", "--unmerged") == ""


def test_conflict_markers_are_not_saved_but_an_example_of_them_is(orders):
    orders.write("note.md", f"Text.\n\n{CONFLICT}")
    assert "note.md:3 holds the markers of a git conflict" in orders.run("save").err
    orders.write("note.md", f"Text.\n\n```\n{CONFLICT}```\n")
    assert orders.ok("save")["saved"] == ["note.md"]


def test_a_page_that_was_committed_with_markers_is_held(orders):
    orders.write(PAGE, orders.read(PAGE) + CONFLICT)
    orders.git("commit", "-qam", "vault backup")
    bump(orders)
    orders.up()
    assert "markers of a git conflict" in orders.items()[0]["summary"] and "2.0.0" not in orders.read(PAGE)


@pytest.mark.parametrize("swept", [".", PAGE])
@pytest.mark.parametrize("moment", ["capture", "commit"])
def test_a_run_that_an_auto_commit_swept_up_is_logged_and_undone_whole(orders, monkeypatch, moment, swept):
    before, real = orders.read(PAGE), getattr(Repository, moment)

    def interrupted(*args, **kwargs):
        if "2.0.0" in orders.read(PAGE) and "backup" not in orders.git("log", "--format=%s"):
            orders.git("add", swept)
            orders.git("commit", "-qm", "vault backup")
        return real(*args, **kwargs)

    bump(orders)
    with monkeypatch.context() as patch:
        patch.setattr(Repository, moment, interrupted)
        run = orders.up()["run"]
    assert orders.git("status", "--porcelain") == "" and "backup" in orders.git("log", "--format=%s")
    assert orders.ok("undo")["undone"] == run and orders.read(PAGE) == before


FORMAT = "for f in $(git diff --cached --name-only -- '*.md'); do sed 's/^\\* /- /' $f > .git/t; "


@pytest.mark.parametrize("by_hand", ["", "Mine.\n"])
@pytest.mark.parametrize(
    "rest", ["cat .git/t > $f; git add $f; done", "cmp -s .git/t $f || { cat .git/t > $f; exit 1; }; done"]
)
def test_what_a_formatting_hook_makes_of_a_page_is_the_result(site, rest, by_hand):
    site.write("a.md", "Text.\n")
    site.ok("save")
    site.write("a.md", f"Text.\n{by_hand}")
    hook(site, "pre-commit", FORMAT + rest)
    version = site.ok("page", "append", "a", "* item", "--yes")["version"]
    assert "- item" in site.read("a.md") and site.git("status", "--porcelain") == ""
    assert version == site.ok("read", "a")["version"]
    site.ok("undo")
    assert site.read("a.md") == f"Text.\n{by_hand}"


def test_a_conventional_commit_hook_gets_its_form(orders):
    hook(
        orders,
        "commit-msg",
        "head -1 $1 | grep -Eq '^(feat|fix|docs|chore): [a-z]' && printf '\\nRef: 1\\n' >> $1",
    )
    orders.write(PAGE, orders.read(PAGE) + "\nMine.\n")
    bump(orders)
    run = orders.up()["run"]
    assert orders.ok("undo")["undone"] == run and "Mine." in orders.read(PAGE)


def test_a_hook_that_wants_something_else_is_named(orders):
    hook(orders, "commit-msg", "grep -q TICKET $1")
    bump(orders)
    before, result = orders.state(), orders.run("up")
    assert (result.code, orders.state()) == (1, before) and "commit-msg" in result.err


@pytest.mark.parametrize("kind", ["submodule", "nested"])
def test_a_repository_inside_the_vault_is_left_alone(site, tmp_path, kind):
    inner = put(tmp_path / "team/n.md", "See [[tea]].\n").parent
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        git(inner, *command)
    if kind == "submodule":
        site.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(inner), "team")
    else:
        shutil.move(inner, site.root / "team")
    site.write("tea.md", "Green.\n")
    site.ok("save")
    site.ok("page", "rename", "tea", "chai", "--yes")
    assert site.read("team/n.md") == "See [[tea]].\n" and "chai" in site.read("tea.md")
    result = site.run("page", "append", "team/n.md", "More.", "--yes")
    assert result.code == 3 and "inside team, a submodule or git repository" in result.err


def test_a_detached_head_is_named(orders):
    orders.git("checkout", "-q", "--detach")
    bump(orders)
    assert "HEAD is detached" in orders.up()["warnings"][0] and "detached" in orders.run("status").out


@pytest.mark.parametrize("command", ["up", "log", "undo", "status"])
def test_a_repository_of_another_user_is_named(orders, monkeypatch, command):
    bump(orders)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    result = orders.run(command)
    assert result.code == 1 and "another user owns it" in result.err and "safe.directory" in result.err


@pytest.mark.parametrize(
    "addition",
    [" (Ann's conflicted copy 2024-01-02)", ".sync-conflict-20240102-030405-ABCDEFG", " 2", "-LAPTOP"],
)
def test_a_sync_tools_copies_are_named_and_change_nothing(orders, addition):
    orders.source("billing/README.md", "# Billing\n\nSends invoices.\n\nDatabase: PostgreSQL 16\n")
    orders.up()
    originals = [*orders.root.glob("_system/ledger/**/*.jsonl"), orders.root / "_system/inbox.md"]
    originals.append(orders.root / "facts/technologies/PostgreSQL.md")
    copies = {shutil.copy(p, p.with_name(p.stem + addition + p.suffix)): p.read_bytes() for p in originals}
    orders.tick(orders.items()[0])
    report = orders.up()
    assert report["inbox"] == 0 and orders.facts("billing", "database") == {"PostgreSQL 16": "active"}
    assert addition not in orders.read("facts/projects/billing.md")
    for copy, content in copies.items():
        assert copy.read_bytes() == content and os.path.basename(copy) in " ".join(report["warnings"])


def test_a_page_with_a_conflicted_copy_waits_until_the_copy_is_deleted(orders):
    copy = orders.write("facts/projects/orders (conflicted copy).md", orders.read(PAGE))
    bump(orders)
    assert f"conflicted copy of {PAGE}" in orders.up()["warnings"][0] and "2.0.0" not in copy.read_text()
    copy.unlink()
    assert orders.up()["inbox"] == 0 and orders.facts("orders", "version")["2.0.0"] == "active"

"""git as people really have it."""

import ctypes
import os
import re
import subprocess
import sys

import pytest
from support import Site, files_of, git, put

PAGE = "facts/projects/orders.md"


@pytest.fixture
def pending(orders):
    """A change is waiting, beside the owner's staged file and a hand edit."""
    orders.source("orders/package.json", '{"version": "2.0.0"}')
    orders.write(PAGE, orders.read(PAGE) + "\nMine.\n")
    orders.write("draft.md", "Staged.\n")
    orders.git("add", "draft.md")
    return orders


def test_only_our_paths_are_committed_and_only_once(pending):
    assert pending.up()["commit"] == pending.git("rev-parse", "HEAD")
    assert pending.up()["commit"] is None
    assert pending.git("status", "--porcelain") == "A  draft.md"


def test_a_leftover_index_lock_is_named_and_left(pending):
    lock, before = pending.write(".git/index.lock", ""), pending.state()
    result = pending.run("up")
    assert (result.code, pending.state(), lock.exists()) == (1, before, True) and "index.lock" in result.err


@pytest.mark.parametrize(
    ("hook", "script"),
    [
        ("pre-commit", "echo no thanks; exit 1"),
        ("commit-msg", "! grep Wiki-Run $1 || { echo no thanks; exit 1; }"),
    ],
)
def test_a_failing_hook_rolls_everything_back(pending, hook, script):
    pending.write(f".git/hooks/{hook}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    before = pending.state()
    result = pending.run("up")
    assert (result.code, pending.state()) == (1, before) and "no thanks" in result.err


def honour_permissions():
    if os.getuid() == 0:
        ctypes.CDLL(None).prctl(24, 1)  # Give up CAP_DAC_OVERRIDE, by which root writes to read-only files.


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's permissions")
@pytest.mark.parametrize("folder", [".git", "facts/projects"])
def test_a_read_only_folder_gives_a_clear_error(pending, folder):
    before = pending.state()
    subprocess.run(["chmod", "-R", "a-w", pending.root / folder], check=True)
    (pending.root / PAGE).chmod(0o644)
    command = [sys.executable, "-m", "vault_tool", "--vault", pending.root, "up"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=honour_permissions)
    subprocess.run(["chmod", "-R", "u+w", pending.root / folder], check=True)
    if done.returncode == 0:
        pytest.skip("this user cannot be kept from writing")
    assert (done.returncode, pending.state()) == (1, before)
    assert done.stderr.count("\n") == 1 and re.search("read-only|ermission", done.stderr)


def test_git_variables_meant_for_another_repository_are_ignored(pending, tmp_path, monkeypatch):
    git(tmp_path, "init", "-q", "other")
    config, other = pending.read(".git/config"), files_of(tmp_path / "other/.git")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", str(tmp_path / "other/.git"))
        patch.setenv("GIT_INDEX_FILE", str(tmp_path / "other/.git/index"))
        commit = pending.up()["commit"]
        assert "GIT_DIR" in os.environ
    assert commit == pending.git("rev-parse", "HEAD")
    assert (pending.read(".git/config"), files_of(tmp_path / "other/.git")) == (config, other)


def test_the_owners_identity_is_used(pending):
    pending.git("config", "user.name", "Test Owner")
    pending.up()
    assert pending.git("log", "-1", "--format=%an") == "Test Owner"


@pytest.mark.parametrize("how", ["autocrlf", "worktree"])
def test_another_kind_of_checkout(orders, tmp_path, how):
    if how == "autocrlf":
        git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", str(orders.root), "other")
    else:
        orders.git("worktree", "add", "-q", str(tmp_path / "other"))
    other = Site(tmp_path / "other", orders.code)
    other.ok("source", "add", other.code)
    assert (other.up()["commit"], other.ok("reindex")["commit"]) == (None, None)
    other.source("orders/compose.yaml", "services:\n  db:\n    image: mysql:8\n")
    other.up("--yes")
    other.tick(other.items()[0], "approve B")
    assert other.up()["inbox"] == 0 and other.git("status", "--porcelain") == ""
    text = other.read(PAGE)
    assert text.count("\r\n") == (text.count("\n") if how == "autocrlf" else 0)
    assert other.ok("verify", "--strict")["ok"]


def test_names_that_git_could_take_for_patterns(site):
    site.source("绿茶 [a]*/README.md", "# Tea\n\nAll about green tea.\n")
    put(site.root / "facts/projects/a.md", "Mine.\n")
    site.up("--yes")
    assert site.git("status", "--porcelain") == "?? facts/projects/a.md"
    assert site.facts("绿茶 [a]*", "description") == {"All about green tea.": "active"}

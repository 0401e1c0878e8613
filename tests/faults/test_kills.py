import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from faults.killing import PAGE, Scene, kill_at_random
from support import Site, wiki

from vault_tool.storage import git
from vault_tool.writing import journal

# Runs a command, and dies just before its Nth step: a file replaced or removed, or a git command.
DYING = """
import os, sys
from vault_tool.cli.main import main
left = int(sys.argv[1])
def count(event, args):
    global left
    if event in ("os.rename", "subprocess.Popen") or (event == "os.remove" and os.path.exists(args[0])):
        left -= 1
        if left < 0:
            os._exit(9)
sys.addaudithook(count)
sys.exit(main(sys.argv[2:]))
"""


def dies_at(step, *args):
    command = [sys.executable, "-c", DYING, str(step), *map(str, args)]
    code = subprocess.run(command, capture_output=True).returncode
    assert code in (0, 9)
    return code == 9


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


@pytest.mark.parametrize("first", range(4))
def test_a_kill_at_every_step_leaves_the_state_before_or_after(scene, first):
    outcomes = set()
    for step in itertools.count(first, 4):
        scene.reset()
        if not dies_at(step, "--vault", scene.site.root, "up", "--yes"):
            break
        outcomes.add(scene.outcome())
    assert outcomes == {"before", "after"}


def test_kills_at_random_moments(scene):
    assert len(kill_at_random(scene, 6)) == 6


def test_a_killed_init_can_be_repeated(tmp_path):
    for step in itertools.count(25, 4):
        assert dies_at(step, "init", tmp_path / "vault")
        if (tmp_path / "vault/.wiki/journal.json").exists():
            break
        shutil.rmtree(tmp_path / "vault")
    site = Site.make(tmp_path)
    assert "paths" not in site.read("_system/config.toml") and (site.root / "self/identity.md").exists()
    assert site.git("status", "--porcelain") == ""


def hook(site, name, script):
    site.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)


def stop_in_hook(scene, name, how):
    """Signal the command while git runs one of the owner's hooks for the run's own commit."""
    scene.reset()
    root = scene.site.root
    ours = "grep -q Wiki-Run .git/COMMIT_EDITMSG"
    hook(scene.site, name, f"if {ours}; then rm $0; touch .wiki/waiting; sleep 600; fi")
    command = [sys.executable, "-m", "vault_tool", "--vault", str(root), "up", "--yes"]
    process = subprocess.Popen(
        command, start_new_session=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while not (root / ".wiki/waiting").exists():
        assert process.poll() is None
        time.sleep(0.01)
    os.killpg(process.pid, how)
    return process.wait()


def test_ctrl_c_puts_everything_back(scene):
    assert stop_in_hook(scene, "commit-msg", signal.SIGINT) == 130
    assert scene.seen() == scene.before


@pytest.mark.parametrize(
    ("name", "value"), [("commit-msg", "PostgreSQL 14"), ("post-commit", "PostgreSQL 16")]
)
def test_edits_and_commits_made_after_a_kill_are_kept(scene, name, value):
    site = scene.site
    stop_in_hook(scene, name, signal.SIGKILL)
    site.edit(PAGE, "wiki_id", "mine: typed after the kill\nwiki_id")
    site.git("commit", "-q", "-m", "My own commit")
    assert site.facts("orders", "database")[value] == "active"
    assert "My own commit" in site.git("log", "--format=%s") and "typed after the kill" in site.read(PAGE)
    assert site.git("status", "--porcelain") == f"M {PAGE}"
    site.up("--yes")
    assert site.facts("orders", "database") == {"PostgreSQL 16": "active", "PostgreSQL 14": "history"}
    assert site.ok("verify", "--strict")["ok"]


@pytest.mark.parametrize("recovery_dies_at", [None, 22])
def test_a_killed_run_that_an_auto_commit_takes_in_is_the_one_undone(scene, recovery_dies_at):
    site = scene.site
    stop_in_hook(scene, "commit-msg", signal.SIGKILL)
    site.git("add", "-A")
    site.git("commit", "-q", "-m", "vault backup")
    if recovery_dies_at:
        assert dies_at(recovery_dies_at, "--vault", site.root, "log")
    assert site.facts("orders", "database")["PostgreSQL 16"] == "active"
    assert site.git("status", "--porcelain") == ""
    assert "facts/projects/billing.md" in site.ok("undo")["paths"]
    assert site.facts("orders", "database") == {"PostgreSQL 14": "active"}
    assert "tags: [mine]" in site.read(PAGE) and site.read("staged.md") == "Staged.\n"


@pytest.mark.parametrize("room", [0, 2, 5])
@pytest.mark.parametrize("stays_full", [False, True])
def test_a_full_disk_is_named_and_loses_nothing(scene, monkeypatch, room, stays_full):
    scene.reset()
    writes, real = itertools.count(), journal.replace_file

    def replace(path, content):
        if (number := next(writes)) == room or (stays_full and number > room):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))
        real(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(journal, "replace_file", replace)
        result = wiki("--vault", scene.site.root, "up", "--yes")
    assert result.code == 1 and "No space left" in result.err
    assert scene.outcome() == "before"


def test_a_commit_by_someone_else_just_before_ours_is_kept(scene, monkeypatch):
    scene.reset()
    site, real = scene.site, git.git_bytes

    def racing(folder, *args, **options):
        if "commit" in args and b"Wiki-Run" in options["stdin"] and not (site.root / "theirs.md").exists():
            site.write("theirs.md", "Theirs.\n")
            site.git("add", "theirs.md")
            site.git("commit", "-q", "-m", "Theirs", "--", "theirs.md")
        return real(folder, *args, **options)

    monkeypatch.setattr(git, "git_bytes", racing)
    site.up("--yes")
    assert (
        site.git("show", "HEAD:theirs.md") == "Theirs."
        and site.git("status", "--porcelain") == "A  staged.md"
    )

"""Read a source repository's commits. Only plumbing runs, which starts no program named in its settings."""

import os
import re
import time
from pathlib import Path

from vault_tool.storage.git import GitFailed, run_git

_ABANDONED_SECONDS, _ABANDONED_COMMITS = 3 * 365 * 86_400, 100


def activity(project_path: str | os.PathLike[str]) -> tuple[str, str] | None:
    """The months (UTC) of the first and the last commit, or None without a repository or a commit."""
    folder = Path(project_path)
    if not os.path.lexists(folder / ".git"):
        return None
    try:
        # Plumbing, which runs none of the programs that a repository's settings can name for `git log`.
        listed = run_git(
            folder, "--git-dir=.git", "rev-list", "--format=%at", "--max-parents=0", "HEAD", "--"
        )
        # A commit that was rebased or merged keeps the date on which it was first written.
        latest = run_git(folder, "--git-dir=.git", "rev-list", "--format=%ct", "--max-count=1", "HEAD", "--")
        times = [int(line) for line in f"{listed}\n{latest}".splitlines() if line.isdigit()]
        return _month(min(times)), _month(max(times))
    except (GitFailed, OSError, ValueError, OverflowError):
        return None


def first_commit(project_path: str | os.PathLike[str]) -> str:
    """The id of the commit that began a repository. Empty without one, or where a shallow clone hides it."""
    folder = Path(project_path)
    if not os.path.lexists(folder / ".git") or os.path.exists(folder / ".git/shallow"):
        return ""
    try:
        listing = ("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
        return run_git(folder, "--git-dir=.git", *listing).strip()
    except (GitFailed, OSError):
        return ""


def version_tags(project_path: str) -> list[str]:
    """The tags of finished releases, such as `v1.2.3`, that HEAD builds on."""
    if not os.path.lexists(f"{project_path}/.git"):
        return []
    try:
        listing = ("for-each-ref", "--merged=HEAD", "--format=%(refname:strip=2)", "refs/tags")
        tags = run_git(Path(project_path), "--git-dir=.git", *listing).split()
    except (GitFailed, OSError):
        return []
    return [tag for tag in tags if re.fullmatch(r"v?\d+(?:\.\d+)+", tag)]


def is_abandoned(path: str) -> bool:
    """Whether a file was last changed years ago, and its repository has been busy since."""
    file = Path(path)
    if not work_tree(file.parent):
        return False
    try:
        latest = ("rev-list", "--timestamp", "--max-count=1", "HEAD", "--")
        changed, commit = run_git(file.parent, *latest, file.name).split()
        if int(run_git(file.parent, *latest).split()[0]) - int(changed) < _ABANDONED_SECONDS:
            return False
        committed = run_git(file.parent, "cat-file", "blob", f"HEAD:./{file.name}")
        edited = committed.split() != file.read_text("utf-8").split()
        return not edited and (commits_since(file.parent, commit) or 0) >= _ABANDONED_COMMITS
    except (GitFailed, OSError, ValueError):
        return False


def _month(seconds: int) -> str:
    return time.strftime("%Y-%m", time.gmtime(seconds))


def work_tree(folder: Path) -> Path | None:
    """The top of the repository that holds a folder, or None."""
    return next((place for place in (folder, *folder.parents) if os.path.lexists(place / ".git")), None)


def head_of(folder: Path) -> str:
    """The id of the HEAD commit, or "" for a folder with no repository or no commit."""
    try:
        return run_git(folder, "rev-parse", "--verify", "HEAD^{commit}").strip() if work_tree(folder) else ""
    except GitFailed:
        return ""


def commits_since(folder: Path, commit: str) -> int | None:
    """The commits that differ between then and now, on either side. None when `commit` is not there."""
    if not re.fullmatch("[0-9a-f]{40,64}", commit):
        return None
    part = () if work_tree(folder) == folder else (".",)
    try:
        return int(run_git(folder, "rev-list", "--count", f"{commit}...HEAD", "--", *part))
    except GitFailed:
        return None

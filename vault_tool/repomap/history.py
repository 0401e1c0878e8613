"""A repository's commits. Only plumbing runs, which starts no program that its settings name."""

import os
import re
from pathlib import Path

from vault_tool.storage.git import GitFailed, run_git


def work_tree(folder: Path) -> Path | None:
    return next((place for place in (folder, *folder.parents) if os.path.lexists(place / ".git")), None)


def head_of(folder: Path) -> str:
    """Empty for a folder with no repository or no commit."""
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

"""When a repository was worked on, to the month, so that one more commit rarely changes the vault."""

import os
import time
from pathlib import Path

from vault_tool.storage.git import GitFailed, run_git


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
        latest = run_git(folder, "--git-dir=.git", "rev-list", "--format=%at", "--max-count=1", "HEAD", "--")
        times = [int(line) for line in f"{listed}\n{latest}".splitlines() if line.isdigit()]
        return _month(min(times)), _month(max(times))
    except (GitFailed, OSError, ValueError, OverflowError):
        return None


def _month(seconds: int) -> str:
    return time.strftime("%Y-%m", time.gmtime(seconds))

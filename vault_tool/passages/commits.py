"""The messages of a repository's recent commits. Only plumbing runs, which starts no other program."""

import os
import re
import time

from vault_tool.privacy.secrets import redact
from vault_tool.storage.git import GitFailed, run_git

MOST_COMMITS = 200
_LONGEST_MESSAGE = 1000
_TRAILER = re.compile(r"^[\w-]+: .*<\S+@\S+>[ \t]*$", re.MULTILINE)  # People's addresses answer nothing.


def recent_commits(folder: str, allowed: frozenset[str]) -> dict[str, str]:
    """Each commit's day and redacted message by its short hash, newest first."""
    if not os.path.isdir(os.path.join(folder, ".git")):  # A worktree's commits lie outside the source.
        return {}
    try:
        listed = run_git(
            folder, "--git-dir=.git", "rev-list", "--no-merges", f"--max-count={MOST_COMMITS}",
            "--encoding=UTF-8", "--format=%at %B%x00", "HEAD", "--",
        )  # fmt: skip
    except (GitFailed, OSError):  # There is no commit yet.
        return {}
    commits = {}
    for name, seconds, message in re.findall(r"commit (\w{10})\w+\n(\d{0,10})\d* ([^\0]*)\0", listed):
        message = _TRAILER.sub("", message.encode(errors="replace").decode()).strip()
        day = time.strftime("%Y-%m-%d", time.gmtime(int(seconds or 0)))
        commits[name] = f"{day} {redact(message, allowed)[:_LONGEST_MESSAGE]}"
    return commits

"""Tells by names alone whether a folder holds no tests, as when a generator left only the script for them."""

import os
import re
from collections import deque

from vault_tool.sources.walk import is_foreign

_MOST_FOLDERS = 200  # What is larger is taken to have tests, so that no large tree is walked twice.
_TEST = re.compile(r"(?i)_*(?:tests?|specs?|e2e)_*|(?:.*[._-])?(?:tests?|spec|cy)\.[cm]?[jt]sx?")


def lacks_tests(folder: str) -> bool:
    """Whether nothing in a folder or below it is named as JavaScript's test runners expect."""
    waiting = deque([folder])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return True
        try:
            with os.scandir(waiting.popleft()) as entries:
                for entry in entries:
                    if _TEST.fullmatch(entry.name):
                        return False
                    if (
                        entry.is_dir(follow_symlinks=False)
                        and entry.name[0] != "."
                        and not is_foreign(entry.name)
                    ):
                        waiting.append(entry.path)
        except OSError:
            return False
    return False

"""Tells by names alone whether a folder holds tests, or only a command for them."""

import os
import re
from collections import deque

from vault_tool.sources.walk import is_foreign

_MOST_FOLDERS = 200  # What is larger is left undecided, so that no large tree is walked twice.
_TESTS = {
    "JavaScript": re.compile(r"(?i)_*(?:tests?|specs?|e2e)_*|(?:.*[._-])?(?:tests?|spec|cy)\.[cm]?[jt]sx?"),
    "Go": re.compile(r".*_test\.go"),
    "Rust": re.compile(r"tests|(?:.*_)?tests?\.rs"),
}


def has_tests(folder: str, language: str) -> bool | None:
    """Whether anything in a folder or below it is named as the language's tests are. None if unknown."""
    waiting = deque([folder])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return False
        try:
            with os.scandir(waiting.popleft()) as entries:
                for entry in entries:
                    if _TESTS[language].fullmatch(entry.name):
                        return True
                    if (
                        entry.is_dir(follow_symlinks=False)
                        and entry.name[0] != "."
                        and not is_foreign(entry.name)
                    ):
                        waiting.append(entry.path)
        except OSError:
            return None
    return None

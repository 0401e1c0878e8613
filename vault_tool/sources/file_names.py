"""Tells by names alone whether a folder holds tests, or files of another kind."""

import os
import re
from collections import deque
from collections.abc import Iterator

from vault_tool.sources.walk import is_foreign

_MOST_FOLDERS = 200  # What is larger is left undecided, so that no large tree is walked twice.
_TESTS = {
    "JavaScript": re.compile(r"(?i)_*(?:tests?|specs?|e2e)_*|(?:.*[._-])?(?:tests?|spec|cy)\.[cm]?[jt]sx?"),
    "Go": re.compile(r".*_test\.go"),
    "PHP": re.compile(r"(?!Example)\w+Test\.php"),
    "Python": re.compile(r"tests?|testing|test_.*\.py|.*_test\.py|tests\.py"),
    "Rust": re.compile(r"tests|(?:.*_)?tests?\.rs"),
}


def has_tests(folder: str, language: str) -> bool | None:
    """Whether anything in a folder or below it is named as the language's tests are. None if unknown."""
    return holds_file(folder, _TESTS[language])


def holds_file(folder: str, name: re.Pattern[str]) -> bool | None:
    """Whether anything in a folder or below it has such a name. None if unknown."""
    for entry in entries_below(folder):
        if entry is None:
            return None
        if name.fullmatch(entry.name):
            return True
    return False


def entries_below(folder: str) -> Iterator[os.DirEntry[str] | None]:
    """Yield what a folder holds, the nearest first. None ends a listing that is not complete."""
    waiting = deque([folder])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return
        try:
            with os.scandir(waiting.popleft()) as listing:
                entries = list(listing)
        except OSError:
            break
        yield from entries
        inner = (entry for entry in entries if entry.is_dir(follow_symlinks=False))
        waiting += (entry.path for entry in inner if entry.name[0] != "." and not is_foreign(entry.name))
    yield None

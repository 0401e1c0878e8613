"""Tells whether a Go program embeds files that its checkout lacks, such as a front end not yet built."""

import glob
import os
import re

from vault_tool.sources.file_names import entries_below

_LIKELY = re.compile(
    r"(?:main|.*(?:embed|static|asset|dist|front|public|web|ui|app|fs|serve).*)(?<!_test)\.go"
)
_EMBED = re.compile(rb"(?m)^//go:embed (.+)")
_LARGEST = 100_000  # Bytes. What is larger is generated.


def lacks_embedded_files(folder: str) -> bool:
    """Whether `go build` would fail for them, or leave them out. Only files with likely names are read."""
    sources = (
        e.path
        for e in entries_below(folder)
        if e and _LIKELY.fullmatch(e.name) and e.is_file(follow_symlinks=False)
    )
    return any(
        not _matches(os.path.dirname(path), pattern) for path in sources for pattern in _patterns(path)
    )


def _patterns(path: str) -> list[str]:
    try:
        with open(path, "rb") as file:
            lines = _EMBED.findall(file.read(_LARGEST))
    except OSError:
        return []
    return [word.strip('"`').removeprefix("all:") for line in lines for word in os.fsdecode(line).split()]


def _matches(folder: str, pattern: str) -> bool:
    """Whether a pattern finds a file, or a folder with more in it than a hidden placeholder."""
    found = glob.iglob(os.path.join(glob.escape(folder), pattern))
    return any(os.path.isfile(path) or glob.glob(f"{glob.escape(path)}/*") for path in found)

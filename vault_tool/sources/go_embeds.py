"""Tells whether a Go program embeds files that its checkout lacks, such as a front end not yet built."""

import posixpath
import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from vault_tool.sources.file_names import FileNames

_LIKELY = re.compile(
    r"(?:main|.*(?:embed|static|asset|dist|front|public|web|ui|app|fs|serve).*)(?<!_test)\.go"
)
_EMBED = re.compile(r"\n//go:embed (.+)")


def lacks_embedded_files(folder: str, names: FileNames, text: Callable[[str], str | None]) -> bool:
    """Whether `go build` would fail for them, or leave them out. Only files with likely names are read."""
    return any(
        not _matches(names, posixpath.dirname(source), pattern)
        for source in filter(None, names.below(folder, _LIKELY))
        for pattern in _patterns(text(source) or "")
    )


def _patterns(code: str) -> list[str]:
    return [word.strip('"`').removeprefix("all:") for line in _EMBED.findall(code) for word in line.split()]


def _matches(names: FileNames, folder: str, pattern: str) -> bool:
    """Whether a pattern finds a file, or a folder with more in it than a hidden placeholder.

    A folder that may not be listed is taken to hold what is needed.
    """
    if (listing := names.listing(folder)) is None:
        return True
    if not pattern:
        return any(name[0] != "." for name in listing)
    first, _, rest = pattern.partition("/")
    found = (name for name in listing if fnmatchcase(name, first) and (name[0] != "." or first[0] == "."))
    return any(_matches(names, f"{folder}/{name}", rest) if listing[name] else not rest for name in found)

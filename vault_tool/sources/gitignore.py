"""Matching a path against the text of a .gitignore."""

import re
from functools import lru_cache
from typing import Any


@lru_cache(maxsize=65536)
def verdict_of(text: str, path: str) -> bool | None:
    """True if the rules ignore a path, False if they take it back, and None if they say nothing of it."""
    # Few rules can match any one path, and compiling and trying them all is the slow part of a walk.
    wrapped = f"/{path}/"
    lines = tuple([line for clue, line in _clues(text) if clue in wrapped])
    verdict: bool | None = _spec(lines).check_file(path).include if lines else None
    return verdict


@lru_cache(maxsize=256)
def _clues(text: str) -> list[tuple[str, str]]:
    """Each rule, after a piece of text that is in every path it matches, given a slash at each end."""
    clues = []
    for line in filter(str.strip, text.splitlines()):
        if not line.startswith("#"):
            glob = line.removeprefix("!").strip("/")
            plain = re.split(r"[\s\[\\]|//", glob)[0]
            pieces = re.split(r"[*?]", f"/{plain}/" if plain == glob != "" else f"/{plain}")
            clues.append((max(pieces, key=len), line))
    return clues


@lru_cache(maxsize=4096)
def _spec(lines: tuple[str, ...]) -> Any:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec([pattern for line in lines for pattern in _patterns(line)])


@lru_cache(maxsize=16384)
def _patterns(line: str) -> list[Any]:
    from pathspec import GitIgnoreSpec

    try:
        return [
            pattern for pattern in GitIgnoreSpec.from_lines([line]).patterns if pattern.include is not None
        ]
    except Exception:  # git skips a pattern that it cannot read; pathspec and re raise several kinds.
        return []

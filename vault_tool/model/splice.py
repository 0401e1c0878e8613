"""Replaces spans of a text and keeps everything between them."""

from collections.abc import Iterable


def splice(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Replace each `text[start:end]` with its new text. The edits come in the order of their offsets."""
    parts, done = [], 0
    for start, end, new in edits:
        parts += [text[done:start], new]
        done = end
    return "".join(parts) + text[done:]

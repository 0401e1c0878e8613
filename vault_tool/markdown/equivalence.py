"""Compares Markdown by what it shows, so that a formatter's spacing, escapes and bullets do not count."""

import re

from vault_tool.markdown.escape import AROUND_URL, plain, shown
from vault_tool.model.respacing import TYPOGRAPHY

LIST_MARKER = re.compile(r"[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]+")
_LIST_MARKERS = re.compile(rf"^{LIST_MARKER.pattern}", re.M)
_TABLE_RULES = re.compile(r"(?<=\|)\s*:?(?:\\?-){3,}:?\s*(?=\|)")
_PIECE = re.compile(r"\\[!-/:-@\[-`{-~]|&#?\w{1,8};|\S")


def _visible(text: str) -> str:
    text = "".join(text.split())
    return text if text.isascii() else "".join(TYPOGRAPHY.get(mark, mark) for mark in text)


def comparable(markdown: str) -> str:
    """What inline Markdown shows, without any spacing."""
    return _visible(shown(markdown))


def comparable_lines(markdown: str) -> str:
    """The same for several lines, without their list markers and the rules of their tables."""
    return comparable(_LIST_MARKERS.sub("", _TABLE_RULES.sub("", markdown)))


def partition(markdown: str, part: str, *, last: bool = False) -> tuple[str, str] | None:
    """The Markdown before and after the first, or last, place that shows the same as `part`."""
    whole, wanted = comparable(markdown), comparable(part)
    if (start := whole.rfind(wanted) if last else whole.find(wanted)) < 0 or not wanted:
        return None
    if whole == wanted:
        return "", ""
    brackets = {at for url in AROUND_URL.finditer(markdown) for at in (url.start(), url.end() - 1)}
    pieces = (piece for piece in _PIECE.finditer(markdown) if piece.start() not in brackets)
    spans = [piece.span() for piece in pieces for _ in _visible(plain(piece[0]))]
    end = spans[min(start + len(wanted), len(spans)) - 1][1]
    return markdown[: spans[start][0]], markdown[end + (end in brackets and markdown[end] == ">") :]


def after(markdown: str, opening: str) -> str | None:
    """What follows `opening`, if the Markdown starts with something that shows the same."""
    parts = partition(markdown, opening) if comparable(markdown).startswith(comparable(opening)) else None
    return parts[1] if parts else None

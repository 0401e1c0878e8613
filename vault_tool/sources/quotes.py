"""Finds a quote in a source's text."""

import re
from itertools import pairwise
from typing import NamedTuple

from vault_tool.model.respacing import quote_span

# Scripts that are written, and wrapped, without spaces.
UNSPACED = re.compile("[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003134f“”‘’]")

_GAP = r"(?:\s|<br>)"
_LONGEST = 4000


class Match(NamedTuple):
    """A quote as its source spells it."""

    line: int
    quote: str


def find_quote(text: str, quote: str, *, line: int = 1, rewrapped: bool = False) -> Match | None:
    """Find a quote, from `line` on if it is there, and else anywhere.

    With `rewrapped`, lines may break elsewhere than in the quote, as they do in a PDF or a table's cell.
    """
    if not quote.strip():
        return None
    quote = re.sub(r"\r\n?", "\n", quote)
    cited = len(text) - len(text.split("\n", max(line - 1, 0))[-1])
    start = text.find(quote, cited)
    start = text.find(quote) if start < 0 else start
    if start < 0 and rewrapped and len(quote) <= _LONGEST:
        pattern = _any_wrapping(quote)
        if found := pattern.search(text, cited) or pattern.search(text):
            start, quote = found.start(), found[0]
    if start < 0 and (span := quote_span(text, quote)):  # A formatter has respaced the stored quote.
        start, quote = span[0], text[span[0] : span[1]]
    return None if start < 0 else Match(text.count("\n", 0, start) + 1, quote)


def _any_wrapping(quote: str) -> re.Pattern[str]:
    """A pattern for the quote. Latin words and numbers neither split nor run together."""
    characters = list(
        re.finditer(r"\S", re.sub(r"(?<=[a-z])-\n(?=[a-z])", "\xad", quote.replace("<br>", " ")))
    )
    parts = [re.escape(first[0]) for first in characters[:1]]
    for left, right in pairwise(characters):
        pair = left[0] + right[0]
        if UNSPACED.search(pair) or left[0] == "-" or "|" in pair:
            parts.append(f"{_GAP}*+")
        elif left.end() < right.start():
            parts.append(f"{_GAP}++")
        elif pair.isalpha():
            parts.append(r"(?:-\n*+)?")
        # A hyphen at a line's end may or may not belong to the word.
        parts.append(r"(?:-\s*+)?" if right[0] == "\xad" else re.escape(right[0]))
    return re.compile("".join(parts) or "(?!)")

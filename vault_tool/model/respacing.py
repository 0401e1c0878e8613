"""Finds a stored quote in its source, after a formatter has respaced the page that stores it."""

import re
from functools import lru_cache

# Scripts written without spaces. Formatters add, drop and break at spaces beside their characters.
UNSPACED = r"\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
TYPOGRAPHY = {"“": '"', "”": '"', "‘": "'", "’": "'", "…": "..."}


def squeezed(text: str) -> str:
    """The text with single spaces, none beside Chinese or Japanese, and typewriter punctuation."""
    text = " ".join(text.split())
    if text.isascii():
        return text
    for mark, typed in TYPOGRAPHY.items():
        text = text.replace(mark, typed)
    return re.sub(rf" (?:(?<=[{UNSPACED}] )|(?=[{UNSPACED}]))", "", text)


_squeezed_source = lru_cache(maxsize=8)(squeezed)


def has_quote(text: str, quote: str) -> bool:
    """Whether a source holds a quote, however either is spaced."""
    return quote in text or squeezed(quote) in _squeezed_source(text)


def quote_span(text: str, quote: str) -> tuple[int, int] | None:
    """The span of a quote in its source. An exact match comes first."""
    if not quote.strip():
        return None
    if (start := text.find(quote)) >= 0:
        return start, start + len(quote)
    source, wanted = _squeezed_source(text), squeezed(quote)
    if (start := source.find(wanted)) < 0:
        return None
    first = start - source.count(" ", 0, start)
    offsets = _offsets(text)
    return offsets[first], offsets[first + len(wanted) - wanted.count(" ") - 1] + 1


@lru_cache(maxsize=2)
def _offsets(text: str) -> list[int]:
    """Where each character of the squeezed text came from, spaces aside."""
    return [at for at, mark in enumerate(text) if not mark.isspace() for _ in TYPOGRAPHY.get(mark, mark)]

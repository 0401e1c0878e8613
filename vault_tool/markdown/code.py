"""Finds the parts of a Markdown body that are not prose: code, math and HTML comments.

Turning a parser's events into Python objects costs most of a cold index, so plain fences and code spans
are found by pattern, and the parser reads only the bodies in which something else may be hidden.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from vault_tool.markdown.structure import FILLER, hidden, without_fences

_LITERAL = frozenset(("Code", "InlineMath", "DisplayMath"))
_SPAN = re.compile(r"`(?<![`\\]`)[^`\n]++`(?!`)")
_INDENTED = re.compile(r"\n[>\r ]{0,8}(?:(?<=    )|\t)")
_CODE_ITEM = re.compile(r"\n[ \t>]*+(?:[-*+]|\d++[.)])(?: {5}|\t\t)")
# An indented line that follows text of these kinds continues it, and is not code.
_CONTINUED = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d++[.)]) (?!#))?[^\s#\0=_-]")


@lru_cache(maxsize=1)  # Tags and links are asked of the same note in turn.
def without_code(body: str) -> str:
    """The body with each character of code replaced by FILLER, so that offsets and lines still hold."""
    prose = without_fences(body)
    if prose is not None:
        prose = _SPAN.sub(_fill, prose) if "`" in prose else prose
        if (
            "`" not in prose
            and not ("<" in prose and "<!--" in prose)
            and not _may_be_math(prose)
            and not _may_be_indented(prose)
        ):
            return prose
    return parsed(body)


def _fill(span: re.Match[str]) -> str:
    return FILLER * len(span[0])


def _may_be_math(prose: str) -> bool:
    return "$" in prose and prose.count("$") - prose.count("\\$") > 1


def _may_be_indented(prose: str) -> bool:
    if "\t" not in prose and "    " not in prose:
        return False
    text = "\n" + prose
    for found in _INDENTED.finditer(text):
        above = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        opens_quote = found[0].count(">") > above[:8].count(">")
        if opens_quote or not _CONTINUED.match(above):
            return True
    return bool(_CODE_ITEM.search(text))


@cache
def _parser() -> Any:
    import pyromark

    options = pyromark.Options
    return pyromark.Markdown(options=options.ENABLE_TABLES | options.ENABLE_FOOTNOTES | options.ENABLE_MATH)


@lru_cache(maxsize=1)
def parsed(body: str) -> str:
    """Hide code as `without_code` does, with the CommonMark parser alone. The parser counts in bytes."""
    data = body.encode("utf-8", "replace")
    parts = []
    done = 0
    for start, end in _literal_ranges(data):
        if start >= done:
            parts += [data[done:start].decode(), hidden(data[start:end].decode())]
            done = end
    return "".join(parts) + data[done:].decode()


def _literal_ranges(data: bytes) -> Iterator[tuple[int, int]]:
    for event, span in _parser().events_with_range(data.decode()):
        if type(event) is not dict or "Text" in event:
            continue
        tag = event.get("Start")
        if tag == "HtmlBlock" or "InlineHtml" in event:
            yield from _comments(data, span["start"], span["end"])
        elif (type(tag) is dict and "CodeBlock" in tag) or not _LITERAL.isdisjoint(event):
            yield span["start"], span["end"]


def _comments(data: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    while (opening := data.find(b"<!--", start, end)) >= 0:
        closing = data.find(b"-->", opening + 2, end)
        start = end if closing < 0 else closing + 3
        yield opening, start

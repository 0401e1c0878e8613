"""Finds the parts of a Markdown body that are not prose: code, math and HTML comments."""

from collections.abc import Iterator
from functools import cache
from typing import Any

FILLER = "\0"
_OPENERS = ("`", "~~~", "<!--", "$", "    ", "\t")
_LITERAL = frozenset(("Code", "InlineMath", "DisplayMath"))


@cache
def _parser() -> Any:
    import pyromark

    options = pyromark.Options
    return pyromark.Markdown(options=options.ENABLE_TABLES | options.ENABLE_FOOTNOTES | options.ENABLE_MATH)


def without_code(body: str) -> str:
    """The body with each character of code replaced by FILLER, so that offsets and lines still hold."""
    if not any(opener in body for opener in _OPENERS):
        return body
    data = body.encode("utf-8", "replace")
    parts = []
    done = 0
    for start, end in _literal_ranges(data):
        if start >= done:
            hidden = data[start:end].decode().split("\n")
            parts += [data[done:start].decode(), "\n".join([FILLER * len(line) for line in hidden])]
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

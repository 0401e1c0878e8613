"""Groups a body's lines into paragraphs and headings, as CommonMark does, and undoes their wrapping."""

import re
from collections.abc import Sequence
from functools import lru_cache

from vault_tool.markdown.structure import parse_heading
from vault_tool.model.respacing import UNSPACED

# Without a line like this under another, nothing is wrapped or underlined, and the parser is not needed.
_MAY_CONTINUE = re.compile(r"\n(?<!\n\n)(?!\r?\n|- \S|\[\^[\w-]+\]: \S|#{1,6} |\Z)")
_INLINE = frozenset(("Code", "InlineHtml"))
_CLOSING_MARKS = re.compile(r"[ \t]#+\Z")
_UNDERLINE = re.compile(r" {0,3}(=+|-+)[ \t]*")
_HARD_BREAK = re.compile(r"(?<!\\)((?:\\\\)*)\\\Z")


def split_lines(body: str) -> list[str]:
    """The lines of a body, each with its ending."""
    return re.findall(r"[^\n]*\n|[^\n]+", body)


@lru_cache(maxsize=4)
def continued_lines(body: str) -> frozenset[int]:
    """The lines, counted from 0, that continue the paragraph above them or underline it."""
    if not _MAY_CONTINUE.search(body.replace("\r\n", "\n"), 1):
        return frozenset()
    import pyromark

    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
    data = body.encode("utf-8", "replace")  # The parser counts in bytes.
    found: set[int] = set()
    line = counted = 0
    for event, span in pyromark.events_with_range(data.decode(), options=options):
        end = span["end"]
        if isinstance(event, dict):
            tag = event.get("Start")
            if isinstance(tag, dict) and "Heading" in tag:
                end -= 1
            elif _INLINE.isdisjoint(event):
                continue
        elif event not in ("SoftBreak", "HardBreak"):
            continue
        line += data.count(b"\n", counted, span["start"])
        counted = span["start"]
        found.update(range(line + 1, line + 1 + data.count(b"\n", counted, end)))
    return frozenset(found)


def unwrapped(lines: Sequence[str]) -> str:
    """A paragraph on one line, with its first line's indentation and without a line ending."""
    text = lines[0].rstrip("\r\n")
    for line in lines[1:]:
        text, line = text.rstrip(" \t"), line.rstrip("\r\n").lstrip(" \t")
        text = _HARD_BREAK.sub(r"\1", text) if text.endswith("\\") else text
        unspaced = not line[:1].isascii() and re.fullmatch(f"[{UNSPACED}]{{2}}", text[-1:] + line[:1])
        text += line if unspaced else f" {line}"
    return text


def heading_of(lines: Sequence[str]) -> tuple[int, str] | None:
    """The level and title of a `#` or underlined heading, or None for any other paragraph."""
    last = lines[-1].rstrip("\r\n")
    if len(lines) == 1:
        found = None if last.startswith("    ") else parse_heading(last.lstrip(" "))
        return (found[0], _CLOSING_MARKS.sub("", found[1]).rstrip()) if found else None
    underline = _UNDERLINE.fullmatch(last)
    return (1 if "=" in underline[1] else 2, unwrapped(lines[:-1]).strip()) if underline else None

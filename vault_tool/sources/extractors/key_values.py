"""Finds `key: value` statements in headers, lines, list items, two-column tables and short sections."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vault_tool.markdown.header import read_header
from vault_tool.model.attributes import canonical, is_custom, known
from vault_tool.sources.document import Document, Span, lines
from vault_tool.sources.outline import Block, plain

_MARGIN = re.compile(r"[\s>]*+(?:(?:[-*+•]|\d++[.)])\s++)?")
_LINE = re.compile(r":?([^:：|]{1,40})[:：]{1,2}+(?!//)(.++)")
_ROW = re.compile(r"\|?([^|]++)\|([^|]++)\|?\s*+")
_KEEPERS = ("负责人", "負責人")  # Of a code project. In a work document, it is a label of its own.
_STRUCK = re.compile(r"~~[^~\n]++~~|<(del|s|strike)>[^<\n]*+</\1>")


class Statement(NamedTuple):
    attribute: str
    value: str
    span: Span
    section: str = ""  # The heading above it, unless that is the document's title.
    under_heading: bool = False  # The heading is the key, so the value may be a whole sentence.


def _attribute(key: str) -> str:
    name = re.sub(r"^(?:(?![$%]|--\w)[\W\d])++", "", plain(key[:200]))  # `$status` and `--port` are no keys.
    if name in _KEEPERS:
        return "maintainer"
    return canonical(name) if (known(name) or is_custom(name)) and name[0] != "-" else ""


def _blanked(struck: re.Match[str]) -> str:
    return " " * len(struck[0])


def _in_header(document: Document) -> Iterator[Statement]:
    header = read_header(document.text)
    keys = list(re.finditer(r"(?m)^([^\s:#-][^:\n]*+):", document.text[: header.body_start]))
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), header.body_start], strict=False):
        for value in header.texts(key[1]) if (attribute := _attribute(key[1])) else ():
            found = document.narrowed((key.end(), end), value)
            yield Statement(attribute, value, (key.start(), found[1]))


def _in_block(block: Block, section: str) -> Iterator[Statement]:
    for offset, line in lines(block.text):
        margin = _MARGIN.match(line)
        start = margin.end() if margin else 0
        pair = _ROW.fullmatch(line, start) or _LINE.fullmatch(line, start)
        if pair and (attribute := _attribute(pair[1])):
            span = (block.start + offset + start, block.start + offset + len(line))
            yield Statement(attribute, plain(pair[2].lstrip("*_")), span, section)


def statements(document: Document, outline: list[Block]) -> Iterator[Statement]:
    """Yield each statement whose key is a known attribute."""
    yield from _in_header(document)
    outline = [b._replace(text=_STRUCK.sub(_blanked, b.text)) for b in outline]
    section, key, listing = "", "", False
    title = next((block for block in outline if block.level), None)
    for block, following in zip(outline, [*outline[1:], Block(0, "")], strict=False):
        if block.level:
            section = "" if block is title and block.level == 1 else plain(block.text)
            key, listing = _attribute(block.text), False
            yield from _in_block(block, section)
            continue
        is_table_head = block.text.lstrip().startswith("|") and re.fullmatch(r"[\s|:-]++", following.text)
        stated = list(_in_block(block, section))
        # `| Version | Date |` heads two columns, and states nothing.
        yield from (s for s in stated if not (is_table_head and (known(s.value) or s.attribute == "status")))
        if key and not stated and (block.is_item or not listing) and not block.text.lstrip().startswith("|"):
            margin = _MARGIN.match(block.text)
            text = block.text[margin.end() if margin else 0 :]
            yield Statement(key, plain(text), (block.span[1] - len(text), block.span[1]), section, True)
        listing = True
        if not block.is_item and block.text.rstrip("* ").endswith((":", "：")):  # A label over a list.
            key = _attribute(block.text.rpartition("\n")[2]) or key
        elif not block.is_item:
            key = ""

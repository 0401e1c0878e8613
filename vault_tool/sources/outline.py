"""The shape of a Markdown, reStructuredText or plain text file: its headings and paragraphs, without code."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from vault_tool.markdown.code import without_code
from vault_tool.markdown.header import body_start
from vault_tool.markdown.structure import parse_loose_heading
from vault_tool.model.spelling import unescaped, unmarked
from vault_tool.sources.document import Span, lines

_RULE = re.compile(r"""([=~^"'`*+#_-])\1{2,}+\s*+$""")
_ITEM = re.compile(r"\s*+(?:[-*+•]\s|\d++[.)]\s|\|)")
_HTML_BLOCK = re.compile(
    r"\s*+</?(?:p|div|h\d|table|tr|td|br|hr|ul|li|details|summary|center)\b", re.IGNORECASE
)
_HTML_CODE = re.compile(r"^ {0,3}<(pre|script|style)\b(?:[^<]|<(?!/\1))*+", re.IGNORECASE | re.MULTILINE)
_SENTENCE_END = re.compile(r"[。！？]|[.!?](?=[*_\"”)]{0,3}(?:\s|<|$))")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|etc|vs|inc|a\.k\.a|aka|dr|mr|approx)|\s[A-Z]|\.)$", re.IGNORECASE
)


class Block(NamedTuple):
    """A heading, paragraph, list item or table row, with its offset."""

    start: int
    text: str
    level: int = 0  # Of a heading.

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.text)

    @property
    def is_item(self) -> bool:
        return bool(_ITEM.match(self.text))


@lru_cache(maxsize=64)  # Extractors try one line against several patterns.
def plain(text: str) -> str:
    """What a reader sees, on one line."""
    unquoted = re.sub(r"(?m)^[ \t]*+(?:>[ \t]*+)++", "", text) if ">" in text else text
    words = " ".join(unescaped(unmarked(unquoted)).split())
    return re.sub(r"(?<=[\u4e00-\u9fff，。、；：]) (?=[\u4e00-\u9fff])", "", words) if "\n" in text else words


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def _without_rst_code(text: str) -> str:
    kept, hidden_past = [], None
    for line in text.split("\n"):
        indent = len(line) - len(line.lstrip())
        if hidden_past is not None and (indent > hidden_past or not line.strip()):
            kept.append(" " * len(line))
            continue
        directive = line.lstrip().startswith((".. ", ">>> ")) or line.strip() == ".."
        hidden_past = indent if directive or line.rstrip().endswith("::") else None
        kept.append(" " * len(line) if directive else line)
    return "\n".join(kept)


def visible(text: str, name: str) -> str:
    """The text with its header, code blocks and comments blanked. Offsets still hold."""
    start = body_start(text)
    head, body = _blank(text[:start]), text[start:]
    if name.lower().endswith(".rst"):
        return head + _without_rst_code(body)

    def restored(hidden: re.Match[str]) -> str:
        code = body[hidden.start() : hidden.end()]
        is_span = code[0] in "`$" and code[-1] == code[0] and "```" not in code
        return code if is_span else " " * len(code)

    shown = re.sub("\0+", restored, without_code(body))
    return head + _HTML_CODE.sub(lambda match: _blank(match[0]), shown)


def blocks(shown: str) -> Iterator[Block]:
    """Headings, paragraphs, list items and table rows, in order."""
    underlines: dict[str, int] = {}
    start = end = 0
    for offset, line in (*lines(shown), (len(shown), "")):
        rule = _RULE.match(line)
        heading = None if rule else parse_loose_heading(line)
        if rule and end > start:
            last = max(shown.rfind("\n", start, end) + 1, start)
            if last > start:
                yield Block(start, shown[start : last - 1])
            yield Block(last, shown[last:end], underlines.setdefault(rule[1], len(underlines) + 1))
            start = end
        elif end > start and (
            heading or not line.strip(" \t>") or _ITEM.match(line) or _HTML_BLOCK.match(line)
        ):
            yield Block(start, shown[start:end])
            start = end
        if heading:
            level, title_start = heading
            yield Block(offset + title_start, line[title_start:].rstrip(" #"), level)
        elif not rule and line.strip(" \t>"):
            start, end = (start if end > start else offset), offset + len(line)


def first_sentence(block: Block, *, at_least: int = 0) -> Block:
    """The block up to the end of a sentence. Stops inside a link, a tag or brackets do not count."""
    masked = re.sub(
        r"<[^<>]*+>|\([^()]*+\)|\[[^\[\]]*+\]|`[^`]*+`", lambda m: "x" * len(m[0]), block.text[:2000]
    )
    for stop in _SENTENCE_END.finditer(masked):
        abbreviated = stop[0] == "." and _ABBREVIATION.search(masked[max(stop.start() - 8, 0) : stop.start()])
        if not abbreviated and stop.end() >= at_least:
            return Block(block.start, block.text[: stop.end()])
    return Block(block.start, block.text[:2000])

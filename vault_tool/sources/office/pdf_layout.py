"""Makes paragraphs, headings and tables from the lines of a PDF, which itself knows only positions."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from vault_tool.sources.office.converted import Converted, Writer
from vault_tool.sources.quotes import UNSPACED

_BULLET = re.compile(r"[•●▪■◦○·‣◆➢] ?")
_ITEM = re.compile(
    rf"{_BULLET.pattern}|[-–*] |\.\d\d? |"
    r"\d{1,3}(?:\.\d{1,2})*(?:[.)] |[、．）]|\.(?=[^\x00-\x7f]))|[a-zA-Z][.)] "
    r"|[(（]\w{1,3}[)）]|[一二三四五六七八九十]{1,3}、|第\w{1,4}[条章节] |[①-⑳]"
)
_LABEL = re.compile(r"[^\x00-\x7f，。；、]{2,7} ?[:：]|[A-Z][\w']*(?: \w+){0,2}: ")
_PAGE_NUMBER = re.compile(
    r"(?i)[-—– ]*(?:page |第 ?)?(\d{1,4})(?: ?[页頁])?(?:[ ,，/]*(?:of|/|共) ?\d+ ?[页頁]?)?[-—– ]*"
)
_SHORTEST_WRAP = 14  # In font sizes. Text is not set in narrower columns.
_FULL_LINE = 20
_LONGEST_HEADING = 100


class Span(NamedTuple):
    text: str
    left: float
    right: float


class Line(NamedTuple):
    spans: list[Span]
    middle: float  # Its height above the foot of the page.
    size: float
    rows: list[list[str]] | None = None  # Set for a whole ruled table.

    @property
    def text(self) -> str:
        return "  ".join(span.text for span in self.spans)

    @property
    def right(self) -> float:
        return self.spans[-1].right


def arrange(pages: list[list[Line] | None]) -> Converted:
    """Write each page's lines. None stands for a page that is only a picture."""
    sizes: Counter[int] = Counter()
    for line in (line for lines in pages for line in lines or ()):
        sizes[round(line.size)] += len(line.text)
    body = sizes.most_common(1)[0][0]
    levels = sorted((size for size in sizes if size >= body * 1.15), reverse=True)
    words = {word for lines in pages for line in lines or () for word in re.findall(r"[\w-]+", line.text)}
    writer = Writer()
    margins: set[tuple[str, int]] = set()
    for number, lines in enumerate(pages, 1):
        writer.place = f"page {number}"
        if lines is None:
            writer.paragraph(f"<!-- Page {number} is a picture, and was not read. -->")
        else:
            _write_page(writer, _without_margins(lines, margins, len(pages)), levels, words)
    return writer.result()


def _without_margins(lines: list[Line], seen: set[tuple[str, int]], pages: int) -> list[Line]:
    """Leave out page numbers and repeats of a running head, which would part a sentence from its end."""
    ordered = sorted(lines, key=lambda line: line.middle)
    for line in ordered[:1] + ordered[1:][-1:]:
        number, key = _PAGE_NUMBER.fullmatch(line.text), (line.text, round(line.middle / 5))
        if (number and int(number[1]) <= pages) or (key in seen and len(line.spans) < 3):
            lines = [other for other in lines if other is not line]
        seen.add(key)
    return lines


def _write_page(writer: Writer, lines: list[Line], levels: list[int], words: set[str]) -> None:
    at = 0
    while at < len(lines):
        if rows := lines[at].rows or _table(lines, at):
            writer.table(rows)
            at += 1 if lines[at].rows else len(rows)
            continue
        text, size = " ".join(span.text for span in lines[at].spans), round(lines[at].size)
        text = text if _ITEM.match(text) else lines[at].text
        at += 1
        while at < len(lines) and _wraps(lines, at):
            text = _joined(text, lines[at].text, words)
            at += 1
        is_short = len(text) <= _LONGEST_HEADING and len(lines[at - 1].spans) <= 2
        if size in levels and is_short and not text.endswith(("。", "；", "，", ",", ";")):
            writer.heading(levels.index(size) + 1, text)
        elif bullet := _BULLET.match(text):
            writer.paragraph(f"- {text[bullet.end() :]}", item=True)
        else:
            writer.paragraph(text, item=bool(_ITEM.match(text)))


def _is_row(line: Line) -> bool:
    first = line.spans[0].text
    is_marker = _ITEM.fullmatch(first) or _ITEM.fullmatch(f"{first} ")
    return bool(line.rows) or len(line.spans) - bool(is_marker) > 1


def _table(lines: list[Line], start: int) -> list[list[str]]:
    """The rows that start at a line: those whose spans each stand under one span of the first."""
    if not _is_row(lines[start]):
        return []
    columns, rows = lines[start].spans, [[span.text for span in lines[start].spans]]
    for at in range(start + 1, len(lines)):
        spans = lines[at].spans
        under = [[n for n, c in enumerate(columns) if c.left < s.right and s.left < c.right] for s in spans]
        if len(spans) == len(columns) and all(found in ([], [n]) for n, found in enumerate(under)):
            under = [[n] for n in range(len(spans))]  # A figure set to the right may miss its heading.
        cells = {found[0]: span.text for found, span in zip(under, spans, strict=True) if len(found) == 1}
        if lines[at].rows or len(cells) < max(len(spans), 2) or lines[at].middle >= lines[at - 1].middle:
            break
        rows.append([cells.get(n, "") for n in range(len(columns))])
    return rows if len(rows) > 1 else []


def _wraps(lines: list[Line], at: int) -> bool:
    """Whether a line goes on from the one above, because its first word had no room there."""
    above, line = lines[at - 1], lines[at]
    size, left = above.size, above.spans[0].left
    if (
        _is_row(above)
        or len(line.spans) > 1
        or abs(line.size - size) > size / 10
        or not 0 < above.middle - line.middle < size * 2.6
        or above.right - left < _SHORTEST_WRAP * size
        or line.spans[0].left > left + 4 * size
        or _ITEM.match(line.text)
        or _LABEL.match(line.text)
    ):
        return False
    if line.text[0].islower() and above.text[-1] not in ".:;":
        return True
    column = [other.right for other in lines if abs(other.spans[0].left - left) <= 4 * size]
    # One line alone shows the margin only if it is long, and the longest in its column.
    near = (other for other in lines[max(at - 6, 0) : at + 5] if other is not above)
    is_edge = any(
        abs(other.right - above.right) < size and other.spans[0].left < left + 4 * size for other in near
    )
    margin = above.right if is_edge and above.right - left > _FULL_LINE * size else max(column)
    return (is_edge or margin - left > _FULL_LINE * size) and _is_full(above, line, margin)


def _is_full(above: Line, line: Line, margin: float) -> bool:
    """Whether a line breaks off in mid-sentence for want of room before the margin."""
    # Chinese takes a character down with it when punctuation would start the line.
    word = 2.1 if UNSPACED.match(line.text) else 0.55 * (len(UNSPACED.split(line.text)[0].split(" ")[0]) + 2)
    return above.right + word * above.size > margin and above.text[-1] not in "。！？：.!?:"


def cell_text(lines: list[Line], right: float) -> str:
    """The paragraphs of a table's cell, given its right edge."""
    text = lines[0].text
    for above, line in pairwise(lines):
        wraps = _is_full(above, line, right - above.size / 2) and not _ITEM.match(line.text)
        wraps = wraps and not (above.text[-1] + line.text[0]).isdigit()  # A column of figures.
        text = _joined(text, line.text, set()) if wraps else f"{text}\n{line.text}"
    return text


def _joined(text: str, more: str, words: set[str]) -> str:
    if text.endswith("-") and text[-2:-1].isalnum():
        # Only the document itself can say whether "re-" and "sign" are one word.
        whole = re.findall(r"\w*", text[-41:-1])[-2] + re.findall(r"\w*", more)[0]
        return text[:-1] + more if whole in words and more[0].islower() else text + more
    return text + more if UNSPACED.search(text[-1] + more[0]) else f"{text} {more}"

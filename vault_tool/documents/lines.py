"""Cuts a document into lines with their list marks, labels and table cells.

People type minutes loosely, and Word and PDF files keep little structure, so this is laxer than Markdown.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vault_tool.markdown.header import body_start
from vault_tool.markdown.structure import fence_after
from vault_tool.sources.document import Span
from vault_tool.sources.document import lines as offset_lines
from vault_tool.sources.outline import plain

_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s++|(?=[^\x00-\x7f]))| *+<h([1-6])\b[^<>]*+>")
_NUMBER = (
    r"\d{1,2}(?:\.\d{1,2})++\.?\s|\d{1,2}(?:[.．](?!\d)|[、)）])|[(（](?:\d{1,2}|[一二三四五六七八九十]{1,2})[)）]"
    r"|\d{1,2} [-–] |[①-⑳]|[a-z][.)]\s"
)
_MARK = re.compile(
    rf"(?P<indent>[\s>]*+)(?:(?P<bullet>[-*+]\s|[•·●○▪■◆]|-(?=[\u4e00-\u9fff]))\s*+)?"
    rf"(?:(?P<part>[一二三四五六七八九十]{{1,3}}[、.．])|(?P<number>{_NUMBER}))?\s*+(?P<box>\[[ xX]?\](?!\()"
    r"|[☐☑☒□])?\s*+"
)
_RULE = re.compile(r"\s*+(?:[-=*_]\s*+){3,}+")
_TABLE_RULE = re.compile(r"[\s:|]*+-[\s:|-]*+")
# Some editors strike a task out when it is ticked. That one was done, not withdrawn.
_HIDDEN = re.compile(r"(?P<done>\[[xX]\] ~~[^~\n]++~~)|<!--.*?(?:-->|\Z)|%%[^%]*+%%|~~[^~\n]++~~", re.DOTALL)
_HTML_TABLE = re.compile(r"^ {0,3}<table\b(?:[^<]|<(?!/?table))*+</table>", re.IGNORECASE | re.MULTILINE)
_HTML_ROW = re.compile(r"<tr\b(?:[^<]|<(?!/?tr\b))*+", re.IGNORECASE)
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]*+>\s*+((?:[^<]|<(?!/?t[dh]\b))*+)", re.IGNORECASE)
_CONTROL = re.compile("\x1b\\[[\\d;]*m|[\0-\x08\x0e-\x1f\u200b\ufeff]")
_BREAK = re.compile(r"<br\s*+/?>", re.IGNORECASE)
_PAIR = re.compile(r"(?:【([^【】]{1,20})】[:：]?|([^:：]{1,48}?)(?:：|::|:(?!//|(?<=\d:)\d)))\s*+(.*+)")
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]++)\]\]")


class Line(NamedTuple):
    """A line or a table cell. The span leaves out its list mark."""

    start: int
    end: int
    text: str  # As a reader sees it.
    indent: int = 0
    level: int = 0  # Of a heading. 7 stands for 一、 and 8 for a line that is all bold.
    mark: str = ""  # "bullet" or "number".
    done: bool | None = None  # The state of its check box.
    gap: bool = False  # A blank line comes before it.
    cells: tuple["Line", ...] = ()
    head: bool = False  # The first row of a table.

    @property
    def span(self) -> Span:
        return self.start, self.end


def shown(text: str) -> str:
    """The words of a piece of Markdown, without markup."""
    text = _CONTROL.sub("", text)
    if not re.search(r"[\[*_`<&\\>\n]", text):
        return " ".join(text.split())
    return plain(_WIKILINK.sub(lambda link: link[1].rpartition("/")[2], text))


def labelled(text: str) -> tuple[str, str] | None:
    """The label and the value of `label: value`."""
    found = _PAIR.fullmatch(text)
    return ((found[1] or found[2]).strip(), found[3]) if found else None


def _line(start: int, raw: str, *, gap: bool = False) -> Line:
    raw, level, at = raw.rstrip().removesuffix("\\").rstrip(), 0, 0
    if heading := _HEADING.match(raw):
        level, at = int(heading[2] or len(heading[1])), heading.end()
    mark = _MARK.match(raw, at)
    assert mark  # Every part of the pattern is optional.
    body = raw[mark.end() :]
    kind = "bullet" if mark["bullet"] else "number" if mark["number"] or mark["part"] else ""
    if not level and mark["part"] and len(body) <= 30 and not body.endswith(("。", "；")):
        level = 7
    elif not level and not kind and re.fullmatch(r"(\*\*|__)[^*_]{0,80}+(?:_[^*_]++)*+\1[:：]?", body):
        level = 8
    done = None if mark["box"] in (None, "[]") else mark["box"] not in ("[ ]", "☐", "□")
    indent = len(mark["indent"].expandtabs(4))
    return Line(start + mark.end(), start + len(raw), shown(body), indent, level, kind, done, gap)


def _tabs(raw: str) -> int:
    """How many tabs part a line into cells, as in a table that was pasted as text."""
    return raw.strip().count("\t") if "\t" in raw and _line(0, raw).start == 0 and not labelled(raw) else 0


def _cells(start: int, raw: str, border: str = r"(?<!\\)\|(?![^\[\]|]*+\]\])") -> tuple[Line, ...]:
    bars = [bar.start() for bar in re.finditer(border, raw)]
    cells = []
    for left, right in zip([-1, *bars], [*bars, len(raw)], strict=True):
        cell = raw[left + 1 : right]
        if cell.strip() or (left >= 0 and right < len(raw)):
            begin = start + right - len(cell.lstrip())
            cells.append(Line(begin, begin + len(cell.strip()), shown(cell)))
    return tuple(cells)


def cell_lines(text: str, cell: Line) -> Iterator[Line]:
    """The lines within one table cell."""
    edges = [cell.start, *(at for br in _BREAK.finditer(text, *cell.span) for at in br.span()), cell.end]
    found = (_line(start, text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
    return (line._replace(indent=0) for line in found if line.text)


def _blanked(found: re.Match[str]) -> str:
    return found[0].replace("~~", "  ") if found.lastgroup == "done" else re.sub(r"[^\n]", " ", found[0])


def _html_rows(offset: int, table: re.Match[str]) -> Iterator[Line]:
    """The rows of a table that is written in HTML, as exports from online editors have them."""
    for number, row in enumerate(_HTML_ROW.finditer(table.string, *table.span())):
        found = _HTML_CELL.finditer(table.string, *row.span())
        cells = tuple(
            Line(offset + c.start(1), offset + c.start(1) + len(c[1].rstrip()), shown(c[1])) for c in found
        )
        if cells:
            yield Line(cells[0].start, cells[-1].end, "", cells=cells, head=not number)


def read_lines(text: str) -> list[Line]:
    """The lines that say something, without the header, code blocks, comments and struck-out text."""
    begin = body_start(text)
    body = _HIDDEN.sub(_blanked, text[begin:])
    rows = [row for table in _HTML_TABLE.finditer(body) for row in _html_rows(begin, table)]
    body = _HTML_TABLE.sub(_blanked, body)
    raws = [(begin + offset, raw) for offset, raw in offset_lines(body)]
    found: list[Line] = []
    fence, gap, in_table = "", True, False
    for (start, raw), (_, following) in zip(raws, [*raws[1:], (0, "")], strict=True):
        fenced, fence = fence, fence_after(raw, fence)
        if fenced or fence or not raw.strip(" \t>\u3000\xa0"):
            gap, in_table = True, False
        elif "|" in raw and _TABLE_RULE.fullmatch(raw):
            continue
        elif _RULE.fullmatch(raw):
            if found and not gap and not (found[-1].mark or found[-1].cells) and raw.strip()[0] in "=-":
                found[-1] = found[-1]._replace(level=found[-1].level or (1 if "=" in raw else 2))
            gap = True
        elif "|" in raw and (
            in_table
            or raw.lstrip().startswith("|")
            or ("|" in following and _TABLE_RULE.fullmatch(following))
        ):
            cells = _cells(start, raw)
            found.append(Line(start, start + len(raw.rstrip()), "", gap=gap, cells=cells, head=not in_table))
            gap, in_table = False, True
        elif _tabs(raw) and (in_table or _tabs(raw) == _tabs(following)):
            found.append(
                Line(start, start + len(raw), "", gap=gap, cells=_cells(start, raw, "\t"), head=not in_table)
            )
            gap, in_table = False, True
        elif (line := _line(start, raw, gap=gap)).text:
            found.append(line)
            gap = in_table = False
    return sorted(found + rows, key=lambda line: line.start) if rows else found

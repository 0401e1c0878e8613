"""Secrets known by the heading of their column, in Markdown tables and in comma- or tab-separated rows."""

from collections.abc import Iterator

from vault_tool.privacy import values
from vault_tool.privacy.labels import Label, is_about_a_secret
from vault_tool.privacy.values import Span, pattern

Cell = tuple[int, str]  # Its offset in the row, and its text.

_LONGEST_ROW = 2000
_LONGEST_HEADING = 40
_HEADING_ENDS = r"""s?[*_`"]{0,2}(?: ?[(（][^\n)）]{1,20}[)）])?[*_`"]{0,2} {0,200}+(?:[|,;\t]|\r?\n)"""
_RULER = r"[ \t>]*\|? *:?-+:? *(?:\| *:?-+:? *)*\|?\s*"


def secrets_below(text: str, label: Label, start: int, end: int) -> Iterator[Span]:
    """Yield the secrets in the column that a label heads, if it heads one."""
    if not pattern(_HEADING_ENDS).match(text, end):
        return
    first = text.rfind("\n", max(start - _LONGEST_ROW, 0), start) + 1
    rows = _rows(text, first)
    heading = next(rows, (0, ""))[1]
    below = next(_rows(text, first + len(heading) + 1), (0, ""))[1]
    separator = _separator(heading, below) if start - first < len(heading) else ""
    if not separator:
        return
    headings = _cells(heading, separator)
    column = next((n for n, (at, cell) in enumerate(headings) if at + len(cell) > start - first), 0)
    name = headings[column][1]
    if len(name) > _LONGEST_HEADING or is_about_a_secret(name):
        return
    for offset, cells in _body(rows, separator, len(headings)):
        at, cell = cells[column] if column < len(cells) else (0, "")
        if cell.strip() == name.strip():  # The heading is repeated, and its own turn reads the rest.
            return
        found = pattern(r"""\s*(?:\*\*)?[`"]?([^\s`"]+?)[`"]?(?:\*\*)?(?:\s+[(（].*)?\s*""").fullmatch(cell)
        if found and _is_secret(found[1], label, separator):
            yield label.rule, offset + at + found.start(1), offset + at + found.end(1)


def _body(rows: Iterator[tuple[int, str]], separator: str, width: int) -> Iterator[tuple[int, list[Cell]]]:
    """Each row's offset and cells, up to the table's end. An export may have a blank or broken row or two."""
    misfits = 0
    for offset, row in rows:
        cells = _cells(row, separator)
        if len(cells) > 1 and (separator == "|" or abs(len(cells) - width) <= 1):
            misfits = 0
            yield offset, cells
        elif separator == "|" or (misfits := misfits + 1) > 2:
            return


def _rows(text: str, start: int) -> Iterator[tuple[int, str]]:
    while start < len(text):
        end = text.find("\n", start, start + _LONGEST_ROW)
        if end < 0 and len(text) - start > _LONGEST_ROW:
            return
        end = len(text) if end < 0 else end
        yield start, text[start:end]
        start = end + 1


def _separator(heading: str, below: str) -> str:
    """What separates the cells if a line is a table's heading, or else an empty string."""
    if "|" in heading:
        return "|" if pattern(_RULER).fullmatch(below) else ""
    # Lists of arguments have commas too, but are indented, or have brackets or dots.
    plain = pattern(r"""\ufeff?"?\w[\w "/（）-]*(?:([,;\t]) ?"?[\w][\w "/（）-]*|[,;\t])+\r?""").fullmatch(
        heading
    )
    return (plain[1] or "") if plain else ""


def _cells(row: str, separator: str) -> list[Cell]:
    """Each cell with its offset. A Markdown row may leave out its first bar."""
    start = row.index("|") + 1 if separator == "|" and row.lstrip(" \t>").startswith("|") else 0
    cell = r"[^|]*" if separator == "|" else rf'"(?:[^"]|"")*+"|[^{separator}]*'
    found = pattern(rf"({cell})(?:[{separator}]|\Z)").finditer(row, start)
    return [(each.start(), each[1]) for each in found if each[0]]


def _is_secret(value: str, label: Label, separator: str) -> bool:
    if label.rule == "token":
        return values.is_long_token(value) if label.doubtful else values.is_token(value)
    return values.is_evident_password(value, quoted=separator != "|") and not (
        label.doubtful and value.isdigit()
    )

"""Reads tables that have a row for each project, person or organisation."""

import re
from collections.abc import Iterator

from vault_tool.documents.labels import is_blank, meaning
from vault_tool.documents.lines import Line
from vault_tool.documents.names import is_name, unpadded
from vault_tool.documents.profiles import SIGNS, is_value, split_value
from vault_tool.documents.subjects import Subject, Value, clean_label
from vault_tool.privacy.identity import observable

MOST_ROWS = 200  # A longer table is a data set, and would bury the vault in pages.
_MORE_SIGNS = {"person": {"private", "organization"}, "organization": {"private", "lead"}}
_TOTAL = re.compile(r"(?i)(?:sub|grand )?total|[合总小]计")
_UNIT = re.compile(r"[(（]([^()（）]{1,8})[)）]$")


def read_registers(lines: list[Line]) -> list[Subject]:
    tables: list[list[Line]] = []
    for line in lines:
        if line.head or (line.cells and not tables):
            tables.append([])
        if line.cells:
            tables[-1].append(line)
    return [subject for table in tables for subject in _rows(table)]


def _key_column(heads: list[str]) -> tuple[int, str] | None:
    """The column that names each row's subject, and the subject's type."""
    meanings = [meaning(head) for head in heads]
    columns = [(at, found) for at, found in enumerate(meanings) if found != "number"]
    if any(
        re.fullmatch(r"(?i)task|action(?: item)?|issue|任务(?:名称)?|事项|工作内容", head) for head in heads
    ):
        return None  # The owner and the status are then a task's.
    columns.sort(key=lambda column: (column[1] != "person", column[1] != "project"))
    for at, type in columns[:2]:
        if type == "person" and heads[at].lower() == "name":
            type = max(SIGNS, key=lambda type: len(SIGNS[type] & set(meanings)))
        if type in SIGNS:
            signs = SIGNS[type] | _MORE_SIGNS.get(type, set())
            # 项目 also heads the items of a bill, and Name the rows of any table.
            vague = heads[at].lower() in ("项目", "name") and not (type == "person" and "job" in meanings)
            if len(signs & set(meanings)) > vague:
                return at, type
    return None


def _rows(table: list[Line]) -> Iterator[Subject]:
    # A sheet may have its title above the heads.
    start = next((at for at, row in enumerate(table[:4]) if len({c.text for c in row.cells} - {""}) > 1), 0)
    heads = [cell.text for cell in table[start].cells]
    if not (key := _key_column(heads)):
        return
    at, type = key
    rows = [row.cells for row in table[start + 1 :] if len(row.cells) > at]
    rows = [row for row in rows if not is_blank(row[at].text) and not _TOTAL.fullmatch(row[at].text)]
    if 5 * len({row[at].text for row in rows}) < 4 * len(rows):
        return  # A log, with many rows for each name.
    for row in rows:
        name = row[at].text
        name = unpadded(re.sub(r" ?[(（][^()（）]*[)）]$", "", name)) if type == "person" else name
        if 1 < len(name) <= 50 and not (type == "person" and re.search(r"\d", name) and not is_name(name)):
            yield Subject(type, name, list(_values(heads, row, at, type)), span=row[at].span)


def _values(heads: list[str], row: tuple[Line, ...], key: int, type: str) -> Iterator[Value]:
    values = [Value(clean_label(head), cell.text, cell.span) for head, cell in zip(heads, row, strict=False)]
    about = "person" if type == "person" else "thing"
    fit = [
        at == key or not v.text or (is_value(v) and observable(v.label, v.text, about=about))
        for at, v in enumerate(values)
    ]
    for at, value in enumerate(values):
        if at != key and is_value(value) and value.text not in ("NaN", "inf"):
            first, last = sorted((at, key))
            # The quote runs from the name, unless that would show a cell that must stay off the page.
            if all(fit[first : last + 1]) and row[last].end - row[first].start <= 300:
                value = value._replace(span=(row[first].start, row[last].end))
            if (unit := _UNIT.search(heads[at])) and re.fullmatch(
                r"[\d.,]++(?: \d{3}[\d.,]*+)*+(?:E\+\d+)?", value.text
            ):
                is_money = re.fullmatch(r"[\d.,]+(?:[万亿]元?|元)", value.text + unit[1])
                value = value._replace(text=value.text + (unit[1] if is_money else f" ({unit[1]})"))
            yield from split_value(value)

"""Reads a row of a table in minutes by its column heads: who came, or a task or a decision."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vault_tool.documents.labels import ITEMS, PEOPLE, is_blank, is_finished, meaning, role
from vault_tool.documents.lines import Line, cell_lines
from vault_tool.sources.document import Span

_WHAT = re.compile(r"(?i).{0,4}(?:事项|内容|任务|描述|工作|问题).{0,2}|item|what|description|details?")
_AWAY = re.compile(r"(?i)请假|缺席|否|absent|regrets|apologies|no|n|✗|❌")
_LONGEST_ROW = 400


class Found(NamedTuple):
    """People, a decision or a task in a row."""

    role: str
    text: str
    span: Span
    done: bool = False


def read_row(text: str, row: Line, heads: list[str], within: str) -> list[Found] | None:
    """What a row holds, in a table under the section `within`. None if the heads do not say."""
    roles, meanings = [role(head) for head in heads], [meaning(head) for head in heads]
    if within not in PEOPLE and "person" in meanings and "attendee" in roles:
        within = "attendee"
    if within in PEOPLE and set(ITEMS).isdisjoint(roles):
        named = [at for at, found in enumerate(meanings) if found == "person"]
        named += [at for at, found in enumerate(roles) if found in PEOPLE]
        cell = row.cells[named[0] if named else int(meanings[0] == "number" and len(heads) > 1)]
        away = any(_AWAY.fullmatch(other.text) for other in row.cells)
        return [Found("absent" if away else within, cell.text, cell.span)]
    main = [at for at, found in enumerate(roles) if found in ITEMS]
    if not main and (within in ITEMS or {"lead", "deadline"} <= set(meanings)):
        free = [at for at in range(len(heads)) if not meanings[at] and roles[at] != "date"]
        main = [at for at in free if _WHAT.fullmatch(heads[at])][:1] or free[:1]
    beside = [at for at, found in enumerate(meanings) if found in ("lead", "deadline", "person")]
    beside += [at for at, found in enumerate(roles) if found == "date"]
    kinds = {at: roles[at] if roles[at] in ITEMS else within if within in ITEMS else "task" for at in main}
    items = [item for at, kind in kinds.items() for item in _items(text, row, at, kind, beside)]
    return items if main else None


def _items(text: str, row: Line, at: int, kind: str, beside: list[int]) -> Iterator[Found]:
    """The items in one cell. A task comes with its owner and due date, in the row's order."""
    kept = sorted({at, *beside}) if kind == "task" else [at]
    cells = [row.cells[column] for column in kept if not is_blank(row.cells[column].text)]
    lines = list(cell_lines(text, row.cells[at]))
    done = any(is_finished(cell.text) for cell in row.cells)
    if len(lines) > 1 and (len(cells) == 1 or row.end - row.start > _LONGEST_ROW):
        yield from (Found(kind, line.text, line.span, done) for line in lines)
    elif row.cells[at] in cells:
        yield Found(kind, " — ".join(cell.text for cell in cells), (cells[0].start, cells[-1].end), done)

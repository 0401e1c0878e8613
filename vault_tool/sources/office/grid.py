"""Writes the rows of a sheet or a CSV file as tables, with their titles above them."""

import re

from vault_tool.sources.office.converted import Writer, one_line

_COMMENT = re.compile(r"\A\s*(?:#+ )?")  # An export's comment is no heading.


def write_rows(writer: Writer, rows: dict[int, list[str]], sheet: str = "") -> None:
    """Write rows, given by their number.

    A lone cell above a table is its title. After an empty row, one starts the next table. A sparse row
    above the headings, such as a form's date or the names of column groups, is a line of text too.
    """
    table: dict[str, list[str]] = {}
    last = 0
    for number, row in rows.items():
        filled = [cell for cell in row if cell.strip()]
        if not filled or (len(filled) == 1 and filled[0].startswith("```")):  # A fence around pasted rows.
            continue
        place = f"sheet {sheet}, row {number}" if sheet else f"row {number}"
        if len(filled) == 1 and (not table or number > last + 1):
            writer.table(list(table.values()), list(table))
            table, writer.place = {}, place
            writer.paragraph(_COMMENT.sub("", filled[0]))
        else:
            if len(table) == 1 and _is_above_headings(next(iter(table.values())), filled):
                writer.place, above = table.popitem()
                writer.paragraph("  ".join(filter(None, map(one_line, above))))
            table[place] = row
        last = number
    writer.table(list(table.values()), list(table))


def _is_above_headings(first: list[str], second: list[str]) -> bool:
    is_sparse = 2 * sum(bool(cell.strip()) for cell in first) <= len(second)
    return is_sparse and all(re.search(r"[^\W\d]", cell) for cell in second)

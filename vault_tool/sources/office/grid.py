"""Writes the rows of a sheet or a CSV file as tables, with their titles above them."""

from vault_tool.sources.office.converted import Writer


def write_rows(writer: Writer, rows: dict[int, list[str]], sheet: str = "") -> None:
    """Write rows, given by their number.

    A lone cell above a table is its title. After an empty row, one starts the next table.
    """
    table: dict[str, list[str]] = {}
    last = 0
    for number, row in rows.items():
        filled = [cell for cell in row if cell.strip()]
        if not filled:
            continue
        place = f"sheet {sheet}, row {number}" if sheet else f"row {number}"
        if len(filled) == 1 and (not table or number > last + 1):
            writer.table(list(table.values()), list(table))
            table, writer.place = {}, place
            writer.paragraph(filled[0].strip())
        else:
            table[place] = row
        last = number
    writer.table(list(table.values()), list(table))

"""Reads Excel files: each sheet under its name, with the values that were last calculated."""

import io
import re
import warnings
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.sources.office.cell_formats import REGIONAL, shown
from vault_tool.sources.office.converted import Converted, Writer, one_line
from vault_tool.sources.office.grid import write_rows
from vault_tool.sources.office.package import Package

CELL_LIMIT = 5_000_000

_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_UNCALCULATED = re.compile(rb"</f>\s*(?:<v\s*/>|<v></v>|</c>)")


def read(content: bytes) -> Converted:
    package, writer = Package(content), Writer()
    main = package.main("xl/workbook.xml")
    targets = package.targets(main)
    parts = {
        entry.get("name"): targets.get(entry.get("r:id", ""), "")
        for entry in package.xml(main).iterfind("sheets/sheet")
    }
    if b"purl.oclc.org/ooxml" in package.read(main):  # openpyxl would find no sheet in it.
        raise BadInput(msg("it is a Strict Open XML Spreadsheet; save it as an Excel Workbook"))
    with warnings.catch_warnings(action="ignore"):  # About features that a reader has no use for.
        book, formulas = _open(content, values=True), None
        for sheet in book.worksheets:
            xml, rows = package.read(parts[sheet.title]), _rows(sheet, book)
            if _UNCALCULATED.search(xml):  # A script wrote the file, so only the formula can be shown.
                formulas = formulas or _open(content, values=False)
                _add_formulas(rows, sheet, formulas[sheet.title])
            _repeat_merged(rows, xml)
            name = one_line(sheet.title) + ("" if sheet.sheet_state == "visible" else " (hidden)")
            if rows:
                writer.place = f"sheet {name}"
                writer.heading(2, name)
                write_rows(writer, dict(sorted(rows.items())), name)
    return writer.result()


def _open(content: bytes, *, values: bool) -> Any:
    return load_workbook(io.BytesIO(content), read_only=True, data_only=values, keep_links=False)


def _rows(sheet: Any, book: Any) -> dict[int, list[str]]:
    sheet.reset_dimensions()  # Many programs declare a wrong size.
    rows, count = {}, 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        count += len(row) + 1
        if count > CELL_LIMIT:
            raise BadInput(msg("one of its sheets has more than {cell_limit:,} cells", cell_limit=CELL_LIMIT))
        cells = ["" if cell.value is None else _shown(cell, book) for cell in row]
        if any(cells):
            rows[number] = cells
    return rows


def _shown(cell: Any, book: Any) -> str:
    if isinstance(cell.value, str):
        return str(unescape(cell.value))
    try:
        code = REGIONAL.get(cell.style_array.numFmtId) or cell.number_format
    except IndexError:  # The file names a style that it does not hold.
        code = "General"
    return shown(cell.value, code or "General", book.epoch)


def _add_formulas(rows: dict[int, list[str]], values: Any, formulas: Any) -> None:
    formulas.reset_dimensions()
    for results, sources in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        for result, source in zip(results, sources, strict=True):
            # A formula that gave the empty text has the type "str".
            if source.data_type == "f" and result.value is None and result.data_type == "n":
                row = rows.setdefault(source.row, [""] * len(sources))
                row[source.column - 1] = getattr(source.value, "text", source.value) or ""


def _repeat_merged(rows: dict[int, list[str]], xml: bytes) -> None:
    """Repeat a cell that is merged downward in each row that holds something else."""
    last = max(rows, default=0)
    for area in _MERGED.findall(xml):
        left, top, _, bottom = range_boundaries(area.decode())
        text = "".join(rows.get(top, [])[left - 1 : left])
        for number in range(top + 1, min(bottom, last) + 1) if text else ():
            if row := rows.get(number):
                row += [""] * (left - len(row))
                row[left - 1] = text

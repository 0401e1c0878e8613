"""Redacting table columns whose heading, such as Password, marks them as secret."""

import csv
from collections.abc import Collection, Iterator
from contextlib import suppress

from vault_tool.privacy.labels import LABELS
from vault_tool.privacy.secrets import find_secrets

_LONGEST_HEADING = 40


def redact_columns(text: str, separators: str, allowed: Collection[str]) -> tuple[str, list[tuple[int, str]]]:
    """The redacted text, and the line and rule of each secret. Every line keeps its number."""
    lines, found = text.split("\n"), []
    # Trying each separator on every row needs no guess at the dialect, or at where the title rows end.
    for separator in (mark for mark in separators if mark in text):
        for rows, heading, cell in list(_labelled_cells(lines, separator)):
            if secrets := find_secrets(f"{heading}: 「{cell}」", allowed):
                written = cell.replace('"', '""')
                for number in (n for n in rows if written in lines[n] or cell in lines[n]):
                    mark = f"‹redacted {secrets[0].rule}›"
                    lines[number] = lines[number].replace(written, mark).replace(cell, mark)
                    found.append((number + 1, secrets[0].rule))
    return "\n".join(lines), found


def _labelled_cells(lines: list[str], separator: str) -> Iterator[tuple[range, str, str]]:
    """Each cell below a heading such as Password, with the lines of its row."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    headings: dict[int, str] = {}
    start = 0
    while start < len(lines):
        row: list[str] = []
        with suppress(csv.Error):  # A cell too long for the reader must not hide the rows after it.
            row = [cell.strip() for cell in next(reader)]
        rows, start = range(start, reader.line_num), reader.line_num
        # With the wrong separator a whole row is one cell.
        if len(row) > 1:
            yield from ((rows, name, row[n]) for n, name in headings.items() if n < len(row) and row[n])
            headings |= {n: cell for n, cell in enumerate(row) if n not in headings and _is_label(cell)}
        elif rows.start and lines[rows.start - 1].startswith("|"):  # A Markdown table has ended.
            headings = {}


def _is_label(cell: str) -> bool:
    lowered = cell.lower()
    return (
        len(cell) <= _LONGEST_HEADING
        and any(label.clue in lowered for label in LABELS)
        and bool(find_secrets(f"{cell}: {'q7Zx' * 2}Lm49vTr2Kd8w"))
    )

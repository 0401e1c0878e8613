"""Reads CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from vault_tool.sources.decode import decode_file
from vault_tool.sources.office.converted import TEXT_LIMIT, Converted, Writer
from vault_tool.sources.office.grid import write_rows


def read(content: bytes) -> Converted:
    text, writer = decode_file(content), Writer()
    csv.field_size_limit(max(csv.field_size_limit(), TEXT_LIMIT))

    def rows(separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)

    def fit(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in islice(rows(separator), 50) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    if declared := re.match(r'"?sep=(.)"?\n', text):  # Excel's own way to name the separator.
        text = text[declared.end() :]
    write_rows(writer, dict(enumerate(rows(declared[1] if declared else max("\t,;|", key=fit)), 1)))
    return writer.result()

"""The ledger's file format: one JSON object a line, sorted, so that git merges clones line by line."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg

Record = dict[str, Any]

_encode = json.JSONEncoder(ensure_ascii=False).encode


def parse_records(content: bytes | None, path: str) -> list[Record]:
    """Parse a ledger file. Raises BadInput, naming the line, for one that is not a JSON object."""
    records = []
    for number, line in enumerate((content or b"").splitlines(), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except ValueError:
            record = None
        if not isinstance(record, dict):
            raise BadInput(
                msg("{path}:{number} is not a ledger record.", path=path, number=number),
                hint=msg("Restore the file with git; after a merge, keep the lines of both sides."),
            )
        records.append(record)
    return records


def render_records(records: Iterable[Mapping[str, Any]]) -> bytes:
    """Serialise records, sorted and without duplicates."""
    lines = {_encode(record) + "\n" for record in records}
    return "".join(sorted(lines)).encode()

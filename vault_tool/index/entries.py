"""The records that the cache returns for a note and its links."""

import json
from typing import Any, NamedTuple

ENTRY_COLUMNS = (
    "path, version, title, wiki_id, type, status, area, level, aliases, tags, summary, fields, header_error, "
    "modified"
)


class NoteInfo(NamedTuple):
    """A note's indexed header fields, summary and version."""

    path: str
    version: str
    title: str
    wiki_id: str  # Empty for the owner's notes.
    type: str
    status: str
    area: str
    level: int
    aliases: tuple[str, ...]
    tags: tuple[str, ...]  # From the header and from the text, without `#`.
    summary: str
    fields: dict[str, Any]
    header_error: str
    modified: float  # Seconds since the epoch.


class NoteFile(NamedTuple):
    """A note as it was read, before it is parsed."""

    id: int
    path: str
    version: str
    modified: float
    text: str


class StoredLink(NamedTuple):
    """An indexed link, before its target is resolved."""

    source: str
    target: str
    anchor: str
    line: int
    kind: str


def entry_from(row: tuple[Any, ...]) -> NoteInfo:
    aliases, tags, summary, fields = row[8:12]
    lists = (tuple(joined.split("\n")) if joined else () for joined in (aliases, tags))
    return NoteInfo._make((*row[:8], *lists, summary, json.loads(fields), *row[12:14]))

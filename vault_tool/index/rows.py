"""The rows that the cache keeps for a note, apart from the one for its file."""

import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Sequence

from vault_tool.index.entries import NoteFile
from vault_tool.index.exclusions import Exclusions
from vault_tool.index.notes import Note, read_notes, words_of
from vault_tool.index.schema import EXCLUDED, INSERT, UNSEARCHED
from vault_tool.index.tokens import has_chinese, name_key
from vault_tool.index.walk import is_note
from vault_tool.markdown.links import Link
from vault_tool.markdown.resolve import link_key
from vault_tool.privacy.secrets import redact
from vault_tool.storage.layout import Layout

Row = tuple[object, ...]

_JSON = json.JSONEncoder(ensure_ascii=False)


def insert_notes(
    connection: sqlite3.Connection,
    files: Sequence[NoteFile],
    layout: Layout,
    allowed: frozenset[str],
    exclusions: Exclusions,
) -> None:
    tables: defaultdict[str, list[Row]] = defaultdict(list)
    for file in files:
        if not is_note(file.path):
            from vault_tool.markdown.canvas_links import links_in

            tables["links"] += _link_rows(file, links_in(file.path, redact(file.text, allowed)))
            if exclusions.hides(file.path):
                tables["places"].append((file.id, EXCLUDED, 0, 0, 0, False))
    files = [file for file in files if is_note(file.path)]
    read = zip(files, read_notes(files, layout, allowed), strict=True)
    notes = [_as_searched(file.path, note, exclusions) for file, note in read]
    all_words = list(map(words_of, notes))  # In a row, for the same reason as in `read_notes`.
    for file, note, words in zip(files, notes, all_words, strict=True):
        for table, rows in _rows(file, note, words, layout.level(file.path)).items():
            tables[table] += rows
    for table, rows in tables.items():
        if rows:
            connection.executemany(f"{INSERT} main.{table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _as_searched(path: str, note: Note, exclusions: Exclusions) -> Note:
    """A note without its text, if the owner keeps it out of search."""
    if not exclusions.is_unsearched(path):
        return note
    return note._replace(place=EXCLUDED if exclusions.hides(path) else UNSEARCHED, current="", history="")


def _rows(file: NoteFile, note: Note, words: list[str], level: int) -> dict[str, list[Row]]:
    entry = (
        *(file.id, file.path, file.version, note.title, note.wiki_id, note.type, note.status, note.area),
        *(level, "\n".join(note.aliases), "\n".join(note.tags), note.summary),
        *(_JSON.encode(note.fields), note.header_error, file.modified, note.label),
    )
    length, lot = words[2].count(" "), zlib.crc32(file.path.encode())
    chinese = note.place < UNSEARCHED and (has_chinese(file.path) or has_chinese(note.current))
    return {
        "notes": [entry],
        "places": [(file.id, note.place, level, length, lot, chinese)],
        "texts": [(file.id, note.body_line, note.current, note.history)],
        "names": [(kind, name, file.id) for kind, name in _names(note)],
        "links": _link_rows(file, note.links),
        "words (rowid, names, topics, body, history)": [(file.id, *words)],
    }


def _link_rows(file: NoteFile, links: list[Link]) -> list[Row]:
    return [
        (file.id, n, link_key(link.target or file.path), link.target, link.anchor, link.line, link.kind)
        for n, link in enumerate(links)
    ]


def _names(note: Note) -> set[tuple[str, str]]:
    fields = (("type", note.type), ("area", note.area), ("status", note.status))
    return {
        *(("name", name_key(name)) for name in {note.title, note.stem, *note.aliases}),
        *(("tag", name_key(tag)) for tag in note.tags),
        *((kind, name_key(value)) for kind, value in fields if value),
    }

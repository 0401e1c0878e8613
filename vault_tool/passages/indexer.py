"""Bringing one project's passages in line with its files."""

import json
import os
import sqlite3
import zlib
from collections.abc import Collection
from typing import NamedTuple

from vault_tool.model.errors import BadInput
from vault_tool.model.messages import from_stored, msg
from vault_tool.passages import commits
from vault_tool.passages.cut import Piece, cut, cut_document
from vault_tool.passages.files import list_files
from vault_tool.passages.headings import context_of
from vault_tool.passages.roles import SETTINGS_SUFFIXES, Role, role_of, suffix_of
from vault_tool.passages.schema import (
    COMMITS,
    HEAD_STATE,
    LAST_PASSAGE,
    PASSAGE_BITS,
    ROLE_BITS,
    id_range,
    indexed,
)
from vault_tool.passages.stamps import UNSETTLED, checksum, marks_of
from vault_tool.passages.text import NotText, is_converted, is_generated, source_text
from vault_tool.sources.convert import MissingExtra
from vault_tool.sources.office.converted import Converted
from vault_tool.sources.walk import PathFilter
from vault_tool.storage.vault_dir import VaultDir

MOST_FILES = 20_000  # Of one project. Those nearest to its top come first.
MOST_DATA = (
    200_000  # Characters of a file of data or settings. A longer one is a dump, and its start is kept.
)
_MOST_NAMED = 5  # Files of one project that were not read for one cause.
_BATCH = 2000  # Passages. Indexing many at once keeps the tables of words in the processor's cache.
_WRITTEN = (Role.README, Role.PROSE, Role.CHANGELOG, Role.DECISION)

_Row = tuple[int, str, str]  # An id, a heading and a body.


class _Stored(NamedTuple):
    id: int
    stamp: int
    version: int


class Indexer:
    """Updates the rows of one project, inside the caller's transaction."""

    def __init__(
        self, vault_dir: VaultDir, connection: sqlite3.Connection, project: int, allowed: frozenset[str]
    ) -> None:
        self._vault_dir, self._settled = vault_dir, True
        self._run, self._run_many = connection.execute, connection.executemany
        self._project, self._allowed = project, allowed
        self._range = id_range(project)
        self._waiting: list[_Row] = []  # Stored, and not yet in the table `words`.
        rows = self._run("SELECT path, id, stamp, version FROM files WHERE id BETWEEN ? AND ?", self._range)
        self._stored = {row[0]: _Stored(*row[1:]) for row in rows}
        last = max((stored.id for stored in self._stored.values()), default=self._range[0])
        self._last_file = last >> PASSAGE_BITS + ROLE_BITS

    def update(
        self, path_filter: PathFilter, start: str, others: Collection[str], *, in_project: bool
    ) -> None:
        """Read what has changed below the prefix `start` of a source folder."""
        listing = list_files(path_filter, start, others, self._allowed)
        files, problems = listing.files[:MOST_FILES], listing.problems
        if len(listing.files) > MOST_FILES:
            root = f"{path_filter.name}/{start}".rstrip("/")
            problems.append(
                msg(
                    "{root} has more than {most_files:,} files, and the deepest are not searched.",
                    root=root,
                    most_files=MOST_FILES,
                )
            )
        heads = [start + name for name in HEAD_STATE]
        watched = [*listing.watched, *heads, *files]
        # Before reading, so that a change meanwhile is noticed.
        marks = dict(zip(watched, marks_of(path_filter.root, watched), strict=True))
        for relative in files:
            now = checksum([marks[relative]])
            self._file(path_filter.root, relative, relative[len(start) :], now, in_project)
        if len(listing.watched) > 1:
            self._commits(os.path.join(path_filter.root, start), checksum(map(marks.get, heads)))
        self._index_waiting()
        self._remove_the_rest()
        whole = checksum(map(marks.get, watched)) if self._settled else UNSETTLED
        self._run("REPLACE INTO watched VALUES (?, ?)", (self._project, "\n".join(watched)))
        self._run(
            "UPDATE projects SET (passages, files) = (SELECT total(passages), count(*) FROM files "
            "WHERE id BETWEEN ? AND ?), stamp = ?, problems = ? WHERE id = ?",
            (
                *self._range,
                whole,
                json.dumps(problems + self._unread(path_filter.name, start)),
                self._project,
            ),
        )

    def remove(self) -> None:
        self._remove_the_rest()
        for table in ("projects", "watched"):
            self._run(f"DELETE FROM {table} WHERE id = ?", (self._project,))

    def _unread(self, source: str, start: str) -> list[str]:
        sql = "SELECT path, problem FROM files WHERE id BETWEEN ? AND ? AND problem != '' ORDER BY path"
        by_cause: dict[str, list[str]] = {}
        for path, why in self._run(sql, self._range):
            by_cause.setdefault(why, []).append(path)
        sentences = []
        for why, paths in by_cause.items():
            named = [
                msg("{path} {why}.", path=f"{source}/{start}{path}", why=from_stored(why))
                for path in paths[:_MOST_NAMED]
            ]
            if len(paths) > _MOST_NAMED:
                named[-1] += msg(" The same holds for {count:,} more there.", count=len(paths) - _MOST_NAMED)
            sentences += named
        return sentences

    def _file(self, folder: str, relative: str, path: str, now: int, in_project: bool) -> None:
        stored = self._stored.get(path)
        if stored and stored.stamp == now != UNSETTLED:
            del self._stored[path]
            return
        converted = is_converted(path, in_project=in_project)
        role, document, problem = Role.PROSE if converted else role_of(path), Converted(""), ""
        try:
            document = source_text(
                self._vault_dir, f"{folder}/{relative}", self._allowed, converted=converted
            )
        except NotText:
            pass
        except BadInput as error:
            problem = msg("is not searched: {error}", error=error.message)
            if isinstance(error, MissingExtra):  # It may be installed by the next run.
                now, self._settled = UNSETTLED, False
        text = document.text
        if role not in _WRITTEN and is_generated(text):
            text = ""
        elif len(text) > MOST_DATA and (role is Role.MINOR or suffix_of(path) in SETTINGS_SUFFIXES):
            text, role = text[:MOST_DATA].rpartition("\n")[0], Role.MINOR
            problem = msg(
                "is data, and only its first {most_data:,} characters are searched", most_data=MOST_DATA
            )
        version = zlib.crc32((text + problem).encode(errors="replace"))
        if not self._keep(path, now, version):
            pieces = cut_document(text, document.places) if converted else cut(text, os.path.basename(path))
            if len(pieces) > LAST_PASSAGE:
                problem = msg(
                    "is too long, and only its first {last_passage:,} passages are searched",
                    last_passage=LAST_PASSAGE,
                )
            self._add(path, role, pieces, now, version, problem)

    def _commits(self, folder: str, now: int) -> None:
        """Keep the commits as the passages of one file, each with its hash for a heading."""
        stored = self._stored.get(COMMITS)
        if stored and stored.stamp == now != UNSETTLED:
            del self._stored[COMMITS]
        elif messages := commits.recent_commits(folder, self._allowed):
            version = zlib.crc32(" ".join(messages).encode())
            if not self._keep(COMMITS, now, version):
                pieces = [Piece(1, name, message) for name, message in messages.items()]
                self._add(COMMITS, Role.COMMIT, pieces, now, version, "")

    def _keep(self, path: str, now: int, version: int) -> bool:
        """Keep a file's passages if its text is the same, and otherwise leave them to be removed."""
        if path not in self._stored or self._stored[path].version != version:
            return False
        self._run("UPDATE files SET stamp = ? WHERE id = ?", (now, self._stored.pop(path).id))
        return True

    def _add(self, path: str, role: Role, pieces: list[Piece], now: int, version: int, problem: str) -> None:
        self._last_file += 1
        file = (self._last_file << ROLE_BITS | role) << PASSAGE_BITS
        rows = [(file + number, *piece) for number, piece in enumerate(pieces[:LAST_PASSAGE], 1)]
        self._run(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)", (file, path, now, version, len(rows), problem)
        )
        self._run_many("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        self._waiting += _texts(file, path, [(row[0], row[2], row[5], row[3]) for row in rows])
        if len(self._waiting) >= _BATCH:
            self._index_waiting()

    def _index_waiting(self) -> None:
        self._run_many("INSERT INTO words (rowid, heading, body) VALUES (?, ?, ?)", _words(self._waiting))
        self._waiting = []

    def _remove_the_rest(self) -> None:
        for path, stored in self._stored.items():
            span = (stored.id, stored.id + LAST_PASSAGE)
            rows = self._run(
                "SELECT id, heading, lead, text FROM passages WHERE id BETWEEN ? AND ?", span
            ).fetchall()
            self._run_many(
                "INSERT INTO words (words, rowid, heading, body) VALUES ('delete', ?, ?, ?)",
                _words(_texts(stored.id, path, rows)),
            )
            self._run("DELETE FROM passages WHERE id BETWEEN ? AND ?", span)
            self._run("DELETE FROM files WHERE id = ?", (stored.id,))
        self._stored = {}


def _texts(file: int, path: str, passages: list[tuple[int, str, str, str]]) -> list[_Row]:
    """What is searched of a file: its path, and each passage with the words that it stands under."""
    rows = [(number, context_of(heading, lead), text) for number, heading, lead, text in passages]
    return [(file, "", path), *rows] if rows else []


def _words(texts: list[_Row]) -> list[_Row]:
    """The index's rows. It keeps no copy of them, so removing them takes the same rows again."""
    headings = {heading: indexed(heading) for heading in {row[1] for row in texts}}
    return [(number, headings[heading], indexed(body)) for number, heading, body in texts]

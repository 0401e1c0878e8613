"""The embeddings in `.wiki/vectors.sqlite`, and finding the nearest to a query.

Vectors cost minutes, so they have a file of their own, without text, that outlives a rebuild of the others.
"""

import heapq
import math
import sqlite3
import time
from array import array
from collections.abc import Callable, Mapping
from operator import mul

from vault_tool.index.database import transaction
from vault_tool.model.digests import digest
from vault_tool.search.embedding import Embedder

SCHEMA = """
CREATE TABLE documents (name TEXT PRIMARY KEY, version TEXT) WITHOUT ROWID;
CREATE TABLE excerpts (name TEXT, place INTEGER, key TEXT, signs BLOB, PRIMARY KEY (name, place, key))
    WITHOUT ROWID;
CREATE TABLE vectors (key TEXT PRIMARY KEY, vector BLOB)
"""
_BATCH = 128  # Excerpts in a transaction, so that an interrupted first run keeps its work.
# The signs of two vectors are compared a hundred times faster than their numbers, and pick those to compare.
_COMPARED = 600
_UNDER = "name >= ? AND name < ? || char(1114111)"

Excerpts = list[tuple[int, str]]  # Each one's place in its document, and its text.


def cosine(first: "array[float]", second: "array[float]") -> float:
    if len(first) != len(second):  # It is damaged, or the endpoint has another model under the same name.
        raise sqlite3.DatabaseError("the vectors differ in length")
    return float(sum(map(mul, first, second)))


def _signs(vector: "array[float]") -> bytes:
    return int("".join(["1" if number > 0 else "0" for number in vector]), 2).to_bytes(len(vector) // 8 + 1)


class Vectors:
    """The vectors of documents' excerpts. The start of a document's name says what kind it is."""

    def __init__(self, connection: sqlite3.Connection, embedder: Embedder) -> None:
        self._connection, self._embedder = connection, embedder

    def update(
        self,
        prefix: str,
        versions: Mapping[str, str],
        load: Callable[[str], Excerpts],
        until: float = math.inf,
    ) -> int:
        """Make `versions` the documents under a prefix, embedding in their order what has changed.

        Stops at the time `until`, by `time.monotonic`, and returns how many documents are left.
        """
        run = self._connection.execute
        wanted = {name: digest(self._embedder.identity, version) for name, version in versions.items()}
        kept = dict(run(f"SELECT name, version FROM documents WHERE {_UNDER}", (prefix, prefix)))
        if outdated := [(name,) for name, version in kept.items() if wanted.get(name) != version]:
            with transaction(self._connection, write=True):
                for table in ("documents", "excerpts"):
                    self._connection.executemany(f"DELETE FROM {table} WHERE name = ?", outdated)
        waiting = [name for name in reversed(wanted) if kept.get(name) != wanted[name]]
        changed = bool(outdated or waiting)
        while waiting and time.monotonic() < until:
            batch: dict[str, Excerpts] = {}
            while waiting and sum(map(len, batch.values())) < _BATCH:
                name = waiting.pop()
                batch[name] = load(name)
            self._add(batch, wanted)
        if changed and not waiting:  # Until then, a document that waits may want its old vectors again.
            run("DELETE FROM vectors WHERE key NOT IN (SELECT key FROM excerpts)")
        return len(waiting)

    def _add(self, batch: dict[str, Excerpts], versions: Mapping[str, str]) -> None:
        embedder, run_many = self._embedder, self._connection.executemany
        keys = {text: digest(embedder.identity, text, length=32) for own in batch.values() for _, text in own}
        vectors = {text: vector for text, key in keys.items() if (vector := self._stored(key))}
        new = [text for text in keys if text not in vectors]
        vectors.update(
            zip(new, embedder.embed([embedder.document_prefix + text for text in new]), strict=True)
        )
        with transaction(self._connection, write=True):
            run_many(
                "INSERT OR IGNORE INTO vectors VALUES (?, ?)",
                [(keys[t], v.tobytes()) for t, v in vectors.items()],
            )
            for name, own in batch.items():
                self._connection.execute("DELETE FROM excerpts WHERE name = ?", (name,))
                rows = [(name, place, keys[text], _signs(vectors[text])) for place, text in own]
                run_many("REPLACE INTO excerpts VALUES (?, ?, ?, ?)", rows)
            run_many("REPLACE INTO documents VALUES (?, ?)", [(name, versions[name]) for name in batch])

    def _stored(self, key: str) -> "array[float] | None":
        for (packed,) in self._connection.execute(
            "SELECT vector FROM vectors WHERE key = ?", (key,)
        ).fetchall():
            if len(packed) % 4:
                raise sqlite3.DatabaseError("a vector is damaged")
            return array("f", packed)
        return None

    def nearest(self, prefixes: list[str], wanted: "array[float]") -> list[tuple[str, int, float]]:
        """Return the name, place and cosine of the nearest excerpts under these prefixes, nearest last."""
        sql, signs = (
            f"SELECT name, place, key, signs FROM excerpts WHERE {_UNDER}",
            int.from_bytes(_signs(wanted)),
        )
        with transaction(self._connection):
            rows = (row for prefix in prefixes for row in self._connection.execute(sql, (prefix, prefix)))
            near = heapq.nsmallest(
                _COMPARED, rows, key=lambda row: (int.from_bytes(row[3]) ^ signs).bit_count()
            )
            found = [
                (name, place, cosine(vector, wanted))
                for name, place, key, _ in near
                if (vector := self._stored(key))
            ]
        return sorted(found, key=lambda row: row[2])

"""Search by meaning, with the extra `semantic`. Nothing imports this module unless the setting is on."""

import functools
import importlib
import re
import sqlite3
import threading
from collections.abc import Iterator
from typing import Any

import numpy

from vault_tool.index.cache import Cache
from vault_tool.index.database import Database, transaction
from vault_tool.index.regions import searchable
from vault_tool.index.schema import UNSEARCHED
from vault_tool.model.digests import digest
from vault_tool.search.fusion import Likeness

_BYTES = 480  # About 110 model tokens, in English and in Chinese alike; the model reads 128.
_SENTENCE = re.compile(r"[^.!?。！？]{1,400}[.!?。！？]*")
_ADDRESS = re.compile(r"\]\([^()\s]*\)")


def excerpts(title: str, text: str, body_line: int) -> list[tuple[int, str]]:
    """Split a note into the pieces that are embedded.

    Runs of whole sentences with their first lines. Each starts with the title, for its context.
    """
    heading = f"{title[:80]}: " if any(character.isalpha() for character in title) else ""
    pieces: list[tuple[int, str]] = []
    for number, line in enumerate(searchable(text).split("\n")[body_line - 1 :], body_line):
        opens_section = line.startswith("#")
        for sentence in filter(None, map(str.strip, _SENTENCE.findall(_ADDRESS.sub("]", line)))):
            size = len(pieces[-1][1].encode()) if pieces else _BYTES
            if size + len(sentence.encode()) > _BYTES or (opens_section and size > _BYTES // 2):
                pieces.append((number, heading + sentence))
            else:
                pieces[-1] = (pieces[-1][0], f"{pieces[-1][1]} {sentence}")
            opens_section = False
    return pieces or [(body_line, title)]


MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_BATCH = 64  # Notes in a transaction, so that an interrupted first run keeps its work.
# Vectors cost minutes, so they have a file of their own, without text, that outlives a rebuild.
_SCHEMA = """
CREATE TABLE excerpts (path TEXT, version TEXT, line INTEGER, key TEXT);
CREATE INDEX excerpts_by_path ON excerpts (path);
CREATE TABLE vectors (key TEXT PRIMARY KEY, vector BLOB)
"""
_MODEL_LOCK = threading.Lock()  # Its tokenizer serves one thread at a time.


@functools.cache
def _model() -> Any:
    from sentence_transformers import SentenceTransformer

    importlib.import_module("transformers.utils.logging").disable_progress_bar()
    try:
        return SentenceTransformer(MODEL, local_files_only=True)  # The network is for the first use only.
    except OSError:
        return SentenceTransformer(MODEL)


def _embed(texts: list[str]) -> Any:
    with _MODEL_LOCK:
        return _model().encode(texts, normalize_embeddings=True, show_progress_bar=False)


def likenesses(cache: Cache, query: str) -> dict[str, Likeness]:
    """How near each note is to the query, by its path. New excerpts are embedded first."""
    wanted = _embed([query.encode(errors="replace").decode()])[0]
    sql = "SELECT path, version FROM notes JOIN places USING (id) WHERE place != ?"
    versions = cache.consult(lambda connection: dict(connection.execute(sql, (UNSEARCHED,))))

    def compare(connection: sqlite3.Connection) -> dict[str, Likeness]:
        _update(cache, connection, versions)
        best: dict[str, Likeness] = {}
        for path, likeness in _cosines(connection, wanted):
            if path not in best or likeness.cosine > best[path].cosine:
                best[path] = likeness
        return best

    database = Database(cache.vault_dir.cache_dir / "vectors.sqlite", lambda: _SCHEMA)
    try:
        return database.run(compare)
    finally:
        database.close()
        if database.trouble:
            cache.warn(f"Vectors cannot be kept in .wiki ({database.trouble}), so search by meaning is slow.")


def _cosines(connection: sqlite3.Connection, wanted: Any) -> Iterator[tuple[str, Likeness]]:
    cursor = connection.execute("SELECT path, line, vector FROM excerpts JOIN vectors USING (key)")
    while rows := cursor.fetchmany(4096):
        packed = b"".join(row[2] for row in rows)
        if len(packed) != len(rows) * wanted.nbytes:
            raise sqlite3.DatabaseError("a vector is damaged")
        cosines = numpy.frombuffer(packed, numpy.float32).reshape(len(rows), -1) @ wanted
        for (path, line, _), cosine in zip(rows, cosines.tolist(), strict=True):
            yield path, Likeness(cosine, line)


def _update(cache: Cache, connection: sqlite3.Connection, versions: dict[str, str]) -> None:
    kept = dict(connection.execute("SELECT DISTINCT path, version FROM excerpts"))
    changed = sorted(path for path in versions.keys() | kept.keys() if versions.get(path) != kept.get(path))
    for start in range(0, len(changed), _BATCH):
        paths = changed[start : start + _BATCH]
        rows = [row for path in paths if path in versions for row in _excerpts_of(cache, path)]
        keys = [digest(MODEL, text, length=32) for *_, text in rows]
        with transaction(connection, write=True):
            known = "SELECT 1 FROM vectors WHERE key = ?"
            new = {
                k: row[3]
                for k, row in zip(keys, rows, strict=True)
                if not connection.execute(known, (k,)).fetchall()
            }
            vectors = [vector.tobytes() for vector in _embed(list(new.values()))] if new else []
            connection.executemany("INSERT INTO vectors VALUES (?, ?)", zip(new, vectors, strict=True))
            connection.executemany("DELETE FROM excerpts WHERE path = ?", [(path,) for path in paths])
            placed = [(*row[:3], key) for row, key in zip(rows, keys, strict=True)]
            connection.executemany("INSERT INTO excerpts VALUES (?, ?, ?, ?)", placed)
    if changed:
        connection.execute("DELETE FROM vectors WHERE key NOT IN (SELECT key FROM excerpts)")


def _excerpts_of(cache: Cache, path: str) -> list[tuple[str, str, int, str]]:
    sql = "SELECT version, title, body_line, current FROM notes JOIN texts USING (id) WHERE path = ?"
    return [
        (path, version, line, text)
        for version, title, body_line, current in cache.consult(lambda c: c.execute(sql, (path,)).fetchall())
        for line, text in excerpts(title, current, body_line)
    ]

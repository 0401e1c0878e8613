"""Search by meaning, in notes and in passages. Nothing imports this module unless the setting is on."""

import functools
import re
import sqlite3
import time
from array import array
from collections.abc import Callable, Sequence

from vault_tool.index.cache import Cache
from vault_tool.index.database import Database
from vault_tool.index.regions import searchable
from vault_tool.index.schema import UNSEARCHED
from vault_tool.model.messages import msg
from vault_tool.passages.schema import LAST_PASSAGE, id_range, role_number, signature
from vault_tool.passages.store import Project
from vault_tool.privacy.secrets import redact
from vault_tool.search.embedding import DEFAULT_MODEL, Embedder, EmbeddingFailed, configured_embedder
from vault_tool.search.fusion import Likeness
from vault_tool.search.vectors import SCHEMA, Excerpts, Vectors

PATIENCE = 20  # Seconds that one question spends on embedding sources, which can take an hour in all.
_NOTE, _SOURCE, _PROBE = "note:", "source:", "probe:"
# To some models even unrelated texts have a cosine of 0.7. A query's cosine with these shows where zero is.
_PROBES = (
    "The heron stood still among the reeds.",
    "Fold the egg whites gently into the batter.",
    "The violinist bowed and left the stage.",
    "山上的积雪到五月才融化。",
)
_ONLY_WORDS = msg("Only words were searched.")
_PASSAGE_CHARACTERS = 1000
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


def likenesses(cache: Cache, query: str) -> dict[str, Likeness]:
    """How near the nearest notes are to the query, by their paths. New excerpts are embedded first."""
    sql = "SELECT ? || path, version FROM notes JOIN places USING (id) WHERE place < ?"
    versions = cache.consult(lambda connection: dict(connection.execute(sql, (_NOTE, UNSEARCHED))))

    def load(name: str) -> Excerpts:
        sql = "SELECT title, current, body_line FROM notes JOIN texts USING (id) WHERE path = ?"
        rows = cache.consult(lambda c: c.execute(sql, (name.removeprefix(_NOTE),)).fetchall())
        return [excerpt for row in rows for excerpt in excerpts(*row)]

    found = _nearest(cache, query, [_NOTE], lambda vectors: vectors.update(_NOTE, versions, load))
    return {name.removeprefix(_NOTE): Likeness(cosine, line) for name, line, cosine in found}


def passage_likenesses(
    cache: Cache, connection: sqlite3.Connection, projects: Sequence[Project], query: str, *, whole: bool
) -> dict[int, float]:
    """How near the nearest passages of these projects are to the query, by their ids.

    `connection` is to the passage cache. `whole` says that there are no other projects.
    """
    prefixes = {project.id: f"{_SOURCE}{project.root}//" for project in projects}
    sql = "SELECT id, path, version FROM files WHERE id BETWEEN ? AND ? AND passages"
    rows = [
        (file, prefix + path, version)
        for project, prefix in prefixes.items()
        for file, path, version in connection.execute(sql, id_range(project))
    ]
    rows.sort(key=lambda row: role_number(row[0]))  # Prose is embedded before code.
    files, cutting = {name: file for file, name, _ in rows}, signature(cache.vault_dir)
    searched = [_SOURCE] if whole else list(prefixes.values())

    def load(name: str) -> Excerpts:
        sql = "SELECT id, heading, text FROM passages WHERE id BETWEEN ? AND ?"
        return [
            (number & LAST_PASSAGE, f"{heading}: {text}".removeprefix(": ")[:_PASSAGE_CHARACTERS])
            for number, heading, text in connection.execute(sql, (files[name], files[name] + LAST_PASSAGE))
            if text.strip()
        ]

    def update(vectors: Vectors) -> None:
        until, left = time.monotonic() + PATIENCE, 0
        for prefix in searched:
            versions = {name: f"{cutting} {version}" for _, name, version in rows if name.startswith(prefix)}
            left += vectors.update(prefix, versions, load, until)
        if left:
            cache.warn(
                msg(
                    "Source files searched by words alone, until later questions embed them: {left}.",
                    left=left,
                )
            )

    found = _nearest(cache, query, searched, update)
    return {files[name] + number: cosine for name, number, cosine in found if name in files}


def _nearest(
    cache: Cache, query: str, prefixes: list[str], update: Callable[[Vectors], object]
) -> list[tuple[str, int, float]]:
    """Update the vectors and return the nearest, nearest last. If that fails, warn and return none."""

    def compare(connection: sqlite3.Connection) -> list[tuple[str, int, float]]:
        vectors, zero = Vectors(connection, embedder), 0.0
        if embedder.model != DEFAULT_MODEL:  # The thresholds of fusion.py are that model's.
            vectors.update(_PROBE, {_PROBE: repr(_PROBES)}, lambda _: list(enumerate(_PROBES)))
            cosines = [cosine for *_, cosine in vectors.nearest([_PROBE], wanted)]
            zero = min(max(sum(cosines) / len(_PROBES), 0), 0.95)
        update(vectors)
        found = vectors.nearest(prefixes, wanted)
        return [(name, place, (cosine - zero) / (1 - zero)) for name, place, cosine in found]

    database = Database(cache.vault_dir.cache_dir / "vectors.sqlite", lambda: SCHEMA)
    try:
        if any(warning.endswith(_ONLY_WORDS) for warning in cache.warnings):
            return []  # One question does not wait twice for an endpoint that is down.
        embedder = configured_embedder()
        wanted = _query_vector(cache, embedder, redact(query.encode(errors="replace").decode()))
        return database.run(compare)
    except EmbeddingFailed as error:
        cache.warn(msg("{error} {only_words}", error=error.message, only_words=_ONLY_WORDS))
        return []
    finally:
        database.close()
        if database.trouble:
            cache.warn(
                msg(
                    "Vectors cannot be kept in .wiki ({trouble}), so search by meaning is slow.",
                    trouble=database.trouble,
                )
            )


@functools.lru_cache(maxsize=1)
def _query_vector(asker: Cache, embedder: Embedder, query: str) -> "array[float]":
    """Embed a query once for all that one command searches."""
    return embedder.embed([embedder.query_prefix + query])[0]

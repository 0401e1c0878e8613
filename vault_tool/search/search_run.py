"""Running one query: choosing the levels to search, and replacing superseded pages."""

import json
import sqlite3
from collections.abc import Callable
from functools import cached_property

from vault_tool.index.cache import Cache
from vault_tool.index.database import Result
from vault_tool.index.filters import Filters
from vault_tool.index.schema import CURRENT, INDEX, REPLACED
from vault_tool.search.candidates import POOL, Scope, find_candidates
from vault_tool.search.fusion import Likeness, fuse
from vault_tool.search.project_scope import ProjectScope, notes_condition
from vault_tool.search.query import Query, parse_query
from vault_tool.search.ranking import Match, behind_notes, rank, tables_among
from vault_tool.search.weighing import Weighed, weigh
from vault_tool.storage.vault_dir import VaultDir

_ENOUGH = 0.8  # A level suffices when one of its best notes holds this share of the question.
_BEST = 3


class SearchRun:
    """Ranks the notes for one query, level by level."""

    def __init__(
        self,
        cache: Cache,
        connection: sqlite3.Connection,
        query: Query,
        filters: Filters,
        likenesses: dict[int, Likeness],
        among: str = "1",
    ) -> None:
        self.cache = cache
        self.connection = connection
        self.filters = filters
        self._query = query
        self._likenesses = likenesses
        self._best_score = 0.0
        self.among = among  # See `Scope.among`.

    @cached_property
    def weighed(self) -> Weighed:
        return weigh(self.connection, self._query, self.cache.vault_dir.cache_dir)

    @cached_property
    def needles(self) -> dict[str, float]:
        """What each term and translation is worth, by its `core`."""
        return {term.core: worth for term, worth in self.weighed.worths().items()}

    def current(self, most: int) -> list[int]:
        """The ids of up to `most` current notes that pass the filters, whatever their words."""
        condition, values = Scope(range(1, 4), self.filters, (CURRENT,), self.among).condition()
        sql = f"SELECT id FROM places WHERE {condition} ORDER BY lot LIMIT {most}"
        return [row[0] for row in self.connection.execute(sql, values)]

    def passing(self, paths: list[str]) -> list[int]:
        """The ids of those of these notes that are current and pass the filters, in the same order."""
        condition, values = Scope(range(1, 4), self.filters, (CURRENT,), self.among).condition()
        sql = f"SELECT id FROM places WHERE id = (SELECT id FROM notes WHERE path = ?) AND {condition}"
        return [row[0] for path in paths for row in self.connection.execute(sql, (path, *values))]

    def cheapest(self, deepest: int = 3) -> list[Match]:
        """Search level 1, and then each deeper level until a hit covers enough of the query."""
        matches: list[Match] = []
        for level in range(1, deepest + 1):
            matches = _best_first(matches + self.within(range(level, level + 1)))
            # One word may be a symbol's name. Several are seldom meant for a table.
            prose = level > 1 and " " in self.weighed.query.text.strip()
            if tables := tables_among(self.connection, matches) if prose else set():
                matches = _best_first(behind_notes(matches, tables))
            if any(match.coverage >= _ENOUGH and match.id not in tables for match in matches[:_BEST]):
                break
        return matches

    def down_to(self, level: int) -> list[Match]:
        return self.within(range(1, level + 1))

    def indexes(self) -> list[Match]:
        return self._ranked(Scope(range(1), self.filters, (INDEX,), self.among))

    def within(self, levels: range) -> list[Match]:
        """Search these levels, putting each superseded page's successors in its place."""
        scope = Scope(levels, self.filters, among=self.among)
        matches = []
        for match in self._ranked(scope):
            if self._place(match.id) != REPLACED:
                matches.append(match)
                continue
            # A successor ranks above the page it replaced, even when that one is asked for.
            matches += [match._replace(id=successor, held=None) for successor in self._successors(match.id)]
            if self.filters.history or self.filters.status:
                matches.append(match._replace(score=match.score * 0.99))
        return _best_first(matches)

    def _ranked(self, scope: Scope) -> list[Match]:
        matches = self._by_words(scope)
        if not self._likenesses:
            return matches
        if not self._best_score:  # One scale for all levels, whose hits are merged.
            everywhere = self._by_words(Scope(range(1, 4), self.filters))
            self._best_score = everywhere[0].score if everywhere else 1.0
        condition, values = scope.condition()
        ids = [row[0] for row in self.connection.execute(f"SELECT id FROM places WHERE {condition}", values)]
        ids = sorted(self._likenesses.keys() & ids, key=self._likenesses.__getitem__, reverse=True)
        # Only words can show that a note holds a quoted phrase.
        ids = [match.id for match in matches] + ([] if self.weighed.query.required else ids[:POOL])
        near = {note_id: self._likenesses[note_id] for note_id in ids if note_id in self._likenesses}
        return _best_first(fuse(matches, near, self._best_score, self.weighed.known))

    def _by_words(self, scope: Scope) -> list[Match]:
        return rank(self.weighed, find_candidates(self.connection, self.weighed, scope))

    def _place(self, note_id: int) -> int:
        return int(
            self.connection.execute("SELECT place FROM places WHERE id = ?", (note_id,)).fetchall()[0][0]
        )

    def _successors(self, note_id: int) -> list[int]:
        """The current pages at the ends of a chain of `superseded_by`, if they pass the filters."""
        among = self.among if self.filters.where else "1"
        condition, values = Scope(range(1, 4), self.filters, among=among).condition()
        seen, waiting, found = {note_id}, [note_id], []
        while waiting:
            for successor in sorted(self._replacements(waiting.pop()) - seen):
                seen.add(successor)
                if (place := self._place(successor)) == REPLACED:
                    waiting.append(successor)
                elif place == CURRENT:
                    sql = f"SELECT id FROM places WHERE id = ? AND {condition}"
                    found += [row[0] for row in self.connection.execute(sql, (successor, *values))]
        return found

    def _replacements(self, note_id: int) -> set[int]:
        run = self.connection.execute
        path, fields = run("SELECT path, fields FROM notes WHERE id = ?", (note_id,)).fetchall()[0]
        paths = []
        for name in _texts(json.loads(fields)["superseded_by"]):
            target = name.strip().removeprefix("[[").removesuffix("]]").partition("|")[0].partition("#")[0]
            entries = self.cache.with_id(target) or self.cache.named(target)
            paths += self.cache.resolve(target, path) or [entry.path for entry in entries]
        return {row[0] for found in paths for row in run("SELECT id FROM notes WHERE path = ?", (found,))}


def run_search(
    vault_dir: VaultDir,
    cache: Cache,
    text: str,
    filters: Filters,
    answer: Callable[[SearchRun], Result],
    scope: ProjectScope | None = None,
) -> Result:
    """Parse a query, and call `answer` with a `SearchRun` on one state of the cache."""
    query = parse_query(text)
    if scope and scope.text != text and scope.has_words:
        text = scope.text
        query = parse_query(text)
    # Embedding can take minutes, so it is done before the cache is held for reading.
    by_path = _likenesses(cache, text) if vault_dir.settings["search.semantic"] else {}

    passing = _passing(cache, filters) if filters.where else None

    def ask(connection: sqlite3.Connection) -> Result:
        notes = connection.execute("SELECT path, id FROM notes") if by_path else ()
        likenesses = {note_id: by_path[path] for path, note_id in notes if path in by_path}
        among = notes_condition(connection, scope) if scope and scope.projects else "1"
        if passing is not None:
            ids = (
                str(id) for path, id in connection.execute("SELECT path, id FROM notes") if path in passing
            )
            among += f" AND places.id IN ({', '.join(ids)})"
        return answer(SearchRun(cache, connection, query, filters, likenesses, among))

    return cache.consult(ask)


def _passing(cache: Cache, filters: Filters) -> set[str]:
    from vault_tool.search.where import passing_paths  # Only a search with tests reads facts.

    return passing_paths(cache, filters.where)


def _likenesses(cache: Cache, text: str) -> dict[str, Likeness]:
    from vault_tool.search.semantic import likenesses  # Only with the setting on.

    return likenesses(cache, text)


def _texts(value: object) -> list[str]:
    """Flatten a header value to strings. YAML reads an unquoted wikilink as a list in a list."""
    if isinstance(value, list):
        return [text for entry in value for text in _texts(entry)]
    return [value] if isinstance(value, str) and value.strip() else []


def _best_first(matches: list[Match]) -> list[Match]:
    best: dict[int, Match] = {}
    for match in sorted(matches, key=lambda match: -match.score):
        best.setdefault(match.id, match)
    return list(best.values())

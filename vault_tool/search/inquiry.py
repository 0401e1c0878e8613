"""One question put to the cache: which levels answer it, and what stands in for a superseded page."""

import json
import sqlite3

from vault_tool.search.cache import Cache
from vault_tool.search.candidates import Filters, Scope, find_candidates, weigh
from vault_tool.search.query import Query
from vault_tool.search.ranking import Match, rank
from vault_tool.search.schema import CURRENT, INDEX, REPLACED

_ENOUGH = 0.8  # A level suffices when one of its best notes holds this share of the question.
_BEST = 3


class Inquiry:
    def __init__(self, cache: Cache, connection: sqlite3.Connection, query: Query, filters: Filters) -> None:
        self.cache = cache
        self.connection = connection
        self.filters = filters
        self.weighed = weigh(connection, query)

    def cheapest(self, deepest: int = 3) -> list[Match]:
        """Level 1, and each deeper level for as long as what was found does not suffice."""
        matches: list[Match] = []
        for level in range(1, deepest + 1):
            matches = _best_first(matches + self.within(range(level, level + 1)))
            if any(match.coverage >= _ENOUGH for match in matches[:_BEST]):
                break
        return matches

    def down_to(self, level: int) -> list[Match]:
        return self.within(range(1, level + 1))

    def indexes(self) -> list[Match]:
        return self._ranked(Scope(range(1), self.filters, (INDEX,)))

    def within(self, levels: range) -> list[Match]:
        scope = Scope(levels, self.filters)
        matches = []
        for match in self._ranked(scope):
            if self._place(match.id) != REPLACED:
                matches.append(match)
                continue
            # A successor ranks above the page it replaced, even when that one is asked for.
            matches += [match._replace(id=successor) for successor in self._successors(match.id)]
            if self.filters.history or self.filters.status:
                matches.append(match._replace(score=match.score * 0.99))
        return _best_first(matches)

    def _ranked(self, scope: Scope) -> list[Match]:
        return rank(self.weighed, find_candidates(self.connection, self.weighed, scope))

    def _place(self, note_id: int) -> int:
        return int(
            self.connection.execute("SELECT place FROM places WHERE id = ?", (note_id,)).fetchall()[0][0]
        )

    def _successors(self, note_id: int) -> list[int]:
        """The current pages at the ends of a chain of `superseded_by`, if they pass the filters."""
        condition, values = Scope(range(1, 4), self.filters).condition()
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


def _texts(value: object) -> list[str]:
    """YAML reads a wikilink without quotes as a list in a list."""
    if isinstance(value, list):
        return [text for entry in value for text in _texts(entry)]
    return [value] if isinstance(value, str) and value.strip() else []


def _best_first(matches: list[Match]) -> list[Match]:
    best: dict[int, Match] = {}
    for match in sorted(matches, key=lambda match: -match.score):
        best.setdefault(match.id, match)
    return list(best.values())

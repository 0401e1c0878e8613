"""A map's symbol tables hold thousands of unrelated words, so almost any question matches one by chance."""

import json
import sqlite3

from vault_tool.search.ranking import Match

SYMBOLS = "symbols"  # The type of such a page.
_PLAUSIBLE = 1 / 3  # The share of the question that a note must hold to come before the tables.
_NOTES_FIRST, _TABLES_NEXT = 3, 2


def tables_among(connection: sqlite3.Connection, matches: list[Match]) -> set[int]:
    sql = "SELECT id FROM notes WHERE type = ? AND id IN (SELECT value FROM json_each(?))"
    return {row[0] for row in connection.execute(sql, (SYMBOLS, json.dumps([match.id for match in matches])))}


def behind_notes(matches: list[Match], tables: set[int]) -> list[Match]:
    """Scores by which the best notes come first, then two tables, then the other notes."""
    notes = [match.score for match in matches if match.id not in tables and match.coverage >= _PLAUSIBLE]
    if not notes:
        return matches
    lowered, ceiling = [], notes[:_NOTES_FIRST][-1]
    for place, match in enumerate(match for match in matches if match.id in tables):
        ceiling = min(match.score, 0.99 * (ceiling if place < _TABLES_NEXT else min(ceiling, notes[-1])))
        lowered.append(match._replace(score=ceiling))
    return [match for match in matches if match.id not in tables] + lowered

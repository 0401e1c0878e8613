"""The first stage of search: picking the notes that are worth a closer look."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from vault_tool.index.filters import Filters
from vault_tool.index.schema import CURRENT, REPLACED, RETIRED
from vault_tool.index.tokens import name_key
from vault_tool.search.query import Term
from vault_tool.search.weighing import Weighed

POOL = 60
NAMES, TOPICS = 4.0, 1.0  # Against 1 for the body, which holds the headings too.
# Common terms cost the most and tell the least, so in a large vault they wait for the second stage.
_MOST_POSTINGS = 6000
_FEWEST_TELLING = 4
_FEWEST_TRANSLATED, _SMALL_POOL = 3, 20
_MOST_TRANSLATED, _TRANSLATIONS_TRIED = 8, 4  # Words that pick candidates, and translations of each.
# From here on, FTS5's BM25 is slow, and which of the terms a note holds says more than how often.
_MANY_TOKENS, _MANY_POSTINGS = 8, 3000
_LENGTH = 0.06  # What an average length costs. Little, since a long note gains nothing by its repeats.
_SHORTLIST = 2.5  # Times as many notes as are wanted have their names looked at.


class Scope(NamedTuple):
    """The levels, filters and places that limit which notes a search considers."""

    levels: range
    filters: Filters
    places: tuple[int, ...] = (CURRENT, REPLACED)
    among: str = "1"  # A SQL condition on `places.id`, which keeps a search to some projects.

    def condition(self) -> tuple[str, list[object]]:
        """Return a SQL condition on the table `places`, and its parameters."""
        places = (*self.places, RETIRED) if self.filters.includes_retired else self.places
        sql = f"place IN ({', '.join(map(str, places))}) AND level >= ? AND level < ? AND {self.among}"
        conditions, values = self.filters.as_sql()
        return " AND ".join([sql, *conditions]), [self.levels.start, self.levels.stop, *values]


class Candidate(NamedTuple):
    """A note's indexed tokens, loaded for ranking."""

    id: int
    names: str
    topics: str
    body: str
    type: str  # Empty for a note.


class _Search(NamedTuple):
    connection: sqlite3.Connection
    weighed: Weighed
    span: tuple[int, int]  # The first and the last id in scope.
    condition: str  # The scope's, with its parameters in `values`.
    values: list[object]
    history: bool


def find_candidates(connection: sqlite3.Connection, weighed: Weighed, scope: Scope) -> list[Candidate]:
    """Load the best notes for the rarer terms and translations, and those that have the query as a name."""
    condition, values = scope.condition()
    if not (weighed.rarity or weighed.translated):
        return []
    # A level's few notes tend to be indexed together, and FTS5 skips what lies outside their range.
    first_id = f"SELECT id FROM places WHERE {condition} ORDER BY id"
    if not (first := connection.execute(f"{first_id} LIMIT 1", values).fetchall()):
        return []
    span = (first[0][0], connection.execute(f"{first_id} DESC LIMIT 1", values).fetchall()[0][0])

    def postings(terms: Iterable[Term]) -> int:
        return sum(weighed.holders[term].notes for term in terms)

    search = _Search(connection, weighed, span, condition, values, scope.filters.history)

    def best_for(terms: list[Term], *, sparing: bool = False) -> list[tuple[int]]:
        tokens = sum(len(term.tokens.split()) for term in terms)  # BM25 goes through each of a phrase's.
        many = (sparing or tokens >= _MANY_TOKENS) and postings(terms) >= _MANY_POSTINGS
        pick = _best_by_presence if many and not weighed.query.required else _best_by_bm25
        return pick(search, terms, _SMALL_POOL if sparing else POOL)

    counted = [term for term in weighed.rarity if term in weighed.holders]
    rarest = sorted(counted, key=lambda term: weighed.holders[term].notes)
    telling = rarest[: max(_affordable(postings([term]) for term in rarest), _FEWEST_TELLING)]
    best = best_for(telling) if telling else []
    if len(best) < POOL and len(telling) < len(rarest):
        best += best_for(counted)
    if translated := sorted(weighed.translated, key=lambda word: -word.worth)[:_MOST_TRANSLATED]:
        words = [word.others[:_TRANSLATIONS_TRIED] for word in translated]
        # In a large vault where the query's own words fill the pool, translations get a smaller share.
        sparing = len(best) >= POOL and sum(map(postings, words)) > _MOST_POSTINGS
        if sparing:
            words = words[: max(_affordable(map(postings, words)), _FEWEST_TRANSLATED)]
        best += best_for([term for word in words for term in word], sparing=sparing)
    # A note that has the query for its name is never left out, however many others repeat the words.
    named = connection.execute(
        f"SELECT id FROM names AS own JOIN places USING (id) WHERE own.kind = 'name' AND own.name = ? "
        f"AND {condition} ORDER BY lot LIMIT {POOL}",
        (name_key(weighed.query.text), *values),
    ).fetchall()
    return load_candidates(connection, [row[0] for row in best + named], history=scope.filters.history)


def _affordable(costs: Iterable[int]) -> int:
    return sum(cost <= _MOST_POSTINGS for cost in accumulate(costs))


def _best_by_bm25(search: _Search, terms: list[Term], most: int) -> list[tuple[int]]:
    connection, weighed, span, condition, values, history = search
    any_term = " OR ".join(term.expression for term in terms)
    expression = " AND ".join([f"({any_term})", *(term.expression for term in weighed.query.required)])
    return connection.execute(
        f"SELECT id FROM words(?) CROSS JOIN places ON places.id = words.rowid "
        f"WHERE words.rowid BETWEEN ? AND ? AND {condition} "
        f"ORDER BY bm25(words, {NAMES}, {TOPICS}, 1, {int(history)}), lot LIMIT {most}",
        (expression, *span, *values),
    ).fetchall()


def _best_by_presence(search: _Search, terms: list[Term], most: int) -> list[tuple[int]]:
    """Score notes by the worth of the terms that they hold, however often, and of those in their names."""
    connection, weighed, span, condition, values, _ = search
    # Whole numbers add up alike in any order.
    worths = {term: round(1000 * worth) for term, worth in weighed.worths().items()}
    scores: defaultdict[str, int] = defaultdict(int)
    sql = "SELECT ifnull(group_concat(rowid), '') FROM words(?) WHERE rowid BETWEEN ? AND ?"
    for term in terms:
        ids = weighed.holders[term].ids or connection.execute(sql, (term.expression, *span)).fetchall()[0][0]
        worth = worths[term]
        for note_id in ids.split(",") if ids else ():
            scores[note_id] += worth
    listed = round(_SHORTLIST * most)

    def shortlist(least: int) -> list[tuple[int, float, str]]:
        enough = {note_id: score for note_id, score in scores.items() if score >= least}
        return connection.execute(
            f"SELECT id, score / (1 + ? * length), (SELECT names FROM words WHERE rowid = id) "
            f"FROM (SELECT id, score, length "
            f"FROM (SELECT key + 0 AS note, value AS score FROM json_each(?)) CROSS JOIN places "
            f"ON places.id = note WHERE {condition} ORDER BY score DESC, lot LIMIT {listed})",
            (_LENGTH / weighed.average_length, json.dumps(enough), *values),
        ).fetchall()

    rows = shortlist(sorted(scores.values())[-listed:][0] if scores else 0)
    if len(rows) < listed:  # Some of the best are out of scope.
        rows = shortlist(0)
    names = "\n".join(row[2] for row in rows)
    needles = [(term.core, worth) for term, worth in worths.items() if term.core in names]
    rows.sort(key=lambda row: -row[1] - sum([worth for needle, worth in needles if needle in row[2]]))
    return [row[:1] for row in rows[:most]]


def load_candidates(connection: sqlite3.Connection, ids: list[int], *, history: bool) -> list[Candidate]:
    body = "body || history" if history else "body"
    kind = "(SELECT iif(wiki_id = '', '', type) FROM notes WHERE id = words.rowid)"
    sql = f"SELECT rowid, names, topics, {body}, {kind} FROM words WHERE rowid = ?"
    return [Candidate(*row) for note_id in dict.fromkeys(ids) for row in connection.execute(sql, (note_id,))]

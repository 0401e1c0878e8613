"""The first stage of search: SQLite picks the notes that are worth a closer look."""

import math
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from vault_tool.index.filters import Filters
from vault_tool.index.schema import CURRENT, REPLACED, RETIRED
from vault_tool.index.tokens import is_unspaced, name_key
from vault_tool.search.query import MOST_TERMS, Query, Term, is_filler

POOL = 60
NAMES, TOPICS = 4.0, 1.0  # Against 1 for the body, which holds the headings too.
_SHORTEST_PREFIX = 4
# Common terms cost the most and tell the least, so in a large vault they wait for the second stage.
_MOST_POSTINGS = 6000
_FEWEST_TELLING = 4
_FEWEST_TRANSLATED, _SMALL_POOL = 3, 20
_MOST_TRANSLATED, _TRANSLATIONS_TRIED = 8, 4  # Words that pick candidates, and translations of each.
# What a translated word counts for. A Chinese word that matches as written scores for each character.
INTO_ENGLISH, INTO_CHINESE = 2.0, 1.2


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


class Translated(NamedTuple):
    """A word of the query with those of its translations that the vault holds."""

    own: Term
    others: tuple[Term, ...]  # Best first. They count as one term, each by its weight.
    worth: float  # Their rarity together, on the scale of the query's own terms.
    unit_weight: float  # The word's part of `Weighed.unit_weight`.
    postings: int  # What it costs to pick candidates with it.


class Weighed(NamedTuple):
    """A query with the rarity of each of its terms in this vault."""

    query: Query
    rarity: dict[Term, float]  # For the terms that occur at all.
    telling: list[Term]  # The rarer of them, which are enough to pick candidates.
    unit_weight: float  # Of those of its words and characters.
    known: float  # The share of its words and characters that occur at all.
    average_length: float
    translated: tuple[Translated, ...] = ()

    def worths(self) -> dict[Term, float]:
        """What each term and each translation adds to a text that holds it."""
        others = {term: term.weight * word.worth for word in self.translated for term in word.others}
        return others | {term: term.weight * rarity for term, rarity in self.rarity.items()}


def rarity(holders: int, notes: int) -> float:
    """BM25's inverse document frequency of a term that `holders` of the notes contain."""
    return math.log(1 + (notes - holders + 0.5) / (holders + 0.5))


def count_holders(connection: sqlite3.Connection, term: Term) -> int:
    return int(connection.execute("SELECT count(*) FROM words(?)", (term.expression,)).fetchall()[0][0])


def weigh(connection: sqlite3.Connection, query: Query, cache_dir: Path) -> Weighed:
    """Look up how rare each term and its translations are, and choose the terms that pick the candidates."""
    sql = "SELECT count(*), avg(length), max(chinese) FROM places"
    notes, average, has_chinese = connection.execute(sql).fetchall()[0]
    rarities, held_by, unit_weight = {}, {}, 0.0
    for term in query.terms:
        holders = count_holders(connection, term)
        is_word = term.tokens.isalpha() and len(term.tokens) >= _SHORTEST_PREFIX
        if not holders and is_word and term.unit and term not in query.required:
            term = term._replace(prefix=True)  # Perhaps the start of a word, as in `kube`.
            holders = count_holders(connection, term)
        if holders:
            rarities[term], held_by[term] = rarity(holders, notes), holders
            unit_weight += term.unit * term.weight * rarities[term]
    for term in sorted(rarities, key=lambda term: -term.weight * rarities[term])[MOST_TERMS:]:
        del rarities[term]
    translated = []
    if (has_chinese or not query.text.isascii()) and not _names_a_page(connection, query):
        translated = _translated(connection, cache_dir, query, rarities, notes, to_chinese=bool(has_chinese))
    own = {term.tokens for term in rarities if term.unit}
    unit_weight += sum(word.unit_weight for word in translated if own.isdisjoint(word.own.tokens.split()))
    own.update(token for word in translated for token in word.own.tokens.split())
    units = [term.tokens for term in query.terms if term.unit]
    known = sum(unit in own for unit in units) / (len(units) or 1)
    rarest = sorted(rarities, key=held_by.__getitem__)
    affordable = sum(cost <= _MOST_POSTINGS for cost in accumulate(held_by[term] for term in rarest))
    telling = rarest[: max(affordable, _FEWEST_TELLING)]
    return Weighed(query, rarities, telling, unit_weight, known, max(average or 0, 1), tuple(translated))


def _names_a_page(connection: sqlite3.Connection, query: Query) -> bool:
    """Whether the query is a page's name, which is not translated. Most golden queries are."""
    sql = "SELECT 1 FROM names JOIN notes USING (id) WHERE kind = 'name' AND name = ? AND wiki_id != ''"
    return bool(connection.execute(sql, (name_key(query.text),)).fetchall())


def _translated(
    connection: sqlite3.Connection,
    cache_dir: Path,
    query: Query,
    rarities: Mapping[Term, float],
    notes: int,
    *,
    to_chinese: bool,
) -> list[Translated]:
    from vault_tool.search.translation import translate  # A vault in one alphabet never needs it.

    units = {term.tokens: term.weight * rarity for term, rarity in rarities.items() if term.unit}
    found = []
    for word in translate(cache_dir, query.unquoted, to_chinese=to_chinese):
        others = (Term(*translation) for translation in word.translations)
        holders = {term: count for term in others if (count := count_holders(connection, term))}
        if holders:
            best = max(term.weight for term in holders)
            together = sum(term.weight / best * count for term, count in holders.items())
            scale = INTO_ENGLISH if is_unspaced(word.tokens[0]) else INTO_CHINESE
            worth = scale * rarity(min(round(together), notes), notes)
            unit_weight = sum(units.get(token, 0) for token in word.tokens.split()) or worth
            postings = sum(list(holders.values())[:_TRANSLATIONS_TRIED])
            found.append(Translated(Term(word.tokens, 1), tuple(holders), worth, unit_weight, postings))
    return found


def find_candidates(connection: sqlite3.Connection, weighed: Weighed, scope: Scope) -> list[Candidate]:
    """Load the best notes by FTS5's BM25, and those that have the query as a name."""
    condition, values = scope.condition()
    if not (weighed.rarity or weighed.translated):
        return []
    # A level's few notes tend to be indexed together, and FTS5 skips what lies outside their range.
    first_id = f"SELECT id FROM places WHERE {condition} ORDER BY id"
    if not (first := connection.execute(f"{first_id} LIMIT 1", values).fetchall()):
        return []
    last = connection.execute(f"{first_id} DESC LIMIT 1", values).fetchall()

    def best_for(terms: Iterable[Term], most: int = POOL) -> list[tuple[int]]:
        any_term = " OR ".join(term.expression for term in terms)
        expression = " AND ".join([f"({any_term})", *(term.expression for term in weighed.query.required)])
        return connection.execute(
            f"SELECT id FROM words(?) CROSS JOIN places ON places.id = words.rowid "
            f"WHERE words.rowid BETWEEN ? AND ? AND {condition} "
            f"ORDER BY bm25(words, {NAMES}, {TOPICS}, 1, {int(scope.filters.history)}), lot LIMIT {most}",
            (expression, *first[0], *last[0], *values),
        ).fetchall()

    best = best_for(weighed.telling) if weighed.telling else []
    if len(best) < POOL and len(weighed.telling) < len(weighed.rarity):
        best += best_for(weighed.rarity)
    if rarest := sorted(weighed.translated, key=lambda word: -word.worth)[:_MOST_TRANSLATED]:
        affordable = sum(cost <= _MOST_POSTINGS for cost in accumulate(word.postings for word in rarest))
        # In a large vault where the query's own words fill the pool, translations get a smaller share.
        sparing = len(best) >= POOL and sum(word.postings for word in rarest) > _MOST_POSTINGS
        words = rarest[: max(affordable, _FEWEST_TRANSLATED)] if sparing else rarest
        terms = (term for word in words for term in word.others[:_TRANSLATIONS_TRIED])
        best += best_for(terms, _SMALL_POOL if sparing else POOL)
    # A note that has the query for its name is never left out, however many others repeat the words.
    named = connection.execute(
        f"SELECT id FROM names AS own JOIN places USING (id) WHERE own.kind = 'name' AND own.name = ? "
        f"AND {condition} ORDER BY lot LIMIT {POOL}",
        (name_key(weighed.query.text), *values),
    ).fetchall()
    return load_candidates(connection, [row[0] for row in best + named], history=scope.filters.history)


def load_candidates(connection: sqlite3.Connection, ids: list[int], *, history: bool) -> list[Candidate]:
    body = "body || history" if history else "body"
    kind = "(SELECT iif(wiki_id = '', '', type) FROM notes WHERE id = words.rowid)"
    sql = f"SELECT rowid, names, topics, {body}, {kind} FROM words WHERE rowid = ?"
    return [Candidate(*row) for note_id in dict.fromkeys(ids) for row in connection.execute(sql, (note_id,))]


_FEWEST_NOTES = 20  # Among fewer, what the best hits share is chance.
_FEEDBACK_HITS = 5
_CONSIDERED = 60
_FEEDBACK_WORDS = 20
_CHARACTERS_READ = 4000  # Of each note, which bounds the cost.


def agreement(ranked: list[tuple[float, str]], asked: Collection[str], average_length: float) -> list[float]:
    """Score notes by pseudo-relevance feedback: the words that the best hits share.

    For each (score, tokens), best first: from 0 to 1, how much it has of what the best have in common.
    """
    support = _shared_words(ranked[:_FEEDBACK_HITS], asked) if len(ranked) >= _FEWEST_NOTES else {}
    if len(support) < _FEEDBACK_WORDS // 4:
        return [0.0] * len(ranked)
    considered = dict.fromkeys(sorted(support, key=support.__getitem__, reverse=True)[:_CONSIDERED])
    bags, lengths = [], []
    for _, text in ranked:
        words = _opening(text)
        bags.append(Counter(filter(considered.__contains__, words)))
        lengths.append(len(words))
    # Rarity among the candidates costs no look-up, and discounts what the whole topic shares.
    holders = Counter(word for bag in bags for word in bag)
    worths = {word: support[word] * rarity(holders[word], len(bags)) ** 2 for word in considered}
    feedback = sorted(worths, key=worths.__getitem__, reverse=True)[:_FEEDBACK_WORDS]
    totals = []
    for bag, length in zip(bags, lengths, strict=True):
        damping = 0.5 + 0.7 * length / average_length
        totals.append(
            sum(worths[word] * bag[word] / (bag[word] + damping) for word in feedback if word in bag)
        )
    most = max(totals)
    return [total / most for total in totals]


def _opening(tokens: str) -> list[str]:
    return tokens[:_CHARACTERS_READ].split()


def _shared_words(top_hits: list[tuple[float, str]], asked: Collection[str]) -> dict[str, float]:
    """Weigh the words outside the query that at least two of the best hits contain."""
    votes: dict[str, list[float]] = {}
    for score, text in top_hits:
        bag = Counter(_opening(text))
        trust = (score / top_hits[0][0]) ** 2 / math.sqrt(bag.total() or 1)
        for word, count in bag.items():
            if len(word) > 1:  # One character names no topic.
                votes.setdefault(word, []).append((1 + math.log(count)) * trust)
    return {
        word: sum(given)
        for word, given in votes.items()
        if len(given) > 1 and word.isalpha() and word not in asked and not is_filler(word)
    }

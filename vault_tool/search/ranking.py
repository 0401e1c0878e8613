"""The second stage of search: BM25, raised for matches that are fuller, closer or in a note's name."""

import json
import sqlite3
from itertools import pairwise
from typing import NamedTuple

from vault_tool.index.tokens import GAP, NAME_END
from vault_tool.model.terms import ENTITY_TYPES
from vault_tool.search.candidates import NAMES, TOPICS, Candidate
from vault_tool.search.feedback import agreement
from vault_tool.search.query import Term
from vault_tool.search.term_counts import TermCounter
from vault_tool.search.weighing import Weighed

K1, B = 1.2, 0.5
# What each signal adds at its best, as a share of the BM25 score.
FULLNESS = 8.0  # Divided among the words: each of two keywords is needed, each word of a question is not.
CLOSENESS = 0.2
OWN_NAME = 1.0
ENTITY_NAME = 3.0
AGREEMENT = 0.7

_NEAR = 30  # Characters of indexed text, about five words, at which closeness has halved.
_PLACES_TRIED = 20


class Match(NamedTuple):
    """A note's score for a query."""

    id: int
    score: float
    coverage: float  # The share of the question that the note holds, by the rarity of its words.
    line: int = 0  # Where to look, when its meaning matched and its words did not.
    held: frozenset[str] | None = None  # The `core` of each term that it holds, if its words were counted.


def rank(weighed: Weighed, candidates: list[Candidate]) -> list[Match]:
    """Score the candidates, best first."""
    if not candidates:
        return []
    scorer = _Scorer(weighed)
    scored = [(match, candidate) for candidate in candidates if (match := scorer.match(candidate))]
    scored.sort(key=lambda pair: -pair[0].score)
    matches = [match for match, _ in scored]
    if not matches or matches[0].coverage > 0.99:
        return matches
    # The best note lacks part of the question, so the answer may be put in other words.
    texts = [(match.score, candidate.names + candidate.body) for match, candidate in scored]
    shares = agreement(texts, {term.tokens for term in scorer.units}, weighed.average_length)
    matches = [
        m._replace(score=m.score * (1 + AGREEMENT * share)) for m, share in zip(matches, shares, strict=True)
    ]
    return sorted(matches, key=lambda match: -match.score)


class _Scorer:
    """Scores candidates for one query."""

    def __init__(self, weighed: Weighed) -> None:
        self._weighed = weighed
        self.units = [term for term in weighed.rarity if term.unit]
        self._own = [(term.core, term.weight * rarity, term.unit) for term, rarity in weighed.rarity.items()]
        self._translated = [
            (word, word.own.core, [(term.core, term.weight) for term in word.others])
            for word in weighed.translated
        ]
        self._counter = TermCounter([*weighed.worths(), *(word.own for word in weighed.translated)])

    def match(self, candidate: Candidate) -> Match | None:
        """Score one candidate. None if it lacks a required phrase or has no term."""
        weighed, names, topics, body = self._weighed, candidate.names, candidate.topics, candidate.body
        if not all(any(t.needle in text for text in (names, topics, body)) for t in weighed.query.required):
            return None
        in_body = self._counter.counts(body)
        counts: dict[str, float] = dict(in_body)
        for factor, text in ((NAMES, names), (TOPICS, topics)):
            for core, times in self._counter.counts(text).items():
                counts[core] = counts.get(core, 0) + factor * times
        score, covered = self._bm25(counts, body.count(" "))
        if not score:
            return None
        coverage = min(covered / (weighed.unit_weight or 1), 1)
        held = [(in_body[core], core) for core, _, is_unit in self._own if is_unit and core in in_body]
        gaps = [
            0 if f"{a} {b}" in in_body else _gap(body, a, b) if m <= n else _gap(body, b, a)
            for (m, a), (n, b) in pairwise(held)
        ]
        closeness = sum(_NEAR / (_NEAR + gap) for gap in gaps) / max(len(self.units) - 1, 1)
        bonus = FULLNESS / max(len(self.units), 2) * coverage + CLOSENESS * closeness
        naming = _naming(weighed, self.units, names)
        # Every page that links to an entity repeats its name, so rarity understates what naming it means.
        weight = ENTITY_NAME if naming and candidate.type in ENTITY_TYPES else OWN_NAME * naming
        return Match(candidate.id, score * (1 + bonus) * (1 + weight), coverage, held=frozenset(counts))

    def _bm25(self, counts: dict[str, float], length: int) -> tuple[float, float]:
        """A note's score, and the worth of the query's words that it holds."""
        damping = K1 * (1 - B + B * length / self._weighed.average_length)
        score = covered = 0.0
        for core, worth, is_unit in self._own:
            if count := counts.get(core):
                score += worth * count * (K1 + 1) / (count + damping)
                covered += is_unit * worth
        for word, core, others in self._translated:
            # Its translations count together, each by its weight against the best one that the note holds.
            if core not in counts and (held := [(counts[c], weight) for c, weight in others if c in counts]):
                certainty = held[0][1]
                count = sum(times * weight / certainty for times, weight in held)
                score += word.worth * certainty * count * (K1 + 1) / (count + damping)
                covered += word.unit_weight * certainty
        return score, covered


def _naming(weighed: Weighed, units: list[Term], names: str) -> float:
    """Return the share of the query that is one whole name of the note."""
    whole = (name.removesuffix(f"{GAP} ") for name in names.split(NAME_END)[:-1])
    worths = [
        sum(term.weight * weighed.rarity[term] for term in units if term.needle in name)
        for name in whole
        if name in weighed.query.tokens
    ]
    return max(worths, default=0.0) / (weighed.unit_weight or 1)


def _gap(text: str, needle: str, neighbour: str) -> int:
    """The least distance between the cores of two terms that both occur, the rarer one first."""
    spared = (needle[0] != " ") + (neighbour[0] != " ")
    least, at, both = len(text) + spared, -1, len(needle) + len(neighbour) - 2
    for _ in range(_PLACES_TRIED):
        if least <= spared or (at := text.find(needle, at + 1)) < 0:
            break
        # Each looks only as far as would be nearer.
        if (after := text.find(neighbour, at + 1, at + least + both)) >= 0:
            least = after - at - len(needle) + 1
        start = at - least - len(neighbour) + 2
        if (before := text.rfind(neighbour, start if start > 0 else 0, at + 1)) >= 0:
            least = at - before - len(neighbour) + 1
    return max(least - spared, 0)


SYMBOLS = "symbols"  # The type of such a page.
_PLAUSIBLE = 1 / 3  # The share of the question that a note must hold to come before the tables.
_NOTES_FIRST, _TABLES_NEXT = 3, 2


def tables_among(connection: sqlite3.Connection, matches: list[Match]) -> set[int]:
    """Return the ids of the matches that are symbol tables of a code map."""
    sql = "SELECT id FROM notes WHERE type = ? AND id IN (SELECT value FROM json_each(?))"
    return {row[0] for row in connection.execute(sql, (SYMBOLS, json.dumps([match.id for match in matches])))}


def behind_notes(matches: list[Match], tables: set[int]) -> list[Match]:
    """Lower the symbol tables' scores: the best notes come first, then two tables, then the rest."""
    notes = [match.score for match in matches if match.id not in tables and match.coverage >= _PLAUSIBLE]
    if not notes:
        return matches
    lowered, ceiling = [], notes[:_NOTES_FIRST][-1]
    for place, match in enumerate(match for match in matches if match.id in tables):
        ceiling = min(match.score, 0.99 * (ceiling if place < _TABLES_NEXT else min(ceiling, notes[-1])))
        lowered.append(match._replace(score=ceiling))
    return [match for match in matches if match.id not in tables] + lowered

"""Ranking passages for a question: the index picks a pool, and BM25 over concepts orders it."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vault_tool.index.regions import searchable
from vault_tool.index.tokens import tokens_of
from vault_tool.passages.headings import context_of
from vault_tool.passages.lookup import Candidate, Lookup
from vault_tool.passages.roles import Role, in_third_language
from vault_tool.passages.schema import LAST_PASSAGE, role_number
from vault_tool.search.intent import role_weights
from vault_tool.search.question import Concept, Question
from vault_tool.search.weighing import rarity

POOL = 120
K1 = 1.2
B = 0.6
AVERAGE_TOKENS = 70
HEADING = 2.5  # What a word in the heading counts for, against 1 in the text.
PATH = 0.6  # And one in the file's path.
FILE = 0.25  # The share of the whole file's score that each of its passages gets.
FILE_B = 0.5
FULLNESS = 0.8  # What holding all of the question adds, as a share of the score.
CLOSENESS = 0.6  # And what holding all of it within a few words adds.
DEPTH = 0.96  # A factor for each folder above the file.
THIRD_LANGUAGE = 0.5
BY_TITLE = 0.5
# Everyday words are rare in code without saying much, so past this their rarity counts for less.
EVERYDAY = 3.5
NAMED = 1.0  # For a name that is spelled as in the question, on top of its worth.
DEFINED = 3.0  # For the definition of such a name.

_NEAR = 70  # Characters of indexed text, about twelve words.
_PLACES_TRIED = 4
_AVERAGE_PASSAGES = 10  # Of a file.
_FEWEST_PASSAGES = 30  # Among fewer, no word would count as rare.


class Sought(NamedTuple):
    """A concept with what each of its forms is worth among the passages in scope."""

    concept: Concept
    needles: dict[str, float]  # For the forms that occur, as they stand in indexed text. Best first.
    worth: float  # What holding it is worth; for one that nothing holds, as much as a word can be.
    rarest: float = 0.0  # What it would be worth if nothing held it.

    @property
    def firm(self) -> dict[str, float]:
        """The needles that are more than hints."""
        return {n: worth for n, worth in self.needles.items() if n.strip() not in self.concept.hints}

    def worth_in(self, tokens: str) -> float:
        return next((worth for needle, worth in self.needles.items() if needle in tokens), 0.0)


class Ranked(NamedTuple):
    """A passage with its score for a question."""

    passage: Candidate
    score: float
    held: tuple[float, ...]  # For each concept, from 0 to 1: how nearly the passage holds it.
    by_meaning: bool = False  # Near enough in meaning to answer, whatever its words.


class PassageTokens(NamedTuple):
    path: str
    heading: str
    body: str


def passage_tokens(passage: Candidate) -> PassageTokens:
    """A passage's path, heading and text, as they are indexed."""
    path = tokens_of(passage.path) if passage.root else ""
    text = passage.text if passage.root else searchable(passage.text)
    return PassageTokens(path, tokens_of(context_of(passage.heading, passage.lead)), tokens_of(text))


class Ranker:
    """Ranks the passages of some projects, together with some from the vault, for one question."""

    def __init__(self, question: Question, lookup: Lookup | None, from_vault: list[Candidate]) -> None:
        self.question, self._lookup = question, lookup
        self._weights = role_weights(question.intents)
        self._from_vault = [(passage, passage_tokens(passage)) for passage in from_vault]
        self._vault_texts = [tokens.heading + tokens.body for _, tokens in self._from_vault]
        self._count = max((lookup.passages if lookup else 0) + len(from_vault), _FEWEST_PASSAGES)
        self._rough: defaultdict[int, float] = defaultdict(float)  # By passage; a file's id is for its path.
        self._files: defaultdict[int, float] = defaultdict(float)
        self.sought = [self._look_up(concept) for concept in question.concepts]
        self._total = sum(s.worth for s in self.sought if s.concept.is_word and s.needles) or 1.0

    def ranked(self, also: Iterable[int] = ()) -> list[Ranked]:
        """The best passages, best first. Those in `also` are among them even if they hold no word."""
        also = set(also)
        loaded = self._lookup.load({*self._pool(self._lookup), *also}) if self._lookup else []
        passages = [*self._from_vault, *((passage, passage_tokens(passage)) for passage in loaded)]
        scored = [self._score(*pair) for pair in passages if self._has_phrases(pair[1])]
        return sorted(
            (ranked for ranked in scored if ranked.score or ranked.passage.id in also),
            key=lambda ranked: (-ranked.score, ranked.passage.full_path, ranked.passage.line),
        )

    def _has_phrases(self, tokens: PassageTokens) -> bool:
        return all(f" {phrase} " in tokens.heading + tokens.body for phrase in self.question.required)

    def _rarity(self, concept: Concept, holders: float) -> float:
        full = rarity(min(round(holders), self._count), self._count)
        return (full + EVERYDAY) / 2 if concept.is_everyday and full > EVERYDAY else full

    def _look_up(self, concept: Concept) -> Sought:
        """Weigh a concept's forms, and credit the passages and the files that hold one."""
        holders = {form: self._lookup.holders(form) if self._lookup else [] for form in concept.forms}
        counts = {
            form: len(ids) + sum(f" {form} " in text for text in self._vault_texts)
            for form, ids in holders.items()
        }
        worths = {}
        for form, weight in concept.forms.items():
            # A rare stand-in says no more than the likelier forms that it stands in for.
            alike = sum(count * min(concept.forms[other] / weight, 1) ** 4 for other, count in counts.items())
            if counts[form]:
                worths[form] = concept.weight * weight * self._rarity(concept, alike)
        worths = dict(sorted(worths.items(), key=lambda item: -item[1]))
        if self._lookup and worths:
            self._credit(self._lookup, concept, worths, holders)
        needles = {f" {form} ": worth for form, worth in worths.items()}
        rarest = concept.weight * self._rarity(concept, 1)
        return Sought(concept, needles, max(worths.values(), default=rarest), rarest)

    def _credit(
        self, lookup: Lookup, concept: Concept, worths: dict[str, float], holders: dict[str, list[int]]
    ) -> None:
        best: dict[int, float] = {}
        for form, worth in reversed(worths.items()):
            best.update(dict.fromkeys(holders[form], worth))
        files: defaultdict[int, float] = defaultdict(float)
        for number, worth in best.items():
            files[number & ~LAST_PASSAGE] += worth if number & LAST_PASSAGE else 3 * worth
        top, sizes = next(iter(worths.values())), lookup.sizes
        for file, total in files.items():
            damping = 1.5 * top * (1 - FILE_B + FILE_B * (sizes[file] / _AVERAGE_PASSAGES) ** 0.7)
            self._files[file] += top * total / (total + damping)
        for form, worth in worths.items():
            for number in lookup.holders(form, in_heading=True) if holders[form] else ():
                best[number] = max(best[number], worth * (DEFINED if concept.is_name else 1.4))
        for number, worth in best.items():
            self._rough[number] += worth

    def _pool(self, lookup: Lookup) -> list[int]:
        """The passages with the best rough scores. Ties go by place, and not by when a file was read."""
        rough, files, weights = self._rough, self._files, self._weights
        scores = {
            number: (score + PATH * rough.get(file, 0) + FILE * files[file]) * weights[role_number(number)]
            for number, score in rough.items()
            if (file := number & ~LAST_PASSAGE) != number
        }
        for phrase in self.question.required:
            scores = {number: scores[number] for number in lookup.holders(phrase) if number in scores}
        least = min(heapq.nlargest(POOL, scores.values()), default=0.0)
        best = [number for number, score in scores.items() if score >= least]
        return sorted(best, key=lambda number: (-scores[number], lookup.place(number)))[:POOL]

    def _score(self, passage: Candidate, tokens: PassageTokens) -> Ranked:
        length = AVERAGE_TOKENS / 3 if passage.role is Role.FACT else tokens.body.count(" ")
        damping = K1 * (1 - B + B * length / AVERAGE_TOKENS)
        everything = "".join(tokens)
        score = covered = defined = 0.0
        held: list[float] = []
        places = []
        for sought in self.sought:
            best = most = 0.0
            for needle, worth in sought.needles.items():
                if needle in everything:
                    count = tokens.body.count(needle) + HEADING * (needle in tokens.heading)
                    count += PATH * (needle in tokens.path)
                    best, most = max(best, worth * count * (K1 + 1) / (count + damping)), max(most, worth)
                    if sought.concept.is_word:
                        places += [(at, len(held), worth) for at in places_of(tokens.body, needle)]
            if most and sought.concept.is_name:
                name = sought.concept.text.rpartition(".")[2] if sought.concept.is_identifier else ""
                best += NAMED * (sought.concept.text in passage.text) * max(sought.worth, EVERYDAY)
                defined += DEFINED * sought.worth * bool(name and name in passage.defines)
            score += best
            covered += most * sought.concept.is_word
            held.append(most / sought.worth)
        whole = self._files.get(passage.id & ~LAST_PASSAGE, 0.0) if passage.root else 0.7 * score
        if passage.role is Role.FACT and not places:  # Only its page's title matches.
            score *= BY_TITLE
        bonus = (FULLNESS * covered + CLOSENESS * closest(places)) / self._total
        return Ranked(
            passage, ((score + FILE * whole) * self._weight(passage) + defined) * (1 + bonus), tuple(held)
        )

    def _weight(self, passage: Candidate) -> float:
        weight = self._weights[passage.role]
        if not passage.root:
            return weight
        foreign = in_third_language(f"/{passage.path}")
        return weight * DEPTH ** min(passage.path.count("/"), 4) * (THIRD_LANGUAGE if foreign else 1)


def places_of(tokens: str, needle: str) -> Iterator[int]:
    """The first few places of a needle in indexed text."""
    at = -1
    for _ in range(_PLACES_TRIED):
        if (at := tokens.find(needle, at + 1)) < 0:
            break
        yield at


def closest(places: list[tuple[int, int, float]]) -> float:
    """The most worth that different concepts have within a few words, from (place, concept, worth)."""
    places.sort()
    most = 0.0
    for first, (start, _, _) in enumerate(places):
        near: dict[int, float] = {}
        for at, concept, worth in places[first:]:
            if at - start > _NEAR:
                break
            near[concept] = max(worth, near.get(concept, 0))
        most = max(most, sum(near.values()))
    return most

"""Ranking passages for a question: the index picks a pool, and BM25 over concepts orders it."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from vault_tool.index.regions import searchable
from vault_tool.index.tokens import tokens_of
from vault_tool.passages.lookup import Candidate, Lookup
from vault_tool.passages.roles import Role, in_third_language
from vault_tool.passages.schema import LAST_PASSAGE, role_number
from vault_tool.search.candidates import rarity
from vault_tool.search.intent import role_weights
from vault_tool.search.question import Concept, Question

POOL = 120
K1, B = 0.9, 0.45
AVERAGE_TOKENS = 70
HEADING = 1.5  # What a word in the heading counts for, against 1 in the text.
PATH = 0.6  # And one in the file's path.
FILE = 0.25  # The share of the whole file's score that each of its passages gets.
FULLNESS = 0.8  # What holding all of the question adds, as a share of the score.
THIRD_LANGUAGE = 0.5
_FILE_K1 = 1.5


class Sought(NamedTuple):
    """A concept with what each of its forms is worth among the passages in scope."""

    concept: Concept
    needles: dict[str, float]  # For the forms that occur, as they stand in indexed text. Best first.
    worth: float  # What holding it is worth; for one that nothing holds, as much as a word can be.

    def worth_in(self, tokens: str) -> float:
        return next((worth for needle, worth in self.needles.items() if needle in tokens), 0.0)


class Ranked(NamedTuple):
    """A passage with its score for a question."""

    passage: Candidate
    score: float
    held: tuple[float, ...]  # For each concept, from 0 to 1: how nearly the passage holds it.


class _Tokens(NamedTuple):
    path: str
    heading: str
    body: str


def _tokens(passage: Candidate) -> _Tokens:
    path = tokens_of(passage.path) if passage.root else ""
    text = passage.text if passage.root else searchable(passage.text)
    return _Tokens(path, tokens_of(passage.heading), tokens_of(text))


class Ranker:
    """Ranks the passages of some projects, together with some from the vault, for one question."""

    def __init__(self, question: Question, lookup: Lookup | None, from_vault: list[Candidate]) -> None:
        self.question, self._lookup = question, lookup
        self._weights = role_weights(question.intents)
        self._from_vault = [(passage, _tokens(passage)) for passage in from_vault]
        self._vault_texts = [tokens.heading + tokens.body for _, tokens in self._from_vault]
        self._count = (lookup.passages if lookup else 0) + len(from_vault)
        self._rough: defaultdict[int, float] = defaultdict(float)  # By passage; a file's id is for its path.
        self._files: defaultdict[int, float] = defaultdict(float)
        self.sought = [self._look_up(concept) for concept in question.concepts]

    def ranked(self, also: Iterable[int] = ()) -> list[Ranked]:
        """The best passages, best first. Those in `also` are looked at even if they hold no word."""
        loaded = self._lookup.load({*self._pool(), *also}) if self._lookup else []
        passages = [*self._from_vault, *((passage, _tokens(passage)) for passage in loaded)]
        scored = [self._score(*pair) for pair in passages if self._has_phrases(pair[1])]
        return sorted(scored, key=lambda r: (-r.score, r.passage.full_path, r.passage.line))

    def _has_phrases(self, tokens: _Tokens) -> bool:
        return all(f" {phrase} " in tokens.heading + tokens.body for phrase in self.question.required)

    def _look_up(self, concept: Concept) -> Sought:
        """Weigh a concept's forms, and credit the passages and the files that hold one."""
        holders = {form: self._lookup.holders(form) if self._lookup else [] for form in concept.forms}
        counts = {
            form: len(ids) + sum(f" {form} " in text for text in self._vault_texts)
            for form, ids in holders.items()
        }
        most = max(self._count, 30)  # Among a few passages, no word would count as rare.
        worths = {}
        for form, weight in concept.forms.items():
            # A rare stand-in says no more than the likelier forms that it stands in for.
            alike = sum(count * min(concept.forms[other] / weight, 1) ** 2 for other, count in counts.items())
            if counts[form]:
                own, shared = (rarity(min(round(count), most), most) for count in (counts[form], alike))
                worths[form] = concept.weight * weight * (own + shared) / 2
        worths = dict(sorted(worths.items(), key=lambda item: -item[1]))
        self._credit(worths, holders)
        needles = {f" {form} ": worth for form, worth in worths.items()}
        return Sought(concept, needles, max(worths.values(), default=concept.weight * rarity(1, most)))

    def _credit(self, worths: dict[str, float], holders: dict[str, list[int]]) -> None:
        if not self._lookup or not worths:
            return
        best: dict[int, float] = {}
        for form, worth in reversed(worths.items()):
            best.update(dict.fromkeys(holders[form], worth))
        for form, worth in worths.items():
            for number in self._lookup.holders(form, in_heading=True) if holders[form] else ():
                best[number] = max(best[number], 1.4 * worth)
        files: defaultdict[int, float] = defaultdict(float)
        for number, worth in best.items():
            self._rough[number] += worth
            files[number & ~LAST_PASSAGE] += worth if number & LAST_PASSAGE else 3 * worth
        top = next(iter(worths.values()))
        for file, total in files.items():
            self._files[file] += top * total / (total + _FILE_K1 * top)

    def _pool(self) -> list[int]:
        rough, files, weights = self._rough, self._files, self._weights
        scores = {
            number: (score + PATH * rough.get(file, 0) + FILE * files[file]) * weights[role_number(number)]
            for number, score in rough.items()
            if (file := number & ~LAST_PASSAGE) != number
        }
        return heapq.nlargest(POOL, scores, key=scores.__getitem__)

    def _score(self, passage: Candidate, tokens: _Tokens) -> Ranked:
        length = AVERAGE_TOKENS / 3 if passage.role is Role.FACT else tokens.body.count(" ")
        damping = K1 * (1 - B + B * length / AVERAGE_TOKENS)
        everything = "".join(tokens)
        score, held = 0.0, []
        for sought in self.sought:
            best = most = 0.0
            for needle, worth in sought.needles.items():
                if needle in everything:
                    count = tokens.body.count(needle) + HEADING * (needle in tokens.heading)
                    count += PATH * (needle in tokens.path)
                    best, most = max(best, worth * count * (K1 + 1) / (count + damping)), max(most, worth)
            score += best
            held.append(most / sought.worth)
        words = [
            (s.worth, share)
            for s, share in zip(self.sought, held, strict=True)
            if s.concept.is_word and s.needles
        ]
        fullness = sum(worth * share for worth, share in words) / (sum(worth for worth, _ in words) or 1)
        whole = self._files.get(passage.id & ~LAST_PASSAGE, 0.0) if passage.root else 0.7 * score
        score = (score + FILE * whole) * (1 + FULLNESS * fullness) * self._weights[passage.role]
        if passage.root and in_third_language(f"/{passage.path}"):
            score *= THIRD_LANGUAGE
        return Ranked(passage, score, tuple(held))

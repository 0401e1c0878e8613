"""A question as the things that it asks about, each with the words that may stand for it in a passage."""

import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from vault_tool.index.tokens import GAP, phrase_of, split_tokens
from vault_tool.search.intent import IDENTIFIER, Intent, intents_of
from vault_tool.search.query import is_filler
from vault_tool.search.translation import Word, han_runs, is_han, translate
from vault_tool.search.vocabulary import is_common, is_common_stem, is_listed, roots_of, synonyms

MOST_CONCEPTS = 80
TRANSLATED = 0.9  # The weight of the usual translation.
LONE_CHARACTER = 0.5
ASKING = 0.3  # For a word that shapes the question, and that the answer need not hold.
PHRASE = 0.5  # For two words in a row.
COMPOUND = 1.0  # For the whole of `src/app.py` or `getUser`, whose parts count as well.
PART = 0.6
ROOT = 0.5  # For the `store` of `storefront`.

_QUOTED = re.compile(r'"([^"]*)"|“([^“”]*)”')
_CHUNK = re.compile(r"\w+(?:[./:-]+\w+)*[+#]*")
_CONTRACTION = re.compile(r"(?i)\b\w+n['’]t\b|['’](?:s|re|ve|ll|d|m)\b")
_ASKING_WORDS = """
use used uses using need needs want get got make way work works thing things actually really exactly still
tell say says know mean means happen happens put go goes take takes like own many much long kind sort
somewhere anywhere somehow else maybe ever something anything everything someone one ones
out up off down over all each every other only more most
before between through during under within without across since until rather instead specific different
function method class project projects repo repos wrote written made currently now first just
decide decides determine determines handle handles handled implement implements implemented
"""
_PARTICLES = ("up", "off", "out", "down", "back")
_EXPECTED = (
    (r"\bwho\b|谁", "author maintainer owner 作者 维护者 负责人", 0.5),
    (r"\bwhy\b|为什么|为啥|为何", "because reason context rationale 因为 原因 由于 背景", ASKING),
    (r"\bhow (?:long|often)\b|多久|多长时间", "second minute hour day duration 秒 分钟 小时", ASKING),
)
_ASKING = frozenset(_ASKING_WORDS.split())


class Concept(NamedTuple):
    """One thing that a question asks about."""

    text: str  # As it was asked.
    forms: dict[str, float]  # The tokens that stand for it, its own first, each with a weight up to 1.
    weight: float = 1.0
    is_word: bool = True  # Or it is a combination of the question's words.
    is_name: bool = False  # A name or an identifier, which an answer cannot put in other words.
    is_everyday: bool = False
    hints: frozenset[str] = frozenset()  # Forms that help to rank, and prove nothing.

    @property
    def is_telling(self) -> bool:
        """Whether it is a word that an answer should hold."""
        return self.is_word and self.weight >= 1

    @property
    def is_identifier(self) -> bool:
        return self.is_name and IDENTIFIER.search(self.text) is not None


class Question(NamedTuple):
    text: str
    concepts: tuple[Concept, ...]
    required: tuple[str, ...]  # The tokens of quoted phrases.
    intents: frozenset[Intent]


def parse_question(text: str, cache_dir: Path, *, to_chinese: bool) -> Question:
    """Split a question into concepts. With `to_chinese`, English words get Chinese forms too."""
    intents, text = intents_of(text), text.replace("在哪", " 哪")  # Or 存在哪 is read as 存在, "to exist".
    words = translate(cache_dir, text, to_chinese=to_chinese)
    required = tuple(filter(None, (phrase_of(plain or curly) for plain, curly in _QUOTED.findall(text))))
    concepts: dict[str, Concept] = {}
    for concept in (
        *_spaced(text, {word.tokens: word for word in words}),
        *_chinese(text, words, cache_dir),
        *_expected(text),
    ):
        concepts.setdefault(next(iter(concept.forms)), concept)
    kept = sorted(concepts.values(), key=lambda concept: not concept.is_word)[:MOST_CONCEPTS]
    return Question(text, tuple(kept), required, intents)


def _expected(text: str) -> list[Concept]:
    """What the question word says about the answer: "who" is answered by an author, "why" by a reason."""
    return [
        Concept(
            found[0],
            dict.fromkeys(map(phrase_of, words.split()), 1.0),
            weight,
            weight > ASKING,
            is_everyday=True,
        )
        for clue, words, weight in _EXPECTED
        if (found := re.search(clue, text.lower(), re.ASCII))
    ]


def _forms(tokens: str, word: Word | None) -> dict[str, float]:
    forms = {tokens: 1.0, **synonyms(tokens)}
    for other, weight in word.translations if word else ():
        forms.setdefault(other, TRANSLATED * weight)
    return forms


def _spaced(text: str, translated: dict[str, Word]) -> list[Concept]:
    """The concepts of whatever is not Chinese."""
    text = "".join(" " if is_han(character) else character for character in text)
    chunks = _with_phrasal_verbs(_CHUNK.findall(_CONTRACTION.sub("", text)))
    concepts, row = [], []
    for place, chunk in enumerate(chunks):
        tokens, aside = split_tokens(chunk)
        tokens = tokens.removesuffix(f" {GAP}")
        row.append((chunk, tokens))
        if not tokens or (is_filler(chunk) and not (chunk.isupper() and len(chunk) > 1)):
            continue
        if re.fullmatch(r"[vV]?\d+(?:\.\d+)+", chunk):
            concepts.append(Concept(chunk, {tokens.removeprefix("v "): 1.0}, is_name=True))
        elif " " not in chunk and (" " in tokens or aside):
            concepts += _compound(chunk, tokens, aside, translated)
        else:
            roots = [] if " " in chunk or is_common(chunk) or not chunk.islower() else roots_of(chunk)
            everyday = " " in chunk or is_common(chunk) or chunk.lower() in _ASKING or bool(roots)
            everyday |= chunk.islower() and len(chunk) > 6 and chunk.endswith(("ed", "en", "ly"))  # No noun.
            is_name = chunk != chunk.lower() and place > 0 and not everyday
            weight = ASKING if chunk.lower() in _ASKING else 1.0
            forms = _forms(tokens, translated.get(tokens))
            forms |= {root: ROOT for root in map(phrase_of, roots) if root not in forms}
            concepts.append(Concept(chunk, forms, weight, is_name=is_name, is_everyday=everyday))
    for (first, left), (second, right) in pairwise(row):
        if left and right and not any(is_filler(word) or word in _ASKING for word in (first, second)):
            forms = _forms(f"{left} {right}", translated.get(f"{left} {right}"))
            forms.setdefault(phrase_of(first + second), 1.0)
            concepts.append(Concept(f"{first} {second}", forms, PHRASE, is_word=False, is_everyday=True))
    return concepts


def _with_phrasal_verbs(chunks: list[str]) -> list[str]:
    """Join a verb with its particle, as in "back up" and "turn the cache off", and the words of an idiom."""
    joined = list(chunks)
    for first in range(len(chunks)):
        spans = [range(first, end) for end in (first + 4, first + 2) if end <= len(chunks)]
        apart = [
            (first, last)
            for last in range(first + 2, min(first + 4, len(chunks)))
            if chunks[last] in _PARTICLES
        ]
        for places in (*spans, *apart):
            words = [joined[place] for place in places]
            if all(words) and is_listed(" ".join(words).lower()):
                for place in places:
                    joined[place] = ""
                joined[first] = " ".join(words)
                break
    return list(filter(None, joined))


def _compound(chunk: str, tokens: str, aside: str, translated: dict[str, Word]) -> list[Concept]:
    """An identifier or a hyphenated word, and its parts."""
    hyphenated = re.fullmatch("[A-Za-z][a-z]*(?:-[a-z]+)+", chunk) is not None
    forms = {**_forms(tokens, None), phrase_of(re.sub(r"[\W_]", "", chunk)): 1.0}
    whole = Concept(chunk, forms, PHRASE if hyphenated else COMPOUND, not hyphenated, not hyphenated)
    spelled = {phrase_of(word): word for word in re.split(r"[\W_]+", chunk)}
    parts = [part for part in (*tokens.split(), *aside.split()) if part != tokens and len(part) > 1]
    return [
        whole,
        *(
            Concept(word, _forms(part, translated.get(part)), 1.0 if hyphenated else PART, hyphenated)
            for part in parts
            if not is_filler(word := spelled.get(part, part))
        ),
    ]


def _chinese(text: str, words: list[Word], cache_dir: Path) -> list[Concept]:
    concepts = []
    for word in words:
        if not word.text.isascii():
            forms = {word.tokens: 1.0} | {other: TRANSLATED * weight for other, weight in word.translations}
            for other, weight in word.translations[:1]:
                forms = forms | {o: w * weight * TRANSLATED for o, w in synonyms(other).items()} | forms
            lone = len(word.text) == 1
            # A "word" with a particle in it is often the dictionary's misreading of two.
            everyday = (
                lone
                or any(map(is_filler, word.text))
                or any(is_common_stem(other) for other, _ in word.translations[:3])
            )
            weight = LONE_CHARACTER if lone else 1.0
            concepts.append(Concept(word.text, forms, weight, is_everyday=everyday, hints=word.fragments))
    told = "".join(concept.text for concept in concepts)
    runs = han_runs(text) if concepts else ()
    # Words side by side say more than apart. And the dictionary may have cut in the wrong place.
    pairs = [
        "".join(pair) for run in runs for pair in pairwise(phrase_of(run).split()) if set(pair) <= set(told)
    ]
    singles = {concept.text for concept in concepts if len(concept.text) == 1}
    doubtful = " ".join(pair for pair in pairs if not singles.isdisjoint(pair))
    other_cuts = (
        {word.text: word for word in translate(cache_dir, doubtful, to_chinese=False)} if doubtful else {}
    )
    for pair in pairs:
        forms = _forms(" ".join(pair), other_cuts.get(pair))
        concepts.append(Concept(pair, forms, PHRASE, is_word=False, is_everyday=True))
    return concepts

"""Translating the words of a question between Chinese and English, with dictionaries alone."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from vault_tool.index.hanzi import simplified_text
from vault_tool.index.tokens import phrase_of
from vault_tool.search.cedict import Dictionary, Rendering, Sense
from vault_tool.search.query import is_filler

MOST_WORDS = 40
_MOST_ENGLISH, _MOST_CHINESE = 10, 8  # Translations of one word.
_LONGEST_SENSE = 4  # Words. What is longer explains, and does not translate.
_LATER_SENSE = 0.93  # A factor for each sense that the dictionary gives before this one.
_ONE_CHARACTER = 0.5  # A lone character is often part of a name, or grammar.
_BESIDE_TERM = 0.5  # For the general senses of a word that software_terms.txt has.
_PART = 0.7  # For one word of a longer sense.
_ENGLISH = re.compile(r"(?<![A-Za-z0-9_./])[A-Za-z]{2,}(?![A-Za-z0-9_/]|\.[A-Za-z])")
_PARTICLES = frozenset(("up", "out", "off"))
_PLACEHOLDERS = _PARTICLES | {"sb", "sth", "one", "oneself", "etc"}
# Question words and grammar, which the other language's text has no use for.
_GRAMMAR = """
为什么 怎么样 是什么 什么 怎么 怎样 如何 哪些 哪个 哪里 哪儿 哪种 哪一 多少 多久 是否 请问 我们
关于 时候 什么时候 什么样 为何 何时 一个 一些 一种 一下 这个 那个 这些 那些 这种 可以 能否 能够
应该 没有 有没有 是不是 还是 或者 以及 他们 它们 她们 你们 因为 所以 如果 但是 对于 进行 通过 作为
其中 已经 的话 怎么办 的 了 是 在 和 与 有 我 你 他 她 它 个 里 吗 呢 吧 啊 哪 谁 被 把 对
为 从 到 于 以 而 或 也 都 就 还 又 这 那 其 之 所 会 能 要 将 着 过 得 地 中 上 下 时
一 不 几 多 种 该 给 让 向 由 及 等 来 去 做 些 么 并 最 更 很
"""


class Translation(NamedTuple):
    """A word or phrase of the other language."""

    tokens: str  # As the index holds them, so that they can be searched as a phrase.
    weight: float  # Up to 1, for the usual translation.


class Word(NamedTuple):
    """A word of a question. Its translations are alternatives: count the best one that a text holds."""

    text: str
    tokens: str
    translations: tuple[Translation, ...]  # Best first. Empty if the dictionaries lack the word.
    # The translations that are only one word of a longer sense, as `work` is of "to work a shift".
    fragments: frozenset[str] = frozenset()


def translate(cache_dir: Path, question: str, *, to_chinese: bool = True) -> list[Word]:
    """Return a question's words, without fillers, each with its translations into the other language.

    Pass `to_chinese=False` when no Chinese text is searched: English words are then left out, and their
    half of the dictionary is not prepared.
    """
    words = {word.tokens: word for word in _into_english(cache_dir, han_runs(question))}
    if to_chinese:
        with Dictionary(cache_dir) as dictionary:
            words |= {word.tokens: word for word in _english_words(dictionary, question)}
    return list(words.values())[:MOST_WORDS]


def is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"  # As a pattern, this range takes longer to compile than to use.


def han_runs(question: str) -> tuple[str, ...]:
    """Return each run of Chinese characters."""
    return tuple("".join(run) for han, run in groupby(question, is_han) if han)


@lru_cache(maxsize=4)  # A search translates its question for the notes, and again for the source files.
def _into_english(cache_dir: Path, runs: tuple[str, ...]) -> tuple[Word, ...]:
    with Dictionary(cache_dir) as dictionary:
        return tuple(word for run in runs for word in _chinese_words(dictionary, simplified_text(run)))


@cache
def _written_terms() -> list[tuple[str, str]]:
    """Read software_terms.txt: each line's Chinese words and its English side."""
    text = Path(__file__).with_name("software_terms.txt").read_text(encoding="utf-8")
    sides = (line.partition(" = ") for line in text.splitlines() if not line.startswith("#"))
    return [(chinese, english) for chinese, _, english in sides]


@cache
def _term_lines() -> list[tuple[list[str], str]]:
    chinese, english = zip(*_written_terms(), strict=True)
    return list(zip(map(str.split, simplified_text("\n".join(chinese)).split("\n")), english, strict=True))


@cache
def _chinese_terms() -> frozenset[str]:
    return frozenset(word for words, _ in _term_lines() for word in words)


def _terms_in_english(word: str) -> list[tuple[str, float]]:
    return [
        (phrase_of(other), _LATER_SENSE**place)
        for words, english in _term_lines()
        if word in words
        for place, other in enumerate(english.split(", "))
    ]


def _terms_in_chinese(tokens: str) -> list[tuple[str, float]]:
    return [
        (" ".join(word), _LATER_SENSE**place)
        for chinese, english in _written_terms()
        if tokens[:2] in english  # Stemming every line would take longer than the search.
        for place, other in enumerate(english.split(", "))
        if other[:2] == tokens[:2] and phrase_of(other) == tokens
        for word in simplified_text(chinese).split()
    ]


@cache
def _grammar() -> frozenset[str]:
    return frozenset(simplified_text(_GRAMMAR).split())


def _chinese_words(dictionary: Dictionary, run: str) -> Iterator[Word]:
    terms = _chinese_terms()
    for word, senses in _segments(dictionary, run):
        if word not in _grammar():
            factor = _BESIDE_TERM if word in terms else _ONE_CHARACTER if len(word) == 1 else 1.0
            written, general = _terms_in_english(word), list(_english_for(senses))
            weighted = [*written, *((tokens, weight * factor) for tokens, weight, _ in general)]
            # What several senses share, as "switch over" and "switch modes" do, is the word's meaning.
            counts = Counter(tokens for tokens, _, _ in general)
            fragments = {t for t, _, is_whole in general if not is_whole and counts[t] == 1} - {
                *dict(written)
            }
            yield Word(word, " ".join(word), _best(weighted, _MOST_ENGLISH), frozenset(fragments))


def _segments(dictionary: Dictionary, run: str) -> list[tuple[str, list[Sense]]]:
    """Cut a run into the fewest known words, with the fewest lone characters that are not grammar."""
    terms, grammar = _chinese_terms(), _grammar()
    best: dict[int, tuple[float, list[tuple[str, list[Sense]]]]] = {len(run): (0, [])}
    for start in reversed(range(len(run))):
        listed = (run[start:end] for end in range(start + 1, min(start + 6, len(run) + 1)))
        known: dict[str, list[Sense]] = {w: [] for w in listed if len(w) == 1 or w in terms or w in grammar}
        known |= {word: senses for word, senses in dictionary.words_at(run, start).items() if senses}
        choices = []
        for word, senses in known.items():
            cost, rest = best[start + len(word)]
            cost += 0.6 if word in grammar else 0.9 if word in terms else 1.3 if len(word) == 1 else 1.0
            choices.append((cost + 0.5, [(word, senses), *rest]))
        best[start] = min(choices, key=lambda choice: choice[0])
    return best[0][1]


def _english_for(senses: list[Sense]) -> Iterator[tuple[str, float, bool]]:
    """Yield each translation's tokens and weight, and whether it is the whole of a sense."""
    for sense in senses:
        spelled = re.findall(r"[a-z0-9]+", sense.text.lower())
        kept = [word for word in spelled if not is_filler(word) and word not in _PLACEHOLDERS]
        weight = 1.0 if sense.computing else _LATER_SENSE**sense.position
        if len(kept) == 1:
            yield phrase_of(kept[0]), weight, _PARTICLES.isdisjoint(spelled)
        elif 1 < len(kept) <= _LONGEST_SENSE:
            yield phrase_of(" ".join(spelled)), weight, True
            yield from ((phrase_of(word), weight * _PART ** (len(kept) - 1), False) for word in kept)
        if len(spelled) == 2 and kept and (len(kept) == 1 or "-" in sense.text):  # `log in`, `plug-in`.
            yield phrase_of("".join(spelled)), weight * _PART, True


def _english_words(dictionary: Dictionary, question: str) -> Iterator[Word]:
    spelled = _ENGLISH.findall(question.lower())[: 2 * MOST_WORDS]
    pairs = [f"{first} {second}" for first, second in pairwise(spelled) if not is_filler(first)]
    for text in [word for word in spelled if not is_filler(word)] + pairs:
        tokens = phrase_of(text)
        terms = _terms_in_chinese(tokens)
        factor = _BESIDE_TERM if terms else 1.0
        general = ((other, weight * factor) for other, weight in _chinese_for(dictionary.renderings(text)))
        translations = _best([*terms, *general], _MOST_CHINESE)
        if translations or text not in pairs:
            yield Word(text, tokens, translations)


def _chinese_for(renderings: list[Rendering]) -> Iterator[tuple[str, float]]:
    """Weigh the Chinese words for an English one by how common they are, and how early they give it."""
    worths = [
        math.log(10 + found.frequency)
        * _LATER_SENSE**found.position
        * (_ONE_CHARACTER if len(found.word) == 1 else 1)
        for found in renderings
    ]
    for found, worth in zip(renderings, worths, strict=True):
        yield phrase_of(found.word), worth / max(worths) * (_PART if len(found.word) == 1 else 1)


def _best(weighted: Iterable[tuple[str, float]], most: int) -> tuple[Translation, ...]:
    best: dict[str, float] = {}
    for tokens, weight in sorted(weighted, key=lambda pair: -pair[1]):
        best.setdefault(tokens, round(weight, 3))
    return tuple(Translation(*pair) for pair in best.items() if pair[0])[:most]

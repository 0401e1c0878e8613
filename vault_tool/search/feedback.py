"""Pseudo-relevance feedback: lifting the notes that share the words of the best hits."""

import math
from collections import Counter
from collections.abc import Collection

from vault_tool.search.query import is_filler
from vault_tool.search.weighing import rarity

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

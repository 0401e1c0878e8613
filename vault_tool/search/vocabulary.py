"""English words: which are common, and which stand for each other in software."""

from functools import cache
from pathlib import Path

from vault_tool.index.tokens import phrase_of

_SAME, _RELATED = 0.9, 0.6


@cache
def _common_words() -> frozenset[str]:
    return frozenset((Path(__file__).parents[1] / "sources/common_words.txt").read_text("utf-8").split())


def is_common(word: str) -> bool:
    """Whether a word is an everyday one, in any of its usual forms."""
    word = word.lower()
    forms = (word.removesuffix(end) for end in ("", "s", "es", "ed", "d", "ing", "ly", "able"))
    return not _common_words().isdisjoint(forms) or is_listed(word)


def is_common_stem(tokens: str) -> bool:
    """Whether indexed tokens are those of everyday words."""
    return all(
        any(is_common(stem + end) for end in ("", "e", "ion", "al", "ate")) or is_common(f"{stem[:-1]}y")
        for stem in tokens.split()
    )


def roots_of(word: str) -> list[str]:
    """The everyday words that an unusual one is made of: `storefront` has two, and `clickable` one."""
    word = word.lower()
    halves = ((word[:at], word[at:]) for at in range(4, min(len(word) - 3, 12)))
    both = next((pair for pair in halves if all(map(is_common, pair))), ())
    return [*both] or [word[:-4]] * (word.endswith(("able", "less")) and len(word) > 7)


def is_listed(words: str) -> bool:
    """Whether a word or an idiom, spelled just so, has synonyms."""
    return words in _listed()


@cache
def _listed() -> frozenset[str]:
    return frozenset(",".join(_groups()).replace("=", ",").replace(", ", ",").split(","))


@cache
def _groups() -> list[str]:
    lines = Path(__file__).with_name("synonyms.txt").read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def synonyms(tokens: str) -> dict[str, float]:
    """The tokens of the words that may stand for a word, each with a weight below 1."""
    found: dict[str, float] = {}
    start = tokens.partition(" ")[0]
    start = start[:-1] if len(start) > 3 else start  # A stem may end otherwise than its word.
    for line in _groups():
        if start in line:
            sets = [[phrase_of(word) for word in same.split("=")] for same in line.split(",")]
            if any(tokens in same for same in sets):
                for same in sets:
                    weight = _SAME if tokens in same else _RELATED
                    found |= {other: max(weight, found.get(other, 0)) for other in same if other != tokens}
    return found

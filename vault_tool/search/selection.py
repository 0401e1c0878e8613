"""Choosing which of the ranked passages to show, and in what order."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from vault_tool.index.hanzi import simplified
from vault_tool.model.attributes import built_in_name
from vault_tool.passages.lookup import Candidate
from vault_tool.passages.roles import Role, original_of
from vault_tool.search.asked_facts import HELD, asked_facts
from vault_tool.search.intent import WRITTEN
from vault_tool.search.passage_ranking import Ranked
from vault_tool.search.retrieval import Retrieved, coverage

FLOOR = 0.25  # A passage with less than this share of the best score is not shown.
SAME_FILE = 0.9  # A factor for each better passage of the same file.
RIVAL = 0.85  # Passages that hold this much of what the fullest one holds speak of the same thing.
_BEST = 10
_MOST_SUFFICING = 3
_SELF_STATED = ("version", "license")
_TRANSLATED = (*WRITTEN, Role.MINOR)


class Selection(NamedTuple):
    """The passages to show, in order, and whether they answer."""

    passages: list[Candidate]
    answered: bool
    missing: tuple[str, ...]
    is_near: bool = False  # Whether they are worth the whole budget even as a miss.


def missing_words(found: Retrieved) -> tuple[str, ...]:
    """The telling words of the question that nothing in scope holds, in any form."""
    text = found.question.text
    words = [_as_asked(s.concept.text, text) for s in found.sought if s.concept.is_telling and not s.firm]
    if words:
        from vault_tool.privacy.secrets import find_secrets  # Most answers repeat nothing of the question.

        secrets = [text[secret.start : secret.end] for secret in find_secrets(text)]
        words = [word for word in words if not any(word in secret or secret in word for secret in secrets)]
    return tuple(words)


def _as_asked(word: str, question: str) -> str:
    """A word in the question's own characters, which the dictionary has folded."""
    at = -1 if word in question else "".join(map(simplified, question)).find(word)
    return word if at < 0 else question[at : at + len(word)]


def in_order(found: Retrieved) -> Iterator[Candidate]:
    """Yield the passages to show: the vault's own that suffice, then the best, without translations."""
    seen: Counter[str] = Counter()
    spread = []
    for ranked in found.ranked:
        if ranked.score > FLOOR * found.ranked[0].score:
            spread.append(
                ranked._replace(score=ranked.score * SAME_FILE ** min(seen[ranked.passage.full_path], 3))
            )
            seen[ranked.passage.full_path] += 1
    spread.sort(key=lambda ranked: -ranked.score)
    asked = asked_facts(found)
    cheap = _sufficing(found, asked, spread[:_BEST])
    taken = {ranked.passage.id for ranked in cheap}
    versions: dict[str, list[Ranked]] = {}
    rest = [ranked for ranked in spread if ranked.passage.id not in taken]
    for ranked in (*cheap, *rest) if cheap else _with_stated_value(asked, rest):
        passage = ranked.passage
        if passage.root and passage.role in _TRANSLATED:
            shown = versions.setdefault(f"{passage.root}/{original_of('/' + passage.path)}", [])
            if _repeats(ranked, [other for other in shown if other.passage.path != passage.path]):
                continue
            shown.append(ranked)
        yield passage


def newer_first(
    ordered: list[Candidate], found: Retrieved, day_of: Callable[[Candidate], str]
) -> list[Candidate]:
    """Among the best passages, let the dated ones that answer equally well change places, the latest first.

    Facts and prose are each ordered among themselves, so that the values of one attribute stay together.
    """
    shares = {ranked.passage.id: coverage(found, ranked) for ranked in found.ranked}
    best, ordered = ordered[:_BEST], list(ordered)
    enough = RIVAL * max((shares[passage.id] for passage in best), default=0)
    rivals: dict[str, list[int]] = {}
    for at, passage in enumerate(best):
        if found.sought and shares[passage.id] >= enough and day_of(passage):
            rivals.setdefault(passage.text.partition("::")[0] * (passage.role is Role.FACT), []).append(at)
    for places in rivals.values():
        latest = sorted((best[at] for at in places), key=day_of, reverse=True)
        for at, passage in zip(places, latest, strict=True):
            ordered[at] = passage
    return ordered


def _sufficing(found: Retrieved, asked: list[Ranked], best: list[Ranked]) -> list[Ranked]:
    """The vault's sure passages that hold every telling word: the best, and facts asked for by attribute."""
    telling = [at for at, sought in enumerate(found.sought) if sought.concept.is_telling]
    among = {ranked.passage.id for ranked in best if not ranked.passage.root and telling}
    whole = [r for r in found.ranked if r.passage.id in among and all(r.held[at] >= HELD for at in telling)]
    sure = [ranked for ranked in asked or whole if not ranked.passage.aside]
    return sure[:_MOST_SUFFICING]


def _with_stated_value(asked: list[Ranked], ordered: list[Ranked]) -> list[Ranked]:
    """Move the project's unsure version or licence, if it is asked for, above all but the leading prose.

    Manifests, settings and code are full of those words, and nearly always mean something else's.
    """
    stated = [
        ranked
        for ranked in asked
        if built_in_name(ranked.passage.text.partition("::")[0]) in _SELF_STATED
        and not ranked.passage.component
    ][:1]
    prose = list(takewhile(lambda ranked: ranked.passage.role in (*WRITTEN, Role.PAGE), ordered))
    moved = {ranked.passage.id for ranked in stated}
    return [*prose, *stated, *(r for r in ordered[len(prose) :] if r.passage.id not in moved)]


def _repeats(ranked: Ranked, translations: list[Ranked]) -> bool:
    """Whether a passage holds nothing of the question beyond a passage of its file's translation."""
    return any(
        all(o > 0 or not own for own, o in zip(ranked.held, other.held, strict=True))
        for other in translations
    )

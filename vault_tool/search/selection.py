"""Judging ranked passages: whether they answer the question, and which of them to show."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from vault_tool.index.regions import searchable
from vault_tool.index.tokens import tokens_of
from vault_tool.passages.lookup import Candidate
from vault_tool.passages.roles import Role, original_of
from vault_tool.search.passage_ranking import Ranked
from vault_tool.search.retrieval import Retrieved

ENOUGH = 0.33  # The share of the question that one of the best passages must hold.
ENOUGH_WITHOUT, ENOUGH_WITHOUT_UNUSUAL = 0.42, 0.6  # And the share if nothing holds one of its words.
FLOOR = 0.25  # A passage with less than this share of the best score is not shown.
SAME_FILE = 0.9  # A factor for each better passage of the same file.
NEXT_PASSAGE = 0.4  # In a list of files, what each further passage adds, against the one before.
RIVAL = 0.85  # Passages that hold this much of what the fullest one holds speak of the same thing.
_BEST = 10
_MOST_SUFFICING = 3


class Selection(NamedTuple):
    """The passages to show, in order, and whether they answer."""

    passages: list[Candidate]
    answered: bool
    missing: tuple[str, ...]


def coverage(found: Retrieved, ranked: Ranked) -> float:
    """The share of the question's words that a passage holds, by their worth."""
    pairs = [(s.worth, held) for s, held in zip(found.sought, ranked.held, strict=True) if s.concept.is_word]
    return sum(worth * held for worth, held in pairs) / sum(worth for worth, _ in pairs) if pairs else 1.0


def missing_words(found: Retrieved) -> tuple[str, ...]:
    """The telling words of the question that nothing in scope holds, in any form."""
    concepts = [sought.concept for sought in found.sought if not sought.needles]
    words = [concept.text for concept in concepts if concept.is_word and concept.weight >= 1]
    if words:
        from vault_tool.privacy.secrets import find_secrets  # Most answers repeat nothing of the question.

        text = found.question.text
        secrets = [text[secret.start : secret.end] for secret in find_secrets(text)]
        words = [word for word in words if not any(word in secret or secret in word for secret in secrets)]
    return tuple(words)


def is_answered(found: Retrieved) -> bool:
    if any(sought.concept.is_name and not sought.needles for sought in found.sought):
        return False
    # A word that is no everyday one is what the question is about.
    lacking = [
        s.concept for s in found.sought if not s.needles and s.concept.is_word and s.concept.weight >= 1
    ]
    enough = max(
        (ENOUGH_WITHOUT if c.is_everyday else ENOUGH_WITHOUT_UNUSUAL for c in lacking), default=ENOUGH
    )
    return any(coverage(found, ranked) >= enough for ranked in found.ranked[:_BEST])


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
    cheap = _sufficing(found, spread[:_BEST])
    taken = {ranked.passage.id for ranked in cheap}
    versions: dict[str, list[Ranked]] = {}
    for ranked in (*cheap, *(ranked for ranked in spread if ranked.passage.id not in taken)):
        passage = ranked.passage
        if passage.root and passage.role in (Role.README, Role.PROSE, Role.CHANGELOG, Role.DECISION):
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


def _sufficing(found: Retrieved, best: list[Ranked]) -> list[Ranked]:
    """The vault's passages that hold every telling word: the best ones, and facts asked for by attribute."""
    telling = [at for at, s in enumerate(found.sought) if s.concept.is_word and s.concept.weight >= 1]

    def is_asked(fact: Candidate) -> bool:
        attribute = tokens_of(searchable(f"{fact.text.partition('::')[0]}::"))
        return any(found.sought[at].worth_in(attribute) >= 0.8 * found.sought[at].worth for at in telling)

    whole = [
        r for r in found.ranked if not r.passage.root and telling and all(r.held[at] >= 0.7 for at in telling)
    ]
    asked = [r for r in whole if r.passage.role is Role.FACT and is_asked(r.passage)]
    return (asked or [r for r in whole if r.passage in [other.passage for other in best]])[:_MOST_SUFFICING]


def _repeats(ranked: Ranked, translations: list[Ranked]) -> bool:
    """Whether a passage holds nothing of the question beyond a passage of its file's translation."""
    return any(
        all(o > 0 or not own for own, o in zip(ranked.held, other.held, strict=True))
        for other in translations
    )


def best_of_each_file(found: Retrieved) -> list[Ranked]:
    """The best passage of each file, best first, with a score that the file's next passages add to."""
    best: dict[str, Ranked] = {}
    seen: Counter[str] = Counter()
    for ranked in found.ranked:
        path = ranked.passage.full_path
        first = best.get(path, ranked._replace(score=0))
        best[path] = first._replace(score=first.score + ranked.score * NEXT_PASSAGE ** seen[path])
        seen[path] += 1
    return sorted(best.values(), key=lambda ranked: -ranked.score)

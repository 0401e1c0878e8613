"""Telling an answer from a miss, by how much of the question the best passages hold, and how closely."""

from vault_tool.passages.lookup import Candidate
from vault_tool.passages.roles import Role
from vault_tool.search.asked_facts import asked_facts
from vault_tool.search.intent import WRITTEN, Intent
from vault_tool.search.passage_ranking import Sought, closest, passage_tokens, places_of
from vault_tool.search.retrieval import Retrieved

ENOUGH = 0.72  # The support that one of the best passages must have. Holding every word gives 1.
NEARLY = 0.6  # A miss with this much is often an answer in other words.
TOGETHER = 0.2  # For each word in the passage's best stretch. Words far apart are often there by chance.
NAMED = 0.1  # For holding one of the question's names.
NO_INSTRUCTIONS = 0.25  # Taken off code and settings for "how do I", which is mostly told in prose.
UNUSUAL = 0.1  # Taken off if nothing holds a word that is no everyday one, and so is likely the subject.
_BEST = 10
_TELLING_HOW = (*WRITTEN, Role.FACT, Role.PAGE)


def best_support(found: Retrieved) -> float:
    """How well the best of the ranked passages bears the question out. From `ENOUGH`, it answers."""
    if any(sought.concept.is_name and not sought.needles for sought in found.sought):
        return 0.0
    best, words = found.ranked[:_BEST], [sought for sought in found.sought if sought.concept.is_word]
    if not best:
        return 0.0
    if not words or asked_facts(found) or any(ranked.by_meaning for ranked in best):
        return 1.0
    how_to = Intent.HOW_TO in found.question.intents
    lacks_subject = any(s.concept.is_telling and not (s.needles or s.concept.is_everyday) for s in words)
    return max(_support(ranked.passage, words, how_to=how_to) for ranked in best) - UNUSUAL * lacks_subject


def _support(passage: Candidate, words: list[Sought], *, how_to: bool) -> float:
    tokens = passage_tokens(passage)
    everything = "".join(tokens)
    # Loose stand-ins meet by chance, so here they count for less again.
    places = [
        (at, number, sought.concept.weight * sureness**2)
        for number, sought in enumerate(words)
        for needle, sureness in _sureness(sought).items()
        for at in places_of(tokens.heading + tokens.body, needle)
    ]
    telling = [sought for sought in words if sought.concept.is_telling] or words
    named = any(sought.concept.is_name and sought.worth_in(everything) for sought in words)
    untold = how_to and passage.role not in _TELLING_HOW
    return _share(everything, telling) + TOGETHER * closest(places) + NAMED * named - NO_INSTRUCTIONS * untold


def _share(tokens: str, words: list[Sought]) -> float:
    """The share of the words that a text holds, by their rarity.

    In ranking, a word that the files hold only as a loose stand-in is worth little. Here it keeps its whole
    worth, since it is likely the very thing that the project lacks.
    """
    held = whole = 0.0
    for sought in words:
        sureness = _sureness(sought)
        worth = min(sought.worth / max(sureness.values()), sought.rarest) if sureness else sought.rarest
        held += worth * max((sure for needle, sure in sureness.items() if needle in tokens), default=0.0)
        whole += worth
    return held / whole


def _sureness(sought: Sought) -> dict[str, float]:
    """How surely each needle means its word, up to 1. The dictionary's hints are left out."""
    return {needle: sought.concept.forms[needle.strip()] for needle in sought.firm}

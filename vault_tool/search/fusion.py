"""Combining keyword scores with semantic similarity."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from vault_tool.search.ranking import Match

if TYPE_CHECKING:
    from vault_tool.search.passage_ranking import Ranked, Ranker

MEANING = 0.3  # Its share of the score, when the vault knows all the words of the query.
_UNRELATED = 0.25  # Below this cosine, meaning alone makes no hit.
_PASSAGES_ADDED = 30  # By meaning alone, to those that hold a word.
_ANSWERS = 0.7  # At this cosine, a note counts as holding the whole question.


class Likeness(NamedTuple):
    """A note's semantic similarity to the query."""

    cosine: float
    line: int  # Of the note's most similar excerpt.


def fuse(
    matches: list[Match], likenesses: dict[int, Likeness], best_score: float, known: float
) -> list[Match]:
    """Merge keyword matches and semantic similarities into one score for each note.

    A weighted sum; fusing by rank would let a faint likeness displace an exact match.

    `best_score` is the best by words in the whole answer. `known` is the share of the query's words that
    occur in the vault: in a question put in another language, the few that do are poor evidence.
    """
    by_words = {match.id: match for match in matches}
    fused = []
    for note_id in {**by_words, **likenesses}:
        match = by_words.get(note_id, Match(note_id, 0.0, 0.0))
        cosine, line = likenesses.get(note_id, (0.0, 0))
        if match.score or cosine >= _UNRELATED:
            score = (1 - MEANING) * known * match.score / best_score + MEANING * max(cosine, 0.0)
            coverage = match.coverage * known
            fused.append(
                Match(note_id, score, max(coverage, cosine / _ANSWERS), line if coverage < 0.5 else 0)
            )
    return fused


def ranked_with_meaning(ranker: "Ranker", cosines: Mapping[int, float]) -> "list[Ranked]":
    """Rank passages by the same weighted sum, given the cosines of the nearest by their ids."""
    related = [number for number, cosine in cosines.items() if cosine >= _UNRELATED]
    by_words = ranker.ranked(sorted(related, key=cosines.__getitem__, reverse=True)[:_PASSAGES_ADDED])
    best_score = max((ranked.score for ranked in by_words), default=0) or 1
    words = [sought for sought in ranker.sought if sought.concept.is_word]
    known = sum(bool(sought.needles) for sought in words) / len(words) if words else 1
    fused = []
    for ranked in by_words:
        share = ranked.score / best_score
        # The vault's passages have no vectors of their own, and must not lose by that.
        cosine = cosines.get(ranked.passage.id, 0) if ranked.passage.root else share * max(cosines.values())
        score = (1 - MEANING) * max(known, MEANING) * share + MEANING * max(cosine, 0)
        answers = bool(ranked.passage.root) and cosine >= _ANSWERS
        held = (1.0,) * len(ranked.held) if answers else ranked.held
        fused.append(ranked._replace(score=score, held=held, by_meaning=answers))
    return sorted(fused, key=lambda ranked: -ranked.score)

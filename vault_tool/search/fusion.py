"""Combining keyword scores with semantic similarity."""

from typing import NamedTuple

from vault_tool.search.ranking import Match

MEANING = 0.3  # Its share of the score, when the vault knows all the words of the query.
_UNRELATED = 0.25  # Below this cosine, meaning alone makes no hit.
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

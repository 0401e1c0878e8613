"""The second stage of search: scoring the candidates by how fully and how closely they match."""

from typing import NamedTuple

from vault_tool.search.candidates import NAMES, TOPICS, Candidate, Weighed

K1, B = 1.2, 0.75


class Match(NamedTuple):
    id: int
    score: float
    coverage: float  # The share of the question that the note holds, by the rarity of its words.


def rank(weighed: Weighed, candidates: list[Candidate]) -> list[Match]:
    matches = [match for candidate in candidates if (match := _match(weighed, candidate))]
    return sorted(matches, key=lambda match: -match.score)


def _match(weighed: Weighed, candidate: Candidate) -> Match | None:
    _, names, topics, body = candidate
    if not all(
        term.needle in names or term.needle in topics or term.needle in body
        for term in weighed.query.required
    ):
        return None
    damping = K1 * (1 - B + B * body.count(" ") / weighed.average_length)
    score = covered = 0.0
    for term, rarity in weighed.rarity.items():
        needle = term.needle
        if count := NAMES * names.count(needle) + TOPICS * topics.count(needle) + body.count(needle):
            score += term.weight * rarity * count * (K1 + 1) / (count + damping)
            covered += term.unit * term.weight * rarity
    coverage = covered / (weighed.unit_weight or 1)
    return Match(candidate.id, score * (1 + coverage), coverage) if score else None

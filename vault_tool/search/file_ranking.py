"""Ranking source files by their passages, for `wiki search`."""

from collections import Counter

from vault_tool.search.passage_ranking import Ranked
from vault_tool.search.retrieval import Retrieved, coverage

CHANCE = 0.25  # One word that is less than this share of the question is no reason to list a file.
NEXT_PASSAGE = 0.4  # In a list of files, what each further passage adds, against the one before.


def _is_chance(found: Retrieved, ranked: Ranked) -> bool:
    words = sum(s.concept.is_word and held > 0 for s, held in zip(found.sought, ranked.held, strict=True))
    return words < 2 and coverage(found, ranked) < CHANCE


def best_of_each_file(found: Retrieved) -> list[Ranked]:
    """The best passage of each file, best first, with a score that the file's next passages add to.

    A file is left out if its passages each share only one word with the question, by chance.
    """
    meant = {ranked.passage.full_path for ranked in found.ranked if not _is_chance(found, ranked)}
    best: dict[str, Ranked] = {}
    seen: Counter[str] = Counter()
    for ranked in found.ranked:
        path = ranked.passage.full_path
        first = best.get(path, ranked._replace(score=0))
        best[path] = first._replace(score=first.score + ranked.score * NEXT_PASSAGE ** seen[path])
        seen[path] += 1
    return sorted((best[path] for path in best if path in meant), key=lambda ranked: -ranked.score)

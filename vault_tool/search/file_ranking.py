"""Ranking source files by their passages, for `wiki search`."""

from collections import Counter

from vault_tool.index.tokens import has_chinese
from vault_tool.search.passage_ranking import Ranked, passage_tokens
from vault_tool.search.retrieval import Retrieved, coverage

CHANCE = 0.25  # One word that is less than this share of the question is no reason to list a file.
NEXT_PASSAGE = 0.4  # In a list of files, what each further passage adds, against the one before.


def _is_chance(found: Retrieved, ranked: Ranked) -> bool:
    words = sum(s.concept.is_word and held > 0 for s, held in zip(found.sought, ranked.held, strict=True))
    return words < 2 and coverage(found, ranked) < CHANCE


def _without_mistranslations(found: Retrieved) -> list[Ranked]:
    """The ranked passages. After a miss, only those that hold a word in the question's own language.

    Nearly any word has some translation that the files hold, as 退货 ("to return goods") has `return`.
    """
    telling = [(s.concept.text, n) for s in found.sought if s.concept.is_telling for n in s.needles]
    own = [needle for word, needle in telling if has_chinese(word) == has_chinese(needle)]
    if len(own) == len(telling) and found.question.text.isascii():
        return found.ranked
    from vault_tool.search.admission import ENOUGH, best_support  # Most searches do not pay for this.

    if best_support(found) >= ENOUGH:
        return found.ranked
    texts = ("".join(passage_tokens(ranked.passage)) if own else "" for ranked in found.ranked)
    return [r for r, text in zip(found.ranked, texts, strict=True) if any(needle in text for needle in own)]


def best_of_each_file(found: Retrieved) -> list[Ranked]:
    """The best passage of each file, best first, with a score that the file's next passages add to.

    A file is left out if its passages each share only one word with the question, by chance.
    """
    meant = {
        ranked.passage.full_path
        for ranked in _without_mistranslations(found)
        if not _is_chance(found, ranked)
    }
    best: dict[str, Ranked] = {}
    seen: Counter[str] = Counter()
    for ranked in found.ranked:
        path = ranked.passage.full_path
        first = best.get(path, ranked._replace(score=0))
        best[path] = first._replace(score=first.score + ranked.score * NEXT_PASSAGE ** seen[path])
        seen[path] += 1
    return sorted((best[path] for path in best if path in meant), key=lambda ranked: -ranked.score)

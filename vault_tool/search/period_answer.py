"""Choosing the passages for a question that names a day or a period: 4月15日, last week."""

import re
from datetime import date
from typing import NamedTuple

from vault_tool.index.filters import Filters
from vault_tool.index.tokens import has_chinese
from vault_tool.model.periods import Period, find_period
from vault_tool.passages.lookup import Candidate
from vault_tool.passages.roles import Role
from vault_tool.search.dated import Days
from vault_tool.search.note_passages import passages_of
from vault_tool.search.passage_ranking import Ranker
from vault_tool.search.project_scope import ProjectScope
from vault_tool.search.question import Question, parse_question
from vault_tool.search.retrieval import Retrieved, Retriever, coverage
from vault_tool.search.scoped import filters_admit_sources
from vault_tool.search.search_run import SearchRun, run_search
from vault_tool.search.selection import Selection

ENOUGH = 0.33  # The share of the rest of the question that a passage of the period must hold.
# Words that ask for whatever a day holds.
_ANYTHING = (
    r"(?i)\b(?:happen(?:s|ed)?|d(?:o|id|one|ue)|wr[io]te|notes?|discuss(?:ed)?|sa(?:y|id)|going on"
    r"|change[sd]?|commits?|meetings?)\b|会议|开了?会"
    r"|发生|[做干写记说聊讲谈改][了过]|讨论|[那当这]天|什么事?情?|哪些事?|啥|笔记|记录|内容|改动|安排"
)


class PeriodAsked(NamedTuple):
    """A period, with the question's words for it and its other words."""

    period: Period
    words: str
    rest: str


def period_asked(question: str) -> PeriodAsked | None:
    if not (period := find_period(question, date.today())):
        return None
    rest = re.sub(_ANYTHING, " ", f"{question[: period.start]} {question[period.end :]}")
    return PeriodAsked(period, question[period.start : period.end].strip(), rest)


def for_period(
    retriever: Retriever,
    days: Days,
    scope: ProjectScope,
    filters: Filters,
    asked: PeriodAsked,
    found: Retrieved,
    by_words: Selection,
) -> Selection:
    """Put first what dates from the period, and then what names it, as a plan names its deadline."""
    dated = _dating_from(asked.period, retriever, days, scope, filters)
    naming = [ranked.passage for ranked in found.ranked if asked.period.is_named_in(ranked.passage.text)]
    chinese = any(has_chinese(passage.text) for passage in (*dated, *naming))
    rest = parse_question(asked.rest, retriever.cache.vault_dir.cache_dir, to_chinese=chinese)
    if any(concept.is_word and concept.weight >= 1 for concept in rest.concepts):
        first = [*_holding(rest, dated), *_holding(rest, naming)]
        undated = [passage for passage in by_words.passages if by_words.answered and not days.of(passage)]
    else:
        # A document's own words say more than the facts that were taken from it.
        first = [*sorted(dated, key=lambda p: (p.role is not Role.FACT, days.of(p)), reverse=True), *naming]
        undated = []
    if first:
        once = {(passage.full_path, passage.line): passage for passage in (*first, *undated)}
        return Selection(list(once.values()), True, ())
    # What dates from another time does not answer. But "today" may only have meant "at present".
    if undated and (undated[0] == by_words.passages[0] or asked.period.holds(date.today().isoformat())):
        return by_words
    return Selection(by_words.passages, False, by_words.missing if dated else (asked.words,))


def _dating_from(
    period: Period, retriever: Retriever, days: Days, scope: ProjectScope, filters: Filters
) -> list[Candidate]:
    cache, paths = retriever.cache, days.notes_in(period)

    def of_notes(search_run: SearchRun) -> list[Candidate]:
        return passages_of(search_run, search_run.passing(paths), retriever.projects)

    notes = run_search(cache.vault_dir, cache, scope.text, filters, of_notes, scope) if paths else []
    documents = days.documents_in(period, scope) if filters_admit_sources(filters) else []
    return [*notes, *retriever.not_among(notes, documents)]


def _holding(question: Question, passages: list[Candidate]) -> list[Candidate]:
    """The passages that hold enough of a question, best first."""
    ranker = Ranker(question, None, passages)
    found = Retrieved(question, ranker.sought, ranker.ranked())
    return [ranked.passage for ranked in found.ranked if coverage(found, ranked) >= ENOUGH]

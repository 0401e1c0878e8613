"""`wiki ask`: the few passages that answer a question, best first, within a budget of tokens."""

import math
import re
import sqlite3
from dataclasses import replace

from vault_tool.index.cache import Cache
from vault_tool.index.filters import UNFILTERED, Filters
from vault_tool.index.schema import CURRENT
from vault_tool.index.tokens import phrase_of
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.memory import INFERRED, STALE, VERIFIED
from vault_tool.model.messages import msg
from vault_tool.passages.lookup import Candidate
from vault_tool.passages.roles import Role
from vault_tool.passages.store import PassageStore
from vault_tool.search.across_question import across_question
from vault_tool.search.admission import ENOUGH, NEARLY, best_support
from vault_tool.search.answer import ASIDE, OVERHEAD, Answer, Passage, quoted
from vault_tool.search.candidates import Scope
from vault_tool.search.changed_facts import ChangedFacts
from vault_tool.search.dated import Days
from vault_tool.search.excerpts import cost, dedented, excerpt
from vault_tool.search.note_passages import MOST_NOTES, passages_of
from vault_tool.search.overruled import with_overruled
from vault_tool.search.project_scope import ProjectScope, notes_condition
from vault_tool.search.query import parse_query
from vault_tool.search.retrieval import SOURCE_LABEL, Retrieved, Retriever
from vault_tool.search.scoped import filters_admit_sources
from vault_tool.search.search_run import SearchRun, run_search
from vault_tool.search.selection import Selection, in_order, missing_words, newer_first

__all__ = ["Answer", "Passage", "ask"]

DEFAULT_BUDGET, LEAST_BUDGET, MOST_BUDGET = 2000, 50, 8000
ROOM = (
    170,
    130,
    110,
    90,
)  # Tokens for the text of the first passages, at the default budget; then as the last.
_NEAREST = 3  # Passages that follow a clear miss.
_FOLDER_PAGES = "SELECT id FROM notes WHERE type = 'source' AND wiki_id GLOB 'source-*'"
_MAY_NAME_PERIOD = re.compile(r"(?i)\d|[天日周月]|星期|礼拜|days?\b|week|month|\bin [adfjmnos]")
_OWN_TASKS = re.compile(
    r"(?i)\bmy (?:open )?(?:tasks|to-?dos?|action items)\b|我(?!们).{0,5}(?:待办|行动项)|我的任务"
)


def ask(
    cache: Cache,
    question: str,
    *,
    project: str | None = None,
    budget: int | None = None,
    filters: Filters = UNFILTERED,
    here: bool = True,
) -> Answer:
    """Answer a question from the vault and its sources. The caller refreshes the cache.

    With `here`, a question that names no project is about the one around the working directory.
    """
    budget = checked_budget(budget)
    parse_query(question)  # Raises for an empty or endless question.
    with PassageStore(cache.vault_dir) as store:
        retriever = Retriever(cache, store)
        if project is None and (asked := across_question(question)):
            from vault_tool.search.across_answer import answer_across  # Only such a question reads all facts.

            if complete := answer_across(retriever, asked, filters, budget):
                return complete
        scope = retriever.scope(question, project, here=here)
        answer = _answer(retriever, scope, budget, filters)
        if scope.guessed and not answer.found:
            wider = _answer(retriever, ProjectScope((), question), budget, filters)
            answer = wider if wider.found else answer
        return answer if answer.found else _with_history_told(cache, answer, scope, filters)


def checked_budget(budget: int | None) -> int:
    if budget is not None and budget < LEAST_BUDGET:
        raise BadInput(msg("The budget must be at least {least_budget} tokens.", least_budget=LEAST_BUDGET))
    if budget is not None and budget > MOST_BUDGET:
        raise Refused(
            msg(
                "An answer is limited to {most_budget:,} tokens; {budget:,} is past that.",
                most_budget=MOST_BUDGET,
                budget=budget,
            )
        )
    return budget or DEFAULT_BUDGET


def _answer(retriever: Retriever, scope: ProjectScope, budget: int, filters: Filters) -> Answer:
    found = retriever.retrieve(
        scope, _from_vault(retriever, scope, filters), sources=filters_admit_sources(filters)
    )
    days, support = Days(retriever), best_support(found)
    chosen = Selection(
        newer_first(list(in_order(found)), found, days.of),
        support >= ENOUGH,
        missing_words(found),
        support >= NEARLY,
    )
    if _MAY_NAME_PERIOD.search(scope.text):
        from vault_tool.search.period_answer import for_period, period_asked  # Few questions pay for dates.

        if asked := period_asked(scope.text):
            chosen = for_period(retriever, days, scope, filters, asked, found, chosen)
    ordered, answered, missing, is_near = chosen
    if _OWN_TASKS.search(scope.text):
        retriever.cache.warn(
            msg("wiki does not guess who you are, so these are anyone's tasks. Ask with your name.")
        )
    passages, tokens = _fill(
        retriever, found, ordered, days, budget, None if answered or is_near else _NEAREST
    )
    passages = with_overruled(retriever.cache, retriever.projects, passages)
    for sentence in () if answered else found.unread:
        retriever.cache.warn(sentence)
    titles = tuple(dict.fromkeys(project.title for project in scope.projects))
    is_found = answered and bool(passages)
    return Answer(is_found, tokens, passages, missing, titles, found.offline, gone=found.gone)


def _with_history_told(cache: Cache, miss: Answer, scope: ProjectScope, filters: Filters) -> Answer:
    """Take the words that `--history` would find out of a miss's `missing`, and warn of them instead."""
    if filters.history or not miss.missing:
        return miss

    def in_history(connection: sqlite3.Connection) -> list[str]:
        among = notes_condition(connection, scope) if scope.projects else "1"
        condition, values = Scope(range(1, 4), filters._replace(history=True), among=among).condition()
        sql = f"SELECT 1 FROM words(?) CROSS JOIN places ON id = words.rowid WHERE {condition} AND "

        def holds(query: str, place: str) -> bool:
            return bool(connection.execute(f"{sql}{place} LIMIT 1", (query, *values)).fetchall())

        phrases = {word: f'"{phrase_of(word)}"' for word in miss.missing}
        return [
            word
            for word, phrase in phrases.items()
            if holds(phrase, f"place != {CURRENT}") or holds(f"history : {phrase}", "1")
        ]

    if past := cache.consult(in_history):
        cache.warn(
            msg(
                "Only retired pages, History or evidence mention {words}. Try `wiki search --history`.",
                words=quoted(past),
            )
        )
    return replace(miss, missing=tuple(word for word in miss.missing if word not in past))


def _from_vault(retriever: Retriever, scope: ProjectScope, filters: Filters) -> list[Candidate]:
    """The passages of the scope's own pages, and of the notes that match the question best."""

    def passages(search_run: SearchRun) -> list[Candidate]:
        connection = search_run.connection
        own = [project.page for project in scope.projects if filters == UNFILTERED]
        best = search_run.current(MOST_NOTES + 1)
        if len(best) > MOST_NOTES or filters.history or not scope.projects:  # Or all of them can be read.
            best = [match.id for match in search_run.down_to(3)[:MOST_NOTES]]
        sql = "SELECT id FROM notes WHERE path = ?"
        pages = [row[0] for path in own for row in connection.execute(sql, (path,))]
        if scope.projects and filters == UNFILTERED:  # A source folder's page only lists the project.
            folders = {row[0] for row in connection.execute(_FOLDER_PAGES)}
            best = [note for note in best if note not in folders]
        return passages_of(search_run, pages + best, retriever.projects)

    text = scope.text if scope.has_words or not scope.projects else scope.projects[0].title
    # A technology's page only repeats what the projects' own pages say.
    scope = scope._replace(technologies=False)
    return run_search(retriever.cache.vault_dir, retriever.cache, text, filters, passages, scope)


def _fill(
    retriever: Retriever,
    found: Retrieved,
    ordered: list[Candidate],
    days: Days,
    budget: int,
    most: int | None,
) -> tuple[tuple[Passage, ...], int]:
    """Trim the passages and take them in order until the budget is used. Returns them with their cost."""
    passages: list[Passage] = []
    changed = ChangedFacts(retriever.cache.vault_dir)
    used, scale = 0.0, math.sqrt(max(budget / DEFAULT_BUDGET, 1))
    for passage in ordered:
        room = min(scale * ROOM[min(len(passages), len(ROOM) - 1)], budget - used - OVERHEAD - 3)
        if room < 25 or len(passages) == most:
            break
        line, last_line, text = excerpt(passage, found.sought, room)
        text += f" {ASIDE.say(retriever.cache.vault_dir.lang)}" * passage.aside
        if text and used + OVERHEAD + cost(text) <= budget and all(text != shown.text for shown in passages):
            kind = "source" if passage.root else "fact" if passage.role is Role.FACT else "page"
            title, label = retriever.title_of(passage), passage.label or SOURCE_LABEL
            if (
                kind == "fact"
                and label in (VERIFIED, INFERRED)
                and changed.is_stale(passage.path, passage.line)
            ):
                label = STALE
            passages.append(
                Passage(
                    passage.full_path,
                    line,
                    last_line,
                    text,
                    kind,
                    title,
                    passage.heading,
                    label,
                    passage.place,
                    days.of(passage),
                )
            )
            used += OVERHEAD + cost(text)
    joined = _joined(_current_first(passages))
    return joined, math.ceil(sum(OVERHEAD + cost(passage.text) for passage in joined))


def _current_first(passages: list[Passage]) -> list[Passage]:
    """Do not lead with a stale fact: what the files say today goes above it."""
    at = next((at for at, p in enumerate(passages) if p.kind != "fact" or p.label != STALE), 0)
    return [*passages[at : at + 1], *passages[:at], *passages[at + 1 :]]


def _joined(passages: list[Passage]) -> tuple[Passage, ...]:
    """Join the passages that follow each other in a file, in the place of the better one."""
    kept: list[Passage] = []
    for passage in passages:
        for at, other in enumerate(kept):
            first, second = sorted((other, passage), key=lambda each: each.line)
            alike = all(
                getattr(first, key) == getattr(second, key) for key in ("path", "kind", "label", "place")
            )
            if alike and 0 < second.line - first.last_line <= 2 and passage.kind != "fact":
                kept[at] = replace(first, last_line=second.last_line, text=f"{first.text}\n{second.text}")
                break
        else:
            kept.append(passage)
    return tuple(replace(passage, text=dedented(passage.text)) for passage in kept)

"""`wiki ask`: the few passages that answer a question, best first, within a budget of tokens."""

import math
from dataclasses import dataclass, replace

from vault_tool.index.cache import Cache
from vault_tool.index.filters import UNFILTERED, Filters
from vault_tool.model.errors import BadInput, Refused
from vault_tool.passages.lookup import Candidate
from vault_tool.passages.roles import Role
from vault_tool.passages.store import PassageStore
from vault_tool.search.excerpts import cost, dedented, excerpt
from vault_tool.search.note_passages import MOST_NOTES, passages_of
from vault_tool.search.project_scope import ProjectScope
from vault_tool.search.query import parse_query
from vault_tool.search.retrieval import SOURCE_LABEL, Retrieved, Retriever
from vault_tool.search.scoped import filters_admit_sources
from vault_tool.search.search_run import SearchRun, run_search
from vault_tool.search.selection import in_order, is_answered, missing_words

DEFAULT_BUDGET, LEAST_BUDGET, MOST_BUDGET = 2000, 50, 8000
OVERHEAD = 10  # Tokens for a passage's path and label.
ROOM = (
    170,
    130,
    110,
    90,
)  # Tokens for the text of the first passages, at the default budget; then as the last.
_NEAREST = 3  # Passages that follow a miss.


@dataclass(frozen=True)
class Passage:
    """A part of a page or of a source file that bears on a question."""

    path: str  # In the vault, or `source-name/relative/path`.
    line: int
    last_line: int
    text: str  # A line of `…` stands for lines that were left out.
    kind: str  # `fact`, `page` or `source`.
    project: str | None
    heading: str
    label: str
    place: str = ""  # In a document: its page, slide or row.


@dataclass(frozen=True)
class Answer:
    """The result of `wiki ask`."""

    found: bool  # If not, the passages are only the nearest.
    tokens: int
    passages: tuple[Passage, ...]
    missing: tuple[str, ...]  # The question's words that nothing in scope holds.
    scope: tuple[str, ...]  # The titles of the projects that were searched. Empty for all.
    offline: tuple[str, ...]


def ask(
    cache: Cache,
    question: str,
    *,
    project: str | None = None,
    budget: int | None = None,
    filters: Filters = UNFILTERED,
) -> Answer:
    """Answer a question from the vault and its sources. The caller refreshes the cache."""
    budget = checked_budget(budget)
    parse_query(question)  # Raises for an empty or endless question.
    with PassageStore(cache.vault_dir) as store:
        retriever = Retriever(cache, store)
        scope = retriever.scope(question, project)
        answer = _answer(retriever, scope, budget, filters)
        if scope.guessed and not answer.found:
            wider = _answer(retriever, ProjectScope((), question), budget, filters)
            return wider if wider.found else answer
        return answer


def checked_budget(budget: int | None) -> int:
    if budget is not None and budget < LEAST_BUDGET:
        raise BadInput(f"The budget must be at least {LEAST_BUDGET} tokens.")
    if budget is not None and budget > MOST_BUDGET:
        raise Refused(f"An answer is limited to {MOST_BUDGET:,} tokens; {budget:,} is past that.")
    return budget or DEFAULT_BUDGET


def _answer(retriever: Retriever, scope: ProjectScope, budget: int, filters: Filters) -> Answer:
    found = retriever.retrieve(
        scope, _from_vault(retriever, scope, filters), sources=filters_admit_sources(filters)
    )
    answered = is_answered(found)
    passages, tokens = _fill(retriever, found, budget, None if answered else _NEAREST)
    for sentence in () if answered else found.unread:
        retriever.cache.warn(sentence)
    titles = tuple(dict.fromkeys(project.title for project in scope.projects))
    return Answer(answered and bool(passages), tokens, passages, missing_words(found), titles, found.offline)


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
        return passages_of(search_run, pages + best, retriever.projects)

    text = scope.text if scope.has_words or not scope.projects else scope.projects[0].title
    return run_search(retriever.cache.vault_dir, retriever.cache, text, filters, passages, scope)


def _fill(
    retriever: Retriever, found: Retrieved, budget: int, most: int | None
) -> tuple[tuple[Passage, ...], int]:
    """Trim the passages and take them in order until the budget is used. Returns them with their cost."""
    passages: list[Passage] = []
    used, scale = 0.0, math.sqrt(max(budget / DEFAULT_BUDGET, 1))
    for passage in in_order(found):
        room = min(scale * ROOM[min(len(passages), len(ROOM) - 1)], budget - used - OVERHEAD - 3)
        if room < 25 or len(passages) == most:
            break
        line, last_line, text = excerpt(passage, found.sought, room)
        if text and used + OVERHEAD + cost(text) <= budget and all(text != shown.text for shown in passages):
            kind = "source" if passage.root else "fact" if passage.role is Role.FACT else "page"
            title, label = retriever.title_of(passage), passage.label or SOURCE_LABEL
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
                )
            )
            used += OVERHEAD + cost(text)
    joined = _joined(passages)
    return joined, math.ceil(sum(OVERHEAD + cost(passage.text) for passage in joined))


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


def notices(answer: Answer) -> list[str]:
    """What a reader must know before the passages, as sentences."""
    said = [f"{name} is offline, so its files were not searched." for name in answer.offline]
    if answer.found:
        return said
    words, scope = ", ".join(f"“{word}”" for word in answer.missing), ", ".join(answer.scope)
    miss = f"No answer was found in {scope}." if scope else "No answer was found."
    miss += f" Nothing mentions {words}." if words else ""
    return [*said, f"{miss} These are only the nearest passages." if answer.passages else miss]

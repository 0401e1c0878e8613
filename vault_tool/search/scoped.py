"""`wiki search` and `wiki recall` within the scope of a query, and the source files that match it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from vault_tool.index.cache import Cache
from vault_tool.index.filters import UNFILTERED, Filters
from vault_tool.search.project_scope import ProjectScope, known_projects, scope_of
from vault_tool.search.search import Hit, checked_limit, search
from vault_tool.storage.ledger import sources_file

if TYPE_CHECKING:
    from vault_tool.search.retrieval import Retriever

Found = TypeVar("Found")


class SourceHit(NamedTuple):
    """A source file that matches a query, with its best passage."""

    path: str
    line: int
    snippet: str
    project: str | None
    score: float  # Comparable only within one list.
    heading: str


class Results(NamedTuple):
    """The result of `wiki search`."""

    hits: list[Hit]
    sources: list[SourceHit]

    def __bool__(self) -> bool:
        return bool(self.hits or self.sources)

    def as_json(self) -> dict[str, Any]:
        return {"hits": list(map(asdict, self.hits)), "sources": [hit._asdict() for hit in self.sources]}


def search_all(
    cache: Cache,
    query: str,
    *,
    project: str | None = None,
    limit: int | None = None,
    level: int | None = None,
    filters: Filters = UNFILTERED,
) -> Results:
    """The best notes and the best source files for a query. The caller refreshes the cache."""
    with _retriever(cache) as retriever:

        def within(scope: ProjectScope) -> Results:
            hits = search(
                cache.vault_dir, cache, query, limit=limit, level=level, filters=filters, scope=scope
            )
            if not retriever or level not in (None, 3) or not filters_admit_sources(filters):
                return Results(hits, [])
            scope = scope if scope.has_words else scope._replace(text=query)
            return Results(hits, _sources(retriever, scope, checked_limit(cache.vault_dir, limit), hits))

        return _widening(_scope(cache, retriever, query, project, here=True), query, within)


def search_notes(
    cache: Cache, query: str, *, project: str | None, limit: int | None, level: int | None, filters: Filters
) -> list[Hit]:
    """The best notes for a program's query, which the working directory does not change."""
    notes = partial(search, cache.vault_dir, cache, query, limit=limit, level=level, filters=filters)
    return _widening(_scope(cache, None, query, project, here=False), query, lambda scope: notes(scope=scope))


def in_scope(
    cache: Cache, query: str, project: str | None, find: Callable[[ProjectScope], Found], *, here: bool = True
) -> Found:
    """Call `find` with the scope of a query. With `here`, the working directory counts."""
    with _retriever(cache) as retriever:
        return _widening(_scope(cache, retriever, query, project, here=here), query, find)


def filters_admit_sources(filters: Filters) -> bool:
    """Whether filters leave the source files in. They have no header, so no type, area or tags."""
    return filters._replace(history=False) == UNFILTERED


def _widening(scope: ProjectScope, query: str, find: Callable[[ProjectScope], Found]) -> Found:
    found = find(scope)
    return found if found or not scope.guessed else find(ProjectScope((), query))


def _scope(
    cache: Cache, retriever: "Retriever | None", query: str, project: str | None, *, here: bool
) -> ProjectScope:
    scope = (
        retriever.scope(query, project, here=here)
        if retriever
        else scope_of(query, known_projects(cache, {}), project, None)
    )
    # A name alone asks for everything that bears it.
    return scope if scope.has_words or project is not None else ProjectScope((), query)


@contextmanager
def _retriever(cache: Cache) -> "Iterator[Retriever | None]":
    if not cache.vault_dir.read(sources_file(cache.vault_dir.layout)):
        yield None
        return
    # A search of a vault with no sources does not pay for these.
    from vault_tool.passages.store import PassageStore
    from vault_tool.search.retrieval import Retriever

    with PassageStore(cache.vault_dir) as store:
        yield Retriever(cache, store)


def _sources(retriever: "Retriever", scope: ProjectScope, limit: int, notes: list[Hit]) -> list[SourceHit]:
    from vault_tool.search.file_ranking import best_of_each_file

    found = retriever.retrieve(scope, [])
    if found.offline:
        from vault_tool.search.answer import not_searched  # Its dataclasses are slow to define.

        for sentence in not_searched(found.offline, found.gone):
            retriever.cache.warn(sentence)
    characters, hits = retriever.cache.vault_dir.settings["search.snippet"], []
    shown = {note.path for note in notes}  # A source folder may lie inside the vault.
    best = [ranked for ranked in best_of_each_file(found) if retriever.note_of(ranked.passage) not in shown]
    for passage, score, *_ in best[:limit]:
        from vault_tool.search.excerpts import dedented, excerpt

        line, _last, text = excerpt(passage._replace(lead=""), found.sought, characters / 4)
        title = retriever.title_of(passage)
        hits.append(
            SourceHit(
                passage.full_path, line, dedented(text)[:characters], title, round(score, 4), passage.heading
            )
        )
    return hits

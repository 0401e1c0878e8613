"""Time in an answer: the day of each passage, and the passages of the day that a question names."""

import sqlite3
from functools import cached_property
from typing import TYPE_CHECKING

from vault_tool.index.note_days import day_written, named_day, note_day
from vault_tool.model.attributes import canonical
from vault_tool.passages.lookup import Candidate, Lookup
from vault_tool.passages.roles import Role
from vault_tool.passages.schema import LAST_PASSAGE
from vault_tool.passages.store import projects_in
from vault_tool.search.project_scope import ProjectScope
from vault_tool.search.retrieval import Retriever

if TYPE_CHECKING:
    from vault_tool.model.periods import Period
    from vault_tool.search.where import PageValues
    from vault_tool.sources.reader import SourceReader

MOST_DATED = 40  # Documents, notes and commits of one period: the latest ones.
_MOST_PASSAGES = 30  # Of one document.
_HEAD = 20_000  # Characters, in which a document gives its day.


class Days:
    """When the documents, notes and facts of one vault happened."""

    def __init__(self, retriever: Retriever) -> None:
        self._retriever, self._cache = retriever, retriever.cache
        self._documents: dict[str, str] = {}

    @cached_property
    def _reader(self) -> "SourceReader":
        from vault_tool.sources.reader import SourceReader  # An answer from code reads no document.

        return SourceReader(self._cache.vault_dir)

    @cached_property
    def _values(self) -> "PageValues":
        from vault_tool.search.where import PageValues

        return PageValues(self._cache)

    def of(self, passage: Candidate) -> str:
        """A passage's day in ISO form, or ""."""
        if passage.role is Role.COMMIT:
            return named_day(passage.text[:10])
        if passage.root:
            is_document = self._retriever.title_of(passage) is None
            return self._of_document(passage.full_path) if is_document else named_day(passage.path)
        if not (page := self._cache.entry(passage.path)):
            return ""
        if day := note_day(page):
            return day
        if passage.role is not Role.FACT or not self._retriever.has_documents:
            return ""
        attribute, _, values = passage.text.partition("::")
        stated = (
            f for f in self._values.facts(page) if f.attribute == canonical(attribute) and f.value in values
        )
        return max(
            (self._of_document(e.source) for fact in stated if fact.day for e in fact.evidence), default=""
        )

    def _of_document(self, id: str) -> str:
        if id not in self._documents:
            from vault_tool.documents.read import read_document

            try:
                self._documents[id] = read_document(self._reader.as_markdown(id)[:_HEAD], id).day
            except (OSError, ValueError):
                self._documents[id] = named_day(id)
        return self._documents[id]

    def notes_in(self, period: "Period") -> list[str]:
        """The paths of the period's notes, the latest first. One about no day counts when it was made."""
        notes = (note for note in self._cache.entries() if note.level in (1, 2))
        return _latest({note.path: note_day(note) or day_written(note) for note in notes}, period)

    def documents_in(self, period: "Period", scope: ProjectScope) -> list[Candidate]:
        """The passages of the period's commits and source files in scope."""
        store = self._retriever.store
        if not store.sources:
            return []
        if self._retriever.has_documents:
            self._read_catalog()

        def read(connection: sqlite3.Connection) -> list[Candidate]:
            projects = [
                project for project in projects_in(connection) if scope.holds(project.root, project.title)
            ]
            lookup = Lookup(connection, projects, whole=False)
            files = {"/".join(lookup.place(file)[:2]): file for file in lookup.sizes}
            days = {id: self._documents.get(id) or named_day(id) for id in files}
            commits = lookup.load(lookup.openings(Role.COMMIT, LAST_PASSAGE))
            by_path = {commit.full_path: commit for commit in commits}
            latest = _latest({path: self.of(commit) for path, commit in by_path.items()}, period)
            return [by_path[path] for path in latest] + [
                passage
                for file in map(files.__getitem__, _latest(days, period))
                for passage in lookup.load(
                    range(file + 1, file + 1 + min(lookup.sizes[file], _MOST_PASSAGES))
                )
            ]

        return store.consult(read)

    def _read_catalog(self) -> None:
        from vault_tool.documents.catalog import Catalog
        from vault_tool.sources.discover import survey
        from vault_tool.storage.registers import allowed_secrets

        vault_dir = self._cache.vault_dir
        catalog = Catalog(vault_dir, survey(vault_dir), self._reader, allowed_secrets(vault_dir))
        self._documents |= {id: entry.day for id, entry in catalog.entries.items()}


def _latest(days: dict[str, str], period: "Period") -> list[str]:
    within = {day for day in set(days.values()) if day and period.holds(day)}
    paths = sorted(path for path, day in days.items() if day in within)
    return sorted(paths, key=days.__getitem__, reverse=True)[:MOST_DATED]

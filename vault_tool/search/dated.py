"""Time in an answer: the day of each passage, and the passages of the day that a question names."""

import re
import sqlite3
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from vault_tool.index.note_days import named_day, note_day
from vault_tool.model.periods import Period, find_period
from vault_tool.passages.lookup import Candidate, Lookup
from vault_tool.passages.roles import Role
from vault_tool.passages.store import projects_in
from vault_tool.search.project_scope import ProjectScope
from vault_tool.search.retrieval import Retriever

if TYPE_CHECKING:
    from vault_tool.search.where import PageValues
    from vault_tool.sources.reader import SourceReader

MOST_DATED = 40  # Documents, and notes, of one period: the latest ones.
_MOST_PASSAGES = 30  # Of one document.
_HEAD = 20_000  # Characters, in which a document gives its day.
# Words that ask for whatever a day holds.
_ANYTHING = (
    r"(?i)\b(?:happen(?:ed)?|do|did|done|wr[io]te|notes?|discuss(?:ed)?|sa(?:y|id)|going on)\b"
    r"|发生|[做干写记说聊讲谈][了过]|讨论|[那当这]天|什么事?情?|哪些事?|啥|笔记|记录|内容"
)


def period_asked(question: str) -> tuple[Period, str] | None:
    """The period that a question names, and the rest of its telling words."""
    if not (period := find_period(question, date.today())):
        return None
    return period, re.sub(_ANYTHING, " ", f"{question[: period.start]} {question[period.end :]}")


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
        if passage.root:
            is_document = self._retriever.title_of(passage) is None
            return self._of_document(passage.full_path) if is_document else named_day(passage.path)
        if not (page := self._cache.entry(passage.path)):
            return ""
        if day := note_day(page):
            return day
        if passage.role is not Role.FACT or not self._retriever.has_documents:
            return ""
        from vault_tool.model.attributes import canonical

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

    def notes_in(self, period: Period) -> list[str]:
        """The paths of the period's notes, the latest first."""
        notes = (note for note in self._cache.entries() if note.level in (1, 2))
        return _latest({note.path: note_day(note) for note in notes}, period)

    def documents_in(self, period: Period, scope: ProjectScope) -> list[Candidate]:
        """The passages of the period's source files in scope, the latest first."""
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
            return [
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


def _latest(days: dict[str, str], period: Period) -> list[str]:
    within = {day for day in set(days.values()) if day and period.holds(day)}
    paths = sorted(path for path, day in days.items() if day in within)
    return sorted(paths, key=days.__getitem__, reverse=True)[:MOST_DATED]

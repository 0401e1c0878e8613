"""Finding the passages for a question, within its scope, from files that have not changed since."""

import os
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from vault_tool.index.cache import Cache
from vault_tool.index.database import transaction
from vault_tool.passages.lookup import Candidate, Lookup
from vault_tool.passages.store import PassageStore, Project, problems_in, projects_in
from vault_tool.search.fusion import ranked_with_meaning
from vault_tool.search.openings import openings
from vault_tool.search.passage_ranking import Ranked, Ranker, Sought
from vault_tool.search.project_scope import KnownProject, ProjectScope, known_projects, scope_of
from vault_tool.search.question import Question, parse_question

SOURCE_LABEL = "[source]"
MOST_CHECKED = 10_000  # Files whose times a question about no one project looks at.


class Retrieved(NamedTuple):
    """The ranked passages for a question."""

    question: Question
    sought: list[Sought]
    ranked: list[Ranked]
    unread: tuple[str, ...] = ()  # A sentence for each file in scope that could not be read.
    offline: tuple[str, ...] = ()  # The source folders and projects in scope that could not be looked at.
    gone: tuple[str, ...] = ()  # Those of `offline` that their source folder has lost.


def coverage(found: Retrieved, ranked: Ranked) -> float:
    """The share of the question's words that a passage holds, by their worth."""
    pairs = [(s.worth, held) for s, held in zip(found.sought, ranked.held, strict=True) if s.concept.is_word]
    return sum(worth * held for worth, held in pairs) / sum(worth for worth, _ in pairs) if pairs else 1.0


class Retriever:
    """Answers from one vault's notes and sources. It opens the passage cache only if there are sources."""

    def __init__(self, cache: Cache, store: PassageStore) -> None:
        self.cache, self.store = cache, store
        stored = store.consult(projects_in) if store.sources else []
        self.projects = known_projects(cache, {p.root: p.title for p in stored if p.title})
        # Whether any source file is outside every code project.
        self.has_documents = any(project.title is None and project.files for project in stored)
        self._titles = {root: project.title for project in self.projects for root in project.roots}

    def scope(self, text: str, project: str | None, *, here: bool = True) -> ProjectScope:
        return scope_of(text, self.projects, project, self.store.folder_of if here else None)

    def title_of(self, passage: Candidate) -> str | None:
        return self._titles.get(passage.root) if passage.root else passage.project

    def note_of(self, passage: Candidate) -> str:
        """For a passage of a source folder that lies inside the vault, its file's path there. Else ""."""
        source, _, relative = passage.full_path.partition("/")
        path, top = (
            f"{self.store.folders.get(source)}{os.sep}{relative}",
            f"{self.cache.vault_dir.root}{os.sep}",
        )
        return path.removeprefix(top).replace(os.sep, "/") if passage.root and path.startswith(top) else ""

    def not_among(self, notes: list[Candidate], passages: list[Candidate]) -> list[Candidate]:
        """The passages whose file is not also there as one of the notes."""
        paths = {note.path for note in notes}
        return [passage for passage in passages if self.note_of(passage) not in paths]

    def retrieve(
        self, scope: ProjectScope, from_vault: list[Candidate], *, sources: bool = True
    ) -> Retrieved:
        """Rank the passages of the sources in scope, together with those given from the vault."""
        if not sources or not self.store.sources:
            return self._rank(scope, None, from_vault, {})

        def in_scope(connection: sqlite3.Connection) -> list[Project]:
            return [p for p in projects_in(connection) if scope.holds(p.root, p.title)]

        def work(connection: sqlite3.Connection) -> Retrieved:
            projects = in_scope(connection)
            # Among very many files, only the projects that have something to show are looked at again.
            whole = bool(scope.projects) or sum(project.files for project in projects) <= MOST_CHECKED
            checked = {project.root for project in projects if whole or not project.files}
            self.store.refresh(connection, [project for project in projects if project.root in checked])
            while True:
                near = self._near(connection, in_scope(connection), scope)
                with transaction(connection):
                    projects = in_scope(connection)
                    found = self._rank(
                        scope, Lookup(connection, projects, whole=not scope.projects), from_vault, near
                    )
                shown = {ranked.passage.root for ranked in found.ranked} - checked
                checked |= shown
                if not self.store.refresh(
                    connection, [project for project in projects if project.root in shown]
                ):
                    break
            unread = tuple(problems_in(connection, projects))
            once = {passage.id for passage in self.not_among(from_vault, [r.passage for r in found.ranked])}
            found = found._replace(ranked=[ranked for ranked in found.ranked if ranked.passage.id in once])
            offline, gone = self._absent(scope.projects, projects)
            return found._replace(unread=unread, offline=offline, gone=gone)

        return self.store.consult(work)

    def _near(
        self, connection: sqlite3.Connection, projects: list[Project], scope: ProjectScope
    ) -> dict[int, float]:
        """How near in meaning the nearest passages are, if the owner has turned that on."""
        if not (self.cache.vault_dir.settings["search.semantic"] and scope.has_words):
            return {}
        from vault_tool.search.semantic import passage_likenesses

        return passage_likenesses(self.cache, connection, projects, scope.text, whole=not scope.projects)

    def _rank(
        self, scope: ProjectScope, lookup: Lookup | None, from_vault: list[Candidate], near: dict[int, float]
    ) -> Retrieved:
        chinese = bool(lookup and lookup.has_chinese()) or any("的" in passage.text for passage in from_vault)
        question = parse_question(scope.text, self.cache.vault_dir.cache_dir, to_chinese=chinese)
        if general := openings(question, lookup, from_vault, scoped=bool(scope.projects)):
            return Retrieved(question, [], general)
        ranker = Ranker(question, lookup, from_vault)
        return Retrieved(
            question, ranker.sought, ranked_with_meaning(ranker, near) if near else ranker.ranked()
        )

    def _absent(
        self, asked: Sequence[KnownProject], stored: Sequence[Project]
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The absent projects among those asked about, or else source folders, and those that are gone."""
        filled = {project.root for project in stored if project.files}
        if asked:
            doubtful = [p.roots for p in asked if p.roots and filled.isdisjoint(p.roots)]
        else:
            doubtful = [(name,) for name in self.store.sources if not self.store.is_present(name)]
        if not doubtful:
            return (), ()
        from vault_tool.sources.presence import Presence
        from vault_tool.storage.seen import load_seen

        seen = load_seen(self.cache.vault_dir.root)
        presence = Presence(self.cache.vault_dir, seen=seen)
        # A project keeps its earlier roots for other clones. This machine knows which one it last had.
        current = (root for roots in doubtful for root in (seen.projects.keys() & roots) or roots)
        absent = tuple(sorted(root for root in current if not presence.is_online(root)))
        return absent, tuple(root for root in absent if presence.is_gone(presence.roots.get(root, "")))

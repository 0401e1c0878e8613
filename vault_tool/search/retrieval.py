"""Finding the passages for a question, within its scope, from files that have not changed since."""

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


class Retriever:
    """Answers from one vault's notes and sources. It opens the passage cache only if there are sources."""

    def __init__(self, cache: Cache, store: PassageStore) -> None:
        self.cache, self._store = cache, store
        stored = store.consult(projects_in) if store.sources else []
        self.projects = known_projects(cache, {p.root: p.title for p in stored if p.title})
        self._titles = {root: project.title for project in self.projects for root in project.roots}

    def scope(self, text: str, project: str | None, *, here: bool = True) -> ProjectScope:
        return scope_of(text, self.projects, project, self._store.folder_of if here else None)

    def title_of(self, passage: Candidate) -> str | None:
        return self._titles.get(passage.root) if passage.root else passage.project

    def retrieve(
        self, scope: ProjectScope, from_vault: list[Candidate], *, sources: bool = True
    ) -> Retrieved:
        """Rank the passages of the sources in scope, together with those given from the vault."""
        if not sources or not self._store.sources:
            return self._rank(scope, None, from_vault, {})
        roots = {root for project in scope.projects for root in project.roots}

        def in_scope(connection: sqlite3.Connection) -> list[Project]:
            return [p for p in projects_in(connection) if p.root in roots or not scope.projects]

        def work(connection: sqlite3.Connection) -> Retrieved:
            projects = in_scope(connection)
            # Among very many files, only the projects that have something to show are looked at again.
            whole = bool(scope.projects) or sum(project.files for project in projects) <= MOST_CHECKED
            checked = {project.root for project in projects if whole or not project.files}
            self._store.refresh(connection, [project for project in projects if project.root in checked])
            while True:
                near = self._near(connection, in_scope(connection), scope)
                with transaction(connection):
                    projects = in_scope(connection)
                    found = self._rank(
                        scope, Lookup(connection, projects, whole=not scope.projects), from_vault, near
                    )
                shown = {ranked.passage.root for ranked in found.ranked} - checked
                checked |= shown
                if not self._store.refresh(
                    connection, [project for project in projects if project.root in shown]
                ):
                    break
            unread = tuple(problems_in(connection, projects))
            return found._replace(unread=unread, offline=self._offline(scope.projects, projects))

        return self._store.consult(work)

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

    def _offline(self, asked: Sequence[KnownProject], stored: Sequence[Project]) -> tuple[str, ...]:
        """The projects asked about, or else the source folders, that are not on this machine."""
        filled = {project.root for project in stored if project.files}
        if asked:
            doubtful = [root for p in asked if filled.isdisjoint(p.roots) for root in p.roots]
        else:
            doubtful = [name for name in self._store.sources if not self._store.is_present(name)]
        if not doubtful:
            return ()
        from vault_tool.sources.presence import Presence

        presence = Presence(self.cache.vault_dir)
        return tuple(sorted(root for root in doubtful if not presence.is_online(root)))

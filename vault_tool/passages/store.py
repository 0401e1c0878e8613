"""The passage cache in `.wiki/`: keeping it fresh, and reading from it."""

import json
import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Self

from vault_tool.index.database import Database, Outdated, Result, transaction
from vault_tool.passages.schema import schema, signature
from vault_tool.passages.stamps import UNSETTLED, is_unchanged
from vault_tool.storage.registers import allowed_secrets, source_folders
from vault_tool.storage.vault_dir import VaultDir

Progress = Callable[[int, int], None]


class Project(NamedTuple):
    """A project, or a source folder with those of its files that are in no project."""

    id: int
    root: str  # source-name, or source-name/relative
    title: str | None  # Its folder's name. None for a source folder that is no project.
    passages: int
    files: int
    stamp: int

    @property
    def source(self) -> str:
        return self.root.partition("/")[0]

    @property
    def prefix(self) -> str:
        """Its path within the source folder, ending in a slash unless it is empty."""
        return f"{self.root}/".partition("/")[2]


class PassageStore:
    """The passages of one vault's sources. For one thread; any number of them may share a vault."""

    def __init__(self, vault_dir: VaultDir) -> None:
        self.vault_dir = vault_dir
        self.sources = source_folders(vault_dir)
        self.folders = {name: os.path.realpath(f.path) for name, f in self.sources.items() if f.path}
        self._database = Database(vault_dir.cache_dir / "passages.sqlite", lambda: schema(vault_dir))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def refresh_all(
        self, roots: Mapping[str, str], progress: Progress = lambda done, total: None
    ) -> list[str]:
        """Take in every change, given the title of each project by its root.

        Returns what was not read, leaving out what the last call knew already.
        """

        def work(connection: sqlite3.Connection) -> list[str]:
            self._is_built(connection)
            self._refresh_all(connection, roots, progress)
            problems = problems_in(connection, projects_in(connection))
            told = set(json.loads(connection.execute("SELECT told FROM state").fetchall()[0][0]))
            if told != set(problems):
                connection.execute("UPDATE state SET told = ?", (json.dumps(problems),))
            return [problem for problem in problems if problem not in told]

        return self._database.run(work) if self.sources or self._database.path.exists() else []

    def problems(self) -> list[str]:
        """What was not read when the files were last looked at. It reads none of them."""

        def work(connection: sqlite3.Connection) -> list[str]:
            return problems_in(connection, projects_in(connection)) if self._is_built(connection) else []

        return self._database.run(work) if self._database.path.exists() else []

    def consult(self, read: Callable[[sqlite3.Connection], Result]) -> Result:
        """Call `read`, after building the cache if it is gone, and again if it turns out to be damaged."""

        def work(connection: sqlite3.Connection) -> Result:
            if not self._is_built(connection):
                from vault_tool.sources.discover import survey

                self._refresh_all(connection, {p.root: p.title for p in survey(self.vault_dir).projects})
            return read(connection)

        return self._database.run(work)

    def discard(self) -> None:
        """Empty the cache, for the next reader to build again."""
        if self._database.path.exists():
            self._database.empty()

    def refresh(
        self, connection: sqlite3.Connection, projects: Collection[Project], progress: Progress | None = None
    ) -> bool:
        """Take in the changed files of these projects. Returns False if none had changed."""
        changed = [project for project in projects if not self._is_fresh(connection, project)]
        if not changed:
            return False
        # A question about unchanged files needs neither the walk nor the redaction.
        from vault_tool.passages.indexer import Indexer
        from vault_tool.sources.walk import PathFilter

        allowed = allowed_secrets(self.vault_dir)
        filters = {name: PathFilter(self.vault_dir, name, Path(path)) for name, path in self.folders.items()}
        with transaction(connection, write=True):
            current = {project.id: project.root for project in projects_in(connection)}
            others = {*self.folders.values(), *map(self.folder_of, current.values())}
            for done, project in enumerate(changed):
                if progress:
                    progress(done, len(changed))
                if current.get(project.id) == project.root:  # Another process may have been here first.
                    Indexer(self.vault_dir, connection, project.id, allowed).update(
                        filters[project.source], project.prefix, others, in_project=bool(project.title)
                    )
        return True

    def folder_of(self, root: str) -> str:
        """Where a project is on this machine, or "" if its source folder is not known here."""
        source, _, relative = root.partition("/")
        return (
            os.path.normpath(os.path.join(self.folders[source], relative)) if source in self.folders else ""
        )

    def is_present(self, source: str) -> bool:
        """Whether a source folder is on this machine, and holds anything."""
        try:
            return bool(os.listdir(self.folders[source]))
        except (KeyError, OSError):
            return False

    def _is_built(self, connection: sqlite3.Connection) -> bool:
        found, folders = connection.execute("SELECT signature, folders FROM state").fetchall()[0]
        if found != signature(self.vault_dir):
            raise Outdated
        return bool(folders == json.dumps(self.folders, sort_keys=True))

    def _is_fresh(self, connection: sqlite3.Connection, project: Project) -> bool:
        rows = connection.execute("SELECT paths FROM watched WHERE id = ?", (project.id,)).fetchall()
        return bool(rows) and is_unchanged(
            self.folders[project.source], rows[0][0].split("\n"), project.stamp
        )

    def _refresh_all(
        self, connection: sqlite3.Connection, roots: Mapping[str, str], progress: Progress | None = None
    ) -> None:
        wanted = {**dict.fromkeys(self.folders), **roots}
        if self._is_built(connection) and wanted == {p.root: p.title for p in projects_in(connection)}:
            self.refresh(connection, projects_in(connection), progress)
            return
        from vault_tool.passages.indexer import Indexer

        with transaction(connection, write=True):
            known = projects_in(connection)
            for project in known:
                if project.root not in wanted:
                    Indexer(self.vault_dir, connection, project.id, frozenset()).remove()
            # A folder that becomes a project, or stops being one, changes the files of the one around it.
            for root in wanted.keys() ^ {project.root for project in known}:
                connection.execute(
                    "UPDATE projects SET stamp = ? WHERE instr(?, root || '/') = 1", (UNSETTLED, root)
                )
            if not self._is_built(connection):
                connection.execute("UPDATE projects SET stamp = ?", (UNSETTLED,))
            connection.executemany(
                "INSERT INTO projects VALUES (NULL, ?, ?, 0, 0, ?, '[]') "
                "ON CONFLICT (root) DO UPDATE SET title = excluded.title",
                [(root, title, UNSETTLED) for root, title in sorted(wanted.items())],
            )
            self.refresh(connection, projects_in(connection), progress)
            connection.execute("UPDATE state SET folders = ?", (json.dumps(self.folders, sort_keys=True),))


def projects_in(connection: sqlite3.Connection) -> list[Project]:
    sql = "SELECT id, root, title, passages, files, stamp FROM projects ORDER BY id"
    return list(map(Project._make, connection.execute(sql)))


def problems_in(connection: sqlite3.Connection, projects: Iterable[Project]) -> list[str]:
    """What could not be read in these projects, as sentences."""
    ids = {project.id for project in projects}
    rows = connection.execute("SELECT id, problems FROM projects WHERE problems != '[]' ORDER BY root")
    return [problem for number, problems in rows if number in ids for problem in json.loads(problems)]

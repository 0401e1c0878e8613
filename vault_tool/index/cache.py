"""The cache in `.wiki/`: everything known about the vault's notes without opening them."""

import sqlite3
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

from vault_tool.index.database import Database, Outdated, Result, transaction
from vault_tool.index.entries import ENTRY_COLUMNS, NoteInfo, StoredLink, entry_from
from vault_tool.index.exclusions import Exclusions
from vault_tool.index.refresh import Progress, Refresher, manifest_generation, read_state
from vault_tool.index.schema import SHADOW, SHADOWED, schema, signature
from vault_tool.index.tokens import name_key
from vault_tool.markdown.resolve import link_key, resolve
from vault_tool.model.declared import using
from vault_tool.model.messages import from_stored, msg
from vault_tool.storage.vault_dir import VaultDir

__all__ = ["Cache", "NoteInfo", "StoredLink"]

_LINKS = "SELECT path, target, anchor, line, kind FROM links JOIN files USING (id)"
_UNDER = "path >= ? AND path < ?"


def _bounds(folder: str) -> tuple[str, str]:
    """Return the range of paths within a folder, for `_UNDER`."""
    folder = folder.strip("/")
    return (f"{folder}/", f"{folder}0") if folder else ("", "\U0010ffff")  # `0` follows `/`.


class Cache:
    """Queries on the indexed notes, names and links of one vault.

    For one thread. Any number of them, in any processes, may share a vault.

    Reading does not look for changed files: `refresh` does. But a cache that is missing, unfinished,
    damaged or outdated is built before it answers.

    The notes that the owner has excluded are in no answer, until `include_excluded` is called.
    """

    def __init__(self, vault_dir: VaultDir) -> None:
        self.vault_dir = vault_dir
        self._database = Database(vault_dir.cache_dir / "cache.sqlite", lambda: schema(vault_dir))
        self._signature = signature(vault_dir)
        self.exclusions = Exclusions(vault_dir)
        self._hiding = self.exclusions.hides_any
        self._skipped: list[str] = []
        self._notices: list[str] = []

    def __enter__(self) -> Self:
        # All reading and writing of pages happens inside this block.
        self._attributes = using(self.vault_dir.attributes)
        self._attributes.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._attributes.__exit__(None, None, None)
        self.close()

    def close(self) -> None:
        self._database.close()

    @property
    def warnings(self) -> list[str]:
        """What the last refresh left out, and whatever else made search fall short."""
        warnings = [*self.exclusions.warnings, *self._skipped, *self._notices]
        if trouble := self._database.trouble:
            warnings.append(
                msg("The cache in .wiki cannot be written ({trouble}), so search is slower.", trouble=trouble)
            )
        return warnings

    @property
    def _manifest(self) -> Path | None:
        return None if self._database.trouble else self.vault_dir.cache_dir / "manifest.json"

    def include_excluded(self) -> None:
        """Answer for excluded notes too. A write must keep their links whole, and a check must cover them."""
        if self._hiding:
            self._hiding = False
            self._database.close()  # The views go with the connection.

    def warn(self, message: str) -> None:
        if message not in self._notices:
            self._notices.append(message)

    def refresh(self, paths: Iterable[str] | None = None, progress: Progress | None = None) -> None:
        """Take in every changed file of the vault, or read exactly these paths again."""
        chosen = None if paths is None else list(dict.fromkeys(paths))
        self._signature = signature(self.vault_dir)
        self._database.run(lambda connection: self._refresh(connection, chosen, progress))

    def rebuild(self, progress: Progress | None = None) -> None:
        self._database.empty()
        self.refresh(progress=progress)

    def _is_complete(self, connection: sqlite3.Connection) -> bool:
        state = read_state(connection)
        if state.signature != self._signature:
            self._signature = signature(self.vault_dir)  # Ours may be the older one.
            if state.signature != self._signature:
                raise Outdated
        return state.complete

    def _refresh(
        self, connection: sqlite3.Connection, paths: list[str] | None, progress: Progress | None
    ) -> None:
        refresher = Refresher(self.vault_dir, connection, self._manifest)
        unwalked = []
        if not self._is_complete(connection) or paths is None:
            unwalked = refresher.whole_vault(progress)
        if paths:
            refresher.files(paths, progress, trust_stamps=False)
        refresher.align_manifest()
        problems = sorted(connection.execute("SELECT path, problem FROM files WHERE problem != ''"))
        self._skipped = [
            msg("{path} is not searched: {problem}.", path=path, problem=from_stored(problem))
            for path, problem in unwalked + problems
            if not self.exclusions.is_unsearched(path)
        ]

    def consult(self, read: Callable[[sqlite3.Connection], Result], *, lock: bool = False) -> Result:
        """Call `read` on one state of the cache, and again if the cache turns out to be damaged."""

        def work(connection: sqlite3.Connection) -> Result:
            for table in SHADOWED if self._hiding else ():
                connection.execute(SHADOW.format(table))
            while True:
                with transaction(connection, write=lock):
                    if self._is_complete(connection):
                        return read(connection)
                self._refresh(connection, None, None)

        return self._database.run(work)

    def _rows(self, sql: str, *values: object, make: Callable[[Any], Result]) -> list[Result]:
        try:
            return self.consult(lambda connection: [make(row) for row in connection.execute(sql, values)])
        except UnicodeEncodeError:  # A name typed in another encoding is the name of nothing here.
            return []

    def _entries(self, condition: str, *values: object) -> list[NoteInfo]:
        sql = f"SELECT {ENTRY_COLUMNS} FROM notes WHERE {condition} ORDER BY path"
        return self._rows(sql, *values, make=entry_from)

    def entry(self, path: str) -> NoteInfo | None:
        return next(iter(self._entries("path = ?", path)), None)

    def entries(self, *, pages_only: bool = False, under: str = "") -> list[NoteInfo]:
        return self._entries(_UNDER + " AND wiki_id != ''" * pages_only, *_bounds(under))

    def of_types(self, types: tuple[str, ...]) -> list[NoteInfo]:
        return self._entries(f"type IN ({', '.join('?' * len(types))})", *types)

    def count_notes(self) -> int:
        """Count the owner's own notes: no pages, raw material or generated files."""
        sql = "SELECT count(*) FROM notes WHERE wiki_id = '' AND level = 1"
        return self._rows(sql, make=lambda row: int(row[0]))[0]

    def versions(self, under: str = "") -> dict[str, str]:
        return dict(
            self._rows(f"SELECT path, version FROM notes WHERE {_UNDER}", *_bounds(under), make=tuple)
        )

    def with_id(self, wiki_id: str) -> list[NoteInfo]:
        return self._entries("wiki_id = ? AND wiki_id != ''", wiki_id)

    def named(self, name: str) -> list[NoteInfo]:
        """The notes with this title, alias or file name, whatever the case and width."""
        return self._entries("id IN (SELECT id FROM names WHERE kind = 'name' AND name = ?)", name_key(name))

    def paths_for(self, key: str) -> list[str]:
        return self._rows("SELECT path FROM files WHERE key = ? ORDER BY path", key, make=lambda row: row[0])

    def resolve(self, target: str, source_path: str, kind: str = "wiki") -> list[str]:
        return list(resolve(target, source_path, self.paths_for(link_key(target or source_path)), kind))

    def _links(self, condition: str, *values: object) -> list[StoredLink]:
        return self._rows(f"{_LINKS} WHERE {condition} ORDER BY path, number", *values, make=StoredLink._make)

    def links_from(self, path: str) -> list[StoredLink]:
        return self._links("path = ?", path)

    def links_keyed(self, key: str) -> list[StoredLink]:
        return self._links("links.key = ?", key)

    def anchored_links(self, path: str) -> list[StoredLink]:
        """The links to a heading or block that stand in this note, or that name a file of its name."""
        condition = "anchor != '' AND (links.id = (SELECT id FROM files WHERE path = ?) OR links.key = ?)"
        return self._links(condition, path, link_key(path))

    def links_to(self, path: str) -> list[StoredLink]:
        key = link_key(path)
        candidates = self.paths_for(key)
        return [
            link
            for link in self.links_keyed(key)
            if path in resolve(link.target, link.source, candidates, link.kind)
        ]

    def all_links(self) -> list[StoredLink]:
        return self._links("1")

    def generations(self) -> tuple[str, str]:
        """The cache's generation and the manifest's."""

        def read(connection: sqlite3.Connection) -> tuple[str, str]:
            own = read_state(connection).generation
            return own, manifest_generation(self._manifest) if self._manifest else own

        own, listed = self.consult(read)
        # A writer puts the manifest down just before it commits, so a difference counts only under its lock.
        return (own, listed) if own == listed else self.consult(read, lock=True)

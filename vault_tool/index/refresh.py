"""Bringing the cache, and the manifest that names its generation, up to date with the vault."""

import json
import os
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from vault_tool.index.database import Unwritable, transaction
from vault_tool.index.schema import LAST_INDEX
from vault_tool.index.walk import walk
from vault_tool.storage.vault_dir import VaultDir

Progress = Callable[[int, int], None]

_BATCH = 500  # Files in a transaction: at most this much work is repeated after a kill.


class State(NamedTuple):
    """The single row of the cache's `state` table."""

    signature: str = ""
    birth: str = ""  # New whenever the cache is emptied.
    generation: str = ""  # New whenever its contents change.
    complete: bool = False  # The whole vault has been read since its birth.


def read_state(connection: sqlite3.Connection) -> State:
    return State(
        *connection.execute("SELECT signature, birth, generation, complete FROM state").fetchone() or ()
    )


def manifest_generation(manifest: Path) -> str:
    try:
        return str(json.loads(manifest.read_bytes())["generation"])
    except (OSError, ValueError, LookupError, TypeError):
        return ""


class Refresher:
    """Finds changed files, and indexes them in batches."""

    def __init__(self, vault_dir: VaultDir, connection: sqlite3.Connection, manifest: Path | None) -> None:
        self._vault_dir = vault_dir
        self._connection = connection
        self._manifest = manifest

    def whole_vault(self, progress: Progress | None) -> list[tuple[str, str]]:
        """Index every changed file. Return the paths that could not be walked, each with the reason."""
        while True:
            before = read_state(self._connection)
            listing = walk(self._vault_dir)
            totals = self._connection.execute("SELECT files, stamps FROM totals").fetchone()
            if totals != (len(listing.stamps), sum(listing.stamps)):
                found = dict(zip(listing.paths(), listing.stamps, strict=True))
                kept = dict(self._connection.execute("SELECT path, stamp FROM files"))
                changed = [path for path, stamp in found.items() if kept.get(path) != stamp]
                self.files([*(kept.keys() - found.keys()), *sorted(changed)], progress, trust_stamps=True)
            if not before.complete:
                self._connection.execute(LAST_INDEX)
                self._connection.execute("UPDATE state SET complete = 1 WHERE birth = ?", (before.birth,))
            if read_state(self._connection).birth == before.birth:  # Or another process emptied it meanwhile.
                return listing.left_out

    def files(self, paths: list[str], progress: Progress | None, *, trust_stamps: bool) -> None:
        from vault_tool.index.indexer import Indexer  # Most searches find nothing changed.

        indexer = Indexer(self._vault_dir, self._connection)
        for start in range(0, len(paths), _BATCH):
            with transaction(self._connection, write=True):
                if indexer.update(paths[start : start + _BATCH], trust_stamps=trust_stamps):
                    self._connection.execute("UPDATE state SET generation = ?", (os.urandom(8).hex(),))
                    self.align_manifest()
            if progress:
                progress(min(start + _BATCH, len(paths)), len(paths))

    def align_manifest(self) -> None:
        """Write the cache's generation to the manifest, if they differ."""
        if (
            not self._manifest
            or manifest_generation(self._manifest) == read_state(self._connection).generation
        ):
            return
        with transaction(self._connection, write=True):  # The lock keeps two processes from crossing.
            try:
                self._manifest.unlink(missing_ok=True)
                self._manifest.write_text(json.dumps({"generation": read_state(self._connection).generation}))
            except OSError as error:
                raise Unwritable(error.strerror) from None

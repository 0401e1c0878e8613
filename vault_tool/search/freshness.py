"""Keeping the cache, and the manifest that names its generation, level with the vault."""

import json
import os
import sqlite3
from collections.abc import Callable
from pathlib import Path

from vault_tool.search.database import Unwritable, transaction
from vault_tool.search.walk import walk
from vault_tool.storage.home import Home

Progress = Callable[[int, int], None]

_BATCH = 500  # Files in a transaction: at most this much work is repeated after a kill.


def generation(connection: sqlite3.Connection) -> str:
    return str(connection.execute("SELECT generation FROM state").fetchall()[0][0])


def manifest_generation(manifest: Path) -> str:
    try:
        return str(json.loads(manifest.read_bytes())["generation"])
    except (OSError, ValueError, LookupError, TypeError):
        return ""


def align_manifest(connection: sqlite3.Connection, manifest: Path) -> None:
    """Call this under the write lock, which is what keeps two processes from crossing."""
    if manifest_generation(manifest) != (current := generation(connection)):
        manifest.unlink(missing_ok=True)
        manifest.write_text(json.dumps({"generation": current}) + "\n")


class Refresher:
    def __init__(self, home: Home, connection: sqlite3.Connection, manifest: Path | None) -> None:
        self._home = home
        self._connection = connection
        self._manifest = manifest

    def whole_vault(self, progress: Progress | None) -> list[str]:
        """Returns warnings about what could not be walked."""
        kept = dict(self._connection.execute("SELECT path, stamp FROM files"))
        found, warnings = walk(self._home)
        if found != kept:
            changed = [path for path, stamp in found.items() if kept.get(path) != stamp]
            self.files([*(kept.keys() - found.keys()), *sorted(changed)], progress, trust_stamps=True)
        return warnings

    def files(self, paths: list[str], progress: Progress | None, *, trust_stamps: bool) -> None:
        from vault_tool.search.indexer import Indexer  # Its parsers are slow to import, and seldom needed.

        indexer = Indexer(self._home, self._connection)
        for start in range(0, len(paths), _BATCH):
            with transaction(self._connection, write=True):
                if indexer.update(paths[start : start + _BATCH], trust_stamps=trust_stamps):
                    self._connection.execute("UPDATE state SET generation = ?", (os.urandom(8).hex(),))
                    self._align()
            if progress:
                progress(min(start + _BATCH, len(paths)), len(paths))

    def finish(self) -> None:
        complete, current = self._connection.execute("SELECT complete, generation FROM state").fetchall()[0]
        if not complete or (self._manifest and manifest_generation(self._manifest) != current):
            with transaction(self._connection, write=True):
                self._connection.execute("UPDATE state SET complete = 1 WHERE NOT complete")
                self._align()

    def _align(self) -> None:
        if self._manifest:
            try:
                align_manifest(self._connection, self._manifest)
            except OSError as error:
                raise Unwritable(error.strerror) from None

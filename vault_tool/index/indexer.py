"""Writing files into the cache. A file's rows and its stamp change together, so a kill loses nothing."""

import os
import sqlite3
from collections.abc import Iterable

from vault_tool.index.entries import NoteFile
from vault_tool.index.exclusions import Exclusions
from vault_tool.index.schema import INSERT, NOTE_TABLES
from vault_tool.index.walk import UNSETTLED, Finder, holds_links, settled_stamp, stamp_of
from vault_tool.markdown.resolve import link_key
from vault_tool.model.digests import version_of
from vault_tool.model.messages import msg
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.vault_dir import VaultDir

MOST_BYTES = 10_000_000
# Reading, parsing and inserting each go faster for a hundred notes in a row than by turns.
_BATCH_CHARACTERS = 300_000  # Characters.


class Indexer:
    """Reads changed files and replaces their rows in the cache."""

    def __init__(self, vault_dir: VaultDir, connection: sqlite3.Connection) -> None:
        self._vault_dir = vault_dir
        self._connection = connection
        self._allowed = allowed_secrets(vault_dir)
        self._exclusions = Exclusions(vault_dir)
        self._finder = Finder(vault_dir)
        self._waiting: list[NoteFile] = []
        self._waiting_size = 0

    def update(self, paths: Iterable[str], *, trust_stamps: bool) -> bool:
        """Bring these paths up to date, under the caller's write lock. Says whether any had changed."""
        changed = False
        for path in dict.fromkeys(paths):
            changed |= self._update(path, trust_stamps)
            if self._waiting_size > _BATCH_CHARACTERS:
                self._add_notes()
        self._add_notes()
        return changed

    def _update(self, path: str, trust_stamps: bool) -> bool:
        run = self._connection.execute
        known = run(
            "SELECT id, stamp, version FROM files LEFT JOIN main.notes USING (id) WHERE files.path = ?",
            (path,),
        ).fetchone()
        status = self._finder.status(path)
        if status is None:
            if known:
                self._forget(known[0])
            return bool(known)
        if not holds_links(path):
            if not known:
                self._add_file(path, stamp_of(path))
            return not known
        if known and trust_stamps and known[1] == stamp_of(path, status):
            return False  # Another process was quicker.
        return self._read(path, status, known)

    def _read(self, path: str, status: os.stat_result, known: tuple[int, int, str] | None) -> bool:
        stamp, version, text, problem = settled_stamp(path, status), "", "", ""
        try:
            if status.st_size > MOST_BYTES:
                problem = msg("it is larger than {most_bytes} MB", most_bytes=MOST_BYTES // 1000000)
            else:
                with open(f"{self._vault_dir.root}/{path}", "rb", buffering=0) as file:
                    content = file.read()
                version, text = version_of(content), content.decode("utf-8-sig")
        except UnicodeDecodeError:
            problem = msg("it is not UTF-8")
        except OSError as error:
            stamp, problem = UNSETTLED, str(error.strerror)
        if known and known[2] == version:
            run = self._connection.execute
            run("UPDATE files SET stamp = ? WHERE id = ?", (stamp, known[0]))
            run("UPDATE main.notes SET modified = ? WHERE id = ?", (status.st_mtime, known[0]))
            return False
        if known:
            self._forget(known[0])
        file_id = self._add_file(path, stamp, problem)
        if not problem:
            self._waiting.append(NoteFile(file_id, path, version, status.st_mtime, text))
            self._waiting_size += len(text)
        return True

    def _forget(self, file_id: int) -> None:
        for table in ("files", *NOTE_TABLES):
            self._connection.execute(f"DELETE FROM main.{table} WHERE id = ?", (file_id,))
        self._connection.execute("DELETE FROM words WHERE rowid = ?", (file_id,))

    def _add_file(self, path: str, stamp: int, problem: str = "") -> int:
        row = (path, link_key(path), stamp, problem)
        return self._connection.execute(f"{INSERT} files VALUES (NULL, ?, ?, ?, ?)", row).lastrowid or 0

    def _add_notes(self) -> None:
        if self._waiting:
            from vault_tool.index.rows import insert_notes  # Slow to import, and no stamp needs it.

            insert_notes(
                self._connection, self._waiting, self._vault_dir.layout, self._allowed, self._exclusions
            )
            self._waiting, self._waiting_size = [], 0

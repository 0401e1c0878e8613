"""A disposable SQLite file: whatever is wrong with it, the work is done again on a new one, or in memory."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from json import JSONDecodeError
from pathlib import Path
from typing import TypeVar

from vault_tool.model.errors import WikiError

Result = TypeVar("Result")

_PATIENCE = 900  # Seconds to wait for another process, which may be indexing a very large vault.
_UNWRITABLE = (
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_IOERR,
)
_NEW_FILES = 3  # Tried before the disk is given up on.


class Outdated(sqlite3.DatabaseError):
    """The file was made by other code, or for other settings."""


class Unwritable(sqlite3.DatabaseError):
    """A file that belongs with the database cannot be written."""

    sqlite_errorcode = sqlite3.SQLITE_READONLY


class Database:
    """One connection, for one thread. The file is not touched until there is work."""

    def __init__(self, path: Path, schema: Callable[[], str]) -> None:
        self.path = path
        self.trouble = ""  # Why the file cannot be written, once the work has moved to memory.
        self._schema = schema
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._running = False

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def run(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """Call `work`, which must be safe to repeat. In a nested call, the outermost one is repeated."""
        if self._running and self._connection:
            return work(self._connection)
        self._running = True
        try:
            return self._persist(work)
        finally:
            self._running = False

    def _persist(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        failures = 0
        while True:
            try:
                return work(self._connection or self._connect())
            except sqlite3.ProgrammingError:
                raise
            # Damage inside a row shows only when its text is decoded.
            except (sqlite3.DatabaseError, UnicodeDecodeError, JSONDecodeError) as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code == sqlite3.SQLITE_BUSY:
                    raise WikiError("Another process has held the cache for too long.") from None
                if self.trouble:
                    raise
                self.close()
                failures += 1
                if failures > _NEW_FILES or (code in _UNWRITABLE and self._is_same_file()):
                    self.trouble = str(error)
                elif self._is_same_file():  # Otherwise another process has replaced it already.
                    self.discard()

    def _find_inode(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except OSError:
            return None

    def _is_same_file(self) -> bool:
        return self._inode == self._find_inode()

    def discard(self) -> None:
        self.close()
        try:
            self.path.unlink(missing_ok=True)
        except OSError as error:
            self.trouble = str(error.strerror)

    def _connect(self) -> sqlite3.Connection:
        if not self.trouble:
            self._prepare_folder()
        # A rollback journal, unlike a write-ahead log, lets the file be replaced while others have it open,
        # and lets a read-only vault be read.
        connection = sqlite3.connect(
            ":memory:" if self.trouble else self.path, _PATIENCE, isolation_level=None
        )
        self._connection, self._inode = connection, self._find_inode()
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA secure_delete = FAST")
        if not self._schema_in(connection):
            with transaction(connection, write=True):
                if not self._schema_in(connection):
                    for statement in self._schema().split(";"):
                        connection.execute(statement)
        return connection

    @staticmethod
    def _schema_in(connection: sqlite3.Connection) -> bool:
        return bool(connection.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchall())

    def _prepare_folder(self) -> None:
        folder = self.path.parent
        try:
            if folder.is_symlink() or self.path.is_symlink():  # A cloned vault must not aim our writes.
                self.trouble = "it is a symbolic link"
            elif not os.path.lexists(folder / ".gitignore"):
                folder.mkdir(exist_ok=True)
                (folder / ".gitignore").write_text("*\n")
        except OSError as error:
            self.trouble = str(error.strerror)


@contextmanager
def transaction(connection: sqlite3.Connection, *, write: bool = False) -> Iterator[None]:
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    try:
        yield
        connection.execute("COMMIT")
    except BaseException:
        with suppress(sqlite3.Error):
            connection.execute("ROLLBACK")
        raise

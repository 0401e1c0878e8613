"""A disposable SQLite file: whatever is wrong with it, the work is done again on an empty one, or in memory.

It has a rollback journal. A write-ahead log would double the writes of a first run, and could not be read
in a read-only vault.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from json import JSONDecodeError
from pathlib import Path
from typing import TypeVar

from vault_tool.index.sqlite_support import require_sqlite
from vault_tool.model.errors import WikiError
from vault_tool.model.messages import msg
from vault_tool.storage.platform import hold

Result = TypeVar("Result")

_BUSY_TIMEOUT = 900  # Seconds to wait for another process, which may be indexing a very large vault.
_TRIES_ON_DISK = 3
_TRIES = 5
_PAGE_SIZE = "PRAGMA page_size = 16384;"
_PRAGMAS = f"{_PAGE_SIZE} PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST"
# A reader seldom needs a page twice, and fresh memory costs it more than a second read.
_ROOM_TO_WRITE = "PRAGMA cache_size = -16000"


class Outdated(sqlite3.DatabaseError):
    """The file was made by other code, or for other settings."""


class Unwritable(sqlite3.DatabaseError):
    """A file that belongs with the database cannot be written."""


class Database:
    """A SQLite connection for one thread, opened on first use and rebuilt when damaged."""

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
            return self._run_with_retries(work)
        finally:
            self._running = False

    def _run_with_retries(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """Run `work`; after a database error, retry on an emptied file and then in memory."""
        for tries in range(1, _TRIES + 1):
            if self._was_replaced():
                self.close()
            try:
                return work(self._connection or self._connect())
            except sqlite3.ProgrammingError:
                raise
            # Damage inside a row shows only when its text is decoded.
            except (sqlite3.DatabaseError, UnicodeDecodeError, JSONDecodeError) as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code == sqlite3.SQLITE_BUSY or tries == _TRIES:
                    raise WikiError(
                        msg(
                            "The cache in {name} cannot be used: {error}.",
                            name=self.path.parent.name,
                            error=error,
                        )
                    ) from error
                needs_memory = (
                    code == sqlite3.SQLITE_FULL or isinstance(error, Unwritable) or tries >= _TRIES_ON_DISK
                )
                if needs_memory and not self.trouble:
                    self._move_to_memory(str(error))
                elif not self._was_replaced():
                    self.empty()
        raise AssertionError("The last try returns or raises.")

    def _find_inode(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except OSError:
            return None

    def _was_replaced(self) -> bool:
        return self._connection is not None and not self.trouble and self._inode != self._find_inode()

    def _move_to_memory(self, trouble: str) -> None:
        self.close()
        self.trouble = trouble

    def empty(self) -> None:
        """Reset the database, in place if SQLite still can, because that respects others' locks."""
        try:
            with closing(sqlite3.connect(":memory:")) as blank:
                blank.executescript(_PAGE_SIZE + self._schema())
                blank.backup(self._connection or self._connect())
        except sqlite3.DatabaseError:
            try:
                if not self.trouble:
                    self._remove_file()
            except OSError as error:
                self.trouble = str(error.strerror)
            self.close()

    def _remove_file(self) -> None:
        """Delete the database file under a lock.

        One process at a time, or a second would remove the new file that the first is filling.
        """
        with suppress(FileNotFoundError), open(self.path.with_name(".gitignore"), "rb") as turn:
            hold(turn)
            if not self._was_replaced():
                self.close()
                self.path.unlink()

    def _connect(self) -> sqlite3.Connection:
        require_sqlite()
        if not self.trouble:
            self._prepare_folder()
        inode = self._find_inode()  # First, so that a file which is replaced meanwhile counts as replaced.
        connection = sqlite3.connect(
            ":memory:" if self.trouble else self.path, _BUSY_TIMEOUT, isolation_level=None
        )
        self._connection, self._inode = connection, inode or self._find_inode()
        if self.trouble:
            self._copy_file_into(connection)
        connection.executescript(_PRAGMAS)
        if _is_blank(connection):
            with transaction(connection, write=True):
                for statement in self._schema().split(";\n") if _is_blank(connection) else ():
                    connection.execute(statement)
        return connection

    def _copy_file_into(self, memory: sqlite3.Connection) -> None:
        """Load the file into memory, so that what was indexed need not be read again."""
        with (
            suppress(sqlite3.DatabaseError),
            closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True)) as file,
        ):
            file.backup(memory)

    def _prepare_folder(self) -> None:
        folder = self.path.parent
        try:
            if folder.is_symlink() or self.path.is_symlink():  # A cloned vault must not aim our writes.
                self.trouble = msg("it is a symbolic link")
            elif not os.path.lexists(folder / ".gitignore"):
                folder.mkdir(exist_ok=True)
                (folder / ".gitignore").write_text("*\n")
        except OSError as error:
            self.trouble = str(error.strerror)


def _is_blank(connection: sqlite3.Connection) -> bool:
    return not connection.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchall()


@contextmanager
def transaction(connection: sqlite3.Connection, *, write: bool = False) -> Iterator[None]:
    """Run a block in a transaction, or in the one that is already open."""
    if connection.in_transaction:
        yield
        return
    if write:
        connection.execute(_ROOM_TO_WRITE)
    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    try:
        yield
        connection.execute("COMMIT")
    except BaseException:
        with suppress(sqlite3.Error):
            connection.execute("ROLLBACK")
        raise

"""Check that Python's SQLite has the features that the cache uses."""

import sqlite3
from contextlib import closing
from functools import cache

from vault_tool.model.errors import WikiError
from vault_tool.model.messages import msg

MINIMUM_VERSION = (3, 32)  # For `iif`.
_PROBES = {
    "FTS5": "CREATE VIRTUAL TABLE probe USING fts5 (text)",
    "JSON": "SELECT value FROM json_each('[]')",
}
_HINT = msg("Install `wiki` with another Python, such as one from python.org or `uv python install`.")


@cache
def require_sqlite() -> None:
    """Raise if SQLite is too old or lacks an extension, which would otherwise look like a damaged cache."""
    found = msg("This Python has SQLite {sqlite_version}", sqlite_version=sqlite3.sqlite_version)
    if sqlite3.sqlite_version_info < MINIMUM_VERSION:
        needed = ".".join(map(str, MINIMUM_VERSION))
        raise WikiError(
            msg("{found}, and `wiki` needs {needed} or later.", found=found, needed=needed), hint=_HINT
        )
    with closing(sqlite3.connect(":memory:")) as connection:
        for extension, statement in _PROBES.items():
            try:
                connection.execute(statement)
            except sqlite3.OperationalError as error:
                raise WikiError(
                    msg(
                        "{found} without the {extension} extension, which `wiki` needs.",
                        found=found,
                        extension=extension,
                    ),
                    hint=_HINT,
                ) from error

"""Reading the passage cache: which passages hold a word, and what a passage says."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from vault_tool.passages.headings import SEPARATOR
from vault_tool.passages.roles import Role
from vault_tool.passages.schema import (
    COMMITS,
    LAST_PASSAGE,
    PROJECT_SHIFT,
    id_range,
    pairs_in,
    role_number,
)
from vault_tool.passages.store import Project


class Candidate(NamedTuple):
    """A passage of a source or of the vault, loaded to be ranked."""

    id: int  # Negative for one from the vault.
    role: Role
    root: str  # Of its project or source folder. Empty for one from the vault.
    path: str  # Within the root, or the vault.
    line: int
    heading: str
    text: str
    lead_line: int = 0
    lead: str = ""
    place: str = ""
    project: str | None = None  # Only for one from the vault, like the label.
    label: str = ""
    aside: bool = False  # A fact that its project's main page leaves out as minor or unsure.
    component: str = ""  # Of a fact that is not the project's own.

    @property
    def full_path(self) -> str:
        return f"{self.root}/{self.path}" if self.root else self.path

    @property
    def defines(self) -> list[str]:
        """The names in the heading path whose definition or section starts in this passage."""
        names = self.heading.replace(SEPARATOR, ", ").split(", ")
        return [name for name in names if name in self.text] if self.lead_line >= self.line else []


class Lookup:
    """Looks words up in the passages of some projects, or of all."""

    def __init__(self, connection: sqlite3.Connection, projects: Sequence[Project], *, whole: bool) -> None:
        self._run = connection.execute
        self._roots = {project.id: project.root for project in projects}
        self._ranges = [(0, (1 << 63) - 1)] if whole else [id_range(project.id) for project in projects]
        self.passages = sum(project.passages for project in projects)
        sql = "SELECT id, passages, path FROM files WHERE id BETWEEN ? AND ?"
        files = [row for span in self._ranges for row in self._run(sql, span)]
        self.sizes: dict[int, int] = {file: passages for file, passages, _ in files}
        self._paths: dict[int, str] = {file: path for file, _, path in files}

    def place(self, number: int) -> tuple[str, str, int]:
        """Where a passage is, in a form that sorts."""
        return (
            self._roots[number >> PROJECT_SHIFT],
            self._paths[number & ~LAST_PASSAGE],
            number & LAST_PASSAGE,
        )

    def holders(self, tokens: str, *, in_heading: bool = False) -> list[int]:
        """The ids of the passages, and of the files' paths, that hold all these tokens."""
        # Tokens hold no quotes, so a question can never become FTS5 syntax.
        words = [word for word in tokens.split() if word != "_"]
        pairs = pairs_in(f" {tokens} ")
        terms = " AND ".join(f'"{term}"' for term in pairs + [w for w in words if w not in "".join(pairs)])
        sql = "SELECT json_group_array(rowid) FROM words(?) WHERE rowid BETWEEN ? AND ?"
        query = f"heading : ({terms})" if in_heading else terms
        rows = (self._run(sql, (query, *span)).fetchall() for span in self._ranges if terms)
        return [number for row in rows for number in json.loads(row[0][0])]

    def has_chinese(self) -> bool:
        return len(self.holders("的")) > 1

    def load(self, ids: Iterable[int]) -> list[Candidate]:
        rows = self._run(
            "SELECT passages.id, files.path, line, heading, text, lead_line, lead, place FROM json_each(?) "
            f"JOIN passages ON passages.id = value JOIN files ON files.id = value & ~{LAST_PASSAGE}",
            (json.dumps(list(ids)),),
        )
        return [self._candidate(*row) for row in rows]

    def openings(self, role: Role, most: int) -> list[int]:
        """The ids of the first passages of each file with this role."""
        files = [(file, count) for file, count in self.sizes.items() if role_number(file) == role]
        return [file + number for file, count in files for number in range(1, min(count, most) + 1)]

    def _candidate(self, number: int, *row: Any) -> Candidate:
        found = Candidate(number, Role(role_number(number)), self._roots[number >> PROJECT_SHIFT], *row)
        return (
            found._replace(path=f"{found.path}/{found.heading}", heading="")
            if found.path == COMMITS
            else found
        )

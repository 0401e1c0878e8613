"""The page tree. A note's parent is the page that its header names, or else its folder."""

import functools
import json
import posixpath
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf, isfinite

from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.entries import ENTRY_COLUMNS, entry_from
from vault_tool.index.schema import CURRENT
from vault_tool.markdown.header import Header
from vault_tool.markdown.links import find_links
from vault_tool.markdown.resolve import link_key, resolve
from vault_tool.model import memory
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.storage.layout import fold

SORTS = ("manual", "title", "updated")
# Asked for twice, a key comes back as JSON whatever its kind.
_SHOWN = f"""
SELECT path, modified,
    CASE WHEN instr(fields, '"parent"') THEN json_extract(fields, '$.parent', '$.parent') END
FROM notes JOIN places USING (id) WHERE place = {CURRENT} AND notes.level IN (1, 2)
"""


@dataclass(frozen=True)
class Node:
    """A page, note or folder in the tree."""

    path: str  # A folder's ends with a slash.
    title: str
    type: str  # `folder` for a folder, and empty for most notes.
    has_children: bool
    pinned: bool = False
    order: float | None = None
    modified: float = 0.0  # Seconds since the epoch; for a folder, its newest note's.

    @property
    def folder(self) -> bool:
        return self.path.endswith("/")


def children(cache: Cache, parent: str | None = None, sort: str = "manual") -> list[Node]:
    """One level. `parent` is the path of a page or a folder, and None for the top."""
    return Tree(cache).children(parent, sort)


class Tree:
    """The parent of every note. The rest of a note is read only when it is listed."""

    def __init__(self, cache: Cache) -> None:
        self._cache, evolution = cache, f"{cache.vault_dir.layout.evolution}/"
        rows = cache.consult(lambda connection: connection.execute(_SHOWN).fetchall())
        self._modified = {path: modified for path, modified, _ in rows if not path.startswith(evolution)}
        self._parents = self._named_parents([(path, named) for path, _, named in rows if named])
        self._below: dict[str, list[str]] = {}
        for path, modified in list(self._modified.items()):
            self._place(path, modified)

    def _named_parents(self, rows: list[tuple[str, str]]) -> dict[str, str]:
        paths_for, target_of = functools.cache(self._cache.paths_for), functools.cache(_target_of)
        parents = {}
        for path, named in rows:
            if path in self._modified and (target := target_of(named)):
                found = resolve(target, path, paths_for(link_key(target)))
                if len(found) == 1 and found[0] in self._modified:
                    parents[path] = found[0]
        reached: dict[str, str] = {}
        for start in sorted(parents):  # A circle made by hand is cut, so that its pages stay in sight.
            at = start
            while at in parents and at not in reached:
                reached[at], at = start, parents[at]
            if reached.get(at) == start:
                del parents[at]
        return parents

    def _place(self, path: str, modified: float) -> None:
        parent = self.parent_of(path)
        self._below.setdefault(parent, []).append(path)
        while parent.endswith("/") and modified > self._modified.get(parent, -inf):
            if parent not in self._modified:
                self._below.setdefault(self.parent_of(parent), []).append(parent)
            self._modified[parent], parent = modified, self.parent_of(parent)

    def parent_of(self, path: str) -> str:
        """Return the parent page or folder, or an empty string at the top."""
        return self._parents.get(path) or path[: path.rfind("/", 0, -1) + 1]

    def children(self, parent: str | None, sort: str = "manual") -> list[Node]:
        if sort not in SORTS:
            raise BadInput(
                msg("The tree cannot be sorted by “{sort}”.", sort=sort),
                hint=msg("Choose {sorts}.", sorts=", ".join(SORTS)),
            )
        parent = parent or ""
        paths = self._below.get(parent) or self._below.get(f"{parent}/", [])
        nodes = [
            Node(path, posixpath.basename(path[:-1]), "folder", True, modified=self._modified[path])
            for path in paths
            if path.endswith("/")
        ]
        nodes += [self._node(e) for e in self._cache.consult(lambda connection: _entries(connection, paths))]
        return sorted(
            nodes, key=lambda n: (not n.pinned, not n.folder, _RANKS[sort](n), fold(n.title), n.path)
        )

    def _node(self, entry: NoteInfo) -> Node:
        pinned, below = memory.is_pinned(entry.fields), entry.path in self._below
        return Node(entry.path, entry.title, entry.type, below, pinned, _order(entry), entry.modified)

    def walk(self, sort: str = "manual") -> Iterator[tuple[int, Node]]:
        """Every node with its depth, each parent before its children."""
        stack = [(0, node) for node in reversed(self.children(None, sort))]
        while stack:
            depth, node = stack.pop()
            yield depth, node
            if node.has_children:
                stack += [(depth + 1, child) for child in reversed(self.children(node.path, sort))]


_RANKS: dict[str, Callable[[Node], float]] = {
    "manual": lambda node: inf if node.order is None else node.order,
    "title": lambda node: 0,
    "updated": lambda node: -node.modified,
}


def _entries(connection: sqlite3.Connection, paths: list[str]) -> list[NoteInfo]:
    sql = f"SELECT {ENTRY_COLUMNS} FROM notes WHERE path IN (SELECT value FROM json_each(?))"
    return [entry_from(row) for row in connection.execute(sql, [json.dumps(paths)])]


def _target_of(named: str) -> str:
    """Return the link target in a JSON `parent` field: a quoted or bare link, or a plain name."""
    texts = Header({"parent": json.loads(named)[0]}).texts("parent")
    return next((link.target for link in find_links(texts[0])), texts[0]) if texts else ""


def _order(entry: NoteInfo) -> float | None:
    try:
        order = float(entry.fields["order"])
    except (KeyError, TypeError, ValueError):
        return None
    return order if isfinite(order) else None

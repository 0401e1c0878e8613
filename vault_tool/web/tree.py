"""The page tree between requests, and the part of it that the sidebar shows."""

from collections.abc import Collection
from copy import copy
from pathlib import Path
from typing import NamedTuple

from vault_tool.index.cache import Cache
from vault_tool.pages.tree import Node, Tree

MOST_ROWS = 100  # Of one level, at a time.


class _KeptTree(Tree):
    def over(self, cache: Cache) -> Tree:
        """Return this tree reading from the request's own cache, since a cache belongs to one thread."""
        twin = copy(self)
        twin._cache = cache
        return twin


class Trees:
    """Keeps each vault's page tree, and rebuilds it only when the vault's cache has changed."""

    def __init__(self) -> None:
        self._kept: dict[Path, tuple[str, _KeptTree]] = {}

    def of(self, cache: Cache) -> Tree:
        generation, kept = cache.generations()[0], self._kept.get(cache.vault_dir.root)
        if kept is None or kept[0] != generation:
            kept = self._kept[cache.vault_dir.root] = generation, _KeptTree(cache)
        return kept[1].over(cache)


class Level(NamedTuple):
    parent: str
    rows: list[tuple[Node, "Level | None"]]
    more: int  # How many follow the last one that is listed in order.
    next_offset: int


def ancestors(tree: Tree, path: str) -> list[str]:
    """List the paths above a page in the tree, from the top down."""
    found: list[str] = []
    while path := tree.parent_of(path):
        found.insert(0, path)
    return found


def level(tree: Tree, parent: str, sort: str, trail: Collection[str] = (), offset: int = 0) -> Level:
    """List one level of the tree, and the levels below the nodes of `trail`.

    Those nodes are shown wherever they stand.
    """
    nodes, end = tree.children(parent, sort), offset + MOST_ROWS
    shown = nodes[offset:end] + [node for node in nodes[end:] if node.path in trail]
    rows = [
        (node, level(tree, node.path, sort, trail) if node.has_children and node.path in trail else None)
        for node in shown
    ]
    return Level(parent, rows, max(len(nodes) - end, 0), end)

"""Grouping modules into pages. The number of pages is bounded, however large the repository."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from vault_tool.repomap.scan import Module

ROWS = 300  # Symbols on a page, doubled for as long as that gives too many pages.
MOST_PAGES = 24


class Group(NamedTuple):
    """The modules that share one page of symbols."""

    folder: str  # Empty for the root, else with a trailing slash.
    part: int  # From 1. A folder that cannot be split by its subfolders takes several pages.
    modules: list[Module]

    @property
    def key(self) -> str:
        return f"./{self.folder}{self.part if self.part > 1 else ''}"


def rows_of(modules: Sequence[Module]) -> int:
    return sum(len(module.symbols) for module in modules)


def group_modules(modules: Sequence[Module]) -> list[Group]:
    listed, limit = [module for module in modules if module.symbols], ROWS
    while len(groups := _split("", listed, limit)) > MOST_PAGES:
        limit *= 2
    return groups


def _split(folder: str, modules: list[Module], limit: int) -> list[Group]:
    """Give the largest subfolders pages of their own, until what is left fits."""
    below = defaultdict(list)
    for module in modules:
        name, nested, _ = module.path.removeprefix(folder).partition("/")
        if nested:
            below[f"{folder}{name}/"].append(module)
    groups, left = [], rows_of(modules)
    for child, members in sorted(below.items(), key=lambda entry: (-rows_of(entry[1]), entry[0])):
        if left <= limit or rows_of(members) < limit // 5:
            break
        # A few leftovers do not deserve a page, and stay with this folder.
        own = [g for g in _split(child, members, limit) if g.part > 1 or rows_of(g.modules) >= limit // 10]
        placed = {module.path for group in own for module in group.modules}
        groups += own
        modules = [module for module in modules if module.path not in placed]
        left = rows_of(modules)
    return sorted([*groups, *_parts(folder, modules, limit)], key=lambda group: group[:2])


def _parts(folder: str, modules: list[Module], limit: int) -> list[Group]:
    parts: list[Group] = []
    room = 0
    for module in modules:
        if not parts or len(module.symbols) > room:
            parts.append(Group(folder, len(parts) + 1, []))
            room = limit * 3 // 2  # Some slack, so that a folder just past the limit stays whole.
        parts[-1].modules.append(module)
        room -= len(module.symbols)
    return parts

"""The pages that link to a page or are linked from it, laid out around it."""

import math
import unicodedata
from itertools import accumulate, islice
from typing import NamedTuple

from vault_tool.index.cache import Cache, NoteInfo

_MOST = 12
WIDTH, HEIGHT = 280, 230
_COLUMNS = 13  # Of a label. A Chinese character takes two.


class Node(NamedTuple):
    entry: NoteInfo
    name: str
    x: float
    y: float
    inward: bool  # It only links here.


def neighbours(cache: Cache, path: str, linking_here: list[str]) -> list[Node]:
    targets = dict.fromkeys((x.target, x.kind) for x in cache.links_from(path) if x.kind != "file")
    resolved = (
        found for name, kind in targets for found in cache.resolve(name, path, kind)[:1] if found != path
    )
    outward = list(dict.fromkeys(islice(filter(cache.entry, resolved), 4 * _MOST)))
    inward = [source for source in linking_here if source not in outward]
    shown = outward[: max(_MOST - len(inward), _MOST // 2)]
    entries = [entry for source in [*shown, *inward][:_MOST] if (entry := cache.entry(source))]
    return [
        Node(entry, _short(entry.title), *_place(number, len(entries)), entry.path not in outward)
        for number, entry in enumerate(entries)
    ]


def _place(number: int, count: int) -> tuple[float, float]:
    """Position a node: down the right side and up the left, in even rows, so that no labels meet."""
    right = math.ceil(count / 2)
    side, row, rows = (1, number, right) if number < right else (-1, count - 1 - number, count - right)
    height = (2 * row + 1) / rows - 1
    across = 93 * math.sqrt(1 - height**2)
    return round(WIDTH / 2 + side * across, 1), round(HEIGHT / 2 - 6 + height * HEIGHT / 2, 1)


def _short(title: str) -> str:
    ends = list(accumulate(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in title[:40]))
    fitting = sum(end <= _COLUMNS for end in ends)
    return title if fitting == len(title) else f"{title[: fitting - 1].rstrip()}…"

"""Finds the tables that a PDF page draws with rules, so that a cell's wrapped lines stay together."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

_SLACK = 2.5  # In points. Rules are drawn in pieces, and as thin rectangles.

Point = tuple[float, float]


class Cell(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class _Rules:
    """The rules of one direction: where each lies across the page, and what stretches it covers."""

    def __init__(self, pieces: Iterable[tuple[float, float, float]]) -> None:
        self._stretches: dict[float, list[tuple[float, float]]] = defaultdict(list)
        place = float("-inf")
        for at, one, other in sorted(pieces):
            place = at if at - place > _SLACK else place
            self._stretches[place].append((min(one, other), max(one, other)))
        self._places = list(self._stretches)

    def around(self, across: float, along: float) -> tuple[float, float] | None:
        """The nearest rule on each side of a point."""
        at = bisect_left(self._places, across)
        before = self._first(reversed(self._places[:at]), along)
        after = None if before is None else self._first(self._places[at:], along)
        return None if before is None or after is None else (before, after)

    def _first(self, places: Iterable[float], along: float) -> float | None:
        return next((p for p in places if any(a - 1 <= along <= b + 1 for a, b in self._stretches[p])), None)


class Ruling:
    """A page's straight lines."""

    def __init__(self, strokes: Iterable[tuple[Point, Point]]) -> None:
        level, upright = set(), set()
        for (x1, y1), (x2, y2) in strokes:
            if abs(y1 - y2) < 1 and abs(x1 - x2) > _SLACK:
                level.add((y1, x1, x2))
            elif abs(x1 - x2) < 1 and abs(y1 - y2) > _SLACK:
                upright.add((x1, y1, y2))
        self._level, self._upright = _Rules(level), _Rules(upright)

    def cell_at(self, x: float, y: float) -> Cell | None:
        sides = self._upright.around(x, y)
        ends = sides and self._level.around(y, x)
        return Cell(sides[0], ends[0], sides[1], ends[1]) if sides and ends else None


def tables(cells: Iterable[Cell]) -> list[list[list[Cell | None]]]:
    """Arrange cells in grids, one for each run of rows that touch. A cell merged downward repeats."""
    groups: list[list[Cell]] = []
    floor = float("inf")
    for cell in sorted(cells, key=lambda cell: -cell.top):
        if cell.top < floor - _SLACK:
            groups.append([])
        groups[-1].append(cell)
        floor = min(floor, cell.bottom)
    grids = []
    for group in groups:
        lefts, tops = (
            sorted({cell.left for cell in group}),
            sorted({cell.top for cell in group}, reverse=True),
        )
        rows = [sorted(cell for cell in group if cell.bottom < top <= cell.top) for top in tops]
        overlap = any(one.right > other.left for row in rows for one, other in pairwise(row))
        # Frames and shaded boxes make no table.
        if sum(len(row) > 1 for row in rows) > 1 and not overlap:
            grids.append([[{cell.left: cell for cell in row}.get(left) for left in lefts] for row in rows])
    return grids

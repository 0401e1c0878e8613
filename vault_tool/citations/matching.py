"""Finds cited lines again in a file that has changed. Indentation and blank lines do not count.

A footnote holds a hash of the lines. The ledger's `Snapshot` adds what tells them from a copy elsewhere.
"""

import math
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from vault_tool.model.digests import digest

SAME_FILE = 0.5
_NEIGHBOURS = 6  # Lines remembered on each side.
_SAMPLE = 24  # Lines by which a file is recognised under another name.
_ALIKE = 0.6  # From this ratio on, lines count as an edit of the cited ones.
_SLACK = 20  # How many lines longer the cited ones may have grown, and still be found by their neighbours.


class Snapshot(NamedTuple):
    """Cited lines and their surroundings, as they were. Lines other than `lines` are kept as short hashes."""

    id: str
    lines: Sequence[str]  # Redacted.
    above: Sequence[str]  # The nearest first.
    below: Sequence[str]
    copies: int  # How often the file held the lines.
    rival: int  # The best score that another copy had.
    sample: Sequence[str]
    size: int  # How many lines of the file were not blank.
    lookalikes: Sequence[str] = ()  # Other files that would have passed for this one, renamed.


def short_hash(line: str) -> str:
    return f"{zlib.crc32(line.encode(errors='replace')) & 0xFFFFFF:06x}"


class Lines:
    """A file's lines. Positions count only those that are not blank, from 0."""

    def __init__(self, text: str) -> None:
        self.written = text.removesuffix("\n").split("\n") if text else []
        self.numbers = [number for number, line in enumerate(self.written, 1) if line.strip()]
        self.bare = [self.written[number - 1].strip() for number in self.numbers]
        self.hashes = list(map(short_hash, self.bare))

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for position, line in enumerate(self.hashes):
            found[line].append(position)
        return dict(found)

    @cached_property
    def sample(self) -> list[str]:
        telling = {line for line, bare in zip(self.hashes, self.bare, strict=True) if len(bare) > 3}
        return sorted(telling or self.positions)[:_SAMPLE]

    def occurrences(self, id: str, length: int) -> list[int]:
        """The positions at which the lines with this id stand."""
        starts = (at for at, line in enumerate(self.hashes) if line.startswith(id[:3]))
        return [at for at in starts if digest(*self.bare[at : at + length], length=11) == id[3:14]]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The first and last line number of a range of positions."""
        return self.numbers[start], self.numbers[end - 1]


def citation_id(lines: Lines, start: int, end: int, source: str) -> str:
    """Hash the first line (3 digits), all the lines (11), and the place where they stood (4)."""
    place = digest(source, start, *lines.hashes, length=4)
    return lines.hashes[start][:3] + digest(*lines.bare[start:end], length=11) + place


def take_snapshot(lines: Lines, start: int, end: int, source: str) -> Snapshot:
    id, (first, last) = citation_id(lines, start, end, source), lines.span(start, end)
    above, below = lines.hashes[max(start - _NEIGHBOURS, 0) : start][::-1], lines.hashes[end:][:_NEIGHBOURS]
    whole = lines.sample, len(lines.bare)
    others = [at for at in lines.occurrences(id, end - start) if at != start]
    taken = Snapshot(id, lines.written[first - 1 : last], above, below, len(others) + 1, 0, *whole)
    return taken._replace(rival=max((_score(lines, taken, at, at + end - start) for at in others), default=0))


def find(lines: Lines, id: str, length: int, near: int, snapshot: Snapshot | None) -> int | None:
    """The position of the cited lines, or None if they changed. `near` is the line that they had."""
    found = sorted(lines.occurrences(id, length), key=lambda at: abs(lines.numbers[at] - near))
    if not found or snapshot is None:
        return next(iter(found), None)
    best = max(found, key=lambda at: _score(lines, snapshot, at, at + length))
    score = _score(lines, snapshot, best, best + length)
    if snapshot.copies > len(found) and score <= snapshot.rival:
        return None
    if score == _most(snapshot):
        return best
    place = old_place(lines, snapshot, length)
    if (
        not place
        or _score(lines, snapshot, *place) <= score
        or (place[0] < best + length and best < place[1])
    ):
        return best
    # Their neighbours are elsewhere. So the lines moved, unless they were edited there and this is a copy.
    is_copy = (snapshot.copies > 1 and score <= snapshot.rival) or _is_edit(lines, snapshot, *place)
    return None if is_copy else best


def old_place(lines: Lines, snapshot: Snapshot, length: int) -> tuple[int, int] | None:
    """The range of positions that the cited lines' neighbours enclose. It is empty where they were cut."""
    starts = {at + 1 + far for far, h in enumerate(snapshot.above[:3]) for at in lines.positions.get(h, ())}
    ends = {at - far for far, h in enumerate(snapshot.below[:3]) for at in lines.positions.get(h, ())}
    size = len(lines.bare)
    starts, ends = starts if snapshot.above else {0}, ends if snapshot.below else {size}
    above = {at: _side(lines, snapshot.above, at - 1, -1) for at in starts if at <= size}
    below = {at: _side(lines, snapshot.below, at, 1) for at in ends if at >= 0}
    places = [
        (score + below[end], -abs(end - start - length), start, end)
        for start, score in sorted(above.items(), key=lambda item: -item[1])[:20]
        for end in range(start, start + 2 * length + _SLACK)
        if end in below
    ]
    best = max(places, default=None)
    return best[2:] if best and 3 * best[0] >= _most(snapshot) else None


def replacement(lines: Lines, snapshot: Snapshot, length: int) -> tuple[int, int] | None:
    """The range of positions that most likely stands for cited lines that changed."""
    old = [line.strip() for line in snapshot.lines if line.strip()]
    place = old_place(lines, snapshot, length)
    if place and old and (narrow := _narrowed(lines, old, *place)) and _is_edit(lines, snapshot, *narrow):
        return narrow
    if snapshot.copies == 1 and (not place or length > 2) and (alike := _by_rare_words(lines, old)):
        return alike
    return place if place and place[0] < place[1] else None


def _by_rare_words(lines: Lines, old: list[str]) -> tuple[int, int] | None:
    """The range that shares most words with the old lines, line for line, if it has half of them.

    Rare words count most, so `TokenByKey` decides, and not the `if err != nil` that stands in twenty places.
    """
    was, now = ([set(re.findall(r"\w+", line)) for line in each] for each in (old, lines.bare))
    counts = Counter(word for words in now for word in words)

    def worth(start: int) -> float:
        pairs = zip(was, now[start : start + len(was)], strict=False)
        return math.fsum(1 / counts[word] for before, after in pairs for word in before & after)

    start, wanted = max(range(len(now)), key=worth, default=0), set[str]().union(*was)
    end = min(start + len(was), len(now))
    kept = wanted & set[str]().union(*now[start:end])
    return (start, end) if kept and 2 * len(kept) >= len(wanted) else None


def _narrowed(lines: Lines, old: list[str], start: int, end: int) -> tuple[int, int]:
    """Leave out of a range what was added before and after the edited lines."""
    import difflib

    here = lines.bare[start:end]
    if len(here) <= len(old):
        return start, end
    first = next(map(here.index, difflib.get_close_matches(old[0], here, 1, _ALIKE)), 0)
    rest = here[first + len(old) - 1 :]
    last = next(map(rest.index, difflib.get_close_matches(old[-1], rest, 1, _ALIKE)), len(rest) - 1)
    return start + first, min(start + first + len(old) + last, end)


def kept_share(lines: Lines, snapshot: Snapshot) -> float:
    """Estimate the share of the cited file's lines that a file has."""
    return sum(line in lines.positions for line in snapshot.sample) / max(len(snapshot.sample), 1)


def is_same_file(lines: Lines, snapshot: Snapshot, start: int, end: int) -> bool:
    """Whether a file that holds the cited lines is their file under another name.

    Half of the longer one must be the same, as for git. It may have grown further if it kept nearly all.
    """
    kept = kept_share(lines, snapshot)
    has_neighbours = 2 * _score(lines, snapshot, start, end) >= _most(snapshot)
    return kept * min(snapshot.size / len(lines.bare), 1) >= SAME_FILE or (kept >= 0.8 and has_neighbours)


def _is_edit(lines: Lines, snapshot: Snapshot, start: int, end: int) -> bool:
    import difflib

    old, new = " ".join(snapshot.lines).split(), " ".join(lines.bare[start:end]).split()
    if len(old) < 40:  # Few words: one changed word is too large a share, so compare the characters.
        old, new = list(" ".join(old)[:1000]), list(" ".join(new)[:1000])
    return difflib.SequenceMatcher(None, old[:2000], new[:2000], autojunk=False).ratio() >= _ALIKE


def _score(lines: Lines, snapshot: Snapshot, start: int, end: int) -> int:
    """How well the surroundings of a range agree with the snapshot's."""
    return _side(lines, snapshot.above, start - 1, -1) + _side(lines, snapshot.below, end, 1)


def _side(lines: Lines, remembered: Sequence[str], nearest: int, step: int) -> int:
    """Score one side: 2 for each line at its old distance, and 1 for each that is still near."""
    reach = range(nearest, nearest + step * (_NEIGHBOURS + 3), step)
    found = [lines.hashes[at] for at in reach if 0 <= at < len(lines.hashes)]
    return sum(2 if found[far : far + 1] == [line] else line in found for far, line in enumerate(remembered))


def _most(snapshot: Snapshot) -> int:
    return 2 * (len(snapshot.above) + len(snapshot.below))

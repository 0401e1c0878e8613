"""Noticing cheaply that files have not changed."""

import os
import time
import zlib
from collections.abc import Iterable, Iterator

_SETTLED_NS = 2_000_000_000  # File systems keep coarse times, so a file this fresh can change unnoticed.
UNSETTLED = -1

# A file's size and times, or 0 if it is missing. None if it has only just changed.
Marks = tuple[int, ...] | None


def marks_of(folder: str, paths: Iterable[str]) -> Iterator[Marks]:
    now = time.time_ns()
    for path in paths:
        try:
            status = os.stat(f"{folder}/{path}")
        except OSError:
            yield (0,)
            continue
        is_fresh = abs(now - status.st_ctime_ns) < _SETTLED_NS
        yield None if is_fresh else (status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def stamp(folder: str, paths: Iterable[str]) -> int:
    """A checksum of the sizes and times of a folder's files, or UNSETTLED if one has only just changed."""
    return checksum(marks_of(folder, paths))


def checksum(files: Iterable[Marks]) -> int:
    numbers: list[int] = []
    for marks in files:
        if marks is None:
            return UNSETTLED
        numbers += marks
    return zlib.crc32(repr(numbers).encode())


def is_unchanged(folder: str, paths: Iterable[str], earlier: int) -> bool:
    return earlier != UNSETTLED and stamp(folder, paths) == earlier

"""Noticing cheaply that files have not changed."""

import os
import time
import zlib
from collections.abc import Iterable

_SETTLED_NS = 2_000_000_000  # File systems keep coarse times, so a file this fresh can change unnoticed.
UNSETTLED = -1


def stamp(folder: str, paths: Iterable[str]) -> int:
    """A checksum of the sizes and times of a folder's files, or UNSETTLED if one has only just changed."""
    marks, now = [], time.time_ns()
    for path in paths:
        try:
            status = os.stat(f"{folder}/{path}")
        except OSError:
            marks.append(0)
            continue
        if abs(now - status.st_ctime_ns) < _SETTLED_NS:
            return UNSETTLED
        marks += (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return zlib.crc32(repr(marks).encode())


def is_unchanged(folder: str, paths: Iterable[str], earlier: int) -> bool:
    return earlier != UNSETTLED and stamp(folder, paths) == earlier

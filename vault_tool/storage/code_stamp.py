"""A checksum of our own code, so that what an earlier build cached is made again."""

import os
import zlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def code_stamp(*parts: str) -> int:
    """Checksum the named modules and subpackages, at any depth. A name that is not there raises."""
    return zlib.crc32(repr(list(map(_checksum, parts))).encode())


@cache  # The caches have parts in common.
def _checksum(part: str) -> int:
    checksum, place = 0, os.path.join(_PACKAGE, part)
    for path in [place] if part.endswith(".py") else _files(place):
        with open(path, "rb", buffering=0) as file:
            checksum = zlib.crc32(file.read(), checksum)
    return checksum


def _files(folder: str) -> list[str]:
    found = []
    for entry in os.scandir(folder):
        if not entry.is_dir():
            found.append(entry.path)
        elif entry.name != "__pycache__":
            found += _files(entry.path)
    return sorted(found)

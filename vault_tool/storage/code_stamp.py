"""A checksum of our own code, so that what an earlier build cached is made again."""

import os
import zlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


@cache
def code_stamp(*packages: str) -> int:
    """Checksum every file in the named subpackages, at any depth. A name that is no folder raises."""
    checksum = 0
    for package in packages:
        for path in _files(os.fspath(_PACKAGE / package)):
            with open(path, "rb") as file:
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

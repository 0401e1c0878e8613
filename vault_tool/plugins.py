"""Finds extensions: the files in one of our packages, and the entry points of other installed packages."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
EXTRACTORS, CHECKS, TRANSCRIPTS = "vault_tool.extractors", "vault_tool.checks", "vault_tool.transcripts"
SKIPPED = "The plugin"  # How each warning about a plugin starts.
# A plugin that calls `sys.exit` must not end the command either.
FAILURES = (Exception, SystemExit)


class Loaded(NamedTuple, Generic[T]):
    """The plugins of one entry point group."""

    found: tuple[tuple[str, T], ...]  # Each with its origin: entry point, package and version.
    problems: tuple[str, ...]


def cause(error: BaseException) -> str:
    """Describe a plugin's exception in one line."""
    return " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":.")


def skipped(origin: str, why: str) -> str:
    """Word the warning about a plugin that cannot be used."""
    return f"{SKIPPED} {origin} is skipped: {why}."


def built_in(package: str, kind: type[T]) -> list[T]:
    """Import each module in one of our packages, and return the objects of that type, by module name."""
    folder = import_module(package).__path__[0]
    names = sorted(name[:-3] for name in os.listdir(folder) if name.endswith(".py") and name[0].isalpha())
    values = (value for name in names for value in vars(import_module(f"{package}.{name}")).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, kind)))


@cache
def load(group: str, kind: type[T]) -> Loaded[T]:
    """Import the entry points of a group. One that fails, or is not of that type, becomes a problem."""
    found, problems = [], []
    for folder in _metadata_folders(group):
        from importlib.metadata import PathDistribution

        try:
            package = PathDistribution(Path(folder))
            points = sorted(package.entry_points.select(group=group), key=lambda point: point.name)
            release = f"{package.name} {package.version}"
        except Exception as error:
            problems.append(skipped(os.path.basename(folder), f"its metadata is damaged ({cause(error)})"))
            continue
        for point in points:
            origin = f"{point.name} ({release})"
            try:
                value = point.load()
            except FAILURES as error:
                problems.append(skipped(origin, cause(error)))
                continue
            if isinstance(value, kind):
                found.append((origin, value))
            else:
                problems.append(skipped(origin, f"{point.value} is no {kind.__name__}"))
    return Loaded(tuple(found), tuple(problems))


def _metadata_folders(group: str) -> Iterator[str]:
    """Yield the metadata folder of each package that names the group.

    `importlib.metadata.entry_points` would do, but importing and running it slows a run with no change.
    """
    seen = set()
    for place in sys.path:
        try:
            names = sorted(name for name in os.listdir(place or ".") if name.endswith("-info"))
        except OSError:
            continue
        for name in names:
            package = name.rpartition(".")[0].partition("-")[0].lower()
            if package in seen:  # As for imports, the first on the path hides the others.
                continue
            seen.add(package)
            folder = os.path.join(place, name)
            with suppress(OSError), open(os.path.join(folder, "entry_points.txt"), "rb", 0) as file:
                if f"[{group}]".encode() in file.read():
                    yield folder

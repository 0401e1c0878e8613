"""Listing the files of a project that give passages."""

import os
import re
from collections.abc import Collection
from typing import NamedTuple

from vault_tool.model.messages import msg
from vault_tool.passages.roles import is_left_out, is_left_out_folder
from vault_tool.privacy.paths import never_open
from vault_tool.privacy.secrets import redact_path
from vault_tool.sources.walk import Folder, PathFilter, is_foreign, is_tool_folder, walk

_PLAIN = re.compile(r"[A-Za-z.]+|(?:[A-Za-z]{0,12}[._-])*[A-Za-z]{1,12}")  # Words, which hold no secret.


class Listing(NamedTuple):
    """What a walk found. Its paths are relative to the source folder."""

    files: list[str]
    watched: list[str]  # The folders and .gitignore files whose change could change the list.
    problems: list[str]


def list_files(
    path_filter: PathFilter, start: str, others: Collection[str], allowed: frozenset[str]
) -> Listing:
    """List the files below the prefix `start`, without entering the folders whose real paths are `others`."""
    parts = start.split("/")[:-1]
    above = ["".join(f"{name}/" for name in parts[:depth]) for depth in range(len(parts))]
    listing = Listing([], [start, *(f"{prefix}.gitignore" for prefix in above)], [])

    def visit(folder: Folder) -> list[str]:
        below = []
        listing.watched.append(folder.prefix)
        if ".gitignore" in folder.entries:
            listing.watched.append(f"{folder.prefix}.gitignore")
        for name, entry in sorted(folder.entries.items()):
            relative, is_folder = folder.prefix + name, entry.is_dir(follow_symlinks=False)
            if is_folder:
                if is_left_out_folder(name) or is_foreign(name) or entry.path in others:
                    continue
            elif is_left_out(name):
                continue
            if never_open(relative) or path_filter.ignores(relative + "/" * is_folder, folder.rules):
                continue
            if not _PLAIN.fullmatch(name) and (
                problem := _bad_name(f"{path_filter.name}/{folder.prefix}", name, allowed)
            ):
                listing.problems.append(problem)
            elif is_folder:
                below.append(name)
            elif entry.is_file(follow_symlinks=False):  # A link's target is read where it stands.
                listing.files.append(relative)
        return below

    def unreadable(prefix: str, error: OSError) -> None:
        listing.watched.append(prefix)
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            listing.problems.append(
                f"{path_filter.name}/{prefix}".rstrip("/")
                + msg(" cannot be read: {strerror}.", strerror=error.strerror)
            )

    def skip(folder: Folder) -> bool:
        return is_tool_folder(folder) or path_filter.is_vault(folder.path)

    folder = os.path.normpath(os.path.join(path_filter.root, start))
    try:
        if os.path.realpath(folder) == folder:  # Or a link has taken the project's place.
            walk(path_filter, visit, unreadable, start=start, rules=path_filter.rules_above(start), skip=skip)
    except OSError as error:
        unreadable(start, error)
    return listing


def _bad_name(folder: str, name: str, allowed: frozenset[str]) -> str:
    if any(c < " " or "\ud800" <= c <= "\udfff" for c in name):
        return msg("{folder} is skipped: its name is not plain text.", folder=ascii(folder + name))
    shown = redact_path(name, allowed)
    return (
        msg("{folder}{shown} is skipped until it is renamed.", folder=folder, shown=shown)
        if shown != name
        else ""
    )

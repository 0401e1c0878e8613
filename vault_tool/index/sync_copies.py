"""Finds the conflicted copies that Dropbox, Syncthing, iCloud, OneDrive and the like leave in a vault."""

import os
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from vault_tool.index.cache import NoteInfo
from vault_tool.model.messages import msg
from vault_tool.storage.vault_dir import VaultDir

# What the tools add to a file's stem: " (conflicted copy …)", " 2", ".sync-conflict-…", "-LAPTOP".
_ADDITION = re.compile(r" ?[(（]| \d+$|\.sync-conflict-|_conflict-\d|-冲突-|-(?=[\w-]*[A-Z])")


def original_of(path: str, others: Container[str]) -> str:
    """The one among `others` of which `path` is a copy, going by their names, or empty text."""
    folder, _, name = path.rpartition("/")
    stem, suffix = os.path.splitext(name)
    candidates = (
        f"{folder}/{stem[: found.start()]}{suffix}".lstrip("/") for found in _ADDITION.finditer(stem)
    )
    return next((candidate for candidate in candidates if candidate in others), "")


def copy_warnings(vault_dir: VaultDir, pages: Iterable[NoteInfo]) -> list[str]:
    """A warning for each copy of a page, of the inbox or settings, or of a ledger file."""
    by_id = defaultdict(set)
    for page in pages:
        by_id[page.wiki_id].add(page.path)
    twins = (paths for paths in by_id.values() if len(paths) > 1)
    warnings = [
        msg(
            "{path} looks like a sync tool's conflicted copy of {original}. Compare it, and delete it.",
            path=path,
            original=original,
        )
        for paths in (*twins, _files(vault_dir, vault_dir.layout.system))
        for path in sorted(paths)
        if (original := original_of(path, paths))
    ]
    return warnings + [
        msg(
            "{path} looks like a sync tool's conflicted copy, and is not read. Compare it, and delete it.",
            path=path,
        )
        for path in _ledger_copies(vault_dir)
    ]


def _ledger_copies(vault_dir: VaultDir) -> Iterator[str]:
    ledger = vault_dir.layout.ledger
    for folder, _, names in os.walk(vault_dir.root / ledger):
        inner = os.path.relpath(folder, vault_dir.root).replace(os.sep, "/")
        paths = {f"{inner}/{name}" for name in names if name.endswith(".jsonl")}
        for path in sorted(paths):
            # An item's copy outlives the item.
            stray = inner == f"{ledger}/pending" and not path[len(inner) + 1 : -len(".jsonl")].isalnum()
            if stray or original_of(path, paths):
                yield path


def _files(vault_dir: VaultDir, folder: str) -> set[str]:
    return {f"{folder}/{name}" for name in os.listdir(vault_dir.root / folder)}

"""Choosing each imported file's path. No path is trusted, and no note is replaced or hidden."""

import posixpath
from dataclasses import dataclass, field

from vault_tool.changes import ChangeSet
from vault_tool.exchange import okf
from vault_tool.exchange.bundle import Bundle, BundleFile
from vault_tool.index.walk import is_note
from vault_tool.markdown.header import read_header
from vault_tool.markdown.resolve import link_key
from vault_tool.model.digests import digest
from vault_tool.model.errors import Refused
from vault_tool.model.messages import msg
from vault_tool.privacy.paths import never_open
from vault_tool.privacy.secrets import find_secrets
from vault_tool.storage.layout import fold, within
from vault_tool.storage.ledger import imports_file
from vault_tool.storage.records import Record
from vault_tool.storage.repository import Repository
from vault_tool.storage.vault_dir import check_relative
from vault_tool.writing.guards import obstacle

QUALIFIER = "imported"
_LONGEST_NAME = 230  # Bytes, which leaves room for the qualifier.


@dataclass
class Placement:
    """Where a bundle's files go, and which are present already or skipped."""

    new: list[tuple[BundleFile, str]] = field(default_factory=list)
    places: dict[str, str] = field(
        default_factory=dict
    )  # Where each file is or will be, by its name in links.
    present: int = 0
    skipped: list[str] = field(default_factory=list)


def import_record(bundle: Bundle, bundle_file: BundleFile, path: str, wiki_id: str) -> Record:
    """Build a file's ledger record, with digests so that it names no folder of this machine."""
    origin = {
        "bundle": digest(bundle.folder),
        "file": digest(bundle_file.file),
        "version": bundle_file.version,
    }
    return {**origin, "path": path, "id": wiki_id}


def place(changes: ChangeSet, bundle: Bundle) -> Placement:
    """Sort a bundle's files into new, already present and skipped, and choose the new paths."""
    placement, taken = Placement(), set[str]()
    earlier = {
        (record.get("file"), record.get(key)): record
        for record in changes.records(imports_file(changes.layout))
        for key in ("bundle", "version")
    }
    here = digest(bundle.folder)
    for bundle_file in bundle.bundle_files:
        file = digest(bundle_file.file)
        record = earlier.get((file, bundle_file.version)) or earlier.get((file, here))
        if why := _path_problem(changes, bundle_file):
            placement.skipped.append(msg("{place}: {why}", place=bundle_file.file, why=why))
        elif counterpart := _counterpart(changes, bundle_file, record):
            path, same = counterpart
            placement.places[bundle_file.known_as] = path
            placement.present += same
            if not same:
                placement.skipped.append(
                    msg(
                        "{file}: it differs from {path}, which stays as it is",
                        file=bundle_file.file,
                        path=path,
                    )
                )
        else:
            path = _free(changes, bundle_file, taken)
            taken.add(fold(path))
            placement.new.append((bundle_file, path))
    ignored = (
        Repository(changes.vault_dir.root).ignored([path for _, path in placement.new]) if taken else set()
    )
    placement.skipped += [
        msg("{file}: git ignores {path}", file=a.file, path=path)
        for a, path in placement.new
        if path in ignored
    ]
    placement.new = [(bundle_file, path) for bundle_file, path in placement.new if path not in ignored]
    placement.places |= {bundle_file.known_as: path for bundle_file, path in placement.new}
    if bundle.ledger.layers and fold(changes.layout.index) not in map(fold, placement.places):
        placement.places[changes.layout.index] = changes.layout.index  # Every vault has its own.
    return placement


def _path_problem(changes: ChangeSet, bundle_file: BundleFile) -> str:
    """Return why a file cannot go to its intended path, or an empty string."""
    path, layout = bundle_file.wanted, changes.layout
    parts = path.split("/")
    try:
        check_relative(path)
    except Refused:
        return msg("its path leads out of the vault's notes")
    if any(part.startswith(".") or len(part.encode(errors="replace")) > _LONGEST_NAME for part in parts):
        return msg("its path is hidden or too long")
    if any(c < " " or c == ":" for c in parts[0]) or is_note(path) != isinstance(bundle_file.content, str):
        return msg("its path is not that of a plain note")
    as_windows = "/".join(part.rstrip(". ") for part in parts)
    for folder in (layout.self_layer, layout.snapshots, layout.drafts, layout.system, "_system", "_wiki"):
        if within(as_windows, folder):
            return msg("nothing is imported into {folder}/", folder=folder)
    if never_open(path) or find_secrets(path, changes.allowed):
        return msg("it looks private by its name")
    if any((changes.vault_dir.root / "/".join(parts[:depth])).is_file() for depth in range(1, len(parts))):
        return msg("a file stands where its folder would be")
    folder = posixpath.dirname(path)
    return error.message if folder and (error := obstacle(changes, folder)) else ""


def _counterpart(
    changes: ChangeSet, bundle_file: BundleFile, record: Record | None
) -> tuple[str, bool] | None:
    """Find the vault's existing copy of a bundle file, and whether the two are the same."""
    content = bundle_file.content
    if record:  # Even if the owner has edited or deleted it since.
        moved = changes.with_id(str(record.get("id")))
        return moved[0].path if moved else str(record.get("path")), record.get(
            "version"
        ) == bundle_file.version
    holders = changes.with_id(read_header(content).text("wiki_id")) if isinstance(content, str) else []
    path = holders[0].path if holders else bundle_file.wanted
    existing = changes.read(path)
    if existing is not None and isinstance(content, str):
        same = existing.decode("utf-8-sig", "replace").replace("\r\n", "\n") == content
    else:
        same = existing == content
    return (path, same) if same or holders else None


def _free(changes: ChangeSet, bundle_file: BundleFile, taken: set[str]) -> str:
    """Return the first variant of a file's intended path that is free.

    Files of one bundle may share a name, as they did there. None shares one with a file of the vault.
    """
    index = changes.layout.index  # It stands at the root, so a file in a folder cannot take its links.
    return next(
        path
        for path in okf.alternatives(bundle_file.wanted, QUALIFIER)
        if fold(path) not in taken and fold(path) != fold(index)
        if set(changes.paths_for(link_key(path))) <= {index}
        if not okf.instructs_agents(path) and not changes.layout.is_index(path)
        if not (changes.vault_dir.root / path).exists() and not (changes.vault_dir.root / path).is_symlink()
    )

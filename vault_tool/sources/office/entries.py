"""The files of `.wiki/documents/`: a line with a document's path, then a line with its conversion."""

import json
import os
from contextlib import suppress
from pathlib import Path

from vault_tool.model.digests import version_of
from vault_tool.storage.registers import source_folders
from vault_tool.storage.vault_dir import VaultDir


def entry_of(vault_dir: VaultDir, document: Path) -> Path:
    """One entry for each path, so that an edited file's earlier text does not pile up."""
    return vault_dir.cache_dir / "documents" / f"{version_of(os.fsencode(document))}.json"


def forget_absent_documents(vault_dir: VaultDir) -> None:
    """Delete the text of each document that is gone, or that neither a source nor the vault holds."""
    if not (entries := list((vault_dir.cache_dir / "documents").glob("*.json"))):
        return
    folders = (vault_dir.root, *(source.path for source in source_folders(vault_dir).values() if source.path))
    inside = tuple(os.path.join(form(folder), "") for folder in folders for form in (str, os.path.realpath))
    for entry in entries:
        with suppress(OSError):
            path = _document_of(entry)
            if not (path.startswith(inside) and os.path.isfile(path)):
                entry.unlink()


def _document_of(entry: Path) -> str:
    with entry.open("rb") as file, suppress(ValueError):
        return path if isinstance(path := json.loads(file.readline()), str) else ""
    return ""

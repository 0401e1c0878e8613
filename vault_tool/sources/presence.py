"""Whether a source is here to be judged. One that is offline has not lost anything."""

import os
from functools import cache
from pathlib import Path

from vault_tool.storage.registers import RAW_SOURCE, project_records, source_folders
from vault_tool.storage.vault_dir import VaultDir


class Presence:
    """Tells which source folders and projects are on this machine."""

    def __init__(self, vault_dir: VaultDir) -> None:
        self._folders = source_folders(vault_dir)
        self._roots = {record["root"]: record["id"] for record in project_records(vault_dir)}
        self._holds_files = cache(_holds_files)

    def is_online(self, source: str) -> bool:
        """Whether the source folder and project of a file or root are here, and not empty."""
        name, *parts = source.split("/")
        if name == RAW_SOURCE:
            return True
        folder = self._folders[name].path if name in self._folders else None
        depth = next((n for n in range(len(parts), 0, -1) if "/".join([name, *parts[:n]]) in self._roots), 0)
        return folder is not None and self._holds_files(folder.joinpath(*parts[:depth]))

    def offline(self) -> tuple[str, ...]:
        """The source folders that are not here, and the projects missing from those that are."""
        folders = [name for name in self._folders if not self.is_online(name)]
        present = {page for root, page in self._roots.items() if self.is_online(root)}
        here = self._folders.keys() - set(folders)
        projects = [
            r for r, page in self._roots.items() if page not in present and r.partition("/")[0] in here
        ]
        return tuple(sorted([*folders, *projects]))


def _holds_files(folder: Path) -> bool:
    for _, folders, files in os.walk(folder):
        if any(not name.startswith(".") for name in files):
            return True
        folders[:] = [name for name in folders if not name.startswith(".")]
    return False

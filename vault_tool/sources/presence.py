"""Whether a source is here to be judged. One that is offline has not lost anything."""

import os
from collections.abc import Iterable
from functools import cache, cached_property

from vault_tool.model.messages import msg
from vault_tool.storage.records import Record
from vault_tool.storage.registers import RAW_SOURCE, project_records, source_folders
from vault_tool.storage.seen import Seen, load_seen
from vault_tool.storage.vault_dir import VaultDir


class Presence:
    """Tells which source folders and projects are on this machine.

    A run passes in the project records and the machine's memory, where it has changed them.
    """

    def __init__(
        self, vault_dir: VaultDir, records: Iterable[Record] | None = None, seen: Seen | None = None
    ) -> None:
        self._vault, self._given = vault_dir.root, seen
        self._folders = source_folders(vault_dir)
        records = project_records(vault_dir) if records is None else records
        self.roots: dict[str, str] = {record["root"]: record["id"] for record in records}
        self._holds_files = cache(_holds_files)

    def is_online(self, source: str) -> bool:
        """Whether the source folder and project of a file or root are here, and not empty."""
        name, *parts = source.split("/")
        if name == RAW_SOURCE:
            return True
        folder = self._folders[name].path if name in self._folders else None
        depth = next((n for n in range(len(parts), 0, -1) if "/".join([name, *parts[:n]]) in self.roots), 0)
        return folder is not None and self._holds_files(os.path.join(folder, *parts[:depth]))

    def offline(self) -> tuple[str, ...]:
        """The source folders that are not here, and the projects missing from those that are."""
        folders = [name for name in self._folders if not self.is_online(name)]
        projects = [
            root
            for root, page in self._missing.items()
            if page not in self._present or root in self._seen.projects
        ]
        return tuple(sorted([*folders, *projects]))

    def gone(self) -> dict[str, str]:
        """By page id, the root of each project that this machine had, and that its source folder has lost.

        A project that was never here is only offline, and so is everything in a source that is absent.
        """
        return {
            page: root
            for root, page in self._missing.items()
            if page not in self._present and root in self._seen.projects
        }

    def is_gone(self, wiki_id: str) -> bool:
        """Whether `gone` has this project, looking at its own folders alone."""
        roots = [root for root, page in self.roots.items() if page == wiki_id]
        return not any(map(self.is_online, roots)) and any(
            root in self._seen.projects and self.is_online(root.partition("/")[0]) for root in roots
        )

    def how_to_connect(self) -> list[str]:
        """For each source that is not here, the command that says where it is."""
        return [
            msg(
                "The source {name} is not at {path}. If it moved, run `wiki source relocate {name} DIR`.",
                name=name,
                path=folder.path,
            )
            if folder.path
            else msg(
                "The source {name} has no folder here yet. Run `wiki source add DIR --name {name}`.",
                name=name,
            )
            for name, folder in self._folders.items()
            if not folder.path or not os.path.isdir(folder.path)
        ]

    @cached_property
    def _seen(self) -> Seen:
        return self._given or load_seen(self._vault)

    @cached_property
    def _missing(self) -> dict[str, str]:
        """The roots that their source folder lacks although it is here, with their pages."""
        here = {name for name in self._folders if self.is_online(name)}
        return {
            r: page for r, page in self.roots.items() if r.partition("/")[0] in here and not self.is_online(r)
        }

    @cached_property
    def _present(self) -> set[str]:
        return {page for root, page in self.roots.items() if self.is_online(root)}


def _holds_files(folder: str) -> bool:
    for _, folders, files in os.walk(folder):
        if any(not name.startswith(".") for name in files):
            return True
        folders[:] = [name for name in folders if not name.startswith(".")]
    return False

"""The places that agents' files go to: a vault, through its change set, or any other folder."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection
from pathlib import Path

from vault_tool.changes import ChangeSet
from vault_tool.markdown.resolve import link_key
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.storage.files import replace_file
from vault_tool.storage.layout import fold
from vault_tool.storage.repository import Repository
from vault_tool.writing.guards import obstacle


class Target(ABC):
    """A folder whose files are staged first, and written only once all are ready."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.staged: dict[str, bytes] = {}
        self.warnings: list[str] = []

    @abstractmethod
    def _stored(self, path: str) -> bytes | None: ...

    @abstractmethod
    def obstacles(self, paths: Collection[str]) -> dict[str, str]:
        """Map each path that cannot be written to the reason."""

    def is_taken(self, name: str) -> bool:
        """Whether a new file of this name at the top would change what a link means."""
        return False

    def exists(self, path: str) -> bool:
        """Whether the file exists in any letter case, since a clone's file system may ignore case."""
        return path in self.staged or fold(os.path.basename(path)) in map(fold, self._beside(path))

    def is_spelled(self, path: str) -> bool:
        """Whether the file has exactly this name. `Claude.md` is a note, even where case is ignored."""
        return path in self.staged or os.path.basename(path) in self._beside(path)

    def _beside(self, path: str) -> list[str]:
        folder = (self.root / path).parent
        return os.listdir(folder) if folder.is_dir() else []

    def read(self, path: str) -> bytes | None:
        return self.staged[path] if path in self.staged else self._stored(path)

    def text(self, path: str) -> str:
        try:
            return (self.read(path) or b"").decode()
        except UnicodeDecodeError:
            raise BadInput(
                msg("{path} is not UTF-8.", path=path), hint=msg("Save it as UTF-8; nothing was changed.")
            ) from None

    def put(self, path: str, content: str | bytes) -> None:
        data = content.encode() if isinstance(content, str) else content
        if data != self.read(path):
            self.staged[path] = data

    def writable(self) -> dict[str, bytes]:
        """Return the staged files that can be written, with one warning a folder for the rest."""
        blocked = self.obstacles(self.staged) if self.staged else {}
        places = {("/".join(path.split("/")[:2]), why) for path, why in blocked.items()}
        self.warnings += [
            msg("{place} is skipped: {why}.", place=place, why=why) for place, why in sorted(places)
        ]
        return {path: content for path, content in sorted(self.staged.items()) if path not in blocked}


class VaultTarget(Target):
    """A target that writes through a vault's change set."""

    def __init__(self, changes: ChangeSet) -> None:
        super().__init__(changes.vault_dir.root)
        self._changes = changes

    def _stored(self, path: str) -> bytes | None:
        return self._changes.read(path)

    def is_taken(self, name: str) -> bool:
        # A root `CLAUDE.md` would capture the owner's `[[Claude]]`, even one whose note is not written yet.
        key, cache = link_key(name), self._changes.cache
        return bool(self._changes.paths_for(key) or cache.links_keyed(key))

    def obstacles(self, paths: Collection[str]) -> dict[str, str]:
        found = {}
        for path in paths:
            if any((self.root / folder).is_file() for folder in Path(path).parents):
                found[path] = msg("a file stands where its folder would be")
            elif obstacle(self._changes, path):
                found[path] = msg("it is read-only, or reached through a symbolic link")
        ignored = Repository(self.root).ignored([path for path in paths if path not in found])
        why = msg("git ignores it here; `wiki agent install --user` installs outside the vault")
        return found | dict.fromkeys(ignored, why)

    def write_staged(self) -> list[str]:
        files = self.writable()
        for path, content in files.items():
            self._changes.put(path, content)
        self._changes.warnings += self.warnings
        return list(files)


class FolderTarget(Target):
    """A code repository, or the home directory, whose dot files are often links to elsewhere."""

    def __init__(self, root: Path, *, confined: bool) -> None:
        super().__init__(root)
        self._confined = confined

    def _stored(self, path: str) -> bytes | None:
        return (self.root / path).read_bytes() if (self.root / path).is_file() else None

    def obstacles(self, paths: Collection[str]) -> dict[str, str]:
        outside = [p for p in paths if not (self.root / p).resolve().is_relative_to(self.root)]
        return dict.fromkeys(
            outside if self._confined else [], msg("a symbolic link leads out of the folder")
        )

    def write_staged(self, *, dry_run: bool) -> list[str]:
        files = self.writable()
        for path, content in {} if dry_run else files.items():
            replace_file((self.root / path).resolve(), content)
        return [os.path.normpath(path).replace(os.sep, "/") for path in files]

"""What a write is about to do, kept on disk so that it can be taken back after a failure or a kill."""

import base64
import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from vault_tool.model.digests import version_of
from vault_tool.storage.files import replace_file
from vault_tool.storage.home import Home, check_relative
from vault_tool.storage.layout import CACHE, JOURNAL
from vault_tool.storage.repository import Repository
from vault_tool.writing.changes import ChangeSet

RUN_TRAILER, SAVED_TRAILER = "Wiki-Run", "Wiki-Saved-Before"


@dataclass(frozen=True)
class Journal:
    run: str
    head: str | None
    files: dict[str, tuple[str | None, str | None]]  # The old content in base64, and the new version.
    saved: list[str]
    folders: list[str]  # Those that the write creates.

    @classmethod
    def begin(cls, changes: ChangeSet, head: str | None) -> "Journal":
        edits, root = changes.edits(), changes.home.root
        files = {
            path: (None if old is None else base64.b64encode(old).decode(), _version(new))
            for path, (old, new) in edits.items()
        }
        parents = {parent.as_posix() for path in edits for parent in Path(path).parents}
        folders = sorted((name for name in parents if not (root / name).exists()), reverse=True)
        journal = cls(changes.run, head, files, sorted(changes.saved), folders)
        replace_file(root / JOURNAL, json.dumps(asdict(journal)).encode())
        with open(root / JOURNAL, "rb+") as written:
            os.fsync(written.fileno())
        return journal

    @classmethod
    def left_in(cls, home: Home) -> "Journal | None":
        try:
            return cls(**json.loads((home.root / JOURNAL).read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError):  # It is complete before any file changes, so none did.
            (home.root / JOURNAL).unlink()
            return None

    def close(self, home: Home) -> None:
        (home.root / JOURNAL).unlink(missing_ok=True)

    def settle(self, home: Home, repository: Repository) -> list[str]:
        """Finish the write if its commit was made, or else take it back. Returns notices for the owner."""
        notices = []
        if repository.commits_with(f"{RUN_TRAILER}: {self.run}", self.head):
            repository.update_index(repository.committed([*self.files, *self.saved]))
        else:
            self._drop_saving_commit(repository)
            notices = self._restore(home)
        self.close(home)
        return notices

    def _drop_saving_commit(self, repository: Repository) -> None:
        for commit in repository.commits_with(f"{SAVED_TRAILER}: {self.run}", self.head):
            if repository.head() == commit:  # Otherwise someone has built on it, and it stays.
                repository.move_head(commit, repository.parent_of(commit))

    def _restore(self, home: Home) -> list[str]:
        notices = []
        # Removals come first, so that a full disk has room for what is put back.
        for path, (old, written) in sorted(self.files.items(), key=lambda file: file[1][0] is not None):
            check_relative(path)
            before, now = None if old is None else base64.b64decode(old), home.read(path)
            for scratch in (home.root / path).parent.glob(".wiki-*.tmp") if now == before else ():
                scratch.unlink()
            if now == before:
                continue
            if _version(now) == written:
                put_file(home, path, before)
            elif before is not None:
                kept = f"{CACHE}/kept/{self.run}/{path}"
                replace_file(home.root / kept, before)
                notices.append(
                    f"{path} was edited meanwhile and stays as it is. Its earlier text is in {kept}."
                )
        for folder in self.folders:
            with suppress(OSError):
                (home.root / folder).rmdir()
        return notices


def _version(content: bytes | None) -> str | None:
    return None if content is None else version_of(content)


def put_file(home: Home, path: str, content: bytes | None) -> None:
    if content is None:
        (home.root / path).unlink(missing_ok=True)
    else:
        replace_file(home.root / path, content)

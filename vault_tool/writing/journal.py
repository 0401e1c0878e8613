"""What a write is about to do, kept on disk so that it can be taken back after a failure or a kill."""

import base64
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from vault_tool.changes import ChangeSet
from vault_tool.model.digests import version_of
from vault_tool.model.messages import msg
from vault_tool.storage.files import replace_file
from vault_tool.storage.git import merge_lines
from vault_tool.storage.layout import CACHE, JOURNAL
from vault_tool.storage.repository import Repository
from vault_tool.storage.vault_dir import VaultDir, check_relative
from vault_tool.writing.hooks import commit_as_hooks_allow

RUN_TRAILER, SAVED_TRAILER = "Wiki-Run", "Wiki-Saved-Before"
SET_ASIDE = "chore: set aside a run that was committed early"


@dataclass(frozen=True)
class Journal:
    """The on-disk record of one write, with the old content of each file."""

    run: str
    head: str | None
    written: dict[str, str | None]  # Each file's new version; None for one that is removed.
    replaced: dict[str, list[str]]  # The old and the new content, in base64, of the files that existed.
    saved: list[str]
    folders: list[str]  # Those that the write creates.
    base: str | None = None  # The tree before the write, with the owner's edits to its files.
    message: str = ""  # Its commit's, or empty if committing is left to the owner.

    @classmethod
    def begin(cls, changes: ChangeSet, head: str | None, base: str | None, message: str) -> "Journal":
        edits, root = changes.edits(), changes.vault_dir.root
        written = {path: _version(edit.after) for path, edit in edits.items()}
        replaced = {
            path: [base64.b64encode(content or b"").decode() for content in edit]
            for path, edit in edits.items()
            if edit.before is not None
        }
        parents = {parent.as_posix() for path in edits for parent in Path(path).parents}
        folders = sorted((name for name in parents if not (root / name).exists()), reverse=True)
        journal = cls(changes.run, head, written, replaced, sorted(changes.saved), folders, base, message)
        replace_file(root / JOURNAL, json.dumps(vars(journal)).encode())
        with open(root / JOURNAL, "rb+") as stored:
            os.fsync(stored.fileno())
        return journal

    @classmethod
    def left_in(cls, vault_dir: VaultDir) -> "Journal | None":
        """Load the journal that an interrupted write left, if any."""
        try:
            return cls(**json.loads((vault_dir.root / JOURNAL).read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError):  # It is complete before any file changes, so none did.
            (vault_dir.root / JOURNAL).unlink()
            return None

    def close(self, vault_dir: VaultDir) -> None:
        (vault_dir.root / JOURNAL).unlink(missing_ok=True)

    def settle(self, vault_dir: VaultDir, repository: Repository, *, failed: bool = False) -> list[str]:
        """Finish the write if it was committed, or else take it back. Returns notices for the owner.

        A write that has `failed` is taken back even if another program has committed its files meanwhile.
        """
        for path in (*self.written, *self.folders):
            check_relative(path)
        repository.stop_leftover_git()
        notices, head = [], repository.head()
        intact = [path for path, version in self.written.items() if _version(vault_dir.read(path)) == version]
        if ours := repository.commits_with(f"{RUN_TRAILER}: {self.run}", self.head):
            # git's index lagged behind our commit, so a commit that the owner made since may have undone it.
            if head != ours[0] and (undone := repository.capture(intact, head)):
                message = f"Bring back an interrupted run\n\nWiki-Completes: {self.run}\n"
                while not commit_as_hooks_allow(repository, undone, message, repository.head()):
                    continue
            repository.update_index(repository.committed([*self.written, *self.saved]))
        else:
            self._drop_saving_commit(repository)
            head, whole = repository.head(), len(intact) == len(self.written)
            if failed or head == self.head or not whole or repository.capture(intact, head):
                notices = self._restore(vault_dir)
            else:  # The owner or an auto-commit has committed all of it meanwhile, and it stands.
                self._commit_as_run(repository)
        self.close(vault_dir)
        return notices

    def _commit_as_run(self, repository: Repository) -> None:
        """Give a write that another program committed a commit of its own, for `wiki log` and `wiki undo`.

        One commit sets its files aside and the next brings them back. The hooks have seen both texts.
        """
        if not (self.message and self.base) or repository.under_way():
            return
        paths, head = [*self.written, *self.saved], repository.head()
        before, now = repository.committed(paths, self.base), repository.committed(paths)
        if swept := [path for path in paths if before[path] != now[path]]:
            aside = f"{SET_ASIDE}\n\n{SAVED_TRAILER}: {self.run}\n"
            if repository.commit({path: before[path] for path in swept}, aside, head, hooks=False):
                ours = {path: now[path] for path in swept}
                while not repository.commit(ours, self.message, repository.head(), hooks=False):
                    continue

    def _drop_saving_commit(self, repository: Repository) -> None:
        for commit in repository.commits_with(f"{SAVED_TRAILER}: {self.run}", self.head):
            if repository.head() == commit:  # Otherwise someone has built on it, and it stays.
                repository.move_head(commit, repository.parent_of(commit))

    def _restore(self, vault_dir: VaultDir) -> list[str]:
        for folder in {(vault_dir.root / path).parent for path in self.written}:
            for scratch in folder.glob(".wiki-*.tmp"):
                scratch.unlink()
        # New files go first, so that a full disk has room for what is put back.
        paths = sorted(self.written, key=lambda path: path in self.replaced)
        notices = [notice for path in paths if (notice := self._put_back(vault_dir, path))]
        for name in self.folders:
            with suppress(OSError):
                (vault_dir.root / name).rmdir()
        return notices

    def _put_back(self, vault_dir: VaultDir, path: str) -> str:
        """Restore one file, keeping edits made since. Returns a notice if it cannot."""
        before, after = map(base64.b64decode, self.replaced[path]) if path in self.replaced else (None, None)
        now = vault_dir.read(path)
        if now == before:
            return ""
        if _version(now) == self.written[path]:
            put_file(vault_dir, path, before)
        elif before is None or after is None:
            return msg("{path} was edited meanwhile and stays as it is.", path=path)
        elif now is not None and (without_ours := merge_lines(now, after, before)) is not None:
            put_file(vault_dir, path, without_ours)
        else:
            kept = f"{CACHE}/kept/{self.run}/{path}"
            replace_file(vault_dir.root / kept, before)
            return msg(
                "{path} was edited meanwhile and stays as it is. Its earlier text is in {kept}.",
                path=path,
                kept=kept,
            )
        return ""


def _version(content: bytes | None) -> str | None:
    return None if content is None else version_of(content)


def put_file(vault_dir: VaultDir, path: str, content: bytes | None) -> None:
    if content is None:
        (vault_dir.root / path).unlink(missing_ok=True)
    else:
        replace_file(vault_dir.root / path, content)

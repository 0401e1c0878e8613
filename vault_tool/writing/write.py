"""The one write path: lock, plan, guard, then journal, write, reindex, verify and commit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from vault_tool.changes import ChangeSet
from vault_tool.inbox.queue import update_inbox
from vault_tool.index.cache import Cache
from vault_tool.index.refresh import Progress
from vault_tool.model.digests import version_of
from vault_tool.model.terms import Channel, Zone
from vault_tool.storage.lock import vault_lock
from vault_tool.storage.repository import Repository
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing import guards
from vault_tool.writing.approval import Caller, require_approval
from vault_tool.writing.index_pages import update_indexes
from vault_tool.writing.recovery import recover_journal
from vault_tool.writing.vault_format import raise_format_if_needed

Result = TypeVar("Result")


@dataclass(frozen=True)
class Receipt(Generic[Result]):
    result: Result  # What the plan returned.
    run: str
    commit: str | None  # None when nothing changed, or when committing is left to the owner.
    versions: dict[str, str]  # Of each file that changed; empty text for one that was removed.
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Transaction:
    """One write in progress. Fill `changes`, then call `commit`; without that call nothing is written."""

    changes: ChangeSet
    caller: Caller
    default_channel: Channel
    notices: list[str]  # From clearing up an interrupted write.

    def commit(self, *, dry_run: bool = False, resolving_merge: bool = False) -> Receipt[None]:
        """Guard, write, reindex, verify and commit. A failed check restores the files: see `RolledBack`."""
        changes, commit = self.changes, None
        raise_format_if_needed(changes)
        update_inbox(changes)
        update_indexes(changes)
        if changes.differences() and not dry_run:
            commit = _guard_and_commit(changes, self.caller, self.default_channel, resolving_merge)
        written = {path: edit.after for path, edit in changes.differences().items()} | changes.rewritten
        versions = {path: "" if after is None else version_of(after) for path, after in written.items()}
        warnings = (*self.notices, *changes.cache.warnings, *changes.warnings)
        return Receipt(None, changes.run, commit, versions, warnings)


@contextmanager
def transaction(
    vault_dir: VaultDir,
    caller: Caller,
    default_channel: Channel,
    *,
    rebuild: bool = False,
    progress: Progress | None = None,
) -> Iterator[Transaction]:
    """Lock the vault, clear up any interrupted write, refresh the cache, and open an empty change set.

    The block runs under the lock, so what it reads is what gets replaced. `default_channel` is the
    operation's channel where the caller names none.
    """
    caller.chosen_channel()
    with vault_lock(vault_dir), Cache(vault_dir) as cache:
        notices = recover_journal(vault_dir)
        (cache.rebuild if rebuild else cache.refresh)(progress=progress)
        yield Transaction(ChangeSet(vault_dir, cache), caller, default_channel, notices)


def write(
    vault_dir: VaultDir,
    caller: Caller,
    plan: Callable[[ChangeSet], Result],
    *,
    default_channel: Channel = Channel.UPDATE,
    dry_run: bool = False,
    resolving_merge: bool = False,
    rebuild: bool = False,
    progress: Progress | None = None,
) -> Receipt[Result]:
    """Let `plan` fill a change set, then write it as one verified commit or not at all.

    The plan may run twice, once for a preview and once approved, and so must have no effect but on the
    change set.
    """
    with transaction(vault_dir, caller, default_channel, rebuild=rebuild, progress=progress) as tx:
        result = plan(tx.changes)
        done = tx.commit(dry_run=dry_run, resolving_merge=resolving_merge)
    return Receipt(result, done.run, done.commit, done.versions, done.warnings)


def _guard_and_commit(
    changes: ChangeSet, caller: Caller, default_channel: Channel, resolving_merge: bool
) -> str | None:
    """Run the guards in order, then apply the change. Return the commit, if one was made."""
    # A command that changes nothing needs none of these.
    from vault_tool.writing.commit import apply_and_commit
    from vault_tool.writing.privacy_gate import screen
    from vault_tool.writing.reviews import drop_unearned_reviews
    from vault_tool.writing.snapshots import add_snapshots

    channel = guards.guard_channel(changes, caller, default_channel)
    drop_unearned_reviews(changes)
    if not changes.differences():
        return None
    guards.guard_files(changes)
    repository = Repository(changes.vault_dir.root)
    if not resolving_merge:
        repository.refuse_unfinished()
        guards.guard_conflict_markers(changes, repository)
    guards.guard_ignored(changes, repository)
    screen(changes, lambda path: repository.content("HEAD", path))
    require_approval(changes, caller)
    if changes.zone is not Zone.GREEN:
        changes.routes.add(caller.route)
    if changes.zone is Zone.RED:
        add_snapshots(changes)
    return apply_and_commit(
        changes, repository, channel, commit=changes.vault_dir.settings["git.commit"] and not resolving_merge
    )

"""Journal, write, reindex, verify, commit; and on any failure, put everything back."""

from vault_tool.changes import ChangeSet
from vault_tool.model.errors import RolledBack, VersionConflict, WikiError
from vault_tool.model.terms import Channel, Route
from vault_tool.privacy.secrets import redact
from vault_tool.storage.repository import Repository, Staged
from vault_tool.writing.journal import RUN_TRAILER, SAVED_TRAILER, Journal, put_file
from vault_tool.writing.verify import ChangeCheck


def apply_and_commit(
    changes: ChangeSet, repository: Repository, channel: Channel, *, commit: bool
) -> str | None:
    """Write, reindex, verify and commit a change set, or roll it back. Returns the commit."""
    vault_dir, edits = changes.vault_dir, changes.edits()
    if commit:
        repository.wait_for_index()
    head = repository.head()
    check = ChangeCheck(changes)
    by_hand = repository.capture(edits.keys() - changes.saved.keys(), head) if commit else {}
    journal = Journal.begin(changes, head)
    try:
        _write_files(changes)
        base = repository.tree_with(by_hand, head) if by_hand else head
        removed = [path for path, edit in edits.items() if edit.after is None]
        ours = repository.capture(changes.differences(), base, removed) if commit else {}
        changes.cache.refresh(edits)
        if problems := check.introduced():
            raise RolledBack(problems, hint=check.hint)
        made = _commit(changes, repository, channel, by_hand, ours) if ours else None
    except BaseException as error:
        try:
            notices = journal.settle(vault_dir, repository)
            changes.cache.refresh(edits)
        except (OSError, WikiError):  # The cause matters more, and the journal stays for the next command.
            notices = ["The next command finishes putting the files back."]
        if isinstance(error, WikiError):
            error.hint = " ".join([error.hint, *notices]).strip()
        raise
    try:
        if made:
            repository.update_index({**by_hand, **ours})
        journal.close(vault_dir)
    except (
        OSError,
        WikiError,
    ) as error:  # The change stands. The journal stays, so the next command tries again.
        changes.warnings.append(f"The change is committed, but git's index is not up to date yet. {error}")
    return made


def _write_files(changes: ChangeSet) -> None:
    # Removals come first: where case is ignored, `Tea.md` and `tea.md` are one file.
    for path, edit in sorted(changes.edits().items(), key=lambda entry: entry[1].after is not None):
        if changes.vault_dir.read(path) != edit.before:  # Editors do not take our lock.
            raise VersionConflict(f"{path} was edited while wiki was working.", hint="Run the command again.")
        put_file(changes.vault_dir, path, edit.after)


def _commit(
    changes: ChangeSet, repository: Repository, channel: Channel, by_hand: Staged, ours: Staged
) -> str:
    if by_hand:  # On their own, so that undoing the run keeps them.
        repository.commit(by_hand, f"Save edits made by hand\n\n{SAVED_TRAILER}: {changes.run}\n")
    subject = " ".join("".join(c if c.isprintable() else " " for c in redact(changes.summary)).split())
    trailers = {
        **changes.trailers,
        "Wiki-Channel": channel,
        "Wiki-Approval": ", ".join(sorted(changes.routes - {Route.NONE})) or Route.NONE,
        RUN_TRAILER: changes.run,
    }
    lines = "".join(f"{name}: {value}\n" for name, value in trailers.items())
    return repository.commit(ours, f"{subject[:200] or 'Update the vault'}\n\n{lines}")

"""Journal, write, reindex, verify, commit; and on any failure, put everything back."""

from vault_tool.changes import ChangeSet
from vault_tool.model.errors import RolledBack, VersionConflict, WikiError
from vault_tool.model.messages import msg
from vault_tool.model.terms import Channel, Route
from vault_tool.privacy.secrets import redact
from vault_tool.storage.git import GitFailed
from vault_tool.storage.repository import Repository, Staged
from vault_tool.writing.hooks import commit_as_hooks_allow
from vault_tool.writing.journal import RUN_TRAILER, SAVED_TRAILER, SET_ASIDE, Journal, put_file
from vault_tool.writing.verify import ChangeCheck

_TRIES = 10  # Other programs may commit at the same moment, though hardly this often.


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
    base = repository.tree_with(by_hand, head) if by_hand else head
    message = _message(changes, channel) if commit else ""
    journal = Journal.begin(changes, head, base, message)
    try:
        _write_files(changes)
        removed = [path for path, edit in edits.items() if edit.after is None]
        ours = repository.capture(changes.differences(), base, removed) if commit else {}
        changes.cache.refresh(edits)
        if problems := check.introduced():
            raise RolledBack(problems, hint=check.hint)
        made = None
        if ours:
            committer = _Committer(changes, repository, head, base)
            made = committer.commit(by_hand, ours, message)
    except BaseException as error:
        try:
            notices = journal.settle(vault_dir, repository, failed=isinstance(error, WikiError))
            changes.cache.refresh(edits)
        except (OSError, WikiError):  # The cause matters more, and the journal stays for the next command.
            notices = [msg("The next command finishes putting the files back.")]
        if isinstance(error, WikiError):
            error.hint = " ".join([error.hint, *notices]).strip()
        raise
    try:
        if made:
            # A hook may have changed what was committed.
            committed = repository.changed_by(made)
            repository.update_index({**by_hand, **ours, **committed})
            _note_rewrites(changes, check, [path for path in ours if committed.get(path) != ours[path]])
            if repository.is_detached():
                changes.warnings.append(
                    msg(
                        "HEAD is detached, so this commit is on no branch. Keep it with `git switch -c NAME`."
                    )
                )
        journal.close(vault_dir)
    except (
        OSError,
        WikiError,
    ) as error:  # The change stands. The journal stays, so the next command tries again.
        changes.warnings.append(
            msg("The change is committed, but git's index is not up to date yet. {error}", error=error)
        )
    return made


def _write_files(changes: ChangeSet) -> None:
    # Removals come first: where case is ignored, `Tea.md` and `tea.md` are one file.
    for path, edit in sorted(changes.edits().items(), key=lambda entry: entry[1].after is not None):
        if changes.vault_dir.read(path) != edit.before:  # Editors do not take our lock.
            raise VersionConflict(
                msg("{path} was edited while wiki was working.", path=path),
                hint=msg("Run the command again."),
            )
        put_file(changes.vault_dir, path, edit.after)


class _Committer:
    """Makes a run's commit hold the whole run, whatever hooks and other programs do meanwhile."""

    def __init__(
        self, changes: ChangeSet, repository: Repository, head: str | None, base: str | None
    ) -> None:
        self._changes, self._repository = changes, repository
        self._head, self._base = head, base  # HEAD as the run found it, and the tree with the hand edits.

    def commit(self, by_hand: Staged, ours: Staged, message: str) -> str:
        repository, may_retry = self._repository, True
        for _ in range(_TRIES):
            head = repository.head()
            try:
                if by_hand:  # On their own, so that undoing the run keeps them.
                    saving = self._aside("Save edits made by hand")
                    by_hand = {} if commit_as_hooks_allow(repository, by_hand, saving, head) else by_hand
                elif swept := self._swept(ours, head):
                    # The hooks have seen this text, and a formatter's would stage the run's files again.
                    repository.commit(swept, self._aside(SET_ASIDE), head, hooks=False)
                elif made := commit_as_hooks_allow(repository, ours, message, head):
                    return made
            except GitFailed:
                # Some hooks format the files and then refuse, so that the result is committed instead.
                formatted = self._as_on_disk(ours)
                if not may_retry or formatted == ours:
                    raise
                ours, may_retry = formatted, False
        raise GitFailed(
            msg("Another program keeps committing to this repository."), hint=msg("Pause it and try again.")
        )

    def _aside(self, subject: str) -> str:
        return f"{subject}\n\n{SAVED_TRAILER}: {self._changes.run}\n"

    def _swept(self, ours: Staged, head: str | None) -> Staged:
        """The earlier state of those files of the run that an auto-commit or a hook has committed already."""
        if head == self._head or self._base is None:
            return {}
        before, now = self._repository.committed(ours, self._base), self._repository.committed(ours)
        return {path: entry for path, entry in before.items() if now[path] != entry}

    def _as_on_disk(self, ours: Staged) -> Staged:
        removed = [path for path, edit in self._changes.edits().items() if edit.after is None]
        formatted = self._repository.capture(ours, self._base, set(removed) & ours.keys())
        return formatted if formatted.keys() == ours.keys() else ours


def _note_rewrites(changes: ChangeSet, check: ChangeCheck, paths: list[str]) -> None:
    """Index the files that a hook changed during the commit, and warn of what it broke."""
    if paths:
        changes.rewritten = {path: changes.vault_dir.read(path) for path in paths}
        changes.cache.refresh(paths)
        changes.warnings += [
            msg("A git hook rewrote a file. {problem}", problem=problem) for problem in check.introduced()
        ]


def _message(changes: ChangeSet, channel: Channel) -> str:
    subject = " ".join("".join(c if c.isprintable() else " " for c in redact(changes.summary)).split())
    trailers = {
        **changes.trailers,
        "Wiki-Channel": channel,
        "Wiki-Approval": ", ".join(sorted(changes.routes - {Route.NONE})) or Route.NONE,
        RUN_TRAILER: changes.run,
    }
    lines = "".join(f"{name}: {value}\n" for name, value in trailers.items())
    return f"{subject[:200] or 'Update the vault'}\n\n{lines}"

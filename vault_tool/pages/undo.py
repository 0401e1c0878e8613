"""`wiki undo`: a new commit that takes one run back and keeps whatever was done since."""

from dataclasses import dataclass

from vault_tool.changes import ChangeSet, Edit
from vault_tool.markdown.merge import merge_texts
from vault_tool.markdown.resolve import link_key
from vault_tool.model.errors import BadInput, NotFound, Refused, RolledBack
from vault_tool.model.messages import joined, msg
from vault_tool.model.terms import Channel
from vault_tool.pages.history import NOT_COMMITTING, SAVES_TRAILER, UNDOES_TRAILER, Commit, run_commits
from vault_tool.pages.project_links import update_project_links
from vault_tool.pages.rejections import remember_rejections
from vault_tool.pages.relink import leave_redirect, note_move, relink
from vault_tool.storage.layout import Layout, within
from vault_tool.storage.ledger import allowed_file
from vault_tool.storage.repository import Repository
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.guards import in_self_layer, is_setup
from vault_tool.writing.vault_format import UPGRADES_TRAILER, is_current
from vault_tool.writing.write import write


@dataclass(frozen=True)
class UndoReceipt:
    """The result of `wiki undo`."""

    undone: str  # The run that was taken back.
    summary: str  # That run's.
    run: str  # This one. Undoing it brings the change back.
    commit: str | None
    paths: tuple[str, ...]
    warnings: tuple[str, ...]
    rejected: tuple[str, ...] = ()  # The titles of the pages that no run proposes again until reopened.


def undo(
    vault_dir: VaultDir, caller: Caller, run: str | None = None, *, dry_run: bool = False
) -> UndoReceipt:
    """Revert one run with a new commit.

    `run` is a run's id or the start of its commit; by default, the latest that is not undone yet.
    """
    if not vault_dir.settings["git.commit"]:
        raise Refused(NOT_COMMITTING, hint=msg("There is no run to undo; use git."))
    target, layout = _chosen(vault_dir, run), vault_dir.layout
    red = target.trailers.get("Wiki-Channel") == Channel.SELF

    def plan(changes: ChangeSet) -> list[str]:
        _chosen(vault_dir, target.id)  # Again under the lock, in case another undo came first.
        rejected = _take_back(
            changes, target, [p for p in _undoable(layout, target) if red or not in_self_layer(layout, p)]
        )
        changes.summary = msg("Undo “{subject}”", subject=target.subject)
        changes.trailers[UNDOES_TRAILER] = target.run
        return rejected

    try:
        channel = Channel.SELF if red else Channel.UPDATE
        receipt = write(vault_dir, caller, plan, default_channel=channel, dry_run=dry_run)
    except RolledBack as failure:
        why = joined("; ", (msg("{place}: {why}", place=p.path, why=p.message) for p in failure.problems[:3]))
        raise _refusal(target, msg("later work depends on it ({why})", why=why)) from None
    paths = tuple(p for p in receipt.versions if not layout.is_bookkeeping(p) and not layout.is_index(p))
    return UndoReceipt(
        target.run,
        target.subject,
        receipt.run,
        receipt.commit,
        paths,
        receipt.warnings,
        tuple(receipt.result),
    )


def _chosen(vault_dir: VaultDir, name: str | None) -> Commit:
    """Find the run to undo, and refuse one that is undone already or created the vault."""
    if name is not None and len(name) < 4:
        raise BadInput(msg("Give a run's id, or at least four characters of its commit."))
    for commit, undone in run_commits(vault_dir):
        is_init = commit.files.get(vault_dir.layout.config) == "A"
        if name is None:
            # Saved edits are the owner's own, and go only when that run is named.
            passed = undone or is_init or {UNDOES_TRAILER, SAVES_TRAILER} & commit.trailers.keys()
            if not passed and _undoable(vault_dir.layout, commit):
                return commit
        elif name == commit.run or commit.id.startswith(name.lower()):
            if undone:
                raise BadInput(
                    msg("Run {run} is undone already.", run=commit.run),
                    hint=msg("To redo it, undo its undo."),
                )
            if is_init:
                raise Refused(msg("Run {run} made the vault, and cannot be undone.", run=commit.run))
            return commit
    raise NotFound(
        msg("There is no run “{name}”.", name=name) if name else msg("There is nothing to undo."),
        hint=msg("See `wiki log`."),
    )


def _undoable(layout: Layout, commit: Commit) -> list[str]:
    """Return the paths of a commit that an undo reverts.

    Indexes and the inbox file follow from the rest. Reports and snapshots record what did happen.
    """
    return [
        path
        for path in commit.files
        if path != layout.inbox and not layout.is_index(path)
        if not within(path, layout.reports) and not within(path, layout.snapshots)
    ]


def _refusal(commit: Commit, why: str) -> Refused:
    return Refused(
        msg("“{subject}” cannot be undone: {why}.", subject=commit.subject, why=why),
        hint=msg("Nothing was changed. Take the later change back first, or use `wiki page revert`."),
    )


def _take_back(changes: ChangeSet, commit: Commit, paths: list[str]) -> list[str]:
    """Stage the undo, and return the titles of the pages that it rejects."""
    repository, layout = Repository(changes.vault_dir.root), changes.layout
    before, after = (repository.contents(at, paths) for at in (f"{commit.id}^", commit.id))
    edits = {path: Edit(before[path], after[path]) for path in paths}
    moved = {new: old for new, old in commit.moved.items() if new in edits and old in edits}
    changes.setup.update(path for path in paths if is_setup(layout, path) or path == allowed_file(layout))
    for path, edit in edits.items():
        if within(path, layout.ledger) and path.endswith(".jsonl"):
            _revert_records(changes, path, edit)
        elif path not in (*moved, *moved.values()):
            _put(changes, path, _reverted(changes, commit, path, edit))
    for new, old in moved.items():
        _move_back(changes, commit, new, old, edits)
    if not changes.edits():
        raise BadInput(
            msg("Nothing is left of “{subject}” to undo.", subject=commit.subject),
            hint=msg("Name an earlier run; see `wiki log`."),
        )
    # Who takes an upgrade back wants the earlier format, and has not judged what came with it.
    judged = not {UNDOES_TRAILER, UPGRADES_TRAILER} & commit.trailers.keys()
    rejected = remember_rejections(changes, edits) if judged else []
    if any(path.endswith(".md") and not changes.exists(path) for path in paths) and is_current(changes):
        update_project_links(changes)  # A generated link must not keep a page from going.
    changes.mark_restored(*paths)
    return rejected


def _put(changes: ChangeSet, path: str, content: bytes | None) -> None:
    if content is None:
        changes.remove(path)
    else:
        changes.put(path, content)


def _reverted(changes: ChangeSet, commit: Commit, path: str, edit: Edit) -> bytes | None:
    """Return a file's content without the run's edit, or refuse if later edits would be lost."""
    now = changes.read(path)
    if now in edit:
        return edit.before
    if now is None or edit.after is None:
        raise _refusal(
            commit,
            msg("{path} was removed or renamed since", path=path)
            if now is None
            else msg("{path} was made again since", path=path),
        )
    if edit.before is None and now.splitlines() == edit.after.splitlines():  # git converted the line ends.
        return None
    merged = None if edit.before is None else merge_texts(edit.after, edit.before, now)
    if merged is None:
        where = (
            msg("which that run made") if edit.before is None else msg("in the lines which that run wrote")
        )
        raise _refusal(
            commit,
            msg("{path}, {where}, was edited since, and the edit would be lost", path=path, where=where),
        )
    return merged


def _revert_records(changes: ChangeSet, path: str, edit: Edit) -> None:
    """Reverse a run's changes to a ledger file, line by line."""
    before, after, now = (set((text or b"").splitlines()) for text in (*edit, changes.read(path)))
    lines = sorted((now - (after - before)) | (before - after))
    if lines or edit.before is not None:
        changes.put_ledger(path, b"".join(line + b"\n" for line in lines))
    else:
        changes.remove(path)


def _move_back(changes: ChangeSet, commit: Commit, new: str, old: str, edits: dict[str, Edit]) -> None:
    """Reverse a rename, keeping later edits and updating later links."""
    same = link_key(old) == link_key(new)  # Where case is ignored, both paths are one file.
    if not same:
        _reverted(changes, commit, old, edits[old])  # Refuses if something else stands there now.
    entry = changes.entry(new)
    text = _reverted(changes, commit, new, Edit(edits[old].before, edits[new].after))
    _put(changes, new, text)
    still_linked = relink(changes, new, old)
    changes.move(new, old)
    note_move(changes, new, old)
    if edits[new].before is not None:
        changes.put(new, edits[new].before or b"")
    elif still_linked and entry and not same:
        leave_redirect(changes, new, entry.title, old, "")

"""Putting a page operation in the inbox, and replaying it once it is approved."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from vault_tool.changes import ChangeSet, Edit
from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.model.digests import digest
from vault_tool.model.errors import BadInput, Refused, VersionConflict
from vault_tool.model.items import Item, ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.payloads import ChangePayload
from vault_tool.model.terms import Channel, Verdict, Zone
from vault_tool.pages.find import matches
from vault_tool.pages.operation_table import checked_arguments, stage
from vault_tool.privacy.secrets import redact
from vault_tool.storage.repository import Repository
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing import guards
from vault_tool.writing.approval import Caller, diff_of
from vault_tool.writing.privacy_gate import screen
from vault_tool.writing.write import write

_FILE_NAMES = re.compile(r"^--- .*\n\+\+\+ .*\n(?=@@)", re.M)
_VERDICTS = {
    "new": Verdict.CREATE,
    "link": Verdict.LINK,
    "merge": Verdict.MERGE,
    "archive": Verdict.ARCHIVE,
    "delete": Verdict.ARCHIVE,
}


def defer(vault_dir: VaultDir, caller: Caller, operation: str, arguments: Mapping[str, Any]) -> Item:
    """Check the change as if it were made now, and put it in the inbox with its diff."""
    given = checked_arguments(operation, arguments)
    item = write(
        vault_dir, caller, lambda changes: _propose(changes, caller, operation, given), dry_run=True
    ).result

    def plan(changes: ChangeSet) -> None:
        if item.slot in queue.rejected_slots(changes):
            raise Refused(msg("The owner has rejected this change before: {summary}.", summary=item.summary))
        changes.summary = f"Propose: {item.summary}"
        queue.enqueue(changes, item)

    write(vault_dir, caller, plan)
    return item


def _propose(changes: ChangeSet, caller: Caller, operation: str, given: dict[str, Any]) -> Item:
    # By id where there is one, so that the item still finds a page that was renamed meanwhile.
    pinned = {
        name: found[0].wiki_id if len(changes.with_id(found[0].wiki_id)) == 1 else found[0].path
        for name in ("page", "other", "into")
        if name in given and len(found := matches(changes, given[name])) == 1
    }
    path, edits = _staged(changes, operation, given)
    if not edits:
        raise BadInput(msg("That would change nothing in {path}.", path=path))
    repository = Repository(changes.vault_dir.root)
    guards.guard_channel(changes, caller, Channel.UPDATE)
    guards.guard_files(changes)
    guards.guard_ignored(changes, repository)
    screen(changes, lambda path: repository.content("HEAD", path))
    # The diff binds the replay. A version would also refuse the second of two appends.
    kept = {name: value for name, value in (given | pinned).items() if name != "expect"}
    entry = changes.entry(path)
    lines = sorted(changed_lines(_diff(changes, edits)))
    item = Item(
        id="",
        kind=ItemKind.CHANGE,
        slot=ItemKind.CHANGE.slot(digest(operation, sorted(kept.items()), lines)),
        verdict=_VERDICTS.get(operation, Verdict.UPDATE),
        zone=Zone.YELLOW,
        entity=entry.title if entry else path,
        summary=changes.summary,
        path=path,
        diff=_diff(changes, edits) + "".join(f"! {note}\n" for note in changes.review_notes),
        payload=ChangePayload(operation=operation, arguments=kept, day=changes.today),
    )
    return identified(item)


def replay(changes: ChangeSet, item: Item) -> str:
    """Stage an approved item's change, if it adds and removes no line but those that were shown."""
    change = item.payload_as(ChangePayload)
    today, changes.today = changes.today, change["day"]
    try:
        path, edits = _staged(changes, change["operation"], change["arguments"])
    finally:
        changes.today = today
    if changed_lines(_diff(changes, edits)) - changed_lines(item.diff):
        raise VersionConflict(
            msg("{path} has changed, so the result would not be what was shown.", path=path)
        )
    return path


def _staged(changes: ChangeSet, operation: str, given: Mapping[str, Any]) -> tuple[str, dict[str, Edit]]:
    """Stage an operation, and return the page's path and the edits of this operation alone."""
    layout, earlier = changes.layout, changes.edits()
    path = stage(changes, operation, given)
    edits = {
        name: Edit(earlier[name].after if name in earlier else changes.original(name), changes.read(name))
        for name in sorted({*earlier, *changes.edits()})
        if not layout.is_bookkeeping(name) and not layout.is_index(name)
    }
    return path, {name: edit for name, edit in edits.items() if edit.before != edit.after}


def _diff(changes: ChangeSet, edits: Mapping[str, Edit]) -> str:
    hides = changes.cache.exclusions.hides
    diffs = (diff_of(path, edit, excluded=hides(path)) for path, edit in edits.items())
    return redact("".join(diffs), changes.allowed)


def changed_lines(diff: str) -> Counter[str]:
    """Count the lines that a diff adds and removes. A line that only moves is not counted."""
    lines = _FILE_NAMES.sub("", diff).split("\n")
    lines = [
        line for line in lines if not line[1:].startswith(("updated: ", "by: "))
    ]  # Set by the first only.
    signed = Counter(line for line in lines if line[:1] in ("+", "-") and line[1:].strip())
    return signed - Counter({"+-"[line[0] == "+"] + line[1:]: count for line, count in signed.items()})

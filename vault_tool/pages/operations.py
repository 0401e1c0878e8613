"""Every page command, by name and with JSON arguments: carried out now, or put in the inbox for later."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.model.digests import version_of
from vault_tool.model.errors import VersionConflict
from vault_tool.model.facts import OWNER
from vault_tool.model.messages import msg
from vault_tool.model.terms import Route, Zone
from vault_tool.pages.deferred import changed_lines, defer
from vault_tool.pages.operation_table import OPERATIONS, stage
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller, NeedsApproval, Preview
from vault_tool.writing.write import write

__all__ = ["OPERATIONS", "PageReceipt", "defer", "perform", "perform_as_shown"]

_TRIES = 10  # Another process can get in between a preview and its write.


@dataclass(frozen=True)
class PageReceipt:
    """The result of a page operation."""

    path: str
    version: str
    commit: str | None  # None when nothing changed, or when committing is left to the owner.
    index_ready: bool  # Search already finds the page as it is now.
    warnings: tuple[str, ...]


def perform(vault_dir: VaultDir, caller: Caller, operation: str, arguments: Mapping[str, Any]) -> PageReceipt:
    """Carry out a page operation and commit it.

    Carry out one of `OPERATIONS`. Raise NeedsApproval unless the caller has confirmed.
    """

    def plan(changes: ChangeSet) -> tuple[str, str]:
        changes.zone = Zone.YELLOW
        path = stage(changes, operation, arguments)
        if arguments.get("by") == OWNER:
            changes.typed.add(path)
        return path, version_of(changes.read(path) or b"")

    receipt = write(vault_dir, caller, plan)
    path, planned = receipt.result
    # The write path reindexes before it commits, and rolls back if it cannot.
    return PageReceipt(path, receipt.versions.get(path, planned), receipt.commit, True, receipt.warnings)


def perform_as_shown(
    vault_dir: VaultDir,
    caller: Caller,
    operation: str,
    arguments: Mapping[str, Any],
    shown: Preview,
    route: Route,
) -> PageReceipt:
    """Carry out an operation that the owner approved, if it still changes only the lines that were shown.

    Parallel calls change a page under each other, so the diff may differ from the one that was approved.
    """
    for _ in range(_TRIES):
        try:
            return perform(vault_dir, caller, operation, arguments)
        except NeedsApproval as need:
            preview = need.preview
        if preview.zone is not shown.zone or changed_lines(preview.diff) - changed_lines(shown.diff):
            break
        with suppress(VersionConflict):
            return perform(vault_dir, caller.approving(route, preview), operation, arguments)
    raise VersionConflict(
        msg("The page changed after the owner saw the diff, so nothing was written."),
        hint=msg("Read it again, and make the change on the new text."),
    )

"""Every page command, by name and with JSON arguments: carried out now, or put in the inbox for later."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.model.digests import version_of
from vault_tool.model.terms import Zone
from vault_tool.pages.deferred import defer
from vault_tool.pages.operation_table import OPERATIONS, stage
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import write

__all__ = ["OPERATIONS", "PageReceipt", "defer", "perform"]


@dataclass(frozen=True)
class PageReceipt:
    path: str
    version: str
    commit: str | None  # None when nothing changed, or when committing is left to the owner.
    index_ready: bool  # Search already finds the page as it is now.
    warnings: tuple[str, ...]


def perform(vault_dir: VaultDir, caller: Caller, operation: str, arguments: Mapping[str, Any]) -> PageReceipt:
    """Raises NeedsApproval unless the caller has confirmed. `plans.OPERATIONS` lists the arguments."""

    def plan(changes: ChangeSet) -> tuple[str, str]:
        changes.zone = Zone.YELLOW
        path = stage(changes, operation, arguments)
        return path, version_of(changes.read(path) or b"")

    receipt = write(vault_dir, caller, plan)
    path, planned = receipt.result
    # The write path reindexes before it commits, and rolls back if it cannot.
    return PageReceipt(path, receipt.versions.get(path, planned), receipt.commit, True, receipt.warnings)

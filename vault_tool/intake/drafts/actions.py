"""`wiki draft`: each change to a draft, as one write."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.intake.drafts.create import plan_draft, plan_revision
from vault_tool.intake.drafts.decide import plan_acceptance, plan_rejection, plan_restoration
from vault_tool.intake.drafts.draft import Draft
from vault_tool.model.digests import version_of
from vault_tool.model.items import Item
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import Receipt, write


@dataclass(frozen=True)
class WaitingDraft:
    """A draft that was written, with the inbox item that asks about it."""

    item: Item
    version: str
    commit: str | None
    warnings: tuple[str, ...]


def new_draft(vault_dir: VaultDir, caller: Caller, draft: Draft) -> WaitingDraft:
    return _write_draft(vault_dir, caller, lambda changes: plan_draft(changes, draft))


def revise_draft(
    vault_dir: VaultDir, caller: Caller, name: str, given: Mapping[str, Any], *, expect: str | None = None
) -> WaitingDraft:
    return _write_draft(vault_dir, caller, lambda changes: plan_revision(changes, name, given, expect=expect))


def restore_draft(vault_dir: VaultDir, caller: Caller, name: str) -> WaitingDraft:
    return _write_draft(vault_dir, caller, lambda changes: plan_restoration(changes, name))


def accept_draft(
    vault_dir: VaultDir,
    caller: Caller,
    name: str,
    *,
    way: str = "",
    other: str = "",
    expect: str | None = None,
) -> Receipt[str]:
    """Make a draft a page, related to `other` in the given `way`, if any. The result is the page's path."""

    def plan(changes: ChangeSet) -> str:
        return plan_acceptance(changes, name, caller.route, way=way, other=other, expect=expect)

    return write(vault_dir, caller, plan)


def reject_draft(vault_dir: VaultDir, caller: Caller, name: str, reason: str = "") -> Receipt[str]:
    """Turn a draft down. The result is the path that it had."""
    return write(vault_dir, caller, lambda changes: plan_rejection(changes, name, reason))


def _write_draft(vault_dir: VaultDir, caller: Caller, plan: Callable[[ChangeSet], Item]) -> WaitingDraft:
    receipt = write(vault_dir, caller, plan)
    path = receipt.result.path
    version = receipt.versions.get(path) or version_of(vault_dir.read(path) or b"")
    return WaitingDraft(receipt.result, version, receipt.commit, receipt.warnings)

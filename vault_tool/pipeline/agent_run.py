"""`wiki up` for an agent whose owner can be asked on the spot: submit claims, then confirm the new pages."""

from collections.abc import Sequence

from vault_tool.changes import ChangeSet
from vault_tool.inbox.pending import pending_items
from vault_tool.model.errors import VersionConflict
from vault_tool.model.items import Item
from vault_tool.model.messages import msg
from vault_tool.model.report import Report
from vault_tool.model.terms import Route
from vault_tool.pipeline.claims import Claim
from vault_tool.pipeline.read_marks import mark_read
from vault_tool.pipeline.up import up
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller


def submit_claims(
    vault_dir: VaultDir, caller: Caller, claims: Sequence[Claim], read: Sequence[str], *, dry_run: bool
) -> tuple[Report, list[Item]]:
    """Run `up` with claims, marking the files in `read` as read in the same commit.

    Also return the items to ask the owner about: all that can be confirmed, if this run added any.
    """

    def mark(changes: ChangeSet) -> None:
        mark_read(changes, read)

    before = _confirmable(vault_dir)
    report = up(vault_dir, caller, dry_run=dry_run, claims=claims, extra_changes=mark)
    after = _confirmable(vault_dir)
    return report, [] if after.keys() <= before.keys() else list(after.values())


def confirm_items(vault_dir: VaultDir, caller: Caller, shown: Sequence[Item], route: Route) -> Report:
    """Apply the items that the owner agreed to. Raise VersionConflict if others have come since."""
    report = up(vault_dir, caller)  # The sources may have changed while the owner was reading.
    if report.rolled_back:
        return report
    if not _confirmable(vault_dir).keys() <= {item.id for item in shown}:
        raise VersionConflict(
            msg("The sources changed after the owner was asked, so the new pages still wait in the inbox."),
            hint=msg("Tell the owner to run `wiki inbox review`."),
        )
    return up(vault_dir, caller.approving(route), yes=True)


def _confirmable(vault_dir: VaultDir) -> dict[str, Item]:
    return {item.id: item for item in pending_items(vault_dir) if item.confirmable}

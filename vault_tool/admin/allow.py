"""`wiki allow`: letting false privacy alarms pass, which only the owner can decide."""

from collections.abc import Sequence

from vault_tool.changes import ChangeSet
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.items import Item
from vault_tool.model.messages import msg
from vault_tool.model.terms import Channel
from vault_tool.pages.save import hand_edits
from vault_tool.pipeline.privacy import ask_to_allow, ask_to_allow_all, record_allowed
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.privacy_gate import Alarm, alarms
from vault_tool.writing.write import Receipt, write


def request_exception(vault_dir: VaultDir, caller: Caller, *paths: str) -> Receipt[list[Item]]:
    """Put an item in the inbox for each line of these files that the privacy gate stops.

    With no path, put in one item for all that stops the owner's edits from being saved.
    """

    def plan(changes: ChangeSet) -> list[Item]:
        if paths:
            return [item for path in paths for item in ask_to_allow(changes, path)]
        return [ask_to_allow_all(changes, _unsaved_alarms(changes))]

    return write(vault_dir, caller, plan)


def unsaved_alarms(vault_dir: VaultDir, caller: Caller) -> list[Alarm]:
    """List all that stops the owner's edits from being saved."""
    return write(vault_dir, caller, _unsaved_alarms, dry_run=True).result


def allow_now(vault_dir: VaultDir, caller: Caller, shown: Sequence[Alarm]) -> Receipt[None]:
    """Allow the values that the owner was shown and has agreed to, live."""
    if not caller.route.live:
        raise Refused(msg("Allowing a value needs the owner's live approval."))

    def plan(changes: ChangeSet) -> None:
        record_allowed(changes, [alarm.secret for alarm in shown])
        changes.routes.add(caller.route)
        changes.summary = "Allow false privacy alarms"

    return write(vault_dir, caller, plan, default_channel=Channel.MAINTENANCE)


def _unsaved_alarms(changes: ChangeSet) -> list[Alarm]:
    # A change set of its own, so that the edits are judged and not committed.
    trial = ChangeSet(changes.vault_dir, changes.cache)
    root = changes.vault_dir.root
    trial.saved = {
        path: committed
        for path, committed in hand_edits(changes.vault_dir).items()
        if not (root / path).is_symlink() and not (root / path).is_dir() and "\\" not in path
    }
    if found := [alarm for alarm in alarms(trial, trial.saved.get) if alarm.blocks]:
        return found
    raise BadInput(msg("The privacy gate finds nothing to allow in the unsaved edits."))

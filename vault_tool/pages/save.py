"""`wiki save`: committing what the owner edited by hand."""

from dataclasses import dataclass

from vault_tool.changes import ChangeSet
from vault_tool.model.errors import Refused
from vault_tool.model.messages import msg
from vault_tool.model.terms import Channel
from vault_tool.pages.history import NOT_COMMITTING, SAVES_TRAILER
from vault_tool.storage.layout import CACHE, within
from vault_tool.storage.ledger import allowed_file
from vault_tool.storage.repository import Repository
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.guards import in_self_layer, is_setup
from vault_tool.writing.write import write


@dataclass(frozen=True)
class SaveReceipt:
    """The result of `wiki save`."""

    commit: str | None
    saved: tuple[str, ...]
    left: tuple[str, ...]  # Edited too, but not for this save. The warnings say why.
    warnings: tuple[str, ...]


def save(
    vault_dir: VaultDir, caller: Caller, message: str | None = None, *, self_layer: bool = False
) -> SaveReceipt:
    """Commit the files that were edited by hand.

    Everything but the self layer; or with `self_layer`, that alone, which needs live approval.
    """
    if not vault_dir.settings["git.commit"]:
        raise Refused(NOT_COMMITTING, hint=msg("Commit with git."))
    chosen = caller.chosen_channel()
    self_layer = self_layer or chosen is Channel.SELF

    def plan(changes: ChangeSet) -> tuple[tuple[str, ...], tuple[str, ...]]:
        left = []
        for path, committed in hand_edits(vault_dir).items():
            if why := _why_left(vault_dir, path, committed is not None, self_layer, chosen):
                left.append(path)
                changes.warnings.append(msg("{path} is not saved: {why}.", path=path, why=why))
            elif committed is not None or changes.exists(path):
                changes.saved[path] = committed
        changes.setup.update(() if self_layer else changes.saved)
        changes.summary = (message or "").strip() or msg("Save edits made by hand")
        changes.trailers[SAVES_TRAILER] = str(len(changes.saved))
        return tuple(changes.saved), tuple(left)

    receipt = write(vault_dir, caller, plan, default_channel=Channel.SELF if self_layer else Channel.UPDATE)
    saved, left = receipt.result
    return SaveReceipt(receipt.commit, saved if receipt.commit else (), left, receipt.warnings)


def hand_edits(vault_dir: VaultDir) -> dict[str, bytes | None]:
    """Each file that differs from the last commit, with what that commit holds."""
    repository = Repository(vault_dir.root)
    edited = [path for path in dict.fromkeys(repository.edited()) if not within(path, CACHE)]
    return repository.contents("HEAD", edited)


def _why_left(
    vault_dir: VaultDir, path: str, tracked: bool, self_layer: bool, channel: Channel | None
) -> str:
    """Return why a file is left out of this save, or an empty string."""
    layout, place = vault_dir.layout, vault_dir.root / path
    protected = in_self_layer(layout, path) or (tracked and within(path, layout.snapshots))
    if protected != self_layer:
        return msg("it needs `wiki save --self`") if protected else msg("it is outside the self layer")
    if place.is_symlink() or place.is_dir() or "\\" in path:
        return msg("it is not a plain file with a portable name, so commit it with git")
    if channel and (is_setup(layout, path) or path == allowed_file(vault_dir.layout)):
        return msg("the channel {channel} does not commit settings or rules", channel=channel)
    return ""

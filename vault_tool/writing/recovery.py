"""Finishing or rolling back a write that was killed. The next command of any kind does this."""

from vault_tool.model.errors import WikiError
from vault_tool.model.messages import msg
from vault_tool.storage.layout import JOURNAL
from vault_tool.storage.vault_dir import VaultDir


def recover_journal(vault_dir: VaultDir) -> list[str]:
    """Recover an interrupted write, with the lock already held. Returns notices for the owner."""
    if not (vault_dir.root / JOURNAL).exists():
        return []
    from vault_tool.storage.repository import Repository
    from vault_tool.writing.journal import Journal

    journal = Journal.left_in(vault_dir)
    return journal.settle(vault_dir, Repository(vault_dir.root)) if journal else []


def recover(vault_dir: VaultDir) -> list[str]:
    """Take the lock and recover an interrupted write, unless its writer is still running."""
    if not (vault_dir.root / JOURNAL).exists():
        return []
    from vault_tool.storage.lock import Busy, vault_lock

    # A child that a killed writer was just starting holds the lock for a moment longer.
    for _ in range(20):
        try:
            with vault_lock(vault_dir, patience=0.05):
                return recover_journal(vault_dir)
        except Busy:
            if not (vault_dir.root / JOURNAL).exists():
                break
        except (WikiError, OSError) as error:
            return [msg("An interrupted write is not cleared up yet. {error}", error=error)]
    return []

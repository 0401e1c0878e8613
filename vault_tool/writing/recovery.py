"""After a kill, the next command of any kind brings the vault to the state before the write, or after it."""

from vault_tool.storage.layout import JOURNAL
from vault_tool.storage.vault_dir import VaultDir


def recover_journal(vault_dir: VaultDir) -> list[str]:
    """For a caller that holds the lock. Returns notices for the owner."""
    if not (vault_dir.root / JOURNAL).exists():
        return []
    from vault_tool.storage.repository import Repository
    from vault_tool.writing.journal import Journal

    journal = Journal.left_in(vault_dir)
    return journal.settle(vault_dir, Repository(vault_dir.root)) if journal else []


def recover(vault_dir: VaultDir) -> list[str]:
    """For readers. A journal whose writer is still at work is left to it."""
    if not (vault_dir.root / JOURNAL).exists():
        return []
    from vault_tool.model.errors import WikiError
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
            return [f"An interrupted write is not cleared up yet. {error}"]
    return []

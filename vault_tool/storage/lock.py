"""One writer at a time in a vault. The system frees the lock when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from vault_tool.model.errors import WikiError
from vault_tool.model.messages import msg
from vault_tool.storage.vault_dir import VaultDir

PATIENCE = 600.0  # Seconds.


class Busy(WikiError):
    """Another command is writing."""


@contextmanager
def vault_lock(vault_dir: VaultDir, patience: float = PATIENCE) -> Iterator[None]:
    """Hold the vault's write lock. Raises Busy after waiting `patience` seconds for it."""
    from filelock import FileLock, Timeout

    vault_dir.cache_dir.mkdir(exist_ok=True)
    lock = FileLock(vault_dir.cache_dir / "lock")
    try:
        lock.acquire(timeout=patience, poll_interval=0.02)
    except Timeout:
        raise Busy(
            msg("Another wiki command is still writing to this vault."), hint=msg("Try again later.")
        ) from None
    try:
        yield
    finally:
        lock.release()

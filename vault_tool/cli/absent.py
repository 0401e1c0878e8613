"""Names the folders that are not on this machine, which results list together as `offline`."""

from collections.abc import Sequence

from vault_tool.storage.vault_dir import VaultDir


def offline_and_gone(vault_dir: VaultDir, absent: Sequence[str]) -> tuple[str, str]:
    """The folders that are only offline, and the projects that are gone, each as a list to print."""
    if not absent:
        return "", ""
    from vault_tool.sources.presence import Presence  # Slow to import, and seldom needed.

    gone = set(Presence(vault_dir).gone().values())
    return ", ".join(n for n in absent if n not in gone), ", ".join(n for n in absent if n in gone)

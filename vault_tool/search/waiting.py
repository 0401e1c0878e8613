"""Tells whether a hit is a draft, which waits in the inbox for the owner."""

from vault_tool.storage.layout import Layout

WAITING = "waiting"


def waiting_mark(layout: Layout, path: str) -> list[str]:
    """The mark for a draft, or else none."""
    return [WAITING] if path.startswith(f"{layout.drafts}/") else []

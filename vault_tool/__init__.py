"""Keep a Markdown knowledge vault that agents cannot corrupt. What this module exports is the public API."""

from vault_tool.model.errors import BadInput, Refused, WikiError
from vault_tool.vault import Vault

__all__ = ["BadInput", "Refused", "Vault", "WikiError"]

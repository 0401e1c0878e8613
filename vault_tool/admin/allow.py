"""`wiki allow`: asking the owner to let a false privacy alarm pass."""

from vault_tool.model.items import Item
from vault_tool.pipeline.privacy import ask_to_allow
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import Receipt, write


def request_exception(vault_dir: VaultDir, caller: Caller, path: str) -> Receipt[list[Item]]:
    """Put an item in the inbox for each line of a vault file that the privacy gate stops."""
    return write(vault_dir, caller, lambda changes: ask_to_allow(changes, path))

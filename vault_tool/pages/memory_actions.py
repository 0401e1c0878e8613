"""`wiki use` and `wiki review`: the writes that change how far a page is trusted."""

from vault_tool.changes import ChangeSet
from vault_tool.index.entries import NoteInfo
from vault_tool.memories.fields import count_use
from vault_tool.memories.review import ask_for_review, review_now, withdraw_requests
from vault_tool.model.items import Item
from vault_tool.pages.find import find_page
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import Receipt, write


def record_use(vault_dir: VaultDir, caller: Caller, page: str) -> Receipt[str]:
    """Count that a page helped. The result is its path."""

    def plan(changes: ChangeSet) -> str:
        entry = find_page(changes, page)
        count_use(changes, entry)
        return entry.path

    return write(vault_dir, caller, plan)


def request_review(vault_dir: VaultDir, caller: Caller, page: str) -> Receipt[tuple[str, Item]]:
    """Ask in the inbox for a page's review. The result is the page's path and the item."""

    def plan(changes: ChangeSet) -> tuple[str, Item]:
        entry = find_page(changes, page)
        changes.summary = f"Ask for a review of {entry.title}"
        return entry.path, ask_for_review(changes, entry)

    return write(vault_dir, caller, plan)


def mark_reviewed(vault_dir: VaultDir, caller: Caller, page: NoteInfo, shown_version: str) -> Receipt[None]:
    """Record the owner's review of the version that they were shown."""

    def plan(changes: ChangeSet) -> None:
        changes.expect(page.path, shown_version)
        review_now(changes, page)
        withdraw_requests(changes, page)

    return write(vault_dir, caller, plan)

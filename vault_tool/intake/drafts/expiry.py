"""Keeps the inbox in step with `drafts/`, which the owner edits by hand, and lets old candidates expire."""

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.intake.drafts.draft import content_version, drafts_in, has_expired
from vault_tool.model.errors import WikiError
from vault_tool.model.items import ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.payloads import DraftPayload
from vault_tool.privacy.secrets import find_secrets
from vault_tool.storage.repository import Repository


def expire(changes: ChangeSet) -> list[str]:
    """Remove the drafts whose time is up, and return their paths."""
    gone = []
    for entry in drafts_in(changes):
        if has_expired(entry, changes.today):
            from vault_tool.intake.drafts.decide import discard
            from vault_tool.intake.drafts.items import items_for

            try:
                discard(changes, entry.path)
            except WikiError as error:
                changes.warnings.append(msg("An expired draft stays: {error}", error=error))
                continue
            for item in items_for(changes, entry.path):
                queue.withdraw(changes, item)
            gone.append(entry.path)
    return gone


def relist(changes: ChangeSet) -> None:
    """Queue an item for each new or edited draft, and withdraw outdated items."""
    versions = {entry.path: content_version(changes, entry.path) for entry in drafts_in(changes)}
    listed = set()
    for item in queue.waiting(changes):
        if (
            item.kind is ItemKind.DRAFT
            and versions.get(item.path) == item.payload_as(DraftPayload)["version"]
        ):
            listed.add(item.path)
        elif item.kind is ItemKind.DRAFT:
            queue.withdraw(changes, item)
    if unlisted := {path for path in versions.keys() - listed if not find_secrets(path, changes.allowed)}:
        from vault_tool.intake.drafts.items import list_draft

        # The inbox is tracked, and must not name a note that git ignores.
        for path in sorted(unlisted - Repository(changes.vault_dir.root).ignored(unlisted)):
            list_draft(changes, path)

"""An inbox item as programs see it, in `wiki inbox --json` and `Vault.inbox`."""

from dataclasses import dataclass

from vault_tool.model.facts import Statement
from vault_tool.model.items import Item, ItemKind
from vault_tool.model.payloads import ConflictPayload
from vault_tool.model.terms import Condition, Verdict, Zone


@dataclass(frozen=True)
class InboxItem:
    """A question that waits for the owner. It leaves out what is only stored, such as the payload."""

    id: str
    verdict: Verdict
    zone: Zone
    entity: str
    failed: tuple[Condition, ...]
    summary: str
    path: str
    choices: tuple[str, ...]
    entries: tuple[Statement, ...]
    suggested: str | None = None  # One of the choices, where a later document replaces an earlier.


def summarise(item: Item) -> InboxItem:
    statements = tuple(entry.statement for entry in item.entries)
    return InboxItem(
        item.id,
        item.verdict,
        item.zone,
        item.entity,
        item.failed,
        item.summary,
        item.path,
        tuple(item.choices),
        statements,
        item.payload_as(ConflictPayload).get("suggested") if item.kind is ItemKind.CONFLICT else None,
    )

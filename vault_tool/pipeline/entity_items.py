"""Keeping an entity's inbox items in step with what the run asked about it."""

from vault_tool.inbox import queue
from vault_tool.model.items import Item, ItemKind
from vault_tool.pipeline.run import Entity, Run


def update_items(run: Run, entity: Entity) -> list[str]:
    """Make the entity's items in the inbox those of the last pass, and return their ids."""
    raised = {item.id: item for item in run.results.of(entity).raised}
    slots = {item.slot for item in run.results.of(entity).raised}
    standing = []
    for item in run.inbox.waiting_on.get(entity.id, []):
        if item.id in run.inbox.decided or not run.changes.exists(queue.path_of(run.changes, item)):
            continue
        if item.id in raised or _stays(run, entity, item, item.slot in slots):
            standing.append(item)
            continue
        queue.withdraw(run.changes, item)
    covered = {item.slot for item in standing if item.id not in raised}
    new = [item for item in raised.values() if item.slot not in covered]
    for item in new:
        queue.enqueue(run.changes, item)
    return sorted({item.id for item in (*standing, *new)})


def _stays(run: Run, entity: Entity, item: Item, asked_here: bool) -> bool:
    """Whether an item stays although this run did not raise it."""
    if not (item.kind.asked_again or item.kind is ItemKind.PRIVACY) or (
        run.results.of(entity).held and item.kind is not ItemKind.HELD
    ):
        return True
    if item.kind is ItemKind.CONFLICT:
        return False
    sources = {item.payload.get("source", ""), *(entry.statement.source for entry in item.entries)} - {""}
    if not asked_here and sources and not any(map(run.sources.can_judge, sources)):
        return not (item.kind is ItemKind.CREATE and run.changes.with_id(item.slot_key))
    if not run.inbox.is_foreign(item) or item.id in run.inbox.decisions:
        return False
    unmade = item.kind is ItemKind.CREATE and not run.changes.with_id(item.slot_key)
    return asked_here or unmade or item.kind in (ItemKind.OLDER, ItemKind.ARCHIVE, ItemKind.PRIVACY)

"""Keeps the changed subjects until nothing more changes, so that a second run has nothing to do."""

from collections.abc import Callable

from vault_tool.inbox import queue
from vault_tool.model.items import Item
from vault_tool.pipeline.decisions import ASKED_AGAIN
from vault_tool.pipeline.keeping import UpdatedPage, save, update_entity
from vault_tool.pipeline.links import Relations
from vault_tool.pipeline.listings import Listings
from vault_tool.pipeline.projects import entity_names, register_projects
from vault_tool.pipeline.run import Entity, Run
from vault_tool.pipeline.scan_cache import ScanCache, context_of

MOST_PASSES = 6


def update_entities(
    run: Run, changed: list[Entity], watch: ScanCache, progress: Callable[[int, int], None]
) -> None:
    looked: dict[str, Entity] = {}
    for _ in range(MOST_PASSES):
        names = entity_names(run)
        if run.mentionable != names.keys():
            run.mentionable = frozenset(names)
        context = context_of(run, names)
        again = _pass(run, changed, names, progress)
        looked.update((subject.id, subject) for subject in changed)
        register_projects(run, changed)
        # A new page may be mentioned by any project.
        changed = list(run.subjects.values()) if context != context_of(run, entity_names(run)) else again
        if not changed:
            break
    for subject in looked.values():
        watch.note(subject, _update_items(run, subject))


def _pass(
    run: Run, subjects: list[Entity], names: dict[str, str], progress: Callable[[int, int], None]
) -> list[Entity]:
    listings = Listings(run.changes)
    pages: list[UpdatedPage] = []
    for done, subject in enumerate(subjects):
        progress(done, len(subjects))
        pages += update_entity(run, subject, names, listings)
    relations = Relations(run, listings)  # Links come last, when every new project has its page.
    changed = {}
    for kept in pages:
        relations.relate(kept.subject, kept.entity_page, kept.mentions, approved=kept.new)
    for kept in pages:
        if save(run, kept) or kept.new:
            changed[kept.subject.top.id] = kept.subject.top
    listings.write()
    for subject in subjects:
        subject.moved = None
    return list(changed.values())


def _update_items(run: Run, subject: Entity) -> list[str]:
    """Make the subject's items in the inbox those of the last pass, and return their ids."""
    raised = {item.id: item for item in subject.raised}
    slots = {item.slot for item in subject.raised}
    standing = []
    for item in run.waiting_on.get(subject.id, []):
        if item.id in run.decided or not run.changes.exists(queue.path_of(run.changes, item)):
            continue
        if item.id in raised or _stands(run, subject, item, item.slot in slots):
            standing.append(item)
            continue
        queue.withdraw(run.changes, item)
        if item.id in run.decisions:
            run.warn(f"Item {item.id} changed after it was shown, so its tick was not carried out.")
    covered = {item.slot for item in standing if item.id not in raised}
    new = [item for item in raised.values() if item.slot not in covered]
    for item in new:
        queue.enqueue(run.changes, item)
    return sorted({item.id for item in (*standing, *new)})


def _stands(run: Run, subject: Entity, item: Item, asked_here: bool) -> bool:
    """Whether an item stays although this run did not raise it."""
    if item.kind not in (*ASKED_AGAIN, "privacy") or (subject.held and item.kind != "held"):
        return True
    if item.kind == "conflict":
        return False
    sources = {item.payload.get("source", ""), *(entry.statement.source for entry in item.entries)} - {""}
    if not asked_here and sources and not any(map(run.can_judge, sources)):
        return not (item.kind == "create" and run.changes.with_id(item.slot.removeprefix("create:")))
    if not run.is_foreign(item) or item.id in run.decisions:
        return False
    unmade = item.kind == "create" and not run.changes.with_id(item.slot.removeprefix("create:"))
    return asked_here or unmade or item.kind in ("older", "archive", "privacy")

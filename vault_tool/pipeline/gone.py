"""Asks once whether to archive a project whose folder is gone from this machine."""

from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.model import memory
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import APPROVE, REJECT, Decision, Item, ItemKind
from vault_tool.model.payloads import MemoryPayload
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pipeline.run import Run
from vault_tool.storage.ledger import decisions_file, projects_file

_GONE = Phrase("The project {title} is gone from {root}", "项目 {title} 已不在 {root}")
_ARCHIVE = Phrase("archive its page", "归档其页面")
_KEEP = Phrase("keep its page as it is", "保留其页面")
_ARCHIVED = Phrase("{title} is archived, since its folder is gone", "{title} 的目录已不存在，页面已归档")


def ask_about_gone_projects(run: Run) -> None:
    """Queue an item for each project that went, and withdraw those whose project is back."""
    changes, gone = run.changes, run.sources.presence.gone()
    asked = [item for item in queue.waiting(changes) if item.kind is ItemKind.GONE]
    if not gone and not asked:
        return
    for item in asked:
        entity, pages = run.entities.get(item.slot_key), changes.with_id(item.slot_key)
        is_back = entity is not None and bool(entity.projects) and not run.inbox.is_foreign(item)
        if is_back or not pages or memory.is_retired(pages[0].fields):
            queue.withdraw(changes, item)
    decisions = changes.records(decisions_file(changes.layout))
    closed = {entry["slot"] for entry in decisions if entry["choice"] in (APPROVE, REJECT)}
    closed.update(item.slot for item in asked)
    for wiki_id in sorted(gone.keys() - _maybe_moved(run)):
        slot, pages = ItemKind.GONE.slot(wiki_id), changes.with_id(wiki_id)
        if slot in closed or not pages or memory.is_retired(pages[0].fields):
            continue
        page = pages[0]
        item = Item(
            id="",
            kind=ItemKind.GONE,
            slot=slot,
            verdict=Verdict.ARCHIVE,
            zone=Zone.YELLOW,
            entity=page.title,
            summary=_GONE.say(run.lang, title=page.title, root=gone[wiki_id]),
            path=page.path,
            choices={APPROVE: _ARCHIVE.say(run.lang), REJECT: _KEEP.say(run.lang)},
            payload=MemoryPayload(page=wiki_id, machine=run.inbox.machine),
        )
        queue.enqueue(changes, identified(item))


def _maybe_moved(run: Run) -> set[str]:
    """The absent projects that a new folder may be, while that question is open."""
    pairs = [(r["id"], r.get("like", "")) for r in run.changes.records(projects_file(run.changes.layout))]
    pairs += [(entity.id, entity.like) for entity in run.entities.values()]
    return {
        old
        for new, old in pairs
        if old not in ("", new)
        if run.inbox.rejected.isdisjoint(
            {ItemKind.MERGE.slot(*sorted([new, old])), ItemKind.CREATE.slot(new)}
        )
    }


def apply_gone(run: Run, item: Item, decision: Decision) -> None:
    """Archive the page of a project that is gone."""
    from vault_tool.pages.archive import plan_archive  # A run with no decision does not need them.
    from vault_tool.pages.find import find_page

    if decision.approves:
        page = find_page(run.changes, item.payload_as(MemoryPayload)["page"])
        plan_archive(run.changes, page)
        run.did(
            Verdict.ARCHIVE, Zone.YELLOW, page.title, page.path, _ARCHIVED.say(run.lang, title=page.title)
        )

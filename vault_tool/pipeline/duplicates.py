"""Proposes merging two pages that share a git remote or a name, and carries out the answer."""

from collections import defaultdict
from collections.abc import Iterator

from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.index.cache import NoteInfo
from vault_tool.index.tokens import name_key
from vault_tool.model import memory
from vault_tool.model.items import Decision, Item, ItemKind
from vault_tool.model.payloads import MergePayload
from vault_tool.model.terms import ENTITY_TYPES, Verdict, Zone
from vault_tool.pipeline import messages
from vault_tool.pipeline.run import Run
from vault_tool.storage.ledger import projects_file


def propose_merges(run: Run) -> None:
    """Queue an item for each pair of duplicates, and withdraw those whose pair has gone."""
    items: dict[str, Item] = {}
    for keeper, loser, why in _duplicates(run):
        slot = ItemKind.MERGE.slot(*sorted([keeper.wiki_id, loser.wiki_id]))
        summary = messages.MERGE.say(run.lang, old=loser.title, new=keeper.title, why=why)
        payload = MergePayload(keeper=keeper.wiki_id, loser=loser.wiki_id, why=why)
        item = Item(
            "",
            ItemKind.MERGE,
            slot,
            Verdict.MERGE,
            Zone.YELLOW,
            keeper.title,
            summary,
            keeper.path,
            payload=payload,
        )
        items.setdefault(slot, identified(item, keeper.wiki_id))
    asked = [
        item
        for item in queue.waiting(run.changes)
        if item.kind is ItemKind.MERGE and ItemKind.MERGE.owns(item.slot)
    ]
    for item in asked:
        if item.slot not in items:
            queue.withdraw(run.changes, item)
    for slot in items.keys() - run.inbox.rejected - {item.slot for item in asked}:
        queue.enqueue(run.changes, items[slot])


def _duplicates(run: Run) -> Iterator[tuple[NoteInfo, NoteInfo, str]]:
    """Yield the page to keep, the page to merge into it, and the reason."""
    entries = run.changes.entries(pages_only=True, under=run.vault_dir.layout.facts)
    pages = {e.wiki_id: e for e in entries if e.type in ENTITY_TYPES and not memory.is_retired(e.fields)}
    by_remote = defaultdict(set)
    for record in run.changes.records(projects_file(run.vault_dir.layout)):
        if len({record["id"], record.get("like")} & pages.keys()) == 2:
            yield pages[record["like"]], pages[record["id"]], messages.MAYBE_MOVED.say(run.lang)
        if record.get("remote") and record["id"] in pages:
            by_remote[record["remote"]].add(record["id"])
    for remote, ids in by_remote.items():
        repository = name_key(remote.rpartition("/")[2])
        keeper, *others = sorted(ids, key=lambda i: (name_key(pages[i].title) != repository, len(i), i))
        yield from ((pages[keeper], pages[other], messages.SAME_REMOTE.say(run.lang)) for other in others)
    by_name = defaultdict(set)
    for page in pages.values():
        for name in (page.title, *page.aliases):
            by_name[page.type, name_key(name)].add(page.wiki_id)
    for page in pages.values():
        for alias in page.aliases:
            for other in sorted(by_name[page.type, name_key(alias)] - {page.wiki_id}):
                yield page, pages[other], messages.SAME_NAME.say(run.lang, name=alias)


def _twin_children(run: Run, loser: NoteInfo, keeper: NoteInfo) -> list[tuple[NoteInfo, NoteInfo]]:
    """The timelines of two projects, and the pages that both have for one decision record."""
    from vault_tool.pages.entity import read_entity_ledger

    def children(page: NoteInfo) -> dict[str, NoteInfo]:
        decisions = read_entity_ledger(run.changes, page.wiki_id).children
        ids = {source.rpartition("/")[2]: child for child, source in decisions.items()}
        ids[""] = f"timeline-{page.wiki_id.removeprefix('project-')}"
        return {name: found[0] for name, child in ids.items() if (found := run.changes.with_id(child))}

    old, new = children(loser), children(keeper)
    shared = sorted(old.keys() & new.keys()) if keeper.type == "project" else []
    return [(old[name], new[name]) for name in shared if not name or old[name].title == new[name].title]


def apply_merge(run: Run, item: Item, decision: Decision) -> None:
    from vault_tool.pages.entity import put_entity_ledger, read_entity_ledger
    from vault_tool.pages.find import find_page
    from vault_tool.pages.merge import merge_pages

    if decision.approves:
        merge = item.payload_as(MergePayload)
        loser, keeper = find_page(run.changes, merge["loser"]), find_page(run.changes, merge["keeper"])
        why = " ".join(filter(None, [merge["why"], decision.remark]))
        twins = _twin_children(run, loser, keeper)
        for old, new in twins:
            merge_pages(run.changes, old, new, why)
        merge_pages(run.changes, loser, keeper, why)
        if twins:
            ledger = read_entity_ledger(run.changes, keeper.wiki_id)
            for old, _ in twins:
                ledger.children.pop(old.wiki_id, None)
            put_entity_ledger(run.changes, keeper.wiki_id, ledger)
        run.did(Verdict.MERGE, Zone.YELLOW, keeper.title, keeper.path, item.summary)

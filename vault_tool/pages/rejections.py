"""Recording an undone change as rejected, so that the next `wiki up` does not repeat it."""

from collections.abc import Mapping

from vault_tool.changes import ChangeSet, Edit
from vault_tool.inbox import queue
from vault_tool.inbox.pending import parse_pending
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.header import read_header
from vault_tool.model.facts import FactKey
from vault_tool.model.items import Item, ItemKind
from vault_tool.model.terms import Mark, Route, ledger_id
from vault_tool.pages.entity import EntityPage, read_entity_ledger
from vault_tool.storage.entity_ledger import EntityLedger, Rejected, entity_id_in, parse_entity_ledger
from vault_tool.storage.layout import within
from vault_tool.storage.ledger import decisions_file, entities_folder, pending_folder
from vault_tool.storage.records import parse_records


def remember_rejections(changes: ChangeSet, edits: Mapping[str, Edit]) -> list[str]:
    """Record the pages, facts, links and merges of an undone run as rejected, and return the pages' titles.

    `edits` are those of the run, which `changes` has just taken back. A page that goes with its link from
    a page that stays reads "orders → Redis", since it is the first that reopens it.
    """
    entity_ledgers = {
        entity_id_in(edit.after, path): (
            edit.before and parse_entity_ledger(edit.before, path),
            parse_entity_ledger(edit.after, path),
        )
        for path, edit in edits.items()
        if within(path, entities_folder(changes.layout)) and edit.after
    }
    pages = {  # As the run left them.
        read_header(text).text("wiki_id"): text
        for path, edit in edits.items()
        if path.endswith(".md") and edit.after
        for text in [edit.after.decode(errors="replace")]
    }
    for wiki_id in [wiki_id for wiki_id in pages if wiki_id != ledger_id(wiki_id)]:
        pages[ledger_id(wiki_id)] = pages.get(ledger_id(wiki_id), "") + "\n" + pages.pop(wiki_id)
    for wiki_id in pages.keys() - entity_ledgers.keys() - {""}:  # A stale mark changes the page alone.
        entity_ledgers[wiki_id] = (entity_ledger := read_entity_ledger(changes, wiki_id), entity_ledger)
    returned = [
        parse_pending(edit.before, path)
        for path, edit in edits.items()
        if within(path, pending_folder(changes.layout)) and edit.before and not edit.after
    ]
    decided = _decided(changes, edits)
    merges = {loser: after.merged_into for loser, (_, after) in entity_ledgers.items() if after.merged_into}
    slots = {ItemKind.MERGE.slot(*sorted(pair)): pair[1] for pair in merges.items()}
    linked = {target for _, after in entity_ledgers.values() for target in after.linked}
    unlinked: set[tuple[str, str]] = set()
    for wiki_id, (before, after) in entity_ledgers.items():
        if wiki_id in (*merges, *merges.values()):
            continue  # Its facts only changed pages.
        if before:
            owner = after.parent or wiki_id
            slots |= {ItemKind.LINK.slot(wiki_id, target): owner for target in after.linked - before.linked}
            unlinked |= {(owner, target) for target in after.linked - before.linked if target in pages}
            reopened = [
                item
                for item in returned
                if item.id in decided and item.kind not in (ItemKind.CREATE, ItemKind.LINK)
            ]
            _reject_facts(changes, wiki_id, before, after, pages.get(wiki_id, ""), reopened)
        elif after.written or wiki_id not in linked:
            slots[ItemKind.CREATE.slot(wiki_id)] = after.parent or wiki_id
    for item in returned:
        if item.slot in slots:
            queue.withdraw(changes, item)
    titles = {wiki_id: _title(changes, wiki_id, pages) for wiki_id in slots.values()}
    queue.reject_slots(changes, {slot: titles[owner] for slot, owner in slots.items()}, Route.NONE, "undo")
    made = {titles[owner] for slot, owner in slots.items() if ItemKind.CREATE.owns(slot)}
    brought = {
        f"{titles[owner]} → {title}"
        for owner, target in unlinked
        if not changes.with_id(target) and (title := _title(changes, target, pages)) not in made
    }
    return sorted(made | brought)


def _title(changes: ChangeSet, wiki_id: str, pages: Mapping[str, str]) -> str:
    standing = changes.with_id(wiki_id)
    return standing[0].title if standing else read_header(pages.get(wiki_id, "")).text("title", wiki_id)


def _decided(changes: ChangeSet, edits: Mapping[str, Edit]) -> set[str]:
    path = decisions_file(changes.layout)
    before, after = (parse_records(text, path) for text in edits.get(path, (None, None)))
    return {r["item"] for r in after if r["choice"] != queue.WITHDRAWN} - {r["item"] for r in before}


def _reject_facts(
    changes: ChangeSet,
    wiki_id: str,
    before: EntityLedger,
    after: EntityLedger,
    text: str,
    reopened: list[Item],
) -> None:
    """Reject the facts that the run added, and record those that it retired as the owner's."""
    if not (pages := changes.with_id(wiki_id)):
        return
    entity_page = EntityPage(changes, wiki_id, pages[0].path)
    # The owner answered for these, and is now asked again.
    asked = [
        (item, e.statement.key) for item in reopened if item.path == entity_page.path for e in item.entries
    ]
    keys, places = (
        {key for _, key in asked},
        {key[:2] for item, key in asked if item.kind is ItemKind.CONFLICT},
    )

    def is_open(key: FactKey) -> bool:
        return key in keys or key[:2] in places

    for written in (w for w in after.written - before.written if not is_open(w.key)):
        if written.key in entity_page.live:
            entity_page.entity_ledger.written.add(written)  # Further evidence, which now counts as seen.
        else:
            entity_page.entity_ledger.rejected.add(
                Rejected(written.component, written.attribute, written.value, "")
            )
    retired = {w.key for w in before.written} - {w.key for w in after.written}
    stale = {fact.key for fact in FactPage(text).values() if Mark.STALE in fact.marks}
    for key, fact in entity_page.live.items():
        if not is_open(key) and (key in retired or (key in stale and Mark.STALE not in fact.marks)):
            entity_page.vouch(fact)
    entity_page.save()

"""Adds, removes and decides inbox items in a change set, and keeps the inbox file in step."""

from collections.abc import Collection, Mapping

from vault_tool.changes import ChangeSet
from vault_tool.inbox.answers import Answer
from vault_tool.inbox.document import InboxDocument
from vault_tool.inbox.pending import parse_pending, render_pending, stored_items
from vault_tool.inbox.render import LEAVE_OUT, entry_opening
from vault_tool.markdown.escape import inert
from vault_tool.model.errors import VersionConflict
from vault_tool.model.items import APPROVE, REJECT, Decision, Item, ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.terms import Route
from vault_tool.storage.ledger import decisions_file, pending_folder, pending_path
from vault_tool.storage.records import Record, parse_records
from vault_tool.storage.vault_dir import VaultDir

WITHDRAWN, REOPENED = "withdrawn", "reopened"


def waiting(changes: ChangeSet) -> list[Item]:
    """List the pending items as the change set has them."""
    paths = [path for path in changes.files_in(pending_folder(changes.layout)) if path.endswith(".jsonl")]
    return stored_items((path, changes.read(path) or b"") for path in paths)


def path_of(changes: ChangeSet, item: Item) -> str:
    return pending_path(changes.layout, item.id)


def enqueue(changes: ChangeSet, item: Item) -> None:
    """Add an item to the inbox, unless it is there already."""
    if not changes.exists(path := path_of(changes, item)):
        changes.put(path, render_pending(item))


def withdraw(changes: ChangeSet, item: Item) -> None:
    """Take an item out of the inbox without a decision."""
    changes.remove(path_of(changes, item))


def settle(changes: ChangeSet, *decided: tuple[Item, Decision]) -> None:
    """Take decided items out of the inbox, and remember the decisions."""
    for item, decision in decided:
        withdraw(changes, item)
        changes.routes.add(decision.route)
    # What `--yes` confirmed is on the pages, and the commit names the route.
    record(changes, [_record(changes, item, d) for item, d in decided if d.route is not Route.YES])


def record(changes: ChangeSet, decisions: list[Record]) -> None:
    """Add decisions to the ledger."""
    if decisions:
        changes.put_records(
            decisions_file(changes.layout), [*changes.records(decisions_file(changes.layout)), *decisions]
        )


def _record(changes: ChangeSet, item: Item, decision: Decision) -> Record:
    return {
        "day": changes.today,
        "item": item.id,
        "slot": item.slot,
        "entity": item.entity,
        "choice": decision.choice,
        "route": decision.route,
        "remark": decision.remark,
    }


def rejected_slots(changes: ChangeSet) -> set[str]:
    """Return the slots of the questions that are not to be asked again."""
    return {entry["slot"] for entry in changes.records(decisions_file(changes.layout)) if is_rejection(entry)}


def is_rejection(entry: Record) -> bool:
    """Whether a recorded decision closes its question for good.

    To approve a privacy item is to leave the value out, so that closes it too.
    """
    return bool(
        entry["choice"] == REJECT or (entry["choice"] == APPROVE and ItemKind.PRIVACY.owns(entry["slot"]))
    )


def reject_slots(changes: ChangeSet, titles: Mapping[str, str], route: Route, remark: str = "") -> None:
    """Close questions that had no item of their own. `titles` has each slot's entity."""
    common = {"day": changes.today, "item": "", "choice": REJECT, "route": route, "remark": remark}
    record(changes, [{**common, "slot": slot, "entity": title} for slot, title in titles.items()])


def rejected_pages(vault_dir: VaultDir) -> dict[str, list[str]]:
    """By entity, the slots of the rejected pages and links, which a run proposes again once reopened."""
    path, found = decisions_file(vault_dir.layout), dict[str, list[str]]()
    for entry in filter(is_rejection, parse_records(vault_dir.read(path), path)):
        if ItemKind.CREATE.owns(entry["slot"]) or ItemKind.LINK.owns(entry["slot"]):
            found.setdefault(entry["entity"], []).append(entry["slot"])
    return dict(sorted(found.items(), key=lambda pair: pair[0].casefold()))


def reopen_slots(changes: ChangeSet, slots: Collection[str]) -> None:
    """Take back the rejections of these questions."""
    path = decisions_file(changes.layout)
    changes.put_records(
        path,
        [
            {**r, "choice": REOPENED} if r["slot"] in slots and is_rejection(r) else r
            for r in changes.records(path)
        ],
    )


def put_answers(changes: ChangeSet, answers: Mapping[str, tuple[Answer, Answer]]) -> None:
    """Write answers into the inbox file. By item id, each is given after the one that it replaces."""
    document, items = inbox_document(changes), waiting(changes)
    for item in (item for item in items if item.id in answers):
        old, new = answers[item.id]
        if document.answer(item, as_typed=True) != old:
            raise VersionConflict(
                msg("Item {id} was edited in {inbox} meanwhile.", id=item.id, inbox=changes.layout.inbox)
            )
        document.set_answer(item, new)
    if answers:
        changes.put(changes.layout.inbox, document.render(items, {}))


def read_inbox(vault_dir: VaultDir) -> InboxDocument:
    """Read the inbox file as it is on disk."""
    text = (vault_dir.read(vault_dir.layout.inbox) or b"").decode(errors="replace")
    return InboxDocument(text, vault_dir.lang)


def inbox_document(changes: ChangeSet) -> InboxDocument:
    return InboxDocument(changes.text(changes.layout.inbox, ""), changes.lang)


def update_inbox(changes: ChangeSet, *, always: bool = False) -> None:
    """Make the inbox file list the pending items.

    Unless `always`, it does so only when this change set touches them.
    """
    folder = f"{pending_folder(changes.layout)}/"
    touched = {path: edit for path, edit in changes.edits().items() if path.startswith(folder)}
    if not touched and not always:
        return
    document, items = inbox_document(changes), waiting(changes)
    if document.lists(items) and changes.exists(changes.layout.inbox):
        return
    gone = [
        parse_pending(edit.before, path) for path, edit in touched.items() if edit.before and not edit.after
    ]
    changes.put(
        changes.layout.inbox, document.render(items, _pass_on_remarks(changes, document, gone, items))
    )


def _pass_on_remarks(
    changes: ChangeSet, document: InboxDocument, gone: list[Item], items: list[Item]
) -> dict[str, list[str]]:
    """Hand each remark on a withdrawn item to the item with the same slot, or else to the ledger."""
    decided = (
        {entry.get("item") for entry in changes.records(decisions_file(changes.layout))} if gone else set()
    )
    successors = {item.slot: item.id for item in items}
    passed = {}
    for item in gone:
        remarks = _typed(item, document.answer(item), changes.lang) if item.id not in decided else []
        if remarks and item.slot in successors:
            passed[successors[item.slot]] = remarks
        elif remarks:
            record(changes, [_record(changes, item, Decision(WITHDRAWN, Route.NONE, "\n".join(remarks)))])
    return passed


def _typed(item: Item, answer: Answer, lang: str) -> list[str]:
    """All that the owner entered in an item besides its tick, as remarks."""
    values = [
        entry_opening(entry, lang) + (answer.corrections[number] or f"~~{inert(entry.statement.value)}~~")
        for number, entry in enumerate(item.entries, 1)
        if number in answer.corrections
    ]
    return [*answer.remarks, *values, *(LEAVE_OUT.say(lang, title=inert(title)) for title in answer.left_out)]

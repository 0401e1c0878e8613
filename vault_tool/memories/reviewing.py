"""The owner's review, which makes a page `[verified]`. It takes a tick or a live answer."""

from vault_tool.inbox.pending import identified
from vault_tool.markdown.header import body_start
from vault_tool.markdown.sheet import Sheet
from vault_tool.memories.fields import put_fields
from vault_tool.memories.relations import name_of
from vault_tool.model.errors import Refused
from vault_tool.model.items import Item
from vault_tool.model.phrases import Phrase
from vault_tool.model.terms import Mark, Verdict, Zone
from vault_tool.privacy.secrets import redact
from vault_tool.search.cache import Entry
from vault_tool.writing import queue
from vault_tool.writing.changes import ChangeSet
from vault_tool.writing.guards import in_self_layer
from vault_tool.writing.reviews import substance

_ASKED = Phrase("Have you read {title}, and is it right?", "你读过 {title} 并确认内容无误吗？")
_SHOWN_LINES = 40


def mark_reviewed(changes: ChangeSet, page: Entry) -> None:
    """The caller has the owner's answer. An agent's facts on the page are reviewed with it."""
    if page.wiki_id:
        sheet = Sheet(changes.text(page.path))
        for cell in sheet.cells():
            if Mark.INFERRED in cell.marks:
                sheet.mark(cell, Mark.INFERRED, False)
        changes.put(page.path, sheet.text())
    put_fields(changes, page.path, reviewed=changes.today)
    changes.reviewed.add(page.path)


def review_now(changes: ChangeSet, page: Entry) -> None:
    changes.summary, changes.zone = f"Mark {page.title} as reviewed", Zone.RED
    mark_reviewed(changes, page)


def ask_for_review(changes: ChangeSet, page: Entry) -> Item:
    """The item holds for the text as it is now, and replaces one for an earlier text."""
    if in_self_layer(changes.layout, page.path):
        raise Refused(f"{page.path} is in the self layer, which holds the owner's words already.")
    text = redact(changes.text(page.path), changes.allowed)
    lines = text[body_start(text) :].strip().splitlines()
    shown = [*lines[:_SHOWN_LINES], *["…"] * (len(lines) > _SHOWN_LINES)]
    state = substance(changes.text(page.path))
    item = Item(
        id="",
        kind="review",
        slot=f"review:{name_of(page)}:{state}",
        verdict=Verdict.UPDATE,
        zone=Zone.INBOX,
        entity=page.title,
        summary=_ASKED.say(changes.lang, title=page.title),
        path=page.path,
        diff="\n".join(f" {line}" for line in shown),
        payload={"page": name_of(page), "state": state},
    )
    item = identified(item)
    if item.slot in queue.rejected_slots(changes):
        raise Refused(f"The owner has declined to vouch for {page.path} as it stands.")
    withdraw_requests(changes, page, but=item.id)
    queue.enqueue(changes, item)
    return item


def withdraw_requests(changes: ChangeSet, page: Entry, *, but: str = "") -> None:
    for item in queue.waiting(changes):
        if item.kind == "review" and item.payload["page"] == name_of(page) and item.id != but:
            queue.withdraw(changes, item)

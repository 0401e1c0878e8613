"""The owner's review, which makes a page `[verified]`. It takes a tick or a live answer."""

from vault_tool.changes import ChangeSet
from vault_tool.citations.files import CitedFiles
from vault_tool.citations.footnotes import read_footnotes
from vault_tool.citations.reviewed_parts import part_digests
from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.index.cache import NoteInfo
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.header import body_start
from vault_tool.memories.fields import put_fields
from vault_tool.memories.relations import name_of
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import Item, ItemKind
from vault_tool.model.memory import STALE_SOURCES
from vault_tool.model.messages import msg
from vault_tool.model.payloads import ReviewPayload
from vault_tool.model.terms import Mark, Verdict, Zone
from vault_tool.privacy.secrets import redact
from vault_tool.storage.layout import within
from vault_tool.storage.repository import Repository
from vault_tool.writing.citations import record_cited_files, reviewer_notes
from vault_tool.writing.guards import IgnoredByGit, in_self_layer
from vault_tool.writing.reviews import put_reviewed_parts, reviewed_parts, substance

_ASKED = Phrase("Have you read {title}, and is it right?", "你读过 {title} 并确认内容无误吗？")
_SHOWN_LINES = 40


def check_reviewable(changes: ChangeSet, page: NoteInfo) -> None:
    """Refuse a page that cannot be reviewed.

    Asked early, since an inbox item would quote the page, and could never be carried out.
    """
    layout, path = changes.layout, page.path
    if in_self_layer(layout, path) or within(path, layout.snapshots):
        raise Refused(msg("{path} is protected, and holds the owner's words already.", path=path))
    if layout.is_index(path) or any(within(path, f) for f in (layout.system, layout.raw, layout.drafts)):
        raise BadInput(msg("{path} is not a page or note, so it takes no review.", path=path))
    if Repository(changes.vault_dir.root).ignored([path]):
        raise IgnoredByGit([path])


def mark_reviewed(changes: ChangeSet, page: NoteInfo) -> None:
    """Set `reviewed`, and clear the `[inferred]` marks. The caller has the owner's answer."""
    if page.wiki_id:
        fact_page = FactPage(changes.text(page.path))
        for fact in fact_page.values():
            if Mark.INFERRED in fact.marks:
                fact_page.mark(fact, Mark.INFERRED, False)
        changes.put(page.path, fact_page.text())
        put_reviewed_parts(changes, page.wiki_id, [])
    put_fields(changes, page.path, reviewed=changes.today, **{STALE_SOURCES: None})
    record_cited_files(changes, CitedFiles(changes.cache), changes.text(page.path))


def review_now(changes: ChangeSet, page: NoteInfo) -> None:
    """Stage a review as a red change, which needs the owner's live approval."""
    check_reviewable(changes, page)
    changes.summary, changes.zone = msg("Mark {title} as reviewed", title=page.title), Zone.RED
    text = redact(changes.text(page.path), changes.allowed)
    changed = [
        msg("Changed since your review: {line}", line=line[1:])
        for line in _changed_parts(changes, page, text)
    ]
    changes.review_notes += [*changed, *reviewer_notes(changes, text)]
    mark_reviewed(changes, page)


def _changed_parts(changes: ChangeSet, page: NoteInfo, text: str) -> list[str]:
    """The lines of the paragraphs that changed since the last review, as a diff adds them."""
    known, lines = reviewed_parts(changes, page.wiki_id), text.replace("\r\n", "\n").split("\n")
    blocks = [block for block, digest in part_digests(text) if digest not in known] if known else []
    changed = [line for block in blocks for line in lines[block.line - 1 : block.last_line]]
    cited = [f"[^{n.name}]: {n.text}" for n in read_footnotes(text) if f"[^{n.name}]" in "".join(changed)]
    return [f"+{line}" for line in (*changed, *cited)]


def ask_for_review(changes: ChangeSet, page: NoteInfo) -> Item:
    """Queue a request to review the page's present text, replacing any earlier one."""
    check_reviewable(changes, page)
    text = redact(changes.text(page.path), changes.allowed)
    lines = text[body_start(text) :].strip().splitlines()
    shown = [*lines[:_SHOWN_LINES], *["…"] * (len(lines) > _SHOWN_LINES)]
    shown = _changed_parts(changes, page, text) or [f" {line}" for line in shown]
    state = substance(changes.text(page.path))
    item = Item(
        id="",
        kind=ItemKind.REVIEW,
        slot=ItemKind.REVIEW.slot(name_of(page), state),
        verdict=Verdict.UPDATE,
        zone=Zone.INBOX,
        entity=page.title,
        summary=_ASKED.say(changes.lang, title=page.title),
        path=page.path,
        diff="\n".join([*shown, *(f"! {note}" for note in reviewer_notes(changes, text))]),
        payload=ReviewPayload(page=name_of(page), state=state),
    )
    item = identified(item)
    if item.slot in queue.rejected_slots(changes):
        raise Refused(msg("The owner has declined to vouch for {path} as it stands.", path=page.path))
    withdraw_requests(changes, page, but=item.id)
    queue.enqueue(changes, item)
    return item


def withdraw_requests(changes: ChangeSet, page: NoteInfo, *, but: str = "") -> None:
    for item in queue.waiting(changes):
        if (
            item.kind is ItemKind.REVIEW
            and item.payload_as(ReviewPayload)["page"] == name_of(page)
            and item.id != but
        ):
            queue.withdraw(changes, item)

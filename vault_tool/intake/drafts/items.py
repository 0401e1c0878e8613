"""Drafts in the inbox. An item shows the whole text, and its id changes when the text does."""

from dataclasses import replace

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.index.tokens import name_key
from vault_tool.intake.drafts.draft import content_version, read_draft
from vault_tool.intake.drafts.similarity import MERGE, Similarity, likeness
from vault_tool.model.errors import BadInput
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import APPROVE, REJECT, Item, ItemKind
from vault_tool.model.payloads import DraftPayload, SimilarPage
from vault_tool.model.terms import Condition, Verdict, Zone
from vault_tool.privacy.secrets import redact
from vault_tool.writing.citations import reviewer_notes

ENRICHES, SUPERSEDES = "enriches", "supersedes"

_SUMMARY = Phrase("draft: {title}", "草稿：{title}")
_ALIKE = Phrase("{summary} (resembles {page})", "{summary}（与 {page} 相似）")
_REPEATS = Phrase("{summary} (mostly repeats {page})", "{summary}（与 {page} 大体重复）")
_CAPTIONS = {
    MERGE: Phrase("add its text to {page}", "把内容并入 {page}"),
    ENRICHES: Phrase("a new page that enriches {page}", "新建页面，作为 {page} 的补充"),
    SUPERSEDES: Phrase("a new page that supersedes {page}", "新建页面，取代 {page}"),
}


def draft_items(changes: ChangeSet) -> list[Item]:
    return [item for item in queue.waiting(changes) if item.kind is ItemKind.DRAFT]


def items_for(changes: ChangeSet, path: str) -> list[Item]:
    return [item for item in draft_items(changes) if item.path == path]


def list_draft(changes: ChangeSet, path: str) -> Item:
    """Put the draft, as it now reads, in the inbox in place of any earlier version."""
    item = _item(changes, path)
    for earlier in items_for(changes, path):
        if earlier.id != item.id:
            queue.withdraw(changes, earlier)
    queue.enqueue(changes, item)
    return item


def _item(changes: ChangeSet, path: str) -> Item:
    version, allowed = content_version(changes, path), changes.allowed
    text = redact((changes.read(path) or b"").decode(errors="replace"), allowed)
    try:
        draft = read_draft(changes, path)
        title, alike, failed = redact(draft.title, allowed), likeness(changes, draft), False
    except BadInput:
        title, alike, failed = path, None, True
    item = Item(
        id="",
        kind=ItemKind.DRAFT,
        slot=ItemKind.DRAFT.slot(path),
        verdict=Verdict.CREATE,
        zone=Zone.YELLOW,
        entity=title,
        summary=_SUMMARY.say(changes.lang, title=title),
        path=path,
        failed=(Condition.CONSISTENT,) * failed,
        diff="".join(f"+{line}\n" for line in text.splitlines()).removesuffix("\n")
        + "".join(f"\n! {note}" for note in reviewer_notes(changes, text)),
        payload=DraftPayload(version=version),
    )
    return identified(_with_suggestion(changes, item, alike) if alike else item, alike and alike.page.wiki_id)


def _with_suggestion(changes: ChangeSet, item: Item, alike: Similarity) -> Item:
    """Add the choices to merge with, enrich or supersede a similar page."""
    lang, page = changes.lang, alike.page
    ways = (MERGE, SUPERSEDES) if alike.suggestion == MERGE else (ENRICHES, SUPERSEDES)
    same_title = name_key(page.title) == name_key(item.entity)  # No second page can have its title.
    choices = {} if same_title else {APPROVE: ""}
    for way in ways[:1] if same_title else ways:
        choices[f"{APPROVE} {way}"] = _CAPTIONS[way].say(lang, page=page.title)
    phrase = _REPEATS if alike.suggestion == MERGE else _ALIKE
    similar = SimilarPage(id=page.wiki_id, path=page.path, suggestion=ways[0])
    return replace(
        item,
        summary=phrase.say(lang, summary=item.summary, page=page.title),
        choices={**choices, REJECT: ""},
        payload=DraftPayload({**item.payload_as(DraftPayload), "similar": similar}),
    )

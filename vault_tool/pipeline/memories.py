"""What `wiki up` does for memories: it proposes faded ones, and carries out the owner's answers."""

from datetime import date

from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.index.cache import NoteInfo
from vault_tool.memories.scores import is_evictable
from vault_tool.model import memory
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import APPROVE, REJECT, Decision, Item, ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.payloads import ChallengePayload, MemoryPayload, ReviewPayload
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pipeline.run import Run
from vault_tool.storage.repository import Repository
from vault_tool.writing.guards import in_self_layer

_FADED = Phrase("{title} has faded from use", "{title} 已久未使用")
_ARCHIVE = Phrase("archive it; it can be restored", "归档，之后可以恢复")
_KEEP = Phrase("keep it, and do not ask again", "保留，不再询问")


def propose_evictions(run: Run) -> None:
    """Queue an item for each faded memory, and withdraw the questions about memories that are moot."""
    for item in run.inbox.waiting.values():
        if (
            item.kind in (ItemKind.EVICT, ItemKind.CHALLENGE, ItemKind.REVIEW)
            and item.id not in run.inbox.decided
            and _is_moot(run, item)
        ):
            queue.withdraw(run.changes, item)
    today, closed = _today(run), run.inbox.rejected | {item.slot for item in run.inbox.waiting.values()}
    faded = {}
    for page in run.changes.entries(pages_only=True):
        # It must have faded both before this run and after it.
        known = run.changes.cache.entry(page.path) if page.level < 3 and is_evictable(page, today) else None
        if known and is_evictable(known, today) and not in_self_layer(run.vault_dir.layout, page.path):
            item = _eviction(run, page)
            if item.slot not in closed:
                faded[page.path] = item
    if faded:
        # What git ignores is never named in a tracked file.
        for path in faded.keys() - Repository(run.vault_dir.root).ignored(faded):
            queue.enqueue(run.changes, faded[path])


def _today(run: Run) -> date:
    return date.fromisoformat(run.changes.today)


def _page(run: Run, item: Item) -> NoteInfo | None:
    return _named(run, item.payload_as(MemoryPayload)["page"])


def _named(run: Run, name: str) -> NoteInfo | None:
    return next(iter(run.changes.with_id(name)), None) or run.changes.entry(name)


def _is_moot(run: Run, item: Item) -> bool:
    page = _page(run, item)
    if page is None or memory.is_retired(page.fields):
        return True
    if item.kind is ItemKind.CHALLENGE:
        return page.status != "stale"
    return item.kind is ItemKind.EVICT and not is_evictable(page, _today(run))


def _eviction(run: Run, page: NoteInfo) -> Item:
    item = Item(
        id="",
        kind=ItemKind.EVICT,
        slot=ItemKind.EVICT.slot(page.wiki_id),
        verdict=Verdict.ARCHIVE,
        zone=Zone.YELLOW,
        entity=page.title,
        summary=_FADED.say(run.lang, title=page.title),  # Without the score, which changes every day.
        path=page.path,
        choices={APPROVE: _ARCHIVE.say(run.lang), REJECT: _KEEP.say(run.lang)},
        payload=MemoryPayload(page=page.wiki_id),
    )
    return identified(item)


def apply_eviction(run: Run, item: Item, decision: Decision) -> None:
    from vault_tool.pages.archive import plan_archive

    page = _page(run, item)
    if decision.approves and page and not _is_moot(run, item):
        plan_archive(run.changes, page)
        run.did(Verdict.ARCHIVE, Zone.YELLOW, page.title, page.path, item.summary)
    elif decision.approves:
        run.warn(
            msg(
                "{entity} was used or changed after item {id} was raised, so it stays as it is.",
                entity=item.entity,
                id=item.id,
            )
        )


def apply_challenge(run: Run, item: Item, decision: Decision) -> None:
    from vault_tool.memories.relations import reinstate, relate

    page, challenger = _page(run, item), _named(run, item.payload_as(ChallengePayload)["challenger"])
    if page is None:
        return
    if decision.approves and challenger:
        relate(run.changes, challenger, page, "supersedes")
        run.did(Verdict.UPDATE, Zone.YELLOW, page.title, page.path, item.choices[APPROVE])
        return
    if decision.approves:
        run.warn(msg("The page that challenged {title} is gone, so nothing supersedes it.", title=page.title))
    queue.withdraw(run.changes, item)  # First, so that only other challenges keep the page stale.
    reinstate(run.changes, page, "stale")


def apply_review(run: Run, item: Item, decision: Decision) -> None:
    from vault_tool.memories.review import ask_for_review, mark_reviewed
    from vault_tool.writing.reviews import substance

    page = _page(run, item)
    if not decision.approves or page is None:
        return
    if substance(run.changes.text(page.path)) == item.payload_as(ReviewPayload)["state"]:
        mark_reviewed(run.changes, page)
        run.did(Verdict.UPDATE, Zone.YELLOW, page.title, page.path, item.summary)
    else:
        ask_for_review(run.changes, page)
        run.warn(
            msg(
                "{path} changed after item {id} showed it, so the inbox asks again.",
                path=page.path,
                id=item.id,
            )
        )

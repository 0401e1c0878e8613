"""Relations between pages: supersedes, enriches, confirms and challenges."""

from collections.abc import Mapping
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.markdown.header import Header
from vault_tool.markdown.links import find_links, wikilink
from vault_tool.markdown.resolve import link_key, resolve
from vault_tool.memories.fields import fields_of, put_fields
from vault_tool.model import memory
from vault_tool.model.errors import BadInput
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import APPROVE, REJECT, Item, ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.payloads import ChallengePayload
from vault_tool.model.terms import Verdict, Zone

# Each relation's key on the page that acts, and its key on the other.
RELATIONS = {
    "supersedes": "superseded_by",
    "enriches": "enriched_by",
    "confirms": "confirmed_by",
    "challenges": "challenged_by",
}
_CONFIRMATION = 0.1
_CHALLENGE = Phrase("{new} challenges {old}", "{new} 对 {old} 提出质疑")
_HOLDS = Phrase("{new} supersedes {old}", "由 {new} 取代 {old}")
_STANDS = Phrase("{old} stands", "{old} 仍然成立")


def relate(changes: ChangeSet, page: NoteInfo, other: NoteInfo, relation: str) -> None:
    """Record that `page` supersedes, enriches, confirms or challenges `other`. A repeat changes nothing."""
    _check(page, other, relation)
    known = page.path in related(changes, other.path, fields_of(changes, other.path), RELATIONS[relation])
    if not known:
        _check_not_retired(changes, page, other, relation)
    _add(changes, page.path, relation, other)
    _add(changes, other.path, RELATIONS[relation], page)
    if known:
        return
    if relation == "confirms":
        _shift_confidence(changes, other.path, _CONFIRMATION)
    elif relation == "challenges":
        _demote(changes, other, "stale")
        queue.enqueue(changes, _challenge_item(changes, page, other))
    elif relation == "supersedes":
        _demote(changes, other, "superseded")


def unrelate(changes: ChangeSet, page: NoteInfo, other: NoteInfo, relation: str) -> None:
    """Take a relation back, with what it did to `other`. One that is not there changes nothing."""
    _check(page, other, relation)
    _drop(changes, page.path, relation, other.path)
    if not _drop(changes, other.path, RELATIONS[relation], page.path):
        return
    if relation == "confirms":
        _shift_confidence(changes, other.path, -_CONFIRMATION)
    elif relation == "challenges":
        for item in challenges_to(changes, other):
            if item.payload_as(ChallengePayload)["challenger"] == name_of(page):
                queue.withdraw(changes, item)
    if relation in ("challenges", "supersedes"):
        reinstate(changes, other, "stale" if relation == "challenges" else "superseded")


def related(notes: Cache | ChangeSet, path: str, fields: Mapping[str, Any], key: str) -> list[str]:
    """The paths that a header key leads to."""
    return [found for value in Header(fields).texts(key) for found in _targets(notes, path, value)]


def _targets(notes: Cache | ChangeSet, path: str, value: str) -> list[str]:
    names = [link.target for link in find_links(value)] or [value]  # By hand, a bare name is usual.
    found = (resolve(name, path, notes.paths_for(link_key(name))) for name in names)
    return [paths[0] for paths in found if len(paths) == 1]


def name_of(page: NoteInfo) -> str:
    """Return the key by which inbox items name a page: its id, or a note's path."""
    return page.wiki_id or page.path


def challenge_slot(page: NoteInfo, other: NoteInfo) -> str:
    return ItemKind.CHALLENGE.slot(name_of(other), name_of(page))


def challenges_to(changes: ChangeSet, page: NoteInfo) -> list[Item]:
    return [
        i
        for i in queue.waiting(changes)
        if i.kind is ItemKind.CHALLENGE and i.payload_as(ChallengePayload)["page"] == name_of(page)
    ]


def reinstate(changes: ChangeSet, page: NoteInfo, lifted: str) -> None:
    """End the status `lifted`, unless another relation still calls for it."""
    fields = fields_of(changes, page.path)
    if memory.status_of(fields) != lifted or Header(fields).texts("superseded_by"):
        return
    if challenges_to(changes, page):
        put_fields(changes, page.path, status="stale")
    else:
        put_fields(changes, page.path, status=Header(fields).text("status_was") or None, status_was=None)


def _check(page: NoteInfo, other: NoteInfo, relation: str) -> None:
    if relation not in RELATIONS:
        raise BadInput(
            msg("There is no relation “{relation}”.", relation=relation),
            hint=msg("Choose from: {relations}.", relations=", ".join(RELATIONS)),
        )
    if page.path == other.path:
        raise BadInput(msg("{path} cannot be related to itself.", path=page.path))


def _check_not_retired(changes: ChangeSet, page: NoteInfo, other: NoteInfo, relation: str) -> None:
    """Refuse a relation from a retired page, which also prevents a cycle of successors."""
    for entry in (page, other) if relation == "challenges" else (page,):
        if memory.is_retired(fields := fields_of(changes, entry.path)):
            raise BadInput(
                msg(
                    "{path} is {fields}.",
                    path=entry.path,
                    fields=memory.status_of(fields) or msg("a redirect"),
                ),
                hint=msg("Use the page that took its place, or restore it first."),
            )


def _add(changes: ChangeSet, path: str, key: str, target: NoteInfo) -> None:
    fields = fields_of(changes, path)
    if target.path not in related(changes, path, fields, key):
        put_fields(changes, path, **{key: [*Header(fields).texts(key), wikilink(target.path, target.title)]})


def _drop(changes: ChangeSet, path: str, key: str, target: str) -> bool:
    values = Header(fields_of(changes, path)).texts(key)
    kept = [value for value in values if target not in _targets(changes, path, value)]
    if kept != values:
        put_fields(changes, path, **{key: kept or None})
    return kept != values


def _shift_confidence(changes: ChangeSet, path: str, step: float) -> None:
    confidence = memory.confidence_of(fields_of(changes, path)) + step
    put_fields(changes, path, confidence=round(min(max(confidence, 0.0), 1.0), 4))


def _demote(changes: ChangeSet, page: NoteInfo, status: str) -> None:
    """Set a page's status, and keep the previous one in `status_was`."""
    fields = fields_of(changes, page.path)
    if memory.is_retired(fields):
        return
    # The status to return to is the one before the first challenge.
    again = memory.status_of(fields) == "stale" and challenges_to(changes, page)
    kept = Header(fields).text("status_was" if again else "status")
    put_fields(changes, page.path, status=status, status_was=kept or None)


def _challenge_item(changes: ChangeSet, page: NoteInfo, other: NoteInfo) -> Item:
    titles = {"new": page.title, "old": other.title}
    item = Item(
        id="",
        kind=ItemKind.CHALLENGE,
        slot=challenge_slot(page, other),
        verdict=Verdict.CONFLICT,
        zone=Zone.INBOX,
        entity=other.title,
        summary=_CHALLENGE.say(changes.lang, **titles),
        path=other.path,
        choices={APPROVE: _HOLDS.say(changes.lang, **titles), REJECT: _STANDS.say(changes.lang, **titles)},
        diff=f"- {other.title}: {other.summary}\n+ {page.title}: {page.summary}",
        payload=ChallengePayload(page=name_of(other), challenger=name_of(page)),
    )
    return identified(item)

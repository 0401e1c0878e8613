"""`wiki trace`: a page's predecessors and successors, and the dated events that affected them."""

from collections.abc import Iterator
from dataclasses import dataclass

from vault_tool.inbox.pending import pending_items
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.markdown.fact_page import FactPage
from vault_tool.memories.relations import RELATIONS, challenge_slot, related
from vault_tool.memories.scores import label_of
from vault_tool.model import memory
from vault_tool.privacy.secrets import redact
from vault_tool.storage.ledger import decisions_file
from vault_tool.storage.records import parse_records
from vault_tool.storage.registers import allowed_secrets

_OUTCOMES = {"approve": "upheld", "reject": "dismissed"}


@dataclass(frozen=True)
class Event:
    """One dated event in a page's history."""

    day: str  # Empty where the vault holds no date.
    event: str  # created, a relation, upheld, dismissed, fact, moved or reviewed.
    path: str
    other: str  # The page that `path` acted on.
    summary: str


@dataclass(frozen=True)
class Stage:
    """One page in a chain of successors."""

    path: str
    title: str
    status: str
    label: str
    confidence: float
    summary: str


@dataclass(frozen=True)
class Trace:
    """The result of `wiki trace`."""

    path: str
    current: tuple[str, ...]  # The pages of the line that are not retired.
    pages: tuple[Stage, ...]  # Oldest first.
    events: tuple[Event, ...]


def trace(cache: Cache, page: NoteInfo) -> Trace:
    line = _succession(cache, page)
    events = [
        event
        for member in line
        for source in (_own_events, _relations, _past_facts)
        for event in source(cache, member)
    ]
    stages = (
        Stage(
            p.path, p.title, p.status, label_of(cache.vault_dir, p), memory.confidence_of(p.fields), p.summary
        )
        for p in line
    )
    current = tuple(p.path for p in line if not memory.is_retired(p.fields))
    return Trace(page.path, current, tuple(stages), tuple(sorted(dict.fromkeys(events), key=lambda e: e.day)))


def _linked(cache: Cache, page: NoteInfo, key: str) -> list[NoteInfo]:
    return list(filter(None, map(cache.entry, related(cache, page.path, page.fields, key))))


def _succession(cache: Cache, page: NoteInfo) -> list[NoteInfo]:
    """Return the pages linked to `page` by `supersedes`, oldest first."""

    def follow(key: str) -> list[NoteInfo]:
        found = [page]
        for member in found:
            found += [entry for entry in _linked(cache, member, key) if entry not in found]
        return found

    return list({p.path: p for p in [*reversed(follow("supersedes")), *follow("superseded_by")]}.values())


def _day(page: NoteInfo, key: str) -> str:
    return str(memory.day_of(page.fields, key) or "")


def _own_events(cache: Cache, page: NoteInfo) -> Iterator[Event]:
    yield Event(_day(page, "created"), "created", page.path, "", page.title)
    if memory.is_reviewed(page.fields):
        yield Event(_day(page, "reviewed"), "reviewed", page.path, "", page.title)
    records = {
        x.source
        for x in cache.links_to(page.path)
        if x.source.startswith(f"{cache.vault_dir.layout.evolution}/")
    }
    for record in filter(None, map(cache.entry, sorted(records))):
        if day := memory.day_of({"day": record.title}, "day"):
            yield Event(str(day), "moved", page.path, record.path, record.title[11:])


def _relations(cache: Cache, page: NoteInfo) -> Iterator[Event]:
    """Yield an event for each relation, dated by its later page since it has no date of its own."""
    for relation, inverse in RELATIONS.items():
        pairs = [(page, other) for other in _linked(cache, page, relation)]
        pairs += [(other, page) for other in _linked(cache, page, inverse)]
        for new, old in pairs:
            day = max(_day(new, "created"), _day(old, "created"))
            summary = f"{new.title} {relation} {old.title}"
            if relation == "challenges":
                yield from _challenge(
                    cache, Event(day, relation, new.path, old.path, summary), challenge_slot(new, old)
                )
            else:
                yield Event(day, relation, new.path, old.path, summary)


def _challenge(cache: Cache, raised: Event, slot: str) -> Iterator[Event]:
    vault_dir, ledger = cache.vault_dir, decisions_file(cache.vault_dir.layout)
    undecided = any(item.slot == slot for item in pending_items(vault_dir))
    yield Event(raised.day, raised.event, raised.path, raised.other, raised.summary + " (open)" * undecided)
    for record in parse_records(vault_dir.read(ledger), ledger):
        if record["slot"] == slot and record["choice"] in _OUTCOMES:
            summary = ": ".join(filter(None, [raised.summary, " ".join(record["remark"].split())]))
            yield Event(record["day"], _OUTCOMES[record["choice"]], raised.path, raised.other, summary)


def _past_facts(cache: Cache, page: NoteInfo) -> Iterator[Event]:
    if not page.wiki_id:
        return
    text = redact(
        (cache.vault_dir.read(page.path) or b"").decode(errors="replace"), allowed_secrets(cache.vault_dir)
    )
    for fact in FactPage(text).values(past=True):
        day = str(memory.day_of({"day": fact.line.opening.lstrip("-*+ ")}, "day") or "")
        yield Event(day, "fact", page.path, "", f"{fact.line.attribute} was {fact.value}")

"""Where each memory stands today."""

from dataclasses import dataclass
from datetime import date

from vault_tool.index.cache import Cache, Entry
from vault_tool.memories.fields import SCORED_TYPES
from vault_tool.model import memory
from vault_tool.storage.vault_dir import Home


@dataclass(frozen=True)
class Standing:
    path: str
    title: str
    type: str
    area: str
    status: str
    importance: float
    confidence: float
    uses: int
    score: float
    tier: str
    label: str


def standing_of(home: Home, page: Entry, today: date) -> Standing:
    fields, score = page.fields, memory.score(page.fields, today)
    return Standing(
        *(page.path, page.title, page.type, page.area, page.status),
        importance=memory.importance_of(fields),
        confidence=memory.confidence_of(fields),
        uses=memory.uses_of(fields),
        score=round(score, 4),
        tier=memory.tier(score),
        label=label_of(home, page),
    )


def label_of(home: Home, page: Entry) -> str:
    from vault_tool.index.notes import read_note  # `wiki up` imports this module on every run.

    text = (home.read(page.path) or b"").decode(errors="replace")
    return read_note(page.path, text, home.layout, frozenset()).label


def living_memories(cache: Cache) -> list[Entry]:
    """Articles and memories that are neither retired nor still drafts."""
    return [p for p in cache.of_types(SCORED_TYPES) if p.level < 3 and not memory.is_retired(p.fields)]


def ranked(cache: Cache, today: date, *, tier: str | None = None) -> list[Standing]:
    found = (standing_of(cache.home, page, today) for page in living_memories(cache))
    return sorted((s for s in found if tier in (None, s.tier)), key=lambda s: (-s.score, s.path))


def is_evictable(page: Entry, today: date) -> bool:
    """Entities' pages and notes are never proposed, whatever their score."""
    return (
        bool(page.wiki_id)
        and page.type in SCORED_TYPES
        and page.type != "note"
        and not memory.is_retired(page.fields)
        and memory.tier(memory.score(page.fields, today)) == "evictable"
    )

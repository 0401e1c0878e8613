"""Scoring and ranking memories as of a given day."""

from dataclasses import dataclass
from datetime import date

from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.memories.fields import SCORED_TYPES
from vault_tool.model import memory
from vault_tool.storage.vault_dir import VaultDir


@dataclass(frozen=True)
class Standing:
    """A memory with its computed score, tier and label."""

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


def standing_of(vault_dir: VaultDir, page: NoteInfo, today: date) -> Standing:
    fields, score = page.fields, memory.score(page.fields, today)
    return Standing(
        *(page.path, page.title, page.type, page.area, page.status),
        importance=memory.importance_of(fields),
        confidence=memory.confidence_of(fields),
        uses=memory.uses_of(fields),
        score=round(score, 4),
        tier=memory.tier(score),
        label=label_of(vault_dir, page),
    )


def label_of(vault_dir: VaultDir, page: NoteInfo) -> str:
    from vault_tool.index.notes import read_note  # `wiki up` imports this module on every run.

    text = (vault_dir.read(page.path) or b"").decode(errors="replace")
    return read_note(page.path, text, vault_dir.layout, frozenset()).label


def living_memories(cache: Cache) -> list[NoteInfo]:
    """Articles and memories that are neither retired nor still drafts."""
    return [p for p in cache.of_types(SCORED_TYPES) if p.level < 3 and not memory.is_retired(p.fields)]


def ranked(cache: Cache, today: date, *, tier: str | None = None) -> list[Standing]:
    found = (standing_of(cache.vault_dir, page, today) for page in living_memories(cache))
    return sorted((s for s in found if tier in (None, s.tier)), key=lambda s: (-s.score, s.path))


def is_evictable(page: NoteInfo, today: date) -> bool:
    """Whether to propose archiving a memory. Entities' pages and notes never qualify."""
    return (
        bool(page.wiki_id)
        and page.type in SCORED_TYPES
        and page.type != "note"
        and not memory.is_retired(page.fields)
        and memory.tier(memory.score(page.fields, today)) == "evictable"
    )

"""Which pages and notes a listing shows."""

from dataclasses import dataclass

from vault_tool.index.cache import Cache
from vault_tool.index.filters import UNFILTERED, Filters


@dataclass(frozen=True)
class PageInfo:
    """A page or note in a listing."""

    path: str
    title: str
    type: str
    status: str
    area: str
    tags: tuple[str, ...]
    summary: str


def list_pages(cache: Cache, filters: Filters = UNFILTERED) -> list[PageInfo]:
    """List what passes the filters.

    Indexes, the ledger, the record of renames and collected material are listed only when asked for by type.
    """
    evolution = f"{cache.vault_dir.layout.evolution}/"
    return [
        PageInfo(note.path, note.title, note.type, note.status, note.area, note.tags, note.summary)
        for note in cache.entries()
        if (note.level in (1, 2) and not note.path.startswith(evolution)) or note.type == filters.type
        if filters.accepts(note)
    ]

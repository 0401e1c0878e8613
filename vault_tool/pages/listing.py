"""Which pages and notes a listing shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.filters import UNFILTERED, Filters
from vault_tool.model.terms import DETAILS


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
    fields: dict[str, list[str]] = field(default_factory=dict, hash=False)  # Those that were asked for.


def list_pages(cache: Cache, filters: Filters = UNFILTERED, fields: Sequence[str] = ()) -> list[PageInfo]:
    """List what passes the filters, with the values of `fields`, which are keys as in a test.

    Indexes, the ledger, the record of renames and collected material are listed only when asked for by type.
    """
    evolution = f"{cache.vault_dir.layout.evolution}/"
    notes = [
        note
        for note in cache.entries()
        if (note.level in (1, 2) and not note.path.startswith(evolution)) or note.type == filters.type
        if filters.accepts(note)
    ]
    if not (filters.where or fields):
        return [_info(note, {}) for note in notes]
    from vault_tool.model.where import key_of  # A plain listing reads no facts.
    from vault_tool.search.where import Where

    where = Where(cache, filters.where)
    # A details page's facts count as its project's.
    notes = where.pages(note for note in notes if note.type != DETAILS or filters.type == DETAILS)
    where.warn_of_unsettled(notes, map(key_of, fields))
    return [_info(note, {name: where.values.of(note, key_of(name)) for name in fields}) for note in notes]


def _info(note: NoteInfo, fields: dict[str, list[str]]) -> PageInfo:
    return PageInfo(note.path, note.title, note.type, note.status, note.area, note.tags, note.summary, fields)

"""Which pages and notes a listing shows."""

from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.model import memory


def listed(
    cache: Cache,
    *,
    page_type: str | None = None,
    area: str | None = None,
    tag: str | None = None,
    status: str | None = None,
) -> list[NoteInfo]:
    """Without indexes, the books, the record of renames and collected material."""
    evolution, wanted = f"{cache.vault_dir.layout.evolution}/", f"{(tag or '').lstrip('#').casefold()}/"
    return [
        entry
        for entry in cache.entries()
        if (entry.level in (1, 2) and not entry.path.startswith(evolution)) or entry.type == page_type
        if page_type in (None, entry.type) and area in (None, entry.area)
        if tag is None or any(f"{own.casefold()}/".startswith(wanted) for own in entry.tags)
        if (entry.status == memory.plain_status(status) if status else not memory.is_retired(entry.fields))
    ]

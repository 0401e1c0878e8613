"""Tells whether a hit is about a project whose folder is gone."""

from functools import lru_cache
from typing import TYPE_CHECKING

from vault_tool.search.search_run import SearchRun

if TYPE_CHECKING:
    from vault_tool.sources.presence import Presence

GONE = "gone"


def gone_mark(search_run: SearchRun, note: int) -> list[str]:
    """The mark for the page of a gone project, and for its decisions and timeline. Otherwise none."""
    run = search_run.connection.execute
    wiki_id, page_type, parent = run(
        "SELECT wiki_id, type, json_extract(fields, '$.parent') FROM notes WHERE id = ?", (note,)
    ).fetchall()[0]
    if page_type in ("decision", "timeline", "details") and parent:
        path = f"{str(parent).strip('[]').partition('|')[0]}.md"
        found = run("SELECT wiki_id, type FROM notes WHERE path = ?", (path,)).fetchall()
        wiki_id, page_type = found[0] if found else ("", "")
    return [GONE] if page_type == "project" and _presence(search_run).is_gone(wiki_id) else []


@lru_cache(maxsize=1)
def _presence(search_run: SearchRun) -> "Presence":
    from vault_tool.sources.presence import Presence  # Most hits are about no project.

    return Presence(search_run.cache.vault_dir)

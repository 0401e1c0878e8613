"""The notes that match a query, a page at a time."""

from typing import NamedTuple

from vault_tool.index.cache import Cache
from vault_tool.index.filters import Filters
from vault_tool.search.candidates import POOL
from vault_tool.search.project_scope import ProjectScope
from vault_tool.search.scoped import in_scope
from vault_tool.search.search import Hit, hit_for
from vault_tool.search.search_run import SearchRun, run_search


class HitPage(NamedTuple):
    """Some hits, and the number of them all."""

    hits: list[Hit]
    total: int
    is_cut: bool  # More may match: only so many notes are ranked.

    def __bool__(self) -> bool:
        return self.total > 0


def hit_page(cache: Cache, query: str, wanted: slice, *, project: str | None, filters: Filters) -> HitPage:
    """Search all levels, without the limit that spares an agent's context.

    The vault's rules and reports are hits only when nothing else is.
    """

    def answer(search_run: SearchRun) -> HitPage:
        ranked = search_run.down_to(3)
        sql, system = "SELECT id FROM notes WHERE path GLOB ?", f"{cache.vault_dir.layout.system}/*"
        own = {row[0] for row in search_run.connection.execute(sql, (system,))}
        matches = [match for match in ranked if match.id not in own] or ranked or search_run.indexes()
        hits = [hit_for(cache.vault_dir, search_run, match) for match in matches[wanted]]
        return HitPage(hits, len(matches), len(ranked) >= POOL)

    def within(scope: ProjectScope) -> HitPage:
        return run_search(cache.vault_dir, cache, query, filters, answer, scope)

    return in_scope(cache, query, project, within, here=False)

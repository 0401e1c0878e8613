"""Which lines of a hit are stale, and which are still as the owner reviewed them."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from vault_tool.citations.ledger import reviewed_parts_file
from vault_tool.search.search_run import SearchRun

if TYPE_CHECKING:
    from vault_tool.citations.articles import Articles

_CITES = """
SELECT path, wiki_id, instr(history, 'cited:') OR instr(current, 'cited:') OR instr(fields, '"sources"')
    OR type IN ('knowledge', 'note') AND instr(current, '[^')
FROM notes JOIN texts USING (id) WHERE id = ?
"""


class LineStates(NamedTuple):
    """The line numbers of a note that need another label than the note's."""

    stale: frozenset[int] = frozenset()
    reviewed: frozenset[int] = frozenset()


def line_states(search_run: SearchRun, note: int) -> LineStates:
    """Check a note's citations against their sources. A note that cites nothing costs one query."""
    path, wiki_id, cites = search_run.connection.execute(_CITES, (note,)).fetchall()[0]
    vault_dir = search_run.cache.vault_dir
    if not cites and not (wiki_id and (vault_dir.root / reviewed_parts_file(vault_dir.layout)).exists()):
        return LineStates()
    from vault_tool.citations.footnotes import read_footnotes
    from vault_tool.citations.reviewed_parts import part_digests
    from vault_tool.citations.statements import statements_of

    articles = _articles(search_run)
    if not (page := search_run.cache.entry(path)):
        return LineStates()
    state = articles.state(page)
    if state.changed_files:
        return LineStates(frozenset(range(1, state.text.count("\n") + 2)))
    stale = {checked.footnote.line for checked in state.citations if checked.stale}
    for statement in statements_of(state.text, read_footnotes(state.text)) if stale else ():
        if state.stale_names.intersection(statement.names):
            stale.update(range(statement.line, statement.last_line + 1))
    known = articles.reviewed_parts.get(wiki_id)
    blocks = [block for block, digest in part_digests(state.text) if digest in known] if known else []
    return LineStates(frozenset(stale), frozenset(n for b in blocks for n in range(b.line, b.last_line + 1)))


@lru_cache(maxsize=1)
def _articles(search_run: SearchRun) -> "Articles":
    from vault_tool.citations.articles import Articles

    return Articles(search_run.cache)

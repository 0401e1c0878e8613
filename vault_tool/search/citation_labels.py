"""Which lines of a hit are stale, and which are still as the owner reviewed them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from vault_tool.citations.ledger import reviewed_parts_file
from vault_tool.model.memory import STALE, VERIFIED
from vault_tool.search.search_run import SearchRun
from vault_tool.search.snippets import Passage

if TYPE_CHECKING:
    from vault_tool.citations.articles import Articles
    from vault_tool.citations.footnotes import Footnote
    from vault_tool.citations.statements import Block

_CITES = """
SELECT path, wiki_id, instr(history, 'cited:') OR instr(current, 'cited:') OR instr(fields, '"sources"')
    OR type IN ('knowledge', 'note') AND instr(current, '[^')
FROM notes JOIN texts USING (id) WHERE id = ?
"""


class LineStates(NamedTuple):
    """The line numbers of a note that need another label than the note's."""

    stale: frozenset[int] = frozenset()
    reviewed: frozenset[int] = frozenset()
    footnotes: frozenset[int] = frozenset()  # Those of its citations, which answer no question.
    stale_names: frozenset[str] = frozenset()  # Of the footnotes.

    def of(self, line: int) -> str:
        """A line's own label, or empty text."""
        return STALE if line in self.stale else VERIFIED if line in self.reviewed else ""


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
    stale = set(_lines_of(checked.footnote for checked in state.citations if checked.stale))
    for statement in statements_of(state.text, read_footnotes(state.text)) if stale else ():
        if state.stale_names.intersection(statement.names):
            stale.update(range(statement.line, statement.last_line + 1))
    known = articles.reviewed_parts.get(wiki_id)
    blocks = [block for block, digest in part_digests(state.text) if digest in known] if known else []
    footnotes = _lines_of(checked.footnote for checked in state.citations)
    return LineStates(frozenset(stale), _lines_of(blocks), footnotes, frozenset(state.stale_names))


def with_stale_marks(lines: list[str], states: LineStates, lang: str) -> list[str]:
    """Mark each stale statement as the next `wiki up` will, since a line may hold sound ones too."""
    if not states.stale_names:
        return lines
    from vault_tool.citations.footnotes import REFERENCES, STALE_WORD, names_in

    def marked(run: re.Match[str]) -> str:
        needed = not run["mark"] and states.stale_names.intersection(names_in(run))
        return f"{run[0]} [{STALE_WORD.say(lang)}]" if needed else run[0]

    prose = states.stale - states.footnotes
    return [REFERENCES.sub(marked, line) if n in prose else line for n, line in enumerate(lines, 1)]


def _lines_of(parts: "Iterable[Block | Footnote]") -> frozenset[int]:
    return frozenset(line for part in parts for line in range(part.line, part.last_line + 1))


def with_state(passage: Passage, lines: list[str], states: LineStates) -> tuple[Passage, str]:
    """A snippet with the label of its lines. It ends before the first line that has another."""
    if states == LineStates():
        return passage, ""
    shown = passage.text.split("\n")
    filled = (n for n in range(passage.line, len(lines) + 1) if lines[n - 1].strip())
    own = [states.of(number) for number in islice(filled, len(shown))] or [""]
    first = int(len(own) > 1 and shown[0].startswith("#"))  # A heading stands for the text under it.
    end = next((at for at in range(first, len(own)) if own[at] != own[first]), len(shown))
    return passage._replace(text="\n".join(shown[:end])), own[first]


def by_state(lines: list[str], states: LineStates) -> Iterator[tuple[str, list[str]]]:
    """Split a note's text by label. Each part keeps the headings, and blank lines in place of the others."""
    from vault_tool.markdown.sections import headings

    if states == LineStates():
        yield "", lines
        return
    lines = [line * (number not in states.footnotes) for number, line in enumerate(lines, 1)]
    shared = {heading.line for heading in headings("\n".join(lines))}
    for state in sorted(
        {states.of(n) for n, line in enumerate(lines, 1) if line.strip() and n not in shared}
    ):
        yield state, [line * (n in shared or states.of(n) == state) for n, line in enumerate(lines, 1)]


@lru_cache(maxsize=1)
def _articles(search_run: SearchRun) -> "Articles":
    from vault_tool.citations.articles import Articles

    return Articles(search_run.cache)

"""A page's facts together with its ledger shard, so that the two change as one."""

from collections.abc import Iterable

from vault_tool.changes import ChangeSet
from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_page import Sheet
from vault_tool.markdown.fact_syntax import Cell
from vault_tool.model.facts import AGENT, OWNER, FactKey, Statement
from vault_tool.model.terms import Mark
from vault_tool.storage.ledger import Rejected, Shard, Written, parse_shard, render_shard, shard_path


def read_shard(changes: ChangeSet, wiki_id: str) -> Shard:
    path = shard_path(changes.layout, wiki_id)
    return parse_shard(changes.read(path), path)


def put_shard(changes: ChangeSet, wiki_id: str, shard: Shard) -> None:
    changes.put_ledger(shard_path(changes.layout, wiki_id), render_shard(wiki_id, shard))


class Dossier:
    """Holds the page from when it is made until `save`: nothing else may edit the page in between."""

    def __init__(self, changes: ChangeSet, wiki_id: str, path: str) -> None:
        self.changes, self.id, self.path = changes, wiki_id, path
        self.sheet = Sheet(changes.text(path), changes.lang)
        self.shard = read_shard(changes, wiki_id)
        self.live: dict[FactKey, Cell] = {cell.key: cell for cell in reversed(self.sheet.cells())}
        self._opened = render_shard(wiki_id, self.shard)

    def statement(self, cell: Cell, source: str | None = None) -> Statement:
        """A fact as the page has it, with its evidence from `source`, or its first."""
        evidence = next((e for e in self.sheet.cited(cell) if source in (None, e.source)), None)
        by = AGENT if Mark.INFERRED in cell.marks else ""
        return Statement(cell.row.component, cell.row.attribute, cell.value, evidence, by)

    def add(self, statement: Statement, *, markdown: str = "", marks: Iterable[Mark] = ()) -> Cell:
        """Put a fact on the page, or add evidence to the one that is there."""
        cell = self.live.get(statement.key)
        if cell is None:
            marks = {*marks, *([Mark.INFERRED] if statement.by == AGENT else [])}
            value = markdown or inert(statement.value)
            cell = self.sheet.add(statement.component, statement.attribute, value, sorted(marks))
            self.live[statement.key] = cell
        elif statement.by != AGENT:
            self.sheet.mark(cell, Mark.INFERRED, False)
        if statement.evidence:
            self.uncite(cell, statement.source)
            self.sheet.cite(cell, statement.evidence)
        self.shard.written.add(
            Written(statement.component, statement.attribute, cell.value, statement.source, statement.by)
        )
        return cell

    def uncite(self, cell: Cell, source: str) -> None:
        if cell.refs:
            self.sheet.uncite(cell, source)
            self.shard.written = {w for w in self.shard.written if w.source != source or w.key != cell.key}

    def remove(self, key: FactKey, *, to_history: bool) -> None:
        for cell in self.sheet.cells():
            if cell.key == key and to_history:
                self.sheet.retire(cell, self.changes.today)
            elif cell.key == key:
                self.sheet.remove(cell)
        self.live.pop(key, None)
        self._forget(key)

    def keep(self, cell: Cell) -> None:
        """The owner stands by a fact whose evidence is gone, so it becomes the owner's word."""
        for evidence in self.sheet.cited(cell):
            self.sheet.uncite(cell, evidence.source)
        self.sheet.mark(cell, Mark.STALE, False)
        self.sheet.mark(cell, Mark.INFERRED, False)
        self.vouch(cell)

    def vouch(self, cell: Cell) -> None:
        """The same in the ledger alone, for a page that must keep its bytes."""
        self._forget(cell.key)
        self.shard.written.add(Written(cell.row.component, cell.row.attribute, cell.value, "", OWNER))

    def reject(self, statement: Statement, winner: str = "") -> None:
        self.shard.rejected.add(Rejected(statement.component, statement.attribute, statement.value, winner))

    def _forget(self, key: FactKey) -> None:
        self.shard.written = {written for written in self.shard.written if written.key != key}

    def save(self) -> bool:
        """Stage the page and the shard. True when either changed."""
        text, shard = self.sheet.text(), render_shard(self.id, self.shard)
        changed = text != self.changes.text(self.path) or shard != self._opened
        self.changes.put(self.path, text)
        if shard != self._opened:
            put_shard(self.changes, self.id, self.shard)
            self._opened = shard
        return changed

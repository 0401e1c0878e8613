"""A page's facts together with its entity ledger, so that the two change as one."""

from collections.abc import Iterable, Mapping

from vault_tool.changes import ChangeSet
from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.fact_pages import FactPages
from vault_tool.markdown.fact_syntax import FactValue
from vault_tool.markdown.movable_page import MovablePage
from vault_tool.markdown.sections import newline_of
from vault_tool.model.attributes import label
from vault_tool.model.facts import AGENT, OWNER, Evidence, FactKey, Statement
from vault_tool.model.purposes import only_rewords
from vault_tool.model.terms import Mark, details_id
from vault_tool.pages.details import damaged_details, details_of, new_details
from vault_tool.storage.entity_ledger import (
    EntityLedger,
    Rejected,
    WrittenFact,
    parse_entity_ledger,
    render_entity_ledger,
)
from vault_tool.storage.ledger import entity_ledger_path
from vault_tool.writing.vault_format import is_current


def read_entity_ledger(changes: ChangeSet, wiki_id: str) -> EntityLedger:
    path = entity_ledger_path(changes.layout, wiki_id)
    return parse_entity_ledger(changes.read(path), path)


def put_entity_ledger(changes: ChangeSet, wiki_id: str, entity_ledger: EntityLedger) -> None:
    changes.put_ledger(
        entity_ledger_path(changes.layout, wiki_id), render_entity_ledger(wiki_id, entity_ledger)
    )


class EntityPage:
    """Edits a page's facts and its ledger together.

    Holds the page from when it is made until `save`: nothing else may edit the page in between.
    """

    def __init__(self, changes: ChangeSet, wiki_id: str, path: str) -> None:
        self.changes, self.id, self.path = changes, wiki_id, path
        self.entity_ledger = read_entity_ledger(changes, wiki_id)
        self.labels: Mapping[str, str] = {}  # A document's own words for attributes, to show on new lines.
        details = details_of(changes, wiki_id)
        self.paths = [path, *([details.path] if details else [])]  # The main page, then any details page.
        written = self.entity_ledger.spellings()
        main, *others = (MovablePage(changes.text(p), changes.lang, written) for p in self.paths)
        name = path.rpartition("/")[2].removesuffix(".md")
        self.fact_page = FactPages(main, others[0] if others else None, name=name)
        self.live: dict[FactKey, FactValue] = {fact.key: fact for fact in reversed(self.fact_page.values())}
        self._opened = self.entity_ledger.copy()

    def files(self) -> list[tuple[str, FactPage]]:
        """Each of its pages, by path."""
        pages = filter(None, (self.fact_page.main, self.fact_page.details))
        return list(zip(self.paths, pages, strict=True))

    def statement(self, fact: FactValue, source: str | None = None) -> Statement:
        """A fact as the page has it, with its evidence from `source`, or its first."""
        evidence = next((e for e in self.fact_page.cited(fact) if source in (None, e.source)), None)
        by = AGENT if Mark.INFERRED in fact.marks else ""
        return Statement(fact.line.component, fact.line.attribute, fact.value, evidence, by)

    def add(
        self,
        statement: Statement,
        *,
        markdown: str = "",
        marks: Iterable[Mark] = (),
        also: Iterable[Evidence] = (),
        reword: bool = False,
    ) -> FactValue:
        """Put a fact on the page, or add evidence to the one that is there.

        `also` is further evidence from the same source. With `reword`, the page takes the statement's words.
        """
        fact = self.live.get(statement.key)
        if fact and reword:
            self.fact_page.reword(fact, statement.value)
        if fact is None:
            marks = {*marks, *([Mark.INFERRED] if statement.by == AGENT else [])}
            value = markdown or inert(statement.value)
            fact = self.fact_page.add(
                statement.component, statement.attribute, value, sorted(marks), statement.source
            )
            self.live[statement.key] = fact
            if statement.attribute in self.labels and len(fact.line.values) == 1:
                usual = label(statement.attribute, self.changes.lang)
                fact.line.opening = fact.line.opening.replace(usual, self.labels[statement.attribute], 1)
        elif statement.by != AGENT:
            self.fact_page.mark(fact, Mark.INFERRED, False)
        # A purpose in the owner's words must not be recorded as ours, or it would be reworded.
        value = (
            statement.value if only_rewords(statement.attribute, fact.value, statement.value) else fact.value
        )
        record = WrittenFact(statement.component, statement.attribute, value, statement.source, statement.by)
        if statement.evidence:
            recorded = record in self.entity_ledger.written  # Then the ledger need not be searched.
            (self.fact_page.uncite if recorded else self.uncite)(fact, statement.source)
            for evidence in (statement.evidence, *also):
                self.fact_page.cite(fact, evidence)
        self.entity_ledger.written.add(record)
        if statement.by == OWNER and statement.key[:2] == ("", "description"):
            self._lead_with(fact)
        return fact

    def _lead_with(self, fact: FactValue) -> None:
        """Open the page with a reviewed description, unless the present one has the owner's words."""
        lead = self.fact_page.main.leading()
        if lead and lead.line is not fact.line and lead.line.attribute == fact.line.attribute:
            authors = {written.by for written in self.entity_ledger.written if written.key == lead.key}
            if authors and OWNER not in authors and not (lead.line.remark + lead.line.below).strip():
                self.fact_page.swap(lead, fact)

    def uncite(self, fact: FactValue, source: str) -> None:
        if fact.refs:
            self.fact_page.uncite(fact, source)
            self.entity_ledger.written = {
                w for w in self.entity_ledger.written if w.source != source or w.key != fact.key
            }

    def remove(self, *keys: FactKey, to_history: bool, day: str = "") -> None:
        """Take facts off the page, in this order. It passes over the page once, however many they are."""
        places = {key: place for place, key in enumerate(keys)}
        leaving = (fact for fact in self.fact_page.values() if fact.key in places)
        for fact in sorted(leaving, key=lambda fact: places[fact.key]):
            if to_history:
                self.fact_page.retire(fact, day or self.changes.today)
            else:
                self.fact_page.remove(fact)
        for key in keys:
            self.live.pop(key, None)
        self._forget(*keys)

    def keep(self, fact: FactValue) -> None:
        """Keep a fact whose evidence is gone, as the owner's own statement."""
        for evidence in self.fact_page.cited(fact):
            self.fact_page.uncite(fact, evidence.source)
        self.fact_page.mark(fact, Mark.STALE, False)
        self.fact_page.mark(fact, Mark.INFERRED, False)
        self.vouch(fact)

    def vouch(self, fact: FactValue) -> None:
        """Record a fact as the owner's in the ledger alone, leaving the page unchanged."""
        self._forget(fact.key)
        self.entity_ledger.written.add(
            WrittenFact(fact.line.component, fact.line.attribute, fact.value, "", OWNER)
        )

    def reject(self, statement: Statement, winner: str = "") -> None:
        self.entity_ledger.rejected.add(
            Rejected(statement.component, statement.attribute, statement.value, winner)
        )

    def _forget(self, *keys: FactKey) -> None:
        gone = set(keys)
        self.entity_ledger.written = {w for w in self.entity_ledger.written if w.key not in gone}

    def save(self) -> bool:
        """Stage the page, any details page and the entity ledger. True when one of them changed."""
        self._arrange()
        texts = {path: page.text() for path, page in self.files()}
        ledger_changed = self.entity_ledger != self._opened
        changed = ledger_changed or any(self.changes.text(p, "") != t for p, t in texts.items())
        for path, text in texts.items():
            self.changes.put(path, text)
        if ledger_changed:
            put_entity_ledger(self.changes, self.id, self.entity_ledger)
            self._opened = self.entity_ledger.copy()
        return changed

    def _arrange(self) -> None:
        """Keep a project's main page short, by moving facts to its details page."""
        changes, pages = self.changes, self.fact_page
        if pages.unparsed:
            return
        if not pages.details:
            page = changes.entry(self.path)
            if not page or page.type != "project" or not pages.needs_details() or not is_current(changes):
                return
            if changes.with_id(details_id(self.id)) or damaged_details(changes, page):
                return
            path, header = new_details(changes, page)
            header = header.replace("\n", newline_of(changes.text(self.path)))
            pages.start_details(details := MovablePage(header, changes.lang))
            pages.trim()
            if not details.fact_lines():
                pages.details = None
                return
            self.paths.append(path)
        pages.trim()
        earlier = changes.merged.setdefault(self.paths[1], [])  # Evidence that only moved is not new.
        earlier += [p for p in (self.path, *changes.merged.get(self.path, [])) if p not in earlier]

"""Step 2, classify: compare each fact in the source, the ledger and the page, and say what to do. Pure."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from vault_tool.markdown.fact_syntax import FactValue
from vault_tool.model import purposes
from vault_tool.model.attributes import holds_many
from vault_tool.model.facts import AGENT, EXTRACTOR, Evidence, FactKey, Statement, fact_key
from vault_tool.model.respacing import has_quote, squeezed
from vault_tool.model.terms import Mark
from vault_tool.model.values import subject, supporting
from vault_tool.pages.entity import EntityPage
from vault_tool.pipeline.older_copies import returned_facts
from vault_tool.storage.entity_ledger import WrittenFact

MOST_EVIDENCE = 3  # Footnotes on one fact.
_INDEPENDENT = ("mentions", "release", "note")  # A new value of these never takes the place of another.
# A few of these are chosen from many, so one that is not chosen any more leaves without a question.
_CHOSEN = purposes.ATTRIBUTES - {"release"}
# These take judgement, so the extractor may drop one whose words are still in the file.
_JUDGED = ("description", "license", "author", "maintainer")


class SourceState(NamedTuple):
    """A source that can be judged here. One that is offline or unreadable has no state."""

    version: str  # Empty when the file is gone.
    text: str
    complete: bool  # A manifest that parsed.


class Action(Enum):
    ADD = auto()
    CITE = auto()  # New evidence for a fact that is there.
    UNCITE = auto()  # One of a fact's sources no longer says it.
    RETIRE = auto()
    STALE = auto()
    FRESH = auto()
    DUPLICATE = auto()
    REFUSED = auto()  # The owner rejected or deleted it.


class Step(NamedTuple):
    """One thing to do about one fact."""

    action: Action
    statement: Statement
    source: str  # The source whose change causes it.
    older: bool = False  # That source is back at a superseded version, so the owner must confirm.
    also: tuple[Evidence, ...] = ()  # Further lines of that source that the value rests on.
    reworded: bool = False  # The page has the fact with an earlier purpose.


def classify(
    entity_page: EntityPage, statements: Sequence[Statement], sources: Mapping[str, SourceState]
) -> list[Step]:
    """Return the steps that would bring the page in line with the statements."""
    resolved = {key for key, count in Counter(s.key for s in statements).items() if count > 1}
    statements = [s if s.key in resolved else _as_on_page(entity_page, s) for s in statements]
    return list(_Comparison(entity_page, statements, sources).steps())


def _as_on_page(entity_page: EntityPage, statement: Statement) -> Statement:
    """Leave a framework that the page names without its version as it is, until the quoted line changes."""
    if statement.attribute == "framework" and statement.by == EXTRACTOR and statement.evidence:
        bare = fact_key(statement.component, "framework", subject("framework", statement.value))
        fact, quote = entity_page.live.get(bare), statement.evidence.quote
        if fact and any(evidence.quote == quote for evidence in entity_page.fact_page.cited(fact)):
            return (
                replace(statement, value=fact.value) if statement.key not in entity_page.live else statement
            )
    return statement


def _place(key: FactKey, value: str, source: str) -> tuple[str, str, str, str]:
    """What a value has in common with the one that replaces it."""
    about = subject(key.attribute, value) if holds_many(key.attribute) else ""
    return source, key.component, key.attribute, about


def _is_reworded(fact: FactValue, written: dict[str, WrittenFact], statement: Statement) -> bool:
    """Whether the source gives another purpose than the page, which the owner has not edited."""
    return (
        statement.by == EXTRACTOR
        and purposes.only_rewords(statement.attribute, fact.value, statement.value)
        and any(w.by == EXTRACTOR and w.value == fact.value for w in written.values())
    )


class _Comparison:
    """The three versions of a page's facts, indexed by fact key."""

    def __init__(
        self, entity_page: EntityPage, statements: Sequence[Statement], sources: Mapping[str, SourceState]
    ) -> None:
        self.entity_page, self.sources, entity_ledger = entity_page, sources, entity_page.entity_ledger
        self.older = {
            name for name, state in sources.items() if (name, state.version) in entity_ledger.superseded
        }
        self.stated: defaultdict[FactKey, dict[str, Statement]] = defaultdict(dict)
        self.repeated = []
        for statement in statements:
            if self.stated[statement.key].setdefault(statement.source, statement) is not statement:
                self.repeated.append(statement)
        self.also: defaultdict[Statement, tuple[Evidence, ...]] = defaultdict(tuple)
        for s in self.repeated:
            if s.by == EXTRACTOR and s.evidence:
                self.also[self.stated[s.key][s.source]] += (s.evidence,)
        self.written: defaultdict[FactKey, dict[str, WrittenFact]] = defaultdict(dict)
        for written in sorted(entity_ledger.written):
            self.written[written.key][written.source] = written
        # Statements that the ledger does not have yet, by source, component and attribute.
        self.unwritten: defaultdict[tuple[str, str, str], list[Statement]] = defaultdict(list)
        for s in statements:
            if s.source not in self.written.get(s.key, {}):
                self.unwritten[s.source, s.component, s.attribute].append(s)
        self.new_places = {
            _place(s.key, s.value, "")
            for s in statements
            if s.by == EXTRACTOR and s.key not in entity_page.live and s.key not in self.written
            if s.source not in self.older
        }
        self.rejected = {
            r.key
            for r in entity_ledger.rejected
            if not r.winner or fact_key(r.component, r.attribute, r.winner) in entity_page.live
        }
        self.lapsed = {r.key for r in entity_ledger.rejected} - self.rejected
        # Facts that an older copy of the page brought back, with the source that has since dropped each.
        self.returned = {
            fact.key: cited[0].source
            for fact, cited in returned_facts(entity_page)
            if fact.key not in self.stated
            and all(e.source in sources and not has_quote(sources[e.source].text, e.quote) for e in cited)
        }
        # The values that had replaced them were not deleted by the owner, only overwritten.
        self.overwritten = {
            _place(key, entity_page.live[key].value, source)
            for key, source in self.returned.items()
            if Mark.STALE not in entity_page.live[key].marks
        }

    def steps(self) -> Iterator[Step]:
        for key, source in self.returned.items():
            yield Step(Action.STALE, self.entity_page.statement(self.entity_page.live[key], source), source)
        for key, fact in reversed(self.entity_page.live.items()):
            yield from self._on_page(fact, self.written.get(key, {}), self.stated.get(key, {}))
        for key, by_source in self.stated.items():
            if key not in self.entity_page.live:
                yield from self._off_page(key, list(by_source.values()))
        yield from (Step(Action.DUPLICATE, s, s.source) for s in self.repeated if s.by == AGENT)

    def _step(self, action: Action, statement: Statement, source: str) -> Step:
        older = source in self.older and statement.by != AGENT
        return Step(action, statement, source, older, self.also.get(statement, ()))

    def _off_page(self, key: FactKey, statements: list[Statement]) -> Iterator[Step]:
        """The steps for a fact that the sources state and the page lacks."""
        # A git merge can bring back the record of a value that lost a conflict. That is no deletion.
        absent = self.written.get(key) and key not in self.lapsed
        if absent and self.overwritten:
            absent = not any(_place(key, s.value, s.source) in self.overwritten for s in statements)
        if absent and self.entity_page.fact_page.unparsed:
            return  # It may stand on a line that cannot be read.
        if absent or key in self.rejected:
            yield Step(Action.REFUSED, statements[0], statements[0].source)
            return
        current = [s for s in statements if s.source not in self.older] or statements
        # A value that two files give together waits as a whole for the one that went back.
        back = "" if len(current) == len(statements) or self._hold(current) else self._first_older(statements)
        for place, statement in enumerate((statements if back else current)[:MOST_EVIDENCE]):
            yield self._step(Action.CITE if place else Action.ADD, statement, back or statement.source)

    def _hold(self, statements: list[Statement]) -> bool:
        quotes = [e.quote for s in statements for e in (s.evidence, *self.also.get(s, ())) if e]
        return not quotes or any(supporting(statements[0].attribute, statements[0].value, quotes))

    def _first_older(self, statements: list[Statement]) -> str:
        return next((s.source for s in statements if s.source in self.older), "")

    def _on_page(
        self, fact: FactValue, written: dict[str, WrittenFact], stated: dict[str, Statement]
    ) -> Iterator[Step]:
        """The steps for a fact on the page: gain or lose evidence, go stale or fresh, or retire."""
        cited = self.entity_page.fact_page.cited(fact)
        quotes = {evidence.source: evidence.quote for evidence in reversed(cited)}
        lost = [
            w for w in written.values() if w.source not in stated and self._is_lost(w, quotes.get(w.source))
        ]
        room, supported = MOST_EVIDENCE - len(written) + len(lost), len(written) > len(lost)
        for source, statement in stated.items():
            moved_on = (
                source in quotes
                and source in self.sources
                and not has_quote(self.sources[source].text, quotes[source])
            )
            confirms = statement.by == EXTRACTOR and Mark.INFERRED in fact.marks
            moved_on |= source in quotes and any(
                squeezed(further.quote) not in (squeezed(e.quote) for e in cited)
                for further in self.also.get(statement, ())
            )
            reworded = statement is next(iter(stated.values())) and _is_reworded(fact, written, statement)
            if moved_on or confirms or reworded or (source not in written and room > 0):
                room -= source not in written
                supported |= source not in self.older
                yield self._step(Action.CITE, statement, source)._replace(reworded=reworded)
            elif statement.by == AGENT:
                yield Step(Action.DUPLICATE, statement, source)
        if supported:
            yield from (self._step(Action.UNCITE, self._as_cited(fact, w), w.source) for w in lost)
            confirmed = stated or any(w.source in self.sources and w not in lost for w in written.values())
            if Mark.STALE in fact.marks and confirmed:
                yield Step(Action.FRESH, self.entity_page.statement(fact), "")
        elif lost and not stated:
            certain = [
                w
                for w in lost
                if self._is_withdrawn(w, quotes.get(w.source))
                or w.source in self.older
                or self._is_succeeded(w)
            ]
            cause = max(certain or lost, key=lambda w: w.source in self.older)
            yield self._step(
                Action.RETIRE if certain else Action.STALE, self._as_cited(fact, cause), cause.source
            )

    def _is_succeeded(self, written: WrittenFact) -> bool:
        """Whether the fact's file is gone, and another has newly taken up its subject.

        So it goes when `setup.cfg` becomes `pyproject.toml`.
        """
        if written.by != EXTRACTOR or self.sources[written.source].version:
            return False
        return (
            written.attribute not in _INDEPENDENT
            and _place(written.key, written.value, "") in self.new_places
        )

    def _as_cited(self, fact: FactValue, written: WrittenFact) -> Statement:
        return self.entity_page.statement(fact, written.source)

    def _is_lost(self, written: WrittenFact, quote: str | None) -> bool:
        """Whether a source that was cited for a fact has stopped supporting it."""
        if written.source not in self.sources:
            return False
        if written.by == EXTRACTOR and self._is_withdrawn(written, quote):
            return True
        return quote is not None and not has_quote(self.sources[written.source].text, quote)

    def _is_withdrawn(self, written: WrittenFact, quote: str | None) -> bool:
        """Whether the fact's own source now gives another value, or is a manifest that no longer lists it."""
        state = self.sources[written.source]
        if written.by == EXTRACTOR and (
            state.complete
            or (written.attribute in _CHOSEN and (state.text.strip() or not state.version))
            or (written.attribute in _JUDGED and quote and has_quote(state.text, quote))
        ):
            return True
        others = self.unwritten.get((written.source, written.component, written.attribute), [])
        if written.by == EXTRACTOR:
            others = [other for other in others if other.by == EXTRACTOR]
        if written.attribute in _INDEPENDENT:
            return subject(written.attribute, written.value) in {
                subject(s.attribute, s.value) for s in others
            }
        return bool(others)

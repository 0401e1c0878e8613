"""Step 3: carry out a page's green steps, and ask the owner about the others."""

from collections import defaultdict
from dataclasses import replace

from vault_tool.inbox.render import COMES, GOES
from vault_tool.model.facts import AGENT, OWNER, Statement
from vault_tool.model.items import APPROVE, REJECT, Decision, Item, ItemLine
from vault_tool.model.report import Outcome
from vault_tool.model.terms import Mark, Route, Verdict, Zone
from vault_tool.model.values import quote_holds
from vault_tool.model.values import subject as subject_of
from vault_tool.pages.entity import EntityPage
from vault_tool.pipeline import messages
from vault_tool.pipeline.classify import Action, SourceState, Step
from vault_tool.pipeline.run import Entity, Run

_IGNORED = {Action.DUPLICATE: messages.DUPLICATE, Action.REFUSED: messages.REFUSED_BEFORE}
_SAID = {
    Action.ADD: messages.ADDED,
    Action.CITE: messages.CITED,
    Action.UNCITE: messages.UNCITED,
    Action.RETIRE: messages.RETIRED,
    Action.FRESH: messages.FRESH,
}


def approved_statements(
    entity_page: EntityPage, entries: list[tuple[int, ItemLine]], decision: Decision
) -> list[Statement]:
    """The entries as the owner approved them. A value that was corrected or struck out does not return."""
    statements = []
    for number, entry in entries:
        statement, value = entry.statement, decision.corrections.get(number)
        if value is not None:
            entity_page.reject(statement)
            holds = statement.evidence and quote_holds(statement.attribute, value, statement.evidence.quote)
            statement = replace(
                statement, value=value, evidence=statement.evidence if holds else None, by=OWNER
            )
        elif statement.by == AGENT and decision.route is not Route.YES:
            statement = replace(statement, by=OWNER)  # Reviewed, so no longer inferred.
        statements += [statement] if statement.value else []
    return statements


class Promotion:
    def __init__(
        self, run: Run, subject: Entity, entity_page: EntityPage, sources: dict[str, SourceState]
    ) -> None:
        self.run, self.subject, self.entity_page, self.sources = run, subject, entity_page, sources
        self.said: list[tuple[Statement, Outcome]] = []

    def promote(self, steps: list[Step]) -> None:
        green, asked = [], defaultdict(list)
        for step in steps:
            if step.action in _IGNORED:
                self._ignore(step)
            elif step.older or step.action is Action.STALE:
                asked[step.source, step.older].append(step)
            elif step.action is not Action.FRESH or not self._stale_elsewhere(step.statement):
                green.append(step)
        self.apply(green, Zone.GREEN)
        for (source, older), group in asked.items():
            (self._ask_older if older else self._ask_archive)(source, group)

    def _ignore(self, step: Step) -> None:
        if step.action is Action.REFUSED or step.statement not in self.run.landed:
            summary = messages.about(_IGNORED[step.action], step.statement, self.run.lang)
            outcome = Outcome(
                Verdict.IGNORE, Zone.NONE, self.subject.title, self.entity_page.path, summary, False
            )
            self.subject.top.ignored.append(outcome)

    def _stale_elsewhere(self, statement: Statement) -> bool:
        """Another clone lacks this fact's source. The mark stays until the owner decides."""
        return any(
            item.kind == "archive" and self.run.is_foreign(item) and item.id not in self.run.decided
            for item in self.run.waiting_on.get(self.subject.top.id, [])
            if statement.key in {entry.statement.key for entry in item.entries}
        )

    def apply(self, steps: list[Step], zone: Zone) -> None:
        # Values leave first, so that a new description takes the old one's place at the top.
        for step in sorted(steps, key=lambda step: step.action is not Action.RETIRE):
            statement, cell = step.statement, self.entity_page.live.get(step.statement.key)
            if step.action is Action.RETIRE:
                self.entity_page.remove(statement.key, to_history=True)
                self.run.departed[self.subject.id].append(statement)
            elif step.action is Action.UNCITE and cell:
                self.entity_page.uncite(cell, step.source)
            elif step.action is Action.FRESH and cell:
                self.entity_page.fact_page.mark(cell, Mark.STALE, False)
            else:
                self.entity_page.add(statement)
                self.run.landed.add(statement)
                self.run.arrived[self.subject.id].update([] if cell else [statement.key])
            if step.source in self.sources:
                self.entity_page.entity_ledger.note_version(step.source, self.sources[step.source].version)
        self._tell(steps, zone)

    def _tell(self, steps: list[Step], zone: Zone) -> None:
        """An old value and its successor are told as one change."""
        lang, leaving = self.run.lang, [s for s in steps if s.action is Action.RETIRE]
        adding = {step.statement.key for step in steps if step.action is Action.ADD}
        told = []
        for step in steps:
            new = step.statement
            if step.action is Action.ADD and (old := _predecessor(step, leaving)):
                leaving.remove(old)
                told.append((new, messages.about(messages.CHANGED, new, lang, old=old.statement.value)))
            elif step.action is not Action.RETIRE and not (step.action is Action.CITE and new.key in adding):
                told.append((new, messages.about(_SAID[step.action], new, lang, source=step.source)))
        told += [(step.statement, messages.about(messages.RETIRED, step.statement, lang)) for step in leaving]
        title, path = self.subject.title, self.entity_page.path
        self.said += [
            (new, Outcome(Verdict.UPDATE, zone, title, path, summary, True)) for new, summary in told
        ]

    def _item(self, kind: str, slot: str, verdict: Verdict, summary: str, entries: list[ItemLine]) -> Item:
        subject, path = self.subject, self.entity_page.path
        return Item(
            "", kind, slot, verdict, Zone.YELLOW, subject.top.title, summary, path, entries=tuple(entries)
        )

    def _ask_older(self, source: str, steps: list[Step]) -> None:
        lang = self.run.lang
        steps = sorted(steps, key=lambda step: step.action in (Action.ADD, Action.CITE))
        sides = [COMES if step.action in (Action.ADD, Action.CITE) else GOES for step in steps]
        entries = [ItemLine(step.statement, side.say(lang)) for step, side in zip(steps, sides, strict=True)]
        slot = f"older:{self.subject.id}:{source}:{self.sources[source].version}"
        item = self._item("older", slot, Verdict.UPDATE, messages.OLDER.say(lang, source=source), entries)
        if decision := self.run.ask(self.subject, replace(item, payload={"source": source})):
            approved = []
            for number, (step, entry) in enumerate(zip(steps, entries, strict=True), 1):
                if step.action in (Action.ADD, Action.CITE):
                    changed = approved_statements(self.entity_page, [(number, entry)], decision)
                    approved += [step._replace(statement=statement) for statement in changed]
                elif number in decision.corrections:
                    self.entity_page.keep(self.entity_page.live[step.statement.key])
                else:
                    approved.append(step)
            self.apply(approved, Zone.YELLOW)

    def _ask_archive(self, source: str, steps: list[Step]) -> None:
        lang = self.run.lang
        facts = messages.listed(
            [messages.about(messages.ADDED, step.statement, lang) for step in steps], lang, 1
        )
        summary = messages.GONE.say(lang, source=source, facts=facts)
        entries = [ItemLine(step.statement) for step in steps]
        item = self._item("archive", f"archive:{self.subject.id}:{source}", Verdict.ARCHIVE, summary, entries)
        choices = {APPROVE: messages.TO_HISTORY.say(lang), REJECT: messages.KEEP.say(lang)}
        for step in steps:
            self.entity_page.fact_page.mark(self.entity_page.live[step.statement.key], Mark.STALE, True)
        payload = {"source": source, "page": self.subject.id}
        self.run.ask(self.subject, replace(item, choices=choices, payload=payload))

    def apply_archives(self) -> None:
        """These are decided by their entries, since the clone that decides may still have the source."""
        for item in self.run.waiting_on.get(self.subject.top.id, []):
            decision = self.run.decisions.get(item.id)
            if item.kind != "archive" or item.payload["page"] != self.subject.id or not decision:
                continue
            if item.id in self.run.decided:
                continue
            self.run.decided[item.id] = (item, decision)
            for number, entry in enumerate(item.entries, 1):
                cell = self.entity_page.live.get(entry.statement.key)
                if cell and decision.approves and number not in decision.corrections:
                    self.entity_page.remove(cell.key, to_history=True)
                    self.run.departed[self.subject.id].append(entry.statement)
                elif cell:
                    self.entity_page.keep(cell)
            source = item.payload["source"]
            if source in self.sources:
                self.entity_page.entity_ledger.note_version(source, self.sources[source].version)
            verdict = Verdict.ARCHIVE if decision.approves else Verdict.IGNORE
            self.run.did(verdict, Zone.YELLOW, self.subject.title, self.entity_page.path, item.summary)


def _predecessor(new: Step, leaving: list[Step]) -> Step | None:
    peers = [old for old in leaving if old.statement.key[:2] == new.statement.key[:2]]
    about = subject_of(new.statement.attribute, new.statement.value)
    same = [old for old in peers if subject_of(old.statement.attribute, old.statement.value) == about]
    lone = peers if len(peers) == 1 and "dependency" not in new.statement.attribute else []
    return next(iter(same or lone), None)

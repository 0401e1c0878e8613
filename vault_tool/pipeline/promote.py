"""Step 3, promote: carry out a page's green steps, and ask the owner about the others."""

import shlex
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from vault_tool.inbox.render import COMES, GOES
from vault_tool.markdown.fact_page import FactPage
from vault_tool.model.facts import Statement
from vault_tool.model.items import APPROVE, REJECT, Item, ItemKind, ItemLine
from vault_tool.model.messages import msg
from vault_tool.model.payloads import ArchivePayload, Payload
from vault_tool.model.report import Outcome
from vault_tool.model.respacing import squeezed
from vault_tool.model.terms import Mark, Verdict, Zone
from vault_tool.model.values import subject as subject_of
from vault_tool.pages.entity import EntityPage
from vault_tool.pipeline import messages
from vault_tool.pipeline.classify import Action, SourceState, Step
from vault_tool.pipeline.conflicts import raise_conflicts
from vault_tool.pipeline.corrections import approved_statements
from vault_tool.pipeline.open_pages import OpenPage
from vault_tool.pipeline.run import Entity, Run
from vault_tool.storage.repository import Repository

_IGNORED = {Action.DUPLICATE: messages.DUPLICATE, Action.REFUSED: messages.REFUSED_BEFORE}
_SUMMARIES = {
    Action.ADD: messages.ADDED,
    Action.CITE: messages.CITED,
    Action.UNCITE: messages.UNCITED,
    Action.RETIRE: messages.RETIRED,
    Action.FRESH: messages.FRESH,
}


class UpdatedPage(NamedTuple):
    """A page whose facts are in order, and whose links are still to be made."""

    entity: Entity
    entity_page: EntityPage
    mentions: list[Statement]  # New ones, which are written together with their link.
    new: bool


def promote(run: Run, page: OpenPage, steps: list[Step]) -> UpdatedPage:
    """Apply a page's green and approved steps, and raise inbox items for the rest and for conflicts."""
    entity, entity_page = page.entity, page.entity_page
    mentions = [step for step in steps if _is_new_mention(step, entity_page)]
    _warn_of_older_copy(run, page, [step.statement for step in steps if step.action is Action.REFUSED])
    promotion = _Promotion(run, entity, entity_page, page.sources)
    promotion.promote([step for step in steps if not _is_new_mention(step, entity_page)])
    disputed = raise_conflicts(run, entity, entity_page)
    if page.new:  # It is reported as one change.
        ledger = entity_page.entity_ledger
        for source in {written.source for written in ledger.written} & page.sources.keys():
            ledger.note_version(source, page.sources[source].version)
    else:  # A disputed value is reported as a conflict.
        run.results.outcomes += [line for about, line in promotion.outcomes if about.key not in disputed]
    added = [step.statement for step in mentions if step.action is Action.ADD]
    return UpdatedPage(entity, entity_page, added, page.new)


def _warn_of_older_copy(run: Run, page: OpenPage, refused: list[Statement]) -> None:
    """Warn when facts have left a page with their footnotes since its last commit.

    That is how an editor's older copy looks. So does a careful deletion, so nothing is put back.
    """
    entity_page = page.entity_page
    quotes = (
        {squeezed(evidence.quote) for evidence in entity_page.fact_page.evidence.values()} if refused else ()
    )
    gone = {s.key for s in refused if s.evidence and squeezed(s.evidence.quote) not in quotes}
    if not gone:
        return
    for path in entity_page.paths:
        committed = (Repository(run.vault_dir.root).content("HEAD", path) or b"").decode(errors="replace")
        if lost := [fact for fact in FactPage(committed).values() if fact.key in gone]:
            run.warn(
                msg(
                    "{path} has lost facts since its last commit, such as “{value}”, and they count "
                    "as deleted. If an editor saved an older copy over it, run `wiki inbox reopen "
                    "{title}`.",
                    path=path,
                    value=lost[0].value,
                    title=shlex.quote(page.entity.title),
                )
            )


def _is_new_mention(step: Step, entity_page: EntityPage) -> bool:
    adds = step.action in (Action.ADD, Action.CITE) and step.statement.key not in entity_page.live
    return adds and step.statement.attribute == "mentions"


class _Promotion:
    """Sorts one page's steps into those to apply, to ask about and to ignore, and does so."""

    def __init__(
        self, run: Run, entity: Entity, entity_page: EntityPage, sources: dict[str, SourceState]
    ) -> None:
        self.run, self.entity, self.entity_page, self.sources = run, entity, entity_page, sources
        self.outcomes: list[tuple[Statement, Outcome]] = []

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
        if step.action is Action.REFUSED or step.statement not in self.run.results.written:
            summary = messages.about(_IGNORED[step.action], step.statement, self.run.lang)
            outcome = Outcome(
                Verdict.IGNORE, Zone.NONE, self.entity.title, self.entity_page.path, summary, False
            )
            self.run.results.of(self.entity).ignored.append(outcome)

    def _stale_elsewhere(self, statement: Statement) -> bool:
        """Whether another clone lacks this fact's source, so that the mark stays until the owner decides."""
        return any(
            item.kind is ItemKind.ARCHIVE
            and self.run.inbox.is_foreign(item)
            and item.id not in self.run.inbox.decided
            for item in self.run.inbox.waiting_on.get(self.entity.top.id, [])
            if statement.key in {entry.statement.key for entry in item.entries}
        )

    def apply(self, steps: list[Step], zone: Zone) -> None:
        """Edit the page and its ledger as the steps say."""
        # Values leave first, so that a new description takes the old one's place at the top.
        if leaving := [step.statement.key for step in steps if step.action is Action.RETIRE]:
            self.entity_page.remove(*leaving, to_history=True)
        for step in steps:
            statement, cell = step.statement, self.entity_page.live.get(step.statement.key)
            if step.action is Action.RETIRE:
                self.run.results.retired[self.entity.id].append(statement)
            elif step.action is Action.UNCITE and cell:
                self.entity_page.uncite(cell, step.source)
            elif step.action is Action.FRESH and cell:
                self.entity_page.fact_page.mark(cell, Mark.STALE, False)
            else:
                self.entity_page.add(statement, also=step.also, reword=step.reworded)
                self.run.results.written.add(statement)
                self.run.results.added[self.entity.id].update([] if cell else [statement.key])
            if step.source in self.sources:
                self.entity_page.entity_ledger.note_version(step.source, self.sources[step.source].version)
        self._report(steps, zone)

    def _report(self, steps: list[Step], zone: Zone) -> None:
        """Add the steps to the report, with an old value and its successor as one change."""
        lang, leaving = self.run.lang, _Leaving(steps)
        adding = {step.statement.key for step in steps if step.action is Action.ADD}
        lines = []
        for step in steps:
            new = step.statement
            if step.action is Action.ADD and (old := leaving.take_predecessor(new)):
                lines.append((new, messages.about(messages.CHANGED, new, lang, old=old.value)))
            elif step.action is not Action.RETIRE and not (step.action is Action.CITE and new.key in adding):
                phrase = messages.REWORDED if step.reworded else _SUMMARIES[step.action]
                lines.append((new, messages.about(phrase, new, lang, source=step.source)))
        lines += [(old, messages.about(messages.RETIRED, old, lang)) for old in leaving.unpaired()]
        title, path = self.entity.title, self.entity_page.path
        self.outcomes += [
            (new, Outcome(Verdict.UPDATE, zone, title, path, summary, True)) for new, summary in lines
        ]

    def _item(
        self, kind: ItemKind, slot: str, verdict: Verdict, summary: str, entries: list[ItemLine]
    ) -> Item:
        entity, path = self.entity, self.entity_page.path
        return Item(
            "", kind, slot, verdict, Zone.YELLOW, entity.top.title, summary, path, entries=tuple(entries)
        )

    def _ask_older(self, source: str, steps: list[Step]) -> None:
        """Ask before following a source that is back at an earlier version."""
        lang = self.run.lang
        steps = sorted(steps, key=lambda step: step.action in (Action.ADD, Action.CITE))
        sides = [COMES if step.action in (Action.ADD, Action.CITE) else GOES for step in steps]
        entries = [ItemLine(step.statement, side.say(lang)) for step, side in zip(steps, sides, strict=True)]
        slot = ItemKind.OLDER.slot(self.entity.id, source, self.sources[source].version)
        item = self._item(
            ItemKind.OLDER, slot, Verdict.UPDATE, messages.OLDER.say(lang, source=source), entries
        )
        if decision := self.run.ask(self.entity, replace(item, payload=Payload(source=source))):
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
        """Mark facts stale whose source has lost them, and ask whether to retire them."""
        lang = self.run.lang
        facts = messages.listed(
            [messages.about(messages.ADDED, step.statement, lang) for step in steps], lang, 1
        )
        summary = messages.GONE.say(lang, source=source, facts=facts)
        entries = [ItemLine(step.statement) for step in steps]
        item = self._item(
            ItemKind.ARCHIVE, ItemKind.ARCHIVE.slot(self.entity.id, source), Verdict.ARCHIVE, summary, entries
        )
        choices = {APPROVE: messages.TO_HISTORY.say(lang), REJECT: messages.KEEP.say(lang)}
        for step in steps:
            self.entity_page.fact_page.mark(self.entity_page.live[step.statement.key], Mark.STALE, True)
        payload = ArchivePayload(source=source, page=self.entity.id)
        self.run.ask(self.entity, replace(item, choices=choices, payload=payload))


class _Leaving:
    """The retiring values, by component and attribute and then by subject, to pair with their successors."""

    def __init__(self, steps: list[Step]) -> None:
        self._places: defaultdict[tuple[str, str], dict[str, list[Statement]]] = defaultdict(dict)
        for old in (step.statement for step in steps if step.action is Action.RETIRE):
            self._places[old.key[:2]].setdefault(subject_of(old.attribute, old.value), []).append(old)

    def take_predecessor(self, new: Statement) -> Statement | None:
        """Remove and return the value that a new one replaces, if any."""
        peers = self._places.get(new.key[:2])
        if not peers:
            return None
        about = subject_of(new.attribute, new.value)
        if about not in peers:
            about = next(iter(peers))
            if len(peers) > 1 or len(peers[about]) > 1 or "dependency" in new.attribute:
                return None
        return peers[about].pop(0) if len(peers[about]) > 1 else peers.pop(about)[0]

    def unpaired(self) -> list[Statement]:
        return [old for peers in self._places.values() for olds in peers.values() for old in olds]

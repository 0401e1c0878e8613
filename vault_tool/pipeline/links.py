"""Links facts to pages. The owner confirms each new link, which may create a technology or person page."""

from collections import defaultdict
from dataclasses import replace

from vault_tool.inbox import queue
from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_syntax import FactValue, value_of
from vault_tool.markdown.links import wikilink
from vault_tool.model.facts import AGENT, EXTRACTOR, Statement
from vault_tool.model.items import REJECT, Decision, Item, ItemKind, ItemLine
from vault_tool.model.terms import Mark, Verdict, Zone
from vault_tool.pages.create import create_page, suggested_path
from vault_tool.pages.entity import EntityPage, put_entity_ledger
from vault_tool.pages.listings import USED_BY, Listings
from vault_tool.pipeline import messages
from vault_tool.pipeline.corrections import approved_statements
from vault_tool.pipeline.link_targets import Target, Targets, Wanted, wanted_by
from vault_tool.pipeline.run import Entity, Run
from vault_tool.storage.entity_ledger import EntityLedger

_SECTIONS = {"technology": USED_BY, "person": messages.PROJECTS}


class Relations:
    """Makes the links of one pass."""

    def __init__(self, run: Run, listings: Listings) -> None:
        self._run, self._listings, self._targets = run, listings, Targets(run)

    def relate(
        self, entity: Entity, entity_page: EntityPage, mentions: list[Statement], *, approved: bool
    ) -> None:
        """Link a page's facts and new mentions. `approved` is for a page just confirmed with its links."""
        related: defaultdict[Target, list[Statement]] = defaultdict(list)
        facts = [
            fact for fact in entity_page.fact_page.values() if Mark.STALE not in fact.marks and _is_ours(fact)
        ]
        for statement in [*(replace(entity_page.statement(fact), by="") for fact in facts), *mentions]:
            if (target := self._target(statement)) and target.id != entity.id and not self._left_out(target):
                related[target].append(statement)
        if entity.type == "project" and not approved:
            for target in self._relate_together(entity, entity_page, related):
                del related[target]
        for target, statements in related.items():
            self._relate(entity, entity_page, target, statements, approved)
        self._unlist(entity, entity_page)
        if entity.type == "project":
            self._listings.note_versions(entity_page)

    def _left_out(self, target: Target) -> bool:
        """Whether the owner rejected the page when it would have come along with another."""
        return not target.path and ItemKind.CREATE.slot(target.id) in self._run.inbox.rejected

    def _relate_together(
        self, entity: Entity, entity_page: EntityPage, related: dict[Target, list[Statement]]
    ) -> list[Target]:
        """Ask about a project's new technologies and people in one item. Returns the targets dealt with."""
        run, prefix = self._run, ItemKind.LINK.slot(entity.id, "")
        new = [
            target
            for target, statements in related.items()
            if target.type in _SECTIONS and target.id not in entity_page.entity_ledger.linked
            if prefix + target.id not in run.inbox.asked
            and all(s.key in entity_page.live for s in statements)
        ]
        slots = (slot for slot in run.inbox.rejected if slot.startswith(prefix)) if new else ()
        refused = {wiki_id for slot in slots for wiki_id in slot.removeprefix(prefix).split("+")}
        asked = sorted((target for target in new if target.id not in refused), key=lambda target: target.id)
        if len(asked) < 2:
            return [target for target in new if target.id in refused]
        lines = [(target, ItemLine(s, target.title)) for target in asked for s in related[target]]
        names = messages.listed([target.title for target in asked], run.lang, 6)
        item = replace(
            self._item(entity, asked[0], []),
            slot=prefix + "+".join(target.id for target in asked),
            verdict=Verdict.LINK,
            summary=messages.LINK.say(run.lang, entity=entity.title, title=names),
            path=entity_page.path,
            entries=tuple(line for _, line in lines),
        )
        if decision := run.ask(entity, item):
            kept = [pair for number, pair in enumerate(lines, 1) if number not in decision.corrections]
            for target in asked:
                if statements := [line.statement for about, line in kept if about == target]:
                    self._relate(entity, entity_page, target, statements, approved=True)
                else:
                    self._refuse(entity, prefix + target.id, decision)
        return new

    def _refuse(self, entity: Entity, slot: str, decision: Decision) -> None:
        """Record that the owner struck a link out."""
        changes, record = self._run.changes, {"item": "", "choice": REJECT, "remark": ""}
        record |= {"day": changes.today, "slot": slot, "entity": entity.title, "route": decision.route}
        queue.record(changes, [record])
        self._run.inbox.asked.add(slot)
        self._run.inbox.rejected.add(slot)

    def _unlist(self, entity: Entity, entity_page: EntityPage) -> None:
        """Take the page off the lists of the targets that only its retired facts named."""
        if retired := self._run.results.retired.pop(entity.id, None):
            remaining = {
                self._target(entity_page.statement(c))
                for c in entity_page.fact_page.values()
                if c.line.attribute != "mentions"
            }
            for target in {self._target(statement) for statement in retired} - remaining:
                if target and target.path and target.type in _SECTIONS:
                    self._listings.remove(target.path, entity_page.path)

    def _target(self, statement: Statement) -> Target | None:
        wanted = self._targets.wanted(statement.attribute, statement.value)
        return self._targets.find(wanted) if wanted else None

    def _relate(
        self,
        entity: Entity,
        entity_page: EntityPage,
        target: Target,
        statements: list[Statement],
        approved: bool,
    ) -> None:
        """Link the statements that name one target, asking first if the link is new."""
        run, known = self._run, target.id in entity_page.entity_ledger.linked
        new = [s for s in statements if s.key not in entity_page.live]
        if known and target.path and not new:
            # A link that the owner took out stays out: only what is new in this run is linked.
            statements = [
                s
                for s in statements
                if s.key in run.results.added[entity.id] or target.id in run.results.created
            ]
        elif not approved:
            decision = run.ask(entity, self._item(entity, target, statements))
            if decision is None:
                return
            numbered = [(number, ItemLine(s)) for number, s in enumerate(statements, 1) if s in new]
            for statement in approved_statements(entity_page, numbered, decision):
                entity_page.add(statement)
                run.results.written.update(new)
            statements = [s for number, s in enumerate(statements, 1) if number not in decision.corrections]
        if statements and not target.path:
            target = self._create(entity, target, entity_page.live[statements[0].key])
        elif statements and not known:
            summary = messages.LINK.say(run.lang, entity=entity.title, title=target.title)
            run.did(Verdict.LINK, Zone.YELLOW, entity.title, entity_page.path, summary)
        entity_page.entity_ledger.linked.add(target.id)
        for statement in statements:
            self._link(entity, entity_page, entity_page.live[statement.key], target)

    def _item(self, entity: Entity, target: Target, statements: list[Statement]) -> Item:
        run = self._run
        phrase, verdict = (
            (messages.LINK, Verdict.LINK) if target.path else (messages.COMPANION, Verdict.CREATE)
        )
        return Item(
            id="",
            kind=ItemKind.LINK,
            slot=ItemKind.LINK.slot(entity.id, target.id),
            verdict=verdict,
            zone=Zone.YELLOW,
            entity=entity.top.title,
            summary=phrase.say(run.lang, entity=entity.title, title=target.title),
            path=target.path or suggested_path(run.changes, target.type, target.title),
            entries=tuple(map(ItemLine, statements)),
        )

    def _create(self, entity: Entity, target: Target, fact: FactValue) -> Target:
        """Create the page of a technology or person that a fact names."""
        run = self._run
        wanted = wanted_by(fact.line.attribute, fact.value) or Wanted("", "", (0, 0))
        about = wanted.about[run.lang == "zh"]
        body, fields = (
            about and f"{inert(about)}\n",
            {"by": AGENT if Mark.INFERRED in fact.marks else EXTRACTOR},
        )
        path = create_page(run.changes, target.id, target.type, target.title, body=body, fields=fields)
        # The entity ledger keeps the page from being made again if the owner deletes it.
        put_entity_ledger(run.changes, target.id, EntityLedger())
        run.results.created.add(target.id)
        run.results.responsible[path] = entity.top.id
        summary = messages.COMPANION.say(run.lang, entity=entity.title, title=target.title)
        run.did(Verdict.CREATE, Zone.YELLOW, target.title, path, summary)
        self._targets.forget()
        return target._replace(path=path)

    def _link(self, entity: Entity, entity_page: EntityPage, fact: FactValue, target: Target) -> None:
        """Turn the name in a value into a link, and list the project on the target's page."""
        wanted = self._targets.wanted(fact.line.attribute, fact.value)
        start, end = wanted.span if wanted else (0, len(fact.value))
        before, name, after = fact.value[:start], fact.value[start:end], fact.value[end:]
        markdown = f"{_piece(before)}{wikilink(target.path, name)}{_piece(after)}"
        if value_of(markdown) == fact.value:  # A label cannot hold every character.
            fact.markdown, fact.written = markdown, ""
        if entity.type == "project" and target.type in _SECTIONS and fact.line.attribute != "mentions":
            self._listings.add(target.path, _SECTIONS[target.type], entity_page.path, entity.title)


def _is_ours(fact: FactValue) -> bool:
    """Whether `wiki` wrote the value and it has no link yet."""
    return bool(fact.refs) and "[[" not in fact.markdown


def _piece(text: str) -> str:
    """Escape part of a value. Spaces at its ends are inside the line here, and need no escape."""
    core = text.strip(" ")
    return (
        text.replace(core, inert(core).replace("!", "\\!") if core.endswith("!") else inert(core), 1)
        if core
        else text
    )

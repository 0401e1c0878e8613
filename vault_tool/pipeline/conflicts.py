"""Finds where sources, or a source and the owner, disagree. Both values stand until the owner decides."""

from collections import defaultdict
from itertools import combinations

from vault_tool.markdown.fact_syntax import FactValue
from vault_tool.model.attributes import holds_many
from vault_tool.model.facts import FactKey
from vault_tool.model.items import Decision, Item, ItemKind, ItemLine
from vault_tool.model.terms import Condition, Mark, Verdict, Zone
from vault_tool.model.values import agree, value_key
from vault_tool.pages.entity import EntityPage
from vault_tool.pipeline import messages
from vault_tool.pipeline.corrections import approved_statements
from vault_tool.pipeline.run import Entity, Run
from vault_tool.storage.entity_ledger import AcceptedValues

A, B, BOTH, NEITHER = "approve A", "approve B", "approve both", "neither"
Side = tuple[str, list[FactValue]]  # A source, or empty text for the owner, with its values.


def conflict_slot(wiki_id: str, component: str, attribute: str) -> str:
    return ItemKind.CONFLICT.slot(wiki_id, component, attribute)


def disagreements(entity_page: EntityPage) -> dict[tuple[str, str], list[tuple[Side, Side]]]:
    """For each component and attribute, the pairs of sources whose values have nothing in common. Pure."""
    sources: defaultdict[FactKey, set[str]] = defaultdict(set)
    for written in entity_page.entity_ledger.written:
        if not holds_many(written.attribute):
            sources[written.key].add(written.source)
    said: defaultdict[tuple[str, str], defaultdict[str, list[FactValue]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for fact in entity_page.fact_page.values():
        if not holds_many(fact.line.attribute) and Mark.STALE not in fact.marks:
            for source in sorted(sources.get(fact.key) or {""}):
                said[fact.key[:2]][source].append(fact)
    pairs = {
        place: [
            (a, b)
            for a, b in combinations(sides.items(), 2)
            if not _compatible(entity_page, place, a[1], b[1])
        ]
        for place, sides in said.items()
    }
    return {place: found for place, found in pairs.items() if found}


def _compatible(
    entity_page: EntityPage, place: tuple[str, str], a: list[FactValue], b: list[FactValue]
) -> bool:
    """Whether two sources' values agree, or the owner has said that both are true."""
    values = {fact.key.value for fact in a + b}
    settled = (both for both in entity_page.entity_ledger.both if both[:2] == place)
    if any(values <= {value_key(place[1], value) for value in both.values} for both in settled):
        return True
    return agree(place[1], [fact.value for fact in a], [fact.value for fact in b])


def raise_conflicts(run: Run, entity: Entity, entity_page: EntityPage) -> set[FactKey]:
    """Ask about each disagreement, carry out the answers, and return what stays disputed."""
    items = run.results.of(entity).raised
    while True:
        found, raised = disagreements(entity_page), len(items)
        if not any([_ask(run, entity, entity_page, *pairs[0]) for pairs in found.values()]):  # noqa: C419
            break
        del items[raised:]  # An answer may have uncovered another pair, so look again.
    disputed = {fact.key for pairs in found.values() for pair in pairs for _, facts in pair for fact in facts}
    for fact in entity_page.fact_page.values():
        entity_page.fact_page.mark(fact, Mark.DISPUTED, fact.key in disputed)
    return disputed


def _ask(run: Run, entity: Entity, entity_page: EntityPage, a: Side, b: Side) -> bool:
    """Ask which of two sides is right, and say whether an answer was carried out."""
    lang = run.lang
    entries = [
        ItemLine(entity_page.statement(c, side[0]), name)
        for name, side in zip("AB", (a, b), strict=True)
        for c in side[1]
    ]
    first, second = (", ".join(fact.value for fact in facts) for _, facts in (a, b))
    statement = entries[0].statement
    item = Item(
        id="",
        kind=ItemKind.CONFLICT,
        slot=conflict_slot(entity.id, statement.component, statement.attribute),
        verdict=Verdict.CONFLICT,
        zone=Zone.INBOX,
        entity=entity.top.title,
        summary=messages.about(messages.DISAGREE, statement, lang, a=first, b=second),
        path=entity_page.path,
        failed=(Condition.CONFLICT,),
        entries=tuple(entries),
        choices={A: first, B: second, BOTH: messages.BOTH.say(lang), NEITHER: messages.NEITHER.say(lang)},
    )
    if decision := run.ask(entity, item):
        _apply_answer(run, entity, entity_page, entries, decision)
    return decision is not None


def _apply_answer(
    run: Run, entity: Entity, entity_page: EntityPage, entries: list[ItemLine], decision: Decision
) -> None:
    """Keep the chosen values, and move the others to History as rejected."""
    sides = {A: "A", B: "B", BOTH: "AB"}.get(decision.choice, "")
    chosen = [(number, entry) for number, entry in enumerate(entries, 1) if entry.group in sides]
    kept = approved_statements(entity_page, chosen, decision)
    values = [statement.value for statement in kept]
    for entry in entries:
        if entry.statement.key not in {statement.key for statement in kept}:
            entity_page.remove(entry.statement.key, to_history=True)
            entity_page.reject(entry.statement, winner=values[0] if values else "")
            run.results.retired[entity.id].append(entry.statement)
    for statement in kept:
        fact = entity_page.live.get(statement.key) or entity_page.add(statement)
        entity_page.fact_page.mark(fact, Mark.INFERRED, False)
    first = entries[0].statement
    if decision.choice == BOTH:
        entity_page.entity_ledger.both.add(
            AcceptedValues(first.component, first.attribute, tuple(sorted(values)))
        )
    summary = messages.about(
        messages.SETTLED, first, run.lang, value=", ".join(values) or messages.NONE.say(run.lang)
    )
    run.did(Verdict.UPDATE, Zone.INBOX, entity.title, entity_page.path, summary)

"""Finds where sources, or a source and the owner, disagree. Both values stand until the owner decides."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

from vault_tool.markdown.fact_syntax import FactValue
from vault_tool.model.attributes import holds_many
from vault_tool.model.facts import FactKey, Statement, fact_key
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import Decision, Item, ItemKind, ItemLine
from vault_tool.model.payloads import ConflictPayload
from vault_tool.model.terms import Condition, Mark, Verdict, Zone
from vault_tool.model.values import agree, value_key
from vault_tool.pages.entity import EntityPage
from vault_tool.pipeline import messages
from vault_tool.pipeline.corrections import approved_statements
from vault_tool.pipeline.run import Entity, Run
from vault_tool.storage.entity_ledger import AcceptedValues

A, B, BOTH, NEITHER = "approve A", "approve B", "approve both", "neither"
_LATER = Phrase(
    "{value} (suggested: the later, of {day}, replaces the earlier)",
    "{value}（建议：{day} 的较新说法取代较早的）",
)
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


def contradictions(statements: list[Statement]) -> Iterator[tuple[Statement, Statement]]:
    """For a page that is not made yet, one pair of statements for each attribute that will be disputed."""
    said: defaultdict[tuple[str, str], defaultdict[str, list[Statement]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for statement in statements:
        if not holds_many(statement.attribute):
            said[statement.key[:2]][statement.source].append(statement)
    for (_, attribute), by_source in said.items():
        sides = {tuple(s.value for s in side): side[0] for side in by_source.values()}
        pairs = ((sides[a], sides[b]) for a, b in combinations(sides, 2) if not agree(attribute, a, b))
        yield from islice(pairs, 1)


def _latest_pair(
    entity: Entity, entity_page: EntityPage, pairs: list[tuple[Side, Side]]
) -> tuple[Side, Side, str]:
    """The pair to ask about and, if its second side is from a later document, that document's day."""
    days, minutes = entity_page.entity_ledger.days, dict(entity.revised_by)
    dated = [
        (days[b[0]], days.get(a[0], ""), a, b)
        for pair in pairs
        for a, b in (pair, pair[::-1])
        # Minutes that move a value come after the plan, even if that has no date.
        if a[0] and days.get(b[0], "") > days.get(a[0], "" if b[0] in minutes else "9")
    ]
    if not dated:
        return (*pairs[0], "")
    day, _, a, b = max(dated, key=lambda found: found[:2])
    return a, b, day


def raise_conflicts(run: Run, entity: Entity, entity_page: EntityPage) -> set[FactKey]:
    """Ask about each disagreement, carry out the answers, and return what stays disputed."""
    items = run.results.of(entity).raised
    while True:
        found, raised = disagreements(entity_page), len(items)
        asked = [_latest_pair(entity, entity_page, pairs) for pairs in found.values()]
        if not any([_ask(run, entity, entity_page, *pair) for pair in asked]):  # noqa: C419
            break
        del items[raised:]  # An answer may have uncovered another pair, so look again.
    disputed = {fact.key for pairs in found.values() for pair in pairs for _, facts in pair for fact in facts}
    for fact in entity_page.fact_page.values():
        entity_page.fact_page.mark(fact, Mark.DISPUTED, fact.key in disputed)
    return disputed


def _ask(run: Run, entity: Entity, entity_page: EntityPage, a: Side, b: Side, day: str) -> bool:
    """Ask which side is right, and say whether an answer was carried out. With a `day`, B is later."""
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
    if day:
        choices = {**item.choices, B: _LATER.say(lang, value=second, day=day)}
        item = replace(item, choices=choices, payload=ConflictPayload(suggested=B))
    if decision := run.ask(entity, item):
        _apply_answer(run, entity, entity_page, entries, decision, day if decision.choice == B else "")
    return decision is not None


def _apply_answer(
    run: Run, entity: Entity, entity_page: EntityPage, entries: list[ItemLine], decision: Decision, day: str
) -> None:
    """Keep the chosen values, and move the others to History as rejected, on `day` if one is given."""
    sides = {A: "A", B: "B", BOTH: "AB"}.get(decision.choice, "")
    chosen = [(number, entry) for number, entry in enumerate(entries, 1) if entry.group in sides]
    if decision.choice == NEITHER:  # A value that the owner typed in place of a wrong one stands.
        chosen = [pair for pair in enumerate(entries, 1) if decision.corrections.get(pair[0])]
    kept = approved_statements(entity_page, chosen, decision)
    values = [statement.value for statement in kept]
    for entry in entries:
        if entry.statement.key not in {statement.key for statement in kept}:
            entity_page.remove(entry.statement.key, to_history=True, day=day)
            if day and values:
                _pass_on_rejections(entity_page, entry.statement, values[0])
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


def _pass_on_rejections(entity_page: EntityPage, replaced: Statement, winner: str) -> None:
    """Keep out the values that lost to one which is now replaced, or they would come back."""
    entity_page.entity_ledger.rejected = {
        r._replace(winner=winner)
        if r.winner and fact_key(r.component, r.attribute, r.winner) == replaced.key
        else r
        for r in entity_page.entity_ledger.rejected
    }

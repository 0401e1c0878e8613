"""Where sources, or a source and the owner, disagree. Both values stand until the owner decides."""

from collections import defaultdict
from itertools import combinations

from vault_tool.markdown.fact_syntax import Cell
from vault_tool.model.attributes import holds_many
from vault_tool.model.facts import FactKey
from vault_tool.model.items import Decision, Entry, Item
from vault_tool.model.terms import Condition, Mark, Verdict, Zone
from vault_tool.model.values import agree, value_key
from vault_tool.pages.entity import Dossier
from vault_tool.pipeline import messages
from vault_tool.pipeline.promote import approved_statements
from vault_tool.pipeline.run import Run, Subject
from vault_tool.storage.ledger import Both

A, B, BOTH, NEITHER = "approve A", "approve B", "approve both", "neither"
Side = tuple[str, list[Cell]]  # A source, or empty text for the owner, with its values.


def conflict_slot(wiki_id: str, component: str, attribute: str) -> str:
    return f"conflict:{wiki_id}:{component}:{attribute}"


def disagreements(dossier: Dossier) -> dict[tuple[str, str], list[tuple[Side, Side]]]:
    """For each component and attribute, the pairs of sources whose values have nothing in common. Pure."""
    sources: defaultdict[FactKey, set[str]] = defaultdict(set)
    for written in dossier.shard.written:
        if not holds_many(written.attribute):
            sources[written.key].add(written.source)
    said: defaultdict[tuple[str, str], defaultdict[str, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for cell in dossier.sheet.cells():
        if not holds_many(cell.row.attribute) and Mark.STALE not in cell.marks:
            for source in sorted(sources.get(cell.key) or {""}):
                said[cell.key[:2]][source].append(cell)
    pairs = {
        place: [
            (a, b) for a, b in combinations(sides.items(), 2) if not _compatible(dossier, place, a[1], b[1])
        ]
        for place, sides in said.items()
    }
    return {place: found for place, found in pairs.items() if found}


def _compatible(dossier: Dossier, place: tuple[str, str], a: list[Cell], b: list[Cell]) -> bool:
    values = {cell.key.value for cell in a + b}
    settled = (both for both in dossier.shard.both if both[:2] == place)
    if any(values <= {value_key(place[1], value) for value in both.values} for both in settled):
        return True
    return agree(place[1], [cell.value for cell in a], [cell.value for cell in b])


def raise_conflicts(run: Run, subject: Subject, dossier: Dossier) -> set[FactKey]:
    """Ask about each disagreement, carry out the answers, and return what stays disputed."""
    while True:
        found, raised = disagreements(dossier), len(subject.top.raised)
        if not any([_ask(run, subject, dossier, *pairs[0]) for pairs in found.values()]):  # noqa: C419
            break
        del subject.top.raised[raised:]  # An answer may have uncovered another pair, so look again.
    disputed = {cell.key for pairs in found.values() for pair in pairs for _, cells in pair for cell in cells}
    for cell in dossier.sheet.cells():
        dossier.sheet.mark(cell, Mark.DISPUTED, cell.key in disputed)
    return disputed


def _ask(run: Run, subject: Subject, dossier: Dossier, a: Side, b: Side) -> bool:
    lang = run.lang
    entries = [
        Entry(dossier.statement(c, side[0]), name)
        for name, side in zip("AB", (a, b), strict=True)
        for c in side[1]
    ]
    first, second = (", ".join(cell.value for cell in cells) for _, cells in (a, b))
    statement = entries[0].statement
    item = Item(
        id="",
        kind="conflict",
        slot=conflict_slot(subject.id, statement.component, statement.attribute),
        verdict=Verdict.CONFLICT,
        zone=Zone.INBOX,
        entity=subject.top.title,
        summary=messages.about(messages.DISAGREE, statement, lang, a=first, b=second),
        path=dossier.path,
        failed=(Condition.CONFLICT,),
        entries=tuple(entries),
        choices={A: first, B: second, BOTH: messages.BOTH.say(lang), NEITHER: messages.NEITHER.say(lang)},
    )
    if decision := run.ask(subject, item):
        _settle(run, subject, dossier, entries, decision)
    return decision is not None


def _settle(run: Run, subject: Subject, dossier: Dossier, entries: list[Entry], decision: Decision) -> None:
    sides = {A: "A", B: "B", BOTH: "AB"}.get(decision.choice, "")
    chosen = [(number, entry) for number, entry in enumerate(entries, 1) if entry.group in sides]
    kept = approved_statements(dossier, chosen, decision)
    values = [statement.value for statement in kept]
    for entry in entries:
        if entry.statement.key not in {statement.key for statement in kept}:
            dossier.remove(entry.statement.key, to_history=True)
            dossier.reject(entry.statement, winner=values[0] if values else "")
            run.departed[subject.id].append(entry.statement)
    for statement in kept:
        cell = dossier.live.get(statement.key) or dossier.add(statement)
        dossier.sheet.mark(cell, Mark.INFERRED, False)
    first = entries[0].statement
    if decision.choice == BOTH:
        dossier.shard.both.add(Both(first.component, first.attribute, tuple(sorted(values))))
    summary = messages.about(
        messages.SETTLED, first, run.lang, value=", ".join(values) or messages.NONE.say(run.lang)
    )
    run.did(Verdict.UPDATE, Zone.INBOX, subject.title, dossier.path, summary)

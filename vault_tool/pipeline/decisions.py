"""Reading the owner's decisions, carrying out those that need no scan, and saying what became of each."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from vault_tool.inbox import queue
from vault_tool.inbox.render import GOES, entry_opening
from vault_tool.model.errors import BadInput, NotFound, WikiError
from vault_tool.model.items import APPROVE, REJECT, Decision, Item, ItemKind, ItemLine
from vault_tool.model.messages import msg
from vault_tool.model.report import DecisionResult
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pipeline import messages
from vault_tool.pipeline.run import Run

Handler = Callable[[Run, Item, Decision], None]


def read_decisions(run: Run, given: Mapping[str, Decision], *, ticks: bool = True) -> None:
    """Collect the given decisions and, with `ticks`, those that are ticked in the inbox file."""
    for item_id, answer in given.items():
        if item_id not in run.inbox.waiting:
            raise NotFound(
                msg("The inbox has no item {item_id}.", item_id=item_id),
                hint=msg("It was decided or has changed meanwhile."),
            )
        if answer.choice not in run.inbox.waiting[item_id].choices:
            raise BadInput(
                msg(
                    "Item {item_id} takes one of: {choices}.",
                    item_id=item_id,
                    choices=", ".join(run.inbox.waiting[item_id].choices),
                )
            )
    document = queue.inbox_document(run.changes)
    for item in run.inbox.waiting.values():
        decision = given.get(item.id) or (
            document.decision(item, run.vault_dir.layout.inbox) if ticks else None
        )
        if decision and item.needs_live_approval(decision.choice):
            run.warn(
                msg(
                    "Item {id} changes the self layer, which a tick cannot do. Run `wiki self approve`.",
                    id=item.id,
                )
            )
        elif decision:
            remarks = document.answer(item).remarks if item.id in given else []
            remarks += [decision.remark, *_unused_corrections(run, item, decision)]
            run.inbox.decisions[item.id] = replace(decision, remark="\n".join(filter(None, remarks)))


def _unused_corrections(run: Run, item: Item, decision: Decision) -> list[str]:
    """Warn of the typed values that the choice has no use for, and return them as remarks."""
    unused = [
        entry_opening(entry, run.lang) + value
        for number, entry in enumerate(item.entries, 1)
        if (value := decision.corrections.get(number)) and not _takes_value(item, entry, decision)
    ]
    if unused:
        run.warn(
            msg(
                "{entity}: the choice “{choice}” does not use what you typed ({unused}). It is kept "
                "as your remark.",
                entity=item.entity,
                choice=decision.choice,
                unused="; ".join(unused),
            )
        )
    return unused


def _takes_value(item: Item, entry: ItemLine, decision: Decision) -> bool:
    if item.kind is ItemKind.CONFLICT:  # “Both” and “neither” take a typed value from either side.
        return decision.choice != f"{APPROVE} {'B' if entry.group == 'A' else 'A'}"
    return item.kind.correctable and decision.approves and entry.group not in (*decision.left_out, *GOES)


def decision_results(run: Run, waiting: list[Item]) -> tuple[DecisionResult, ...]:
    """Say for each decision whether it was carried out and, if not, why. `waiting` is the inbox after."""
    inbox, left, results = run.inbox, {item.id for item in waiting}, []
    for item_id, decision in inbox.decisions.items():
        item = inbox.waiting[item_id]
        why = inbox.refused.get(item_id) or ("" if item_id in inbox.decided else _why_not(run, item, left))
        results.append(DecisionResult(item_id, item.entity, item.summary, decision.choice, not why, why))
    return tuple(results)


def _why_not(run: Run, item: Item, left: set[str]) -> str:
    if item.id not in left:
        return "It changed after it was shown."
    sources = {item.payload.get("source", ""), *(entry.statement.source for entry in item.entries)} - {""}
    if offline := sorted(source for source in sources if not run.sources.can_judge(source)):
        return f"Its source {offline[0]} is offline. It stays in the inbox."
    return "Its page is held back, or its sources are not on this machine. It stays in the inbox."


def carry_out(run: Run, *, claims: bool) -> None:
    """Claims come second, because they need to know the projects, which a merge changes."""
    if not run.inbox.decisions:
        return
    from vault_tool.pipeline.handlers import HANDLERS  # A run with no decision needs none of them.

    for item_id, decision in run.inbox.decisions.items():
        item = run.inbox.waiting[item_id]
        if (item.kind is ItemKind.CLAIM) != claims:
            continue
        if item.kind in HANDLERS:
            _handle(run, item, decision, HANDLERS[item.kind])
        elif decision.choice == REJECT and item.kind is not ItemKind.ARCHIVE:
            _close(run, item, decision)
        elif not item.kind.asked_again:
            run.inbox.refused[item.id] = "It is of a kind that this version of wiki cannot carry out."


def _handle(run: Run, item: Item, decision: Decision, handler: Handler) -> None:
    from vault_tool.pipeline import failures

    if item.id in run.inbox.failures:
        run.inbox.refused[item.id] = str(run.inbox.failures[item.id]["why"])
        failures.hold_item(run, item, run.inbox.failures[item.id])
        return
    before = run.changes.edits()
    try:
        with run.changes.attempt():
            handler(run, item, decision)
    except WikiError as error:
        run.inbox.refused[item.id] = str(error)
        failures.hold_item(run, item, {"why": error.message})
        return
    run.results.responsible.update(
        (path, item.id) for path, edit in run.changes.edits().items() if before.get(path) != edit
    )
    if decision.approves:
        failures.accept_baseline(run, item)
    _close(run, item, decision)


def _close(run: Run, item: Item, decision: Decision) -> None:
    run.inbox.decided[item.id] = (item, decision)
    if decision.choice == REJECT:
        run.inbox.rejected.add(item.slot)
        if not item.kind.asked_again:
            run.did(
                Verdict.IGNORE,
                Zone.NONE,
                item.entity,
                item.path,
                messages.TURNED_DOWN.say(run.lang, summary=item.summary),
            )

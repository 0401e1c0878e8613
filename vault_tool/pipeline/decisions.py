"""Reading the owner's decisions, and carrying out those that need no fresh look at the sources."""

from collections.abc import Callable, Mapping

from vault_tool.inbox import queue
from vault_tool.model.errors import BadInput, NotFound, WikiError
from vault_tool.model.items import REJECT, Decision, Item, ItemKind
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pipeline import messages
from vault_tool.pipeline.run import Run

Handler = Callable[[Run, Item, Decision], None]


def read_decisions(run: Run, given: Mapping[str, Decision]) -> None:
    for item_id, answer in given.items():
        if item_id not in run.inbox.waiting:
            raise NotFound(
                f"The inbox has no item {item_id}.", hint="It was decided or has changed meanwhile."
            )
        if answer.choice not in run.inbox.waiting[item_id].choices:
            raise BadInput(f"Item {item_id} takes one of: {', '.join(run.inbox.waiting[item_id].choices)}.")
    document = queue.inbox_document(run.changes)
    for item in run.inbox.waiting.values():
        decision = given.get(item.id) or document.decision(item, run.vault_dir.layout.inbox)
        if decision and item.needs_live_approval(decision.choice):
            run.warn(
                f"Item {item.id} changes the self layer, which a tick cannot do. Run `wiki self approve`."
            )
        elif decision:
            remarks = document.answer(item).remarks if item.id in given else []
            remark = "\n".join(filter(None, [*remarks, decision.remark]))
            run.inbox.decisions[item.id] = Decision(
                decision.choice, decision.route, remark, decision.corrections
            )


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
            run.warn(f"Item {item.id} is of a kind that this version of wiki cannot carry out.")


def _handle(run: Run, item: Item, decision: Decision, handler: Handler) -> None:
    from vault_tool.pipeline import failures

    if item.id in run.inbox.failures:
        failures.hold_item(run, item, run.inbox.failures[item.id])
        return
    before = run.changes.edits()
    try:
        with run.changes.attempt():
            handler(run, item, decision)
    except WikiError as error:
        run.warn(f"Item {item.id} could not be carried out: {error}")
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

"""Reading the owner's decisions, and carrying out those that need no fresh look at the sources."""

import importlib
from collections.abc import Mapping

from vault_tool.inbox import queue
from vault_tool.model.errors import BadInput, NotFound, WikiError
from vault_tool.model.items import REJECT, Decision, Item
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pipeline import messages
from vault_tool.pipeline.run import Run

# For each kind of item that waits as it is, the `module:function` that takes the run, the item and the
# decision. It is called for a rejection too. If it raises, what it staged is dropped and the item is held.
HANDLERS = {
    "privacy": "pipeline.privacy:apply_privacy",
    "merge": "pipeline.duplicates:apply_merge",
    "claim": "pipeline.conditions:apply_claim",
    "draft": "pipeline.drafts:apply_draft",
    "skill": "pipeline.skills:apply_skill",
    "change": "pipeline.deferred:apply_change",
    "challenge": "pipeline.memories:apply_challenge",
    "evict": "pipeline.memories:apply_eviction",
    "review": "pipeline.memories:apply_review",
}
# These are asked again from the sources in every run, and an answer counts only if the question is the same.
ASKED_AGAIN = ("create", "link", "older", "conflict", "archive", "held")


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
        if decision and item.zone is Zone.RED and decision.approves:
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
    for item_id, decision in run.inbox.decisions.items():
        item = run.inbox.waiting[item_id]
        if (item.kind == "claim") != claims:
            continue
        if item.kind in HANDLERS:
            _handle(run, item, decision)
        elif decision.choice == REJECT and item.kind != "archive":
            _close(run, item, decision)
        elif item.kind not in ASKED_AGAIN:
            run.warn(f"Item {item.id} is of a kind that this version of wiki cannot carry out.")


def _handle(run: Run, item: Item, decision: Decision) -> None:
    from vault_tool.pipeline import failures

    module, _, name = HANDLERS[item.kind].partition(":")
    if item.id in run.inbox.failures:
        failures.hold_item(run, item, run.inbox.failures[item.id])
        return
    before = run.changes.edits()
    try:
        with run.changes.attempt():
            getattr(importlib.import_module(f"vault_tool.{module}"), name)(run, item, decision)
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
        if item.kind not in ASKED_AGAIN:
            run.did(
                Verdict.IGNORE,
                Zone.NONE,
                item.entity,
                item.path,
                messages.TURNED_DOWN.say(run.lang, summary=item.summary),
            )

"""After step 7, rollback: record what made a run fail, and hold it in the inbox so that the rest goes on."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.model.digests import digest
from vault_tool.model.errors import Problem
from vault_tool.model.facts import AGENT, Statement
from vault_tool.model.items import APPROVE, REJECT, Item, ItemKind, ItemLine
from vault_tool.model.messages import msg
from vault_tool.model.payloads import HeldPayload, Payload
from vault_tool.model.terms import Condition, Verdict, Zone
from vault_tool.pages.details import damaged_details
from vault_tool.pages.entity import EntityPage
from vault_tool.pipeline import messages
from vault_tool.pipeline.classify import Action, Step
from vault_tool.pipeline.report import render_failure
from vault_tool.pipeline.run import Entity, Run
from vault_tool.privacy.secrets import redact
from vault_tool.storage.files import replace_file
from vault_tool.storage.layout import FAILURE, FAILURE_REPORT
from vault_tool.writing.golden import remove_golden
from vault_tool.writing.guards import conflict_marker_line, obstacle

if TYPE_CHECKING:  # A run that only carries out answers does not load the scan.
    from vault_tool.pipeline.scan import Scanned


def record_failure(run: Run, problems: Sequence[Problem]) -> None:
    """Write the failure report, and note the causes for the next run."""
    text = render_failure(run.changes.run, run.lang, problems, _blame(run, problems))
    replace_file(run.vault_dir.root / FAILURE_REPORT, redact(text, run.allowed).encode())


def _blame(run: Run, problems: Sequence[Problem]) -> list[str]:
    """Note which entities and items are behind the problems, and return their names."""
    blamed = dict(run.inbox.failures)
    for problem in problems:
        culprits = {
            run.results.responsible[p]
            for p in (problem.path, *problem.culprits)
            if p in run.results.responsible
        }
        for culprit in culprits or set(run.results.responsible.values()):
            why = redact(f"{problem.check}: {problem.message}", run.allowed)
            blamed.setdefault(culprit, {"why": why, "queries": []})["queries"] += filter(
                None, [problem.query]
            )
    replace_file(run.vault_dir.root / FAILURE, json.dumps(blamed).encode())
    return sorted(run.entities[name].title if name in run.entities else name for name in blamed)


def accept_baseline(run: Run, item: Item) -> None:
    """Drop the golden queries that failed because of an item that the owner has since approved."""
    if queries := item.payload.get("queries"):
        remove_golden(run.changes, lambda golden: golden.query in queries)


def hold_item(run: Run, item: Item, failure: dict[str, Any]) -> None:
    """Queue an item again, unticked, saying why its answer could not be carried out."""
    why = str(failure["why"])
    summary = messages.HELD.say(run.lang, title=item.payload.get("asked", item.summary), why=why)
    payload: Payload = {"asked": item.summary, **item.payload, "queries": failure.get("queries", [])}
    failed = tuple(dict.fromkeys([*item.failed, Condition.CONSISTENT]))
    queue.withdraw(run.changes, item)
    again = identified(replace(item, summary=summary, failed=failed, payload=payload), item.id)
    queue.enqueue(run.changes, again)


def is_held(run: Run, scanned: "Scanned") -> bool:
    """Whether an entity that made a run fail must still wait, in which case the owner is asked.

    It waits until the owner decides, or its sources or its page change.
    """
    entity, result = scanned.entity, run.results.of(scanned.entity)
    earlier = [
        i.payload_as(HeldPayload)
        for i in run.inbox.waiting_on.get(entity.id, [])
        if i.kind is ItemKind.HELD and "state" in i.payload
    ]
    if entity.id in run.inbox.trusted or not (
        earlier or entity.id in run.inbox.failures or any(map(ItemKind.HELD.owns, run.inbox.rejected))
    ):
        return False
    pages = [page.version for page in run.changes.with_id(entity.id)]
    found = [s for member in (scanned, *scanned.children) for s in member.statements if s.by != AGENT]
    state = digest(pages, [(s.key, s.source) for s in found], length=8)
    slot = ItemKind.HELD.slot(entity.id, state)
    failure = run.inbox.failures.get(entity.id) or next((p for p in earlier if p["state"] == state), None)
    if failure is None:
        result.held = slot in run.inbox.rejected
        return result.held
    item = _item(run, entity, slot, [s for s in scanned.statements if s.by == AGENT], failure["why"])
    accept = messages.NEW_BASELINE if failure["queries"] else messages.TRY_AGAIN
    payload = HeldPayload(state=state, why=failure["why"], queries=failure["queries"])
    item = replace(item, choices={APPROVE: accept.say(run.lang), REJECT: ""}, payload=payload)
    result.held = run.ask(entity, item) is None
    if not result.held:
        run.inbox.trusted.add(entity.id)
        accept_baseline(run, item)
    return result.held


def blocker(run: Run, entity_page: EntityPage) -> str:
    """Why a page cannot be written as it stands, or empty text if it can."""
    changes = run.changes
    for path, fact_page in entity_page.files():
        entry = changes.entry(path)
        pages = changes.with_id(entry.wiki_id if entry else entity_page.id)
        if fact_page.open_fence:
            return msg(
                "{path}:{open_fence} opens a code block that is never closed",
                path=path,
                open_fence=fact_page.open_fence,
            )
        if line := conflict_marker_line(changes.read(path)):
            return msg("{path}:{line} holds the markers of a git conflict", path=path, line=line)
        if len(pages) > 1:
            return msg("{path} and {other} have the same id", path=pages[0].path, other=pages[1].path)
        if pages[0].header_error:
            return f"{path}: {pages[0].header_error}"
        if error := obstacle(changes, path):
            return error.message
        if pages[0].type == "project" and (damaged := damaged_details(changes, pages[0])):
            return msg("{damaged} is empty or has lost its header; restore it with git", damaged=damaged)
    return ""


def hold_page(run: Run, entity: Entity, steps: list[Step], why: str) -> None:
    """Queue an item for a page that cannot be written. It goes when the owner has mended the page."""
    run.results.of(entity).held = True
    if statements := [s.statement for s in steps if s.action not in (Action.DUPLICATE, Action.REFUSED)]:
        item = _item(run, entity, f"blocked:{entity.id}", statements, why)
        item = replace(item, choices={APPROVE: messages.TRY_AGAIN.say(run.lang)})
        if run.ask(entity, item):
            answered, _ = run.inbox.decided.popitem()[1]
            run.results.of(entity).raised.append(answered)
            run.warn(msg("Item {id} stays until its page is mended: {why}", id=answered.id, why=why))


def _item(run: Run, entity: Entity, slot: str, statements: list[Statement], why: str) -> Item:
    pages = run.changes.with_id(entity.id)
    return Item(
        id="",
        kind=ItemKind.HELD,
        slot=slot,
        verdict=Verdict.UPDATE if pages else Verdict.CREATE,
        zone=Zone.INBOX,
        entity=entity.top.title,
        summary=messages.HELD.say(run.lang, title=entity.title, why=why),
        path=pages[0].path if pages else "",
        failed=(Condition.CONSISTENT,),
        entries=tuple(map(ItemLine, statements)),
    )

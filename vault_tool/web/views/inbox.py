"""Reviewing the inbox."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from vault_tool.inbox import queue
from vault_tool.inbox.pending import pending_items
from vault_tool.inbox.render import GOES, is_folded
from vault_tool.model.errors import NotFound, Refused, VersionConflict, WikiError
from vault_tool.model.items import Decision, Item, ItemKind
from vault_tool.model.messages import joined
from vault_tool.model.report import Report
from vault_tool.model.terms import Route
from vault_tool.pipeline.up import up
from vault_tool.self_layer import proposals
from vault_tool.sources.presence import Presence
from vault_tool.web.context import current_context
from vault_tool.web.inbox_form import Review, review_of, typed_remarks
from vault_tool.web.messages import WORDS
from vault_tool.web.views.sources import show_quote
from vault_tool.writing.recovery import recover

routes = Blueprint("inbox", __name__)

_MOST_NAMED = 15


def _reviews() -> list[Review]:
    vault_dir = current_context().vault_dir
    document = queue.read_inbox(vault_dir)
    return [review_of(item, document) for item in pending_items(vault_dir)]


def _show(template: str, wanted: Callable[[Item], bool]) -> str:
    vault_dir = current_context().vault_dir
    current_context().warn(recover(vault_dir))
    groups: dict[str, list[Review]] = {}
    for review in (review for review in _reviews() if wanted(review.item)):
        groups.setdefault(review.item.entity, []).append(review)
    rejected = queue.rejected_pages(vault_dir)
    return render_template(
        template, groups=groups, rejected=rejected, goes=GOES, ItemKind=ItemKind, is_folded=is_folded
    )


@routes.get("/inbox")
def items() -> str:
    return _show("inbox.html", lambda item: True)


@routes.get("/skills")
def skills() -> str:
    return _show("skills.html", lambda item: item.kind is ItemKind.SKILL)


@routes.post("/skills", endpoint="decide_skills")
@routes.post("/inbox")
def decide() -> Response | tuple[str, int]:
    """Store the form's answers in the inbox file, and run `up` with the choices that the form showed."""
    context, again = current_context(), skills if request.path == "/skills" else items
    try:
        reviews = _reviews()
        if outdated := [review.item.entity for review in reviews if review.outdated]:
            raise VersionConflict(context.say("file_changed", names=_named(outdated)))
        decisions = {} if "scan" in request.form else _decisions(reviews)
        answers = {}
        for item, stored, typed, _ in reviews:
            # Only Apply makes a choice count, so a scan leaves the file's ticks as they are.
            answer = replace(typed, ticked=stored.ticked) if "scan" in request.form else typed
            if answer != stored:
                answers[item.id] = (stored, answer)
        store = partial(queue.put_answers, answers=answers)
        report = context.write(partial(up, decisions=decisions, ticks=False, extra_changes=store))
        _raise_if_rolled_back(report)
    except (WikiError, OSError) as error:
        context.notify("error", str(error))
        return again(), 409  # The template puts the choices and remarks back.
    _tell(report, scanned="scan" in request.form or not (decisions or answers))
    if kept := [r.item.entity for r in reviews if r.item.id in answers and r.item.id not in decisions]:
        context.notify("done", context.say("answers_kept", names=_named(kept)))
    return redirect(url_for(f".{again.__name__}"), 303)


def _decisions(reviews: list[Review]) -> dict[str, Decision]:
    context, waiting, decisions = current_context(), {review.item.id: review for review in reviews}, {}
    for key, choice in request.form.items():
        if not key.startswith("choice-") or not choice:
            continue
        if (review := waiting.get(key.removeprefix("choice-"))) is None:
            raise NotFound(context.say("item_gone"))
        if review.item.needs_live_approval(choice):
            raise Refused(context.say("red_alone"))
        answer = review.answer  # Its remarks reach the run through the inbox file.
        decisions[review.item.id] = Decision(
            choice, Route.WEB, "", answer.corrections, tuple(answer.left_out)
        )
    return decisions


def _raise_if_rolled_back(report: Report) -> None:
    if report.rolled_back:
        why = current_context().redact(joined("; ", map(str, report.problems[:3])))
        raise WikiError(current_context().say("rolled_back", why=why))


def _named(names: list[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:_MOST_NAMED]) + (" …" if distinct[_MOST_NAMED:] else "")


def _choice_name(choice: str) -> str:
    """A choice as its button reads."""
    return current_context().say(choice).lower() if choice in WORDS else choice.removeprefix("approve ")


def _tell(report: Report, *, scanned: bool) -> None:
    """Say, by name, what a run did and did not do."""
    context, say = current_context(), current_context().say
    link = url_for("runs.run", name=report.commit[:12]) if report.commit else ""
    if done := [f"{d.entity} ({_choice_name(d.choice)})" for d in report.decisions if d.done]:
        context.notify("done", say("carried_out", count=len(done), names=_named(done)), link)
    elif scanned and (report.report or not report.offline):
        context.notify("done", say("scanned" if report.report else "unchanged"), link)
    undone = [d for d in report.decisions if not d.done]
    if undone:
        lines = (say("not_carried_out", entity=d.entity, summary=d.summary, why=d.why) for d in undone)
        context.notify("error", "\n".join(lines))
    gone = Presence(context.vault_dir).gone().values() if report.offline else ()
    if names := [name for name in report.offline if name in gone]:
        context.notify("warning", say("folders_gone", names=_named(names)))
    if names := [name for name in report.offline if name not in gone]:
        context.notify("warning", say("sources_offline", names=_named(names)))
    told = tuple(f"Item {d.item} (" for d in undone)
    if warnings := [warning for warning in report.warnings if not warning.startswith(told)]:
        more = [say("more", count=len(warnings) - _MOST_NAMED)] if warnings[_MOST_NAMED:] else []
        context.notify("warning", joined("\n", [*warnings[:_MOST_NAMED], *more]))


@routes.post("/inbox/reopen")
def reopen() -> Response:
    """Take back the rejection of some entities' pages and links, and scan so that they are proposed."""
    context = current_context()
    rejected = queue.rejected_pages(context.vault_dir)
    names = [
        name
        for name in rejected
        if "all" in request.form or context.redact(name) == request.form.get("entity")
    ]
    if not names:
        raise NotFound(context.say("not_rejected"))
    forget = partial(queue.reopen_slots, slots={slot for name in names for slot in rejected[name]})
    before = {item.id for item in pending_items(context.vault_dir)}
    report = context.write(partial(up, ticks=False, extra_changes=forget))
    _raise_if_rolled_back(report)
    context.notify("done", context.say("reopened", names=_named(names)))
    if {item.id for item in pending_items(context.vault_dir)} <= before:
        context.notify("warning", context.say("nothing_proposed"))
    _tell(report, scanned=False)
    return redirect(url_for(".items"), 303)


@routes.post("/inbox/<item_id>/approve")
def approve(item_id: str) -> Response:
    """Approve a red item. The first request is answered with the diff."""
    context = current_context()
    remarks = (
        typed_remarks(review.item, review.stored) for review in _reviews() if review.item.id == item_id
    )
    remark = "\n".join(next(remarks, []))
    receipt = context.write(lambda vault_dir, caller: proposals.approve(vault_dir, caller, item_id, remark))
    return context.done("red_written", receipt.commit, receipt.warnings, url_for(".items"))


@routes.get("/inbox/<item_id>/source/<int(min=1):number>")
def source(item_id: str, number: int) -> str:
    for item in pending_items(current_context().vault_dir):
        if item.id == item_id and number <= len(item.entries):
            evidence = item.entries[number - 1].statement.evidence
            if evidence:
                return show_quote(evidence)
    raise NotFound(current_context().say("no_quote"))

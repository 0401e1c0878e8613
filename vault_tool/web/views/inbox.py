"""Reviewing the inbox."""

from collections.abc import Callable

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from vault_tool.inbox.pending import pending_items
from vault_tool.inbox.render import GOES
from vault_tool.model.errors import NotFound, Refused, WikiError
from vault_tool.model.items import Decision, Item, ItemKind
from vault_tool.model.terms import Route
from vault_tool.pipeline.up import up
from vault_tool.self_layer import proposals
from vault_tool.web.context import current_context
from vault_tool.web.views.read import show_quote
from vault_tool.writing.recovery import recover

routes = Blueprint("inbox", __name__)


def _review(template: str, wanted: Callable[[Item], bool]) -> str:
    current_context().warn(recover(current_context().vault_dir))
    groups: dict[str, list[Item]] = {}
    for item in filter(wanted, pending_items(current_context().vault_dir)):
        groups.setdefault(item.entity, []).append(item)
    return render_template(template, groups=groups, goes=GOES, ItemKind=ItemKind)


@routes.get("/inbox")
def items() -> str:
    return _review("inbox.html", lambda item: True)


@routes.get("/skills")
def skills() -> str:
    return _review("skills.html", lambda item: item.kind is ItemKind.SKILL)


@routes.post("/skills", endpoint="decide_skills")
@routes.post("/inbox")
def decide() -> Response | tuple[str, int]:
    context, again = current_context(), skills if request.path == "/skills" else items
    try:
        decisions = _decisions()
        report = context.write(lambda vault_dir, caller: up(vault_dir, caller, decisions=decisions))
        if report.rolled_back:
            raise WikiError(context.say("rolled_back", why="; ".join(map(str, report.problems[:3]))))
    except (WikiError, OSError) as error:
        context.notify("error", str(error))
        return again(), 409  # The template puts the choices and remarks back.
    word = "applied" if decisions else "scanned" if report.report else "unchanged"
    return context.done(word, report.commit, report.warnings, url_for(f".{again.__name__}"))


def _decisions() -> dict[str, Decision]:
    waiting, decisions = {item.id: item for item in pending_items(current_context().vault_dir)}, {}
    for key, choice in request.form.items():
        if not key.startswith("choice-") or not choice:
            continue
        item = waiting.get(key.removeprefix("choice-"))
        if item is None:
            raise NotFound(current_context().say("item_gone"))
        if item.needs_live_approval(choice):
            raise Refused(current_context().say("red_alone"))
        remark = request.form.get(f"remark-{item.id}", "").strip()
        decisions[item.id] = Decision(choice, Route.WEB, remark, _corrections(item))
    return decisions


def _corrections(item: Item) -> dict[int, str]:
    corrections = {}
    for number, entry in enumerate(item.entries, 1):
        typed = request.form.get(f"value-{item.id}-{number}")
        if typed is not None and typed.split() != current_context().redact(entry.statement.value).split():
            corrections[number] = " ".join(typed.split())
    return corrections


@routes.post("/inbox/<item_id>/approve")
def approve(item_id: str) -> Response:
    """Approve a red item. The first request is answered with the diff."""
    receipt = current_context().write(lambda vault_dir, caller: proposals.approve(vault_dir, caller, item_id))
    return current_context().done("applied", receipt.commit, receipt.warnings, url_for(".items"))


@routes.get("/inbox/<item_id>/source/<int(min=1):number>")
def source(item_id: str, number: int) -> str:
    for item in pending_items(current_context().vault_dir):
        if item.id == item_id and number <= len(item.entries):
            evidence = item.entries[number - 1].statement.evidence
            if evidence:
                return show_quote(evidence)
    raise NotFound(current_context().say("no_quote"))

"""Changing one page: its place in the tree, and its history."""

from typing import Any

from flask import Blueprint, render_template, request
from werkzeug import Response

from vault_tool.model.facts import OWNER
from vault_tool.pages import history
from vault_tool.pages.operations import perform
from vault_tool.web.context import current_context, page_url
from vault_tool.web.views.read import heading

routes = Blueprint("editing", __name__)


def perform_as_owner(operation: str, path: str | None, word: str, **arguments: Any) -> Response:
    given = {"page": path, "by": OWNER, **arguments}
    receipt = current_context().write(lambda vault_dir, caller: perform(vault_dir, caller, operation, given))
    if receipt.commit is None and current_context().vault_dir.settings["git.commit"]:
        word = "unchanged"
    return current_context().done(word, receipt.commit, receipt.warnings, page_url(receipt.path))


@routes.post("/do/<any(pin, unpin, archive, restore):operation>/<path:path>")
def change(operation: str, path: str) -> Response:
    return perform_as_owner(operation, current_context().entry(path).path, "changed")


@routes.post("/move")
def move() -> Response:
    path = current_context().entry(request.form["page"]).path
    return perform_as_owner("move", path, "moved", parent=request.form["parent"].strip())


@routes.get("/history/<path:path>")
def revisions(path: str) -> str:
    context = current_context()
    entry, known = context.entry(path), history.revisions(context.vault_dir, path)
    if "part" in request.args:
        return render_template("part_history.html", entry=entry, revisions=known, most=8)
    number = request.args.get("revision", len(known), type=int)
    chosen = history.numbered(known, number, path) if known else None
    return render_template(
        "history.html",
        **heading(entry),
        revisions=known,
        chosen=chosen,
        diff=history.diff(context.vault_dir, path, new=number) if chosen else "",
        since=history.diff(context.vault_dir, path, old=number) if chosen else "",
    )


@routes.post("/revert/<path:path>")
def revert(path: str) -> Response:
    number, expect = request.form.get("revision", 0, type=int), request.form["expect"]
    return perform_as_owner(
        "revert", current_context().entry(path).path, "reverted", revision=number, expect=expect
    )

"""The runs of `wiki`, each with its report, its diff and undo."""

from functools import partial

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from vault_tool.model.errors import NotFound
from vault_tool.pages import history
from vault_tool.pages.diffs import run_details
from vault_tool.pages.undo import undo
from vault_tool.web.context import current_context
from vault_tool.web.render import render_note

routes = Blueprint("runs", __name__)

_STEP = 50


@routes.get("/runs")
def listing() -> str:
    limit = min(max(request.args.get("limit", _STEP, type=int), 1), 100 * _STEP)
    found = history.runs(current_context().vault_dir, limit + 1)
    return render_template("runs.html", runs=found[:limit], more=limit + _STEP if found[limit:] else None)


def _find(name: str) -> tuple[history.Commit, bool]:
    for commit, undone in history.run_commits(current_context().vault_dir):
        if name == commit.run or commit.id.startswith(name):
            return commit, undone
    raise NotFound(current_context().say("no_run", name=name))


@routes.get("/runs/<name>")
def run(name: str) -> str:
    context, (commit, undone) = current_context(), _find(name)
    details = run_details(context.vault_dir, commit, context.redact)
    return render_template(
        "run.html",
        commit=commit,
        undone=undone,
        founding=commit.files.get(context.vault_dir.layout.config) == "A",
        report=render_note(details.report_path, details.report) if details.report else "",
        diff=details.diff,
        unshown=details.unshown,
    )


@routes.get("/runs/<name>/undo")
def confirm_undo(name: str) -> str | Response:
    if _find(name)[1]:
        return redirect(url_for(".run", name=name))
    return render_template(
        "undo.html", preview=current_context().write(partial(undo, run=name, dry_run=True))
    )


@routes.post("/runs/<name>/undo", endpoint="undo")
def undo_run(name: str) -> Response:
    """Undo a run. With `ask`, one that made pages is confirmed first, since they will count as rejected."""
    context = current_context()
    if "ask" in request.form and context.write(partial(undo, run=name, dry_run=True)).rejected:
        return redirect(url_for(".confirm_undo", name=name), 303)
    receipt = context.write(partial(undo, run=name))
    then = url_for("inbox.items", rejected=1) if receipt.rejected else url_for(".listing")
    return context.done("was_undone", receipt.commit, receipt.warnings, then)

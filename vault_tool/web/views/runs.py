"""The runs of `wiki`, each with its report, its diff and undo."""

from flask import Blueprint, render_template, request, url_for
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
        report=render_note(context.cache, details.report_path, details.report) if details.report else "",
        diff=details.diff,
        unshown=details.unshown,
    )


@routes.post("/runs/<name>/undo", endpoint="undo")
def undo_run(name: str) -> Response:
    receipt = current_context().write(lambda vault_dir, caller: undo(vault_dir, caller, name))
    return current_context().done("was_undone", receipt.commit, receipt.warnings, url_for(".listing"))

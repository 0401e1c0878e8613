"""The runs of `wiki`, each with its report, its diff and undo."""

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from vault_tool.changes import Edit
from vault_tool.model.errors import NotFound
from vault_tool.pages import history
from vault_tool.pages.undo import undo
from vault_tool.storage.repository import Repository
from vault_tool.web.context import current_context
from vault_tool.web.diffs import redacted_diff
from vault_tool.web.render import render_note

routes = Blueprint("runs", __name__)

_STEP = 50
_MOST_DIFFS = 25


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
    layout, repository = context.vault_dir.layout, Repository(context.vault_dir.root)
    paths = [path for path in commit.files if not layout.is_bookkeeping(path) and not layout.is_index(path)]
    # A saved file that is no note may be a picture, or a key store.
    shown = [path for path in paths if path.endswith(".md") or path == layout.config][:_MOST_DIFFS]
    before, after = (repository.contents(at, shown) for at in (f"{commit.id}^", commit.id))
    path = f"{layout.reports}/{commit.run}.md"
    report = (repository.content(commit.id, path) or b"") if path in commit.files else b""
    text = context.redact(report.decode(errors="replace")).partition("\n")[2]  # Its title only names the run.
    return render_template(
        "run.html",
        commit=commit,
        undone=undone,
        founding=commit.files.get(layout.config) == "A",
        report=render_note(context.cache, path, text) if text else "",
        diff=redacted_diff({path: Edit(before[path], after[path]) for path in shown}, context.redact),
        unshown=len(paths) - len(shown),
    )


@routes.post("/runs/<name>/undo", endpoint="undo")
def undo_run(name: str) -> Response:
    receipt = current_context().write(lambda vault_dir, caller: undo(vault_dir, caller, name))
    return current_context().done("was_undone", receipt.commit, receipt.warnings, url_for(".listing"))

"""Changing one page: the editor, its place in the tree, and its history."""

from typing import Any

from flask import Blueprint, render_template, request
from werkzeug import Response

from vault_tool.model.digests import version_of
from vault_tool.model.errors import NotFound, Refused, VersionConflict, WikiError
from vault_tool.model.facts import OWNER
from vault_tool.pages import history
from vault_tool.pages.diffs import redacted_diff
from vault_tool.pages.operations import perform
from vault_tool.pages.rules import refuse_protected
from vault_tool.privacy.secrets import find_secrets
from vault_tool.web.context import current_context, page_url
from vault_tool.web.textarea import as_saved, for_editing
from vault_tool.web.views.read import article, heading

routes = Blueprint("editing", __name__)


def _perform(operation: str, path: str, word: str, **arguments: Any) -> Response:
    given = {"page": path, "by": OWNER, **arguments}
    receipt = current_context().write(lambda vault_dir, caller: perform(vault_dir, caller, operation, given))
    return current_context().done(word, receipt.commit, receipt.warnings, page_url(receipt.path))


def _editable(path: str) -> tuple[str, str]:
    """Return a note's text and version. Refuse if saving what a browser may see would lose some of it."""
    context = current_context()
    context.entry(path)
    refuse_protected(context.vault_dir.layout, path)
    content = context.vault_dir.read(path) or b""
    text = content.decode(errors="replace")
    if text.encode() != content or "\0" in text:
        raise Refused(context.say("not_text", path=path))
    if secrets := find_secrets(text, context.allowed):
        raise Refused(context.say("holds_secret", path=path, line=secrets[0].line))
    return text, version_of(content)


@routes.get("/edit/<path:path>")
def editor(path: str) -> str:
    text, version = _editable(path)
    return render_template(
        "edit.html", **article(current_context().entry(path)), text=for_editing(text), expect=version
    )


@routes.post("/edit/<path:path>")
def save(path: str) -> Response | tuple[str, int]:
    typed, expect = request.form["text"], request.form["expect"]
    try:
        original, version = _editable(path)
        if version != expect:
            raise VersionConflict(path)
        return _perform("edit", path, "saved", text=as_saved(typed, original), expect=expect)
    except (WikiError, OSError) as error:
        return _editor_again(path, for_editing(typed), expect, error), 409


def _editor_again(path: str, typed: str, expect: str, error: Exception) -> str:
    """Show the editor again after a failed save, with the typed text and the error."""
    context = current_context()
    shown: dict[str, Any] = {"current": path, "problem": context.redact(str(error))}
    try:
        shown |= article(context.entry(path))
        if isinstance(error, VersionConflict):
            now, expect = _editable(path)  # The next save replaces the version whose diff is shown here.
            diff = redacted_diff({path: (for_editing(now).encode(), typed.encode())}, context.redact)
            shown |= {"problem": context.say("conflict"), "conflict": True, "diff": diff}
    except (NotFound, Refused) as gone:
        shown["problem"] = context.redact(str(gone))
    return render_template("edit.html", **shown, text=typed, expect=expect)


@routes.post("/do/<any(pin, unpin, archive, restore):operation>/<path:path>")
def change(operation: str, path: str) -> Response:
    return _perform(operation, current_context().entry(path).path, "changed")


@routes.post("/move")
def move() -> Response:
    path = current_context().entry(request.form["page"]).path
    return _perform("move", path, "moved", parent=request.form["parent"].strip())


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
    return _perform("revert", current_context().entry(path).path, "reverted", revision=number, expect=expect)

"""The editor: changing a note's text, and making a new note. A failed save always gives the text back."""

from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from flask import Blueprint, render_template, request
from werkzeug import Response

from vault_tool.index.cache import NoteInfo
from vault_tool.markdown.header import read_header
from vault_tool.markdown.links import find_links
from vault_tool.model.digests import digest, version_of
from vault_tool.model.errors import NotFound, Refused, VersionConflict, WikiError
from vault_tool.pages.diffs import redacted_diff
from vault_tool.pages.rules import refuse_protected
from vault_tool.web.context import current_context
from vault_tool.web.textarea import as_saved, for_editing, hide_secrets, restore_secrets
from vault_tool.web.views.edit import perform_as_owner
from vault_tool.web.views.read import article

routes = Blueprint("editor", __name__)


def _editable(path: str) -> tuple[str, str]:
    """Return a note's text and version. Refuse a file that a text box would damage."""
    context = current_context()
    context.entry(path)
    refuse_protected(context.vault_dir.layout, path)
    content = context.vault_dir.read(path) or b""
    text = content.decode(errors="replace")
    if text.encode() != content or "\0" in text:
        raise Refused(context.say("not_text", path=path))
    return text, version_of(content)


@routes.get("/edit/<path:path>")
def editor(path: str) -> str | tuple[str, int]:
    context = current_context()
    try:
        original, version = _editable(path)
    except NotFound as gone:
        if context.cache.warnings:  # The file is there, and cannot be read.
            raise
        # The browser may hold text for it, which needs a box to come back to.
        return render_template("edit.html", current=path, text="", expect="", problem=str(gone)), 404
    text = hide_secrets(for_editing(original), context.allowed)
    return render_template("edit.html", **article(context.entry(path)), text=text, expect=version)


@routes.post("/edit/<path:path>")
def save(path: str) -> Response | tuple[str, int]:
    typed, expect = for_editing(request.form["text"]), request.form["expect"]
    try:
        original, version = _editable(path)
        if version != request.form.get("overwrite", expect):
            raise VersionConflict(path)
        text = as_saved(_with_secrets(typed, original), original)
        return perform_as_owner("edit", path, "saved", text=text, expect=version, whole=True)
    except (WikiError, OSError) as error:
        return _editor_again(path, typed, expect, error), 409


def _with_secrets(typed: str, original: str) -> str:
    text = restore_secrets(typed, for_editing(original), current_context().allowed)
    if text is None:
        raise Refused(current_context().say("secret_exposed"))
    return text


def _editor_again(path: str, typed: str, expect: str, error: Exception) -> str:
    """Show the editor again with the typed text, the error, and a way to save all the same."""
    context = current_context()
    shown: dict[str, Any] = {"current": path, "problem": context.redact(str(error))}
    if isinstance(error, NotFound | VersionConflict) and (moved := _renamed(path, typed, expect)):
        shown = {"current": moved.path, "problem": context.say("renamed", old=path, new=moved.path)}
    elif isinstance(error, NotFound):
        title = PurePosixPath(path).stem
        return render_template(
            "edit.html", text=typed, title=title, problem=context.say("vanished", path=path)
        )
    with suppress(NotFound, Refused):
        shown |= article(context.entry(shown["current"]))
        now, version = _editable(shown["current"])
        if version != expect:
            # `expect` stays as it was, so that only the button beside this diff saves over the newer version.
            text = restore_secrets(typed, for_editing(now), context.allowed) or typed
            edits = {shown["current"]: (for_editing(now).encode(), text.encode())}
            shown |= {"overwrite": version, "diff": redacted_diff(edits, context.redact)}
            if shown["current"] == path:
                shown["problem"] = context.say("conflict")
    return render_template("edit.html", **shown, text=typed, expect=expect)


def _renamed(path: str, typed: str, expect: str) -> NoteInfo | None:
    """Find where a note went: by the redirect left in its place, by its id, or by its unchanged content."""
    context = current_context()
    cache = context.fresh_cache()
    if entry := cache.entry(path):
        links = find_links(context.text(path)) if entry.type == "redirect" else []
        return next(filter(None, (cache.entry(f"{link.target}.md") for link in links)), None)
    if pages := cache.with_id(read_header(typed).text("wiki_id")):
        return pages[0]
    same = [other for other, version in cache.versions().items() if version == expect]
    return cache.entry(same[0]) if len(same) == 1 else None


@routes.get("/new")
def new_note() -> str:
    return render_template("edit.html", text="", title=request.args.get("title", ""))


@routes.post("/new")
def create() -> Response | tuple[str, int]:
    title, typed = request.form["title"], for_editing(request.form["text"])
    try:
        return perform_as_owner("new", None, "note_created", title=title, body=typed)
    except (WikiError, OSError) as error:
        problem = current_context().redact(str(error))
        return render_template("edit.html", text=typed, title=title, problem=problem), 409


@routes.after_app_request
def _confirm_receipt(response: Response) -> Response:
    """Tell the browser that a form was carried out, so that it drops its copy of the input."""
    if response.status_code == 303 and request.form.get("sent", "").isdecimal():
        response.set_cookie("wiki-sent", request.form["sent"], max_age=600, samesite="Strict")
    return response


@routes.app_template_global()
def draft_key() -> str:
    """Name this page's unsent input. Another vault may be served at the same address later."""
    return f"draft:{digest(current_context().vault_dir.root, request.path)}"


@routes.get("/csrf")
def form_token() -> dict[str, str]:
    """Give a page that an earlier server made the token of this one."""
    return {"csrf": current_context().server_context.access.csrf}

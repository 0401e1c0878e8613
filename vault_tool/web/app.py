"""The Flask application: its views, template helpers and error pages."""

from datetime import datetime
from typing import Any

from flask import Flask, g, render_template, request
from werkzeug.exceptions import HTTPException

from vault_tool.inbox.reasons import why_failed
from vault_tool.inbox.render import VERDICTS
from vault_tool.model import attributes
from vault_tool.model.errors import BadInput, NotFound, Refused, VersionConflict, WikiError
from vault_tool.model.messages import translated
from vault_tool.model.subjects import subject_message
from vault_tool.pages.diffs import redacted_diff
from vault_tool.privacy.secrets import redact
from vault_tool.storage.vault_dir import open_vault
from vault_tool.web.auth import add_headers
from vault_tool.web.context import RequestContext, ServerContext, current_context, page_url
from vault_tool.web.diffs import diff_lines
from vault_tool.web.messages import TERMS, WORDS
from vault_tool.web.views import edit, editor, find, inbox, lists, read, runs, sidebar, sources
from vault_tool.writing.approval import NeedsApproval

_MOST_FORM_BYTES = 100_000_000  # The largest note that is indexed, once a form has escaped it.
_STATUSES = ((NotFound, 404), (BadInput, 400), (VersionConflict, 409), (Refused, 403))


def create_app(server_context: ServerContext) -> Flask:
    app = Flask(__package__)
    app.config.update(MAX_CONTENT_LENGTH=_MOST_FORM_BYTES, MAX_FORM_MEMORY_SIZE=_MOST_FORM_BYTES)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    for views in (read, find, sources, edit, editor, inbox, runs, lists, sidebar):
        app.register_blueprint(views.routes)

    @app.before_request
    def begin() -> None:
        g.context = RequestContext(server_context)

    app.before_request(server_context.access.check)
    app.after_request(add_headers)
    app.teardown_request(lambda error: current_context().cleanup.close() if "context" in g else None)
    app.url_defaults(_keep_space)
    app.register_error_handler(NeedsApproval, _ask)
    app.register_error_handler(WikiError, _show_error)
    app.register_error_handler(OSError, _show_error)
    app.register_error_handler(HTTPException, _show_http_error)
    _add_template_helpers(app, server_context)
    return app


def _add_template_helpers(app: Flask, server_context: ServerContext) -> None:
    app.jinja_env.globals.update(
        csrf=server_context.access.csrf,
        page_url=page_url,
        sidebar=sidebar.contents,
        lang=lambda: current_context().vault_dir.lang,
        say=lambda word, **fields: current_context().say(word, **fields),
        # A word from a header, such as a type, may be one that we have no translation for.
        term=lambda word: current_context().say(word) if word in TERMS else word,
        verdict=lambda name: VERDICTS[name].say(current_context().vault_dir.lang),
        condition=lambda item, name: why_failed(item, name).say(current_context().vault_dir.lang),
        attribute=lambda name: attributes.label(name, current_context().vault_dir.lang),
    )
    app.jinja_env.filters.update(
        diff_lines=diff_lines,
        when=_when,
        redacted=lambda text: current_context().redact(text),
        # Redacted whole and first, since a label in one part may mark a secret in the next.
        subject=lambda text: current_context().redact(subject_message(current_context().redact(text))),
    )


def _when(date: str) -> str:
    return datetime.fromisoformat(date).astimezone().strftime("%Y-%m-%d %H:%M")


def _keep_space(endpoint: str, values: dict[str, Any]) -> None:
    if endpoint != "static" and current_context().space:
        values.setdefault("space", current_context().space)


def _ask(need: NeedsApproval) -> str:
    """Show the diff, with a form that sends the same request again and vouches for exactly that diff."""
    fields = [pair for pair in request.form.items(multi=True) if pair[0] not in ("approved", "csrf")]
    diff = redacted_diff(need.preview.edits, current_context().redact)
    return render_template("confirm.html", preview=need.preview, diff=diff, fields=fields)


def _show_error(error: WikiError | OSError) -> tuple[str, int]:
    status = next((status for kind, status in _STATUSES if isinstance(error, kind)), 500)
    message = redact(str(error))
    try:
        shown = translated(message, current_context().vault_dir.lang)
        return render_template("error.html", message=shown, status=status), status
    except (WikiError, OSError):  # The sidebar needs a vault that opens.
        return render_template("bare.html", message=message, language="en"), status


def _show_http_error(error: HTTPException) -> tuple[str, int]:
    """Render an HTTP error. It may answer a stranger, so it shows nothing of the vault."""
    try:
        language = open_vault(current_context().server_context.root).lang
    except (WikiError, OSError):
        language = "en"
    phrase = WORDS.get(error.description or "")
    message = phrase.say(language) if phrase else error.name
    return render_template("bare.html", message=message, language=language), error.code or 500

"""Recent changes, stale statements, the archive, the repository maps and the settings."""

import json

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from vault_tool.admin.config import parse_setting, set_setting
from vault_tool.citations.stale import stale_statements
from vault_tool.model import memory
from vault_tool.model.errors import WikiError
from vault_tool.pages.recent_changes import DEFAULT_SINCE, recent_changes
from vault_tool.repomap.status import map_statuses
from vault_tool.storage.settings import SETTINGS
from vault_tool.web.context import current_context
from vault_tool.web.messages import SETTINGS_IN_CHINESE

routes = Blueprint("shelves", __name__)

FRONT_ROWS = 8  # Of each list on the front page.


@routes.get("/changes")
def changes() -> str:
    """List what `wiki changes` lists. The front page loads its share afterwards, as git must be read."""
    since, is_part = request.args.get("since") or DEFAULT_SINCE, "part" in request.args
    found = recent_changes(current_context().cache if is_part else current_context().fresh_cache(), since)
    shown = found[:FRONT_ROWS] if is_part else found
    template = "part_changes.html" if is_part else "changes.html"
    return render_template(template, changes=shown, total=len(found), since=since)


@routes.get("/stale")
def stale() -> str:
    return render_template(
        "stale.html", stale=stale_statements(current_context().fresh_cache(), with_lines=True)
    )


@routes.get("/archive")
def archive() -> str:
    entries = current_context().fresh_cache().entries()
    retired = [entry for entry in entries if entry.status in memory.RETIRED and entry.level in (1, 2)]
    return render_template("archive.html", entries=sorted(retired, key=lambda entry: -entry.modified))


@routes.get("/maps")
def maps() -> str:
    return render_template("maps.html", maps=map_statuses(current_context().vault_dir))


def _as_typed(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@routes.get("/settings")
def settings() -> str:
    vault_dir = current_context().vault_dir
    translated = SETTINGS_IN_CHINESE if vault_dir.lang == "zh" else {}
    rows = [
        (key, setting, translated.get(key, setting.about), _as_typed(vault_dir.settings[key]))
        for key, setting in SETTINGS.items()
    ]
    return render_template("settings.html", rows=rows)


@routes.post("/settings")
def change_setting() -> Response | tuple[str, int]:
    context, key = current_context(), request.form["key"]
    try:
        value = parse_setting(key, request.form["value"])
        receipt = context.write(lambda vault_dir, caller: set_setting(vault_dir, caller, key, value))
    except WikiError as error:
        context.notify("error", str(error))
        return settings(), 400
    del context.vault_dir  # The notice is in the language that is set now.
    return context.done("saved", receipt.commit, receipt.warnings, url_for(".settings"))

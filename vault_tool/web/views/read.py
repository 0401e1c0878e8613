"""The front page, pages, folders and attachments."""

from datetime import date
from heapq import nlargest
from typing import Any

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from markupsafe import Markup
from werkzeug import Response

from vault_tool.citations.articles import Articles
from vault_tool.citations.stale import stale_statements
from vault_tool.index.cache import NoteInfo
from vault_tool.index.filters import UNFILTERED
from vault_tool.index.notes import read_note
from vault_tool.index.walk import Finder, is_note
from vault_tool.model import memory
from vault_tool.model.errors import NotFound, Refused
from vault_tool.model.terms import DETAILS
from vault_tool.pages.find import matches
from vault_tool.pages.graph import backlinks
from vault_tool.pages.rules import refuse_protected
from vault_tool.sources.presence import Presence
from vault_tool.storage.layout import within
from vault_tool.web import neighbours
from vault_tool.web.context import current_context, page_url
from vault_tool.web.highlight import readable
from vault_tool.web.note_links import IMAGES, SOUNDS, VIDEOS, NoteLinks
from vault_tool.web.properties import property_html
from vault_tool.web.render import render_note
from vault_tool.web.tree import ancestors
from vault_tool.web.views.lists import FRONT_ROWS

routes = Blueprint("reading", __name__)
routes.add_app_template_filter(date.fromtimestamp, "day")

_MOST_BACKLINKS = 50
_MOST_PROJECTS = 24
# Other files could hold a secret in plain text, and could not be redacted.
_ATTACHMENTS = (*IMAGES, ".pdf", *SOUNDS, *VIDEOS)
_SHOWN_ELSEWHERE = (
    "wiki_id",
    "title",
    "type",
    "status",
    "tags",
    "pinned",
    "parent",
    "order",
    "previous_status",
)


@routes.get("/")
def front() -> str:
    context = current_context()
    entries = [entry for entry in context.cache.entries() if entry.level == 1 and UNFILTERED.accepts(entry)]
    projects = [entry for entry in entries if entry.wiki_id and entry.type == "project"]
    projects.sort(key=lambda entry: (not memory.is_pinned(entry.fields), entry.title.casefold()))
    notes = [entry for entry in entries if not entry.wiki_id]
    kinds = [entry.type for entry in entries if entry.wiki_id and entry.type not in ("", "self", DETAILS)]
    return render_template(
        "front.html",
        projects=projects[:_MOST_PROJECTS],
        kinds={kind: kinds.count(kind) for kind in sorted(set(kinds))},
        notes=nlargest(FRONT_ROWS, notes, key=lambda entry: (memory.is_pinned(entry.fields), entry.modified)),
        note_count=len(notes),
        stale=stale_statements(context.cache),
        gone=Presence(context.vault_dir).gone(),
        most=FRONT_ROWS,
    )


@routes.get("/page/<path:path>")
def page(path: str) -> str | Response:
    context = current_context()
    try:
        entry = context.entry(path)
    except NotFound:
        if len(found := matches(context.fresh_cache(), path)) != 1:
            raise
        return redirect(page_url(found[0].path))
    linking = list(dict.fromkeys(link.path for link in backlinks(context.cache, path)))
    return render_template(
        "page.html",
        **article(entry),
        backlinks=list(filter(None, map(context.cache.entry, linking[:_MOST_BACKLINKS]))),
        backlink_count=len(linking),
        stale=stale_statements(context.cache, page=entry, with_lines=True),
        match=_line_text(path, request.args.get("line", 0, type=int)),
        nodes=neighbours.neighbours(context.cache, path, linking),
        graph_size=(neighbours.WIDTH, neighbours.HEIGHT),
    )


def _line_text(path: str, line: int) -> str:
    """The words on a line, by which the browser finds its place in the rendered page."""
    lines = current_context().text(path).split("\n")[line - 1 :] if line > 0 else []
    return readable(next((text for text in lines if any(map(str.isalnum, text))), ""))[:500]


def article(entry: NoteInfo) -> dict[str, Any]:
    """Collect the template values that the middle column needs to show a page."""
    context = current_context()
    text = Articles(context.cache).as_read(entry, context.text(entry.path))
    label = read_note(entry.path, text, context.vault_dir.layout, context.allowed).label
    gone = entry.type == "project" and Presence(context.vault_dir).is_gone(entry.wiki_id)
    return {
        **heading(entry),
        "body": render_note(entry.path, text, title=entry.title, facts=bool(entry.wiki_id)),
        "label": "gone" if gone else label.strip("[]"),
        "pinned": memory.is_pinned(entry.fields),
        "properties": _properties(entry),
    }


def _properties(entry: NoteInfo) -> dict[str, Markup]:
    links = NoteLinks(current_context().cache, entry.path)
    shown = {key: value for key, value in entry.fields.items() if value and key not in _SHOWN_ELSEWHERE}
    return {key: property_html(value, links) for key, value in shown.items()}


def heading(entry: NoteInfo) -> dict[str, Any]:
    context = current_context()
    crumbs = [(path, context.cache.entry(path)) for path in ancestors(context.tree, entry.path)]
    return {"entry": entry, "current": entry.path, "crumbs": crumbs, "changeable": _is_changeable(entry.path)}


def _is_changeable(path: str) -> bool:
    try:
        refuse_protected(current_context().vault_dir.layout, path)
    except Refused:
        return False
    return True


@routes.get("/folder/<path:path>")
def folder(path: str) -> str:
    context = current_context()
    crumbs = [(above, None) for above in ancestors(context.tree, path)]
    # Collected material and the books are not in the tree.
    nodes = context.tree.children(path, "title") or context.cache.entries(under=path)
    return render_template("folder.html", current=path, crumbs=crumbs, nodes=nodes)


@routes.get("/link")
def follow() -> Response:
    """Resolve a link that led nowhere when its page was shown, and redirect to its target."""
    target = request.args["target"]
    for path in current_context().fresh_cache().resolve(target, request.args["source"]):
        return redirect(page_url(path) if is_note(path) else url_for(".attachment", path=path))
    raise NotFound(current_context().say("no_page", path=target))


@routes.get("/file/<path:path>")
def attachment(path: str) -> Response:
    vault_dir = current_context().vault_dir
    if not path.lower().endswith(_ATTACHMENTS) or within(path, vault_dir.layout.system):
        raise Refused(current_context().say("not_served", path=path))
    if "\\" in path or Finder(vault_dir).status(path) is None:
        raise NotFound(current_context().say("no_page", path=path))
    response = send_file(vault_dir.root / path, as_attachment=not path.lower().endswith(IMAGES))
    # An SVG that is opened on its own is a document, and could otherwise act as one of ours.
    response.headers["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'; sandbox"
    return response

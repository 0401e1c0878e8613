"""The front page, pages, attachments, quotes and search."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from werkzeug import Response

from vault_tool.citations.articles import Articles
from vault_tool.index.cache import NoteInfo
from vault_tool.index.filters import UNFILTERED
from vault_tool.index.notes import read_note
from vault_tool.index.walk import Finder, is_note
from vault_tool.markdown.fact_page import FactPage
from vault_tool.model import memory
from vault_tool.model.errors import NotFound, Refused
from vault_tool.model.facts import Evidence
from vault_tool.pages.find import matches
from vault_tool.pages.graph import backlinks
from vault_tool.pages.rules import refuse_protected
from vault_tool.search.search import search
from vault_tool.sources.presence import Presence
from vault_tool.storage.layout import within
from vault_tool.storage.settings import SETTINGS
from vault_tool.web import neighbours
from vault_tool.web.context import current_context, page_url
from vault_tool.web.evidence import lines_around
from vault_tool.web.highlight import highlighted, readable
from vault_tool.web.render import IMAGES, render_note
from vault_tool.web.tree import ancestors

routes = Blueprint("reading", __name__)

_MOST_BACKLINKS = 50
_MOST_PROJECTS = 24
# Other files could hold a secret in plain text, and could not be redacted.
_ATTACHMENTS = (*IMAGES, ".pdf", ".mp3", ".m4a", ".wav", ".ogg", ".flac", ".mp4", ".mov", ".webm")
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
    layout = context.vault_dir.layout
    context.cache.refresh([layout.index])
    listed = context.cache.entries(pages_only=True, under=layout.folder_for("project"))
    projects = list(filter(UNFILTERED.accepts, listed))
    projects.sort(key=lambda entry: (not memory.is_pinned(entry.fields), -entry.modified))
    text = context.text(layout.index) if context.cache.entry(layout.index) else ""
    index = render_note(context.cache, layout.index, text)
    return render_template("front.html", projects=projects[:_MOST_PROJECTS], index=index)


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
        nodes=neighbours.neighbours(context.cache, path, linking),
        graph_size=(neighbours.WIDTH, neighbours.HEIGHT),
    )


def article(entry: NoteInfo) -> dict[str, Any]:
    """Collect the template values that the middle column needs to show a page."""
    context = current_context()
    text = Articles(context.cache).as_read(entry, context.text(entry.path))
    label = read_note(entry.path, text, context.vault_dir.layout, context.allowed).label
    gone = entry.type == "project" and Presence(context.vault_dir).is_gone(entry.wiki_id)
    return {
        **heading(entry),
        "body": render_note(context.cache, entry.path, text, title=entry.title, facts=bool(entry.wiki_id)),
        "label": "gone" if gone else label.strip("[]"),
        "pinned": memory.is_pinned(entry.fields),
        "properties": {k: v for k, v in entry.fields.items() if k not in _SHOWN_ELSEWHERE and v},
    }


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


@routes.get("/source/<path:path>")
def source(path: str) -> str:
    """Show a quote among its source's lines.

    A quote is named by its page and footnote, so no address can ask for a file of its own choosing.
    """
    entry = current_context().entry(path)
    evidence = FactPage(current_context().text(path)).evidence.get(request.args.get("ref", ""))
    if evidence is None or not entry.wiki_id:
        raise NotFound(current_context().say("no_quote"))
    return show_quote(evidence)


def show_quote(evidence: Evidence) -> str:
    template = "part_quote.html" if "part" in request.args else "quote.html"
    return render_template(
        template, evidence=evidence, lines=lines_around(current_context().vault_dir, evidence)
    )


@routes.get("/search", endpoint="search")
def search_results() -> str:
    context, query, hits = current_context(), request.args.get("q", "").strip(), []
    if query:
        cache = context.fresh_cache()
        found = search(context.vault_dir, cache, query, limit=int(SETTINGS["search.hits"].most or 20))
        hits = [(h, highlighted(h.title, query), highlighted(readable(h.snippet), query)) for h in found]
        context.warn(cache.warnings)
    return render_template("search.html", query=context.redact(query), hits=hits)

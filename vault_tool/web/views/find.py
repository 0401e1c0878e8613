"""Asking, searching, and listing pages by their facts and properties."""

from functools import partial
from urllib.parse import urlencode

from flask import Blueprint, render_template, request

from vault_tool.index.filters import UNFILTERED, Filters
from vault_tool.model.errors import BadInput, NotFound, Refused, WikiError
from vault_tool.model.messages import translated
from vault_tool.model.where import LACKS, parse_test
from vault_tool.pages.listing import list_pages
from vault_tool.search.ask import ask
from vault_tool.search.paging import hit_page
from vault_tool.web.context import current_context
from vault_tool.web.highlight import highlighted, readable

routes = Blueprint("finding", __name__)
routes.add_app_template_filter(highlighted)
routes.add_app_template_filter(readable)
routes.add_app_template_filter(partial(urlencode, doseq=True), "query_string")

HITS_A_PAGE, ROWS_A_PAGE = 20, 100


def _page(size: int) -> slice:
    number = max(request.args.get("page", 1, type=int), 1)
    return slice((number - 1) * size, number * size)


def _explained(error: WikiError) -> str:
    return translated(str(error), current_context().vault_dir.lang)


@routes.get("/search")
def search() -> tuple[str, int]:
    """Show the passages that answer a question, and below them the pages that match it."""
    context, query = current_context(), request.args.get("q", "").strip()
    cache, project, page = context.fresh_cache(), request.args.get("project") or None, _page(HITS_A_PAGE)
    answer, found, problem = None, None, ""
    try:
        if query:
            found = hit_page(cache, query, page, project=project, filters=UNFILTERED)
            answer = None if page.start else ask(cache, query, project=project, here=False)
    except (BadInput, NotFound, Refused) as error:
        problem = _explained(error)
    context.warn(cache.warnings)
    projects = sorted((e.title for e in cache.of_types(("project",)) if e.wiki_id), key=str.casefold)
    shown = {"answer": answer, "found": found, "page": page, "projects": projects, "problem": problem}
    return render_template("search.html", query=context.redact(query), **shown), 400 if problem else 200


@routes.get("/list")
def listing() -> tuple[str, int]:
    """List the pages that pass each `where`, with a column for each key that is tested."""
    cache, page = current_context().fresh_cache(), _page(ROWS_A_PAGE)
    tests = [test.strip() for test in request.args.getlist("where") if test.strip()]
    kind, tag = request.args.get("type") or None, request.args.get("tag") or None
    pages, columns, problem = [], [], ""
    try:
        parsed = [parse_test(test) for test in tests]
        columns = list(dict.fromkeys(test.key for test in parsed if test.sign != LACKS))
        pages = list_pages(cache, Filters(type=kind, tag=tag, where=tuple(tests)), columns)
    except BadInput as error:
        problem = _explained(error)
    current_context().warn(cache.warnings)
    types = sorted({entry.type for entry in cache.entries() if entry.level in (1, 2)} - {""})
    shown = {"rows": pages[page], "total": len(pages), "page": page, "tests": tests, "problem": problem}
    return render_template("list.html", types=types, columns=columns, **shown), 400 if problem else 200

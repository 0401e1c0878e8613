"""Text from outside the vault: a quote among its lines, and a source file opened at a line."""

import re

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from vault_tool.citations.articles import Articles
from vault_tool.citations.check import Checked
from vault_tool.citations.files import CitedFiles
from vault_tool.citations.stale import stale_in
from vault_tool.markdown.escape import plain
from vault_tool.markdown.fact_page import FactPage
from vault_tool.model.errors import NotFound, Refused
from vault_tool.model.facts import Evidence
from vault_tool.passages.read import read_source
from vault_tool.passages.roles import is_left_out, is_left_out_folder
from vault_tool.passages.schema import COMMITS
from vault_tool.sources.walk import is_foreign
from vault_tool.storage.registers import RAW_SOURCE
from vault_tool.web.context import current_context
from vault_tool.web.evidence import LINES_AROUND, lines_around, numbered, without_contacts

routes = Blueprint("sources", __name__)
routes.add_app_template_filter(without_contacts)

_QUOTE = re.compile(r"\A(?:\([^()]*+\) )?(?:`[^`]*+`|“.*”)")  # The writer's remark follows it.
_MOST_LINES = 600  # Of a file, at a time.


@routes.get("/source/<path:path>")
def quote(path: str) -> str:
    """Show what a page's footnote cites: a fact's quote, or the lines under a statement."""
    context, name = current_context(), request.args.get("ref", "")
    entry, articles = context.entry(path), Articles(context.cache)
    state = articles.state(entry)
    if cited := next((checked for checked in state.citations if checked.footnote.name == name), None):
        stale = next((s for s in stale_in(articles, state, with_lines=True) if s.footnote == name), None)
        remark = plain(_QUOTE.sub("", cited.stored.rest)).strip()
        return _show(
            "part_citation.html", cited=cited, stale=stale, remark=remark, **_cited_lines(articles, cited)
        )
    evidence = FactPage(context.text(path)).evidence.get(name)
    if evidence is None or not entry.wiki_id:
        raise NotFound(context.say("no_quote"))
    return show_quote(evidence)


def _cited_lines(articles: Articles, cited: Checked) -> dict[str, object]:
    if not cited.span:
        return {"lines": [], "recorded": without_contacts(articles.checker.quote(cited))}
    text = "\n".join(articles.checker.files.shown(cited.source).written)
    first, last = cited.span
    return {"lines": numbered(text, range(first - LINES_AROUND, last + LINES_AROUND + 1), first, last)}


def show_quote(evidence: Evidence) -> str:
    lines = lines_around(current_context().vault_dir, evidence)
    return _show("part_quote.html", evidence=evidence, lines=lines)


def _show(part: str, **values: object) -> str:
    return render_template(part if "part" in request.args else "quote.html", part=part, **values)


@routes.app_template_test("openable")
def _may_open(path: str) -> bool:
    """Whether passages could come from a file. `read_source` refuses the ignored and the secret ones."""
    within = path.removeprefix(CitedFiles(current_context().cache).root_of(path)).lstrip("/")
    *folders, name = within.split("/")
    left_out = is_left_out(name) or any(is_left_out_folder(f) or is_foreign(f) for f in folders)
    return within.startswith(f"{COMMITS}/") or not left_out


@routes.get("/lines/<path:path>")
def lines(path: str) -> str | Response:
    """Show a source file, redacted, with `line` to `last` marked."""
    context = current_context()
    first = max(request.args.get("line", 0, type=int), 0)
    last = max(request.args.get("last", 0, type=int), first)
    if not _may_open(path):
        raise Refused(context.say("left_out", path=path))
    text = read_source(context.vault_dir, path)
    if text is None:  # A note can be cited as well.
        folder, _, rest = path.partition("/")
        note = f"{context.vault_dir.layout.raw}/{rest}" if folder == RAW_SOURCE else path
        return redirect(url_for("reading.page", path=context.entry(note).path, line=first or None))
    total = len(text.removesuffix("\n").split("\n"))
    start = min(max(request.args.get("from", min(first, total) - _MOST_LINES // 3, type=int), 1), total)
    shown = range(start, min(start + _MOST_LINES, total + 1))
    return render_template(
        "lines.html",
        path=path,
        lines=numbered(text, shown, first, last),
        first=first,
        total=total,
        earlier=max(start - _MOST_LINES, 1) if start > 1 else None,
        later=shown.stop if shown.stop <= total else None,
    )

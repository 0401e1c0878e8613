"""Lists a page's citations, a project's articles, and the stale statements with what their repair needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from vault_tool.citations.articles import Articles, PageState
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.model import memory
from vault_tool.model.messages import msg
from vault_tool.privacy.secrets import redact


@dataclass(frozen=True)
class Citation:
    """A footnote that cites lines."""

    source: str
    line: int
    quote: str  # The lines as they are or, for a stale citation, as they were.
    status: str  # `active` or `stale`.
    last_line: int
    footnote: str


@dataclass(frozen=True)
class StaleStatement:
    """A statement whose cited lines changed. For a page that cites a whole file, `line` is 0."""

    page: str
    title: str
    version: str
    line: int
    statement: str
    footnote: str
    source: str  # As cited, with its lines.
    old: str = ""
    now: str | None = None  # The lines that stand in their place, as a citation of them is typed.
    new: str | None = None

    @property
    def summary(self) -> str:
        if not self.line:
            return msg("{page} is stale: {source} has changed.", page=self.page, source=self.source)
        said = " ".join(self.statement.split())
        return msg(
            "{page}:{line} is stale: {source} has changed under “{said}”.",
            page=self.page,
            line=self.line,
            source=self.source,
            said=said[:120],
        )


def citations_of(cache: Cache, page: NoteInfo) -> list[Citation]:
    """List a page's citations, in the order of their footnotes."""
    articles, found = Articles(cache), []
    for checked in articles.state(page).citations:
        first, last = checked.span or (checked.stored.first, checked.stored.last)
        quote = redact(articles.checker.quote(checked), articles.checker.files.allowed)
        status = "stale" if checked.stale else "active"
        found.append(Citation(checked.source, first, quote, status, last, checked.footnote.name))
    return found


def stale_statements(
    cache: Cache, *, project: str = "", page: NoteInfo | None = None, with_lines: bool = False
) -> list[StaleStatement]:
    """List the stale statements: all, those that cite a project (by its page's id), or those of a page.

    `with_lines` adds the old and the new lines, which takes longer.
    """
    articles = Articles(cache)
    states = [articles.state(page)] if page else articles.unsettled()
    shown = (state for state in states if not cache.exclusions.hides(state.page.path))
    return [found for state in shown for found in stale_in(articles, state, project, with_lines=with_lines)]


def stale_pages(cache: Cache, pages: Sequence[NoteInfo]) -> set[str]:
    """The paths of those pages that are stale, or have a stale statement."""
    articles = Articles(cache)
    citing = {page.path for page in articles.citing()} if pages else set()
    states = (articles.state(page) for page in pages if page.path in citing)
    stale = {state.page.path for state in states if state.stale_names or state.changed_files}
    return stale | {page.path for page in pages if memory.label(page.fields) == memory.STALE}


def stale_in(
    articles: Articles, state: PageState, project: str = "", *, with_lines: bool = False
) -> Iterator[StaleStatement]:
    """Yield a page's stale statements, once for each stale citation that they have."""
    from vault_tool.citations.footnotes import read_footnotes, span_of
    from vault_tool.citations.statements import statements_of

    checker, page = articles.checker, (state.page.path, state.page.title, state.page.version)
    allowed = checker.files.allowed
    for source in state.changed_files:
        if project in ("", checker.files.project_of(source)):
            yield StaleStatement(*page, 0, "", "", source)
    stale = [c for c in state.citations if c.stale and project in ("", checker.files.project_of(c.source))]
    text = redact(state.text, allowed) if stale else ""
    statements = statements_of(text, read_footnotes(text))
    for checked in stale:
        name, found = checked.footnote.name, checker.replacement(checked) if with_lines else None
        old = redact(checker.quote(checked), allowed) if with_lines else ""
        now, new = (span_of(*found[:3]), found[3]) if found else (None, None)
        citing = [(s.line, s.text) for s in statements if name in s.names]
        for line, said in citing or [(checked.footnote.line, f"[^{name}]")]:
            yield StaleStatement(*page, line, said, name, checked.stored.where, old, now, new)


def project_articles(cache: Cache, project: str) -> list[NoteInfo]:
    """List the current pages that cite a project's files, by line or whole. `project` is its page's id."""
    articles = Articles(cache)
    return [page for page in articles.citing() if page.wiki_id and project in articles.projects_of(page)]

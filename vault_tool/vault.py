"""`Vault`, the Python API. docs/python.md is its manual."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from vault_tool.index.cache import Cache
from vault_tool.index.filters import Filters, as_tuple
from vault_tool.storage.vault_dir import VaultDir, find_vault, open_vault
from vault_tool.writing.recovery import recover

if TYPE_CHECKING:  # Each method imports what it needs, so that a search does not pay for the pipeline.
    from vault_tool.inbox.summary import InboxItem
    from vault_tool.model.facts import Fact
    from vault_tool.model.news import Change
    from vault_tool.model.report import Report
    from vault_tool.pages.brief import Brief
    from vault_tool.pages.graph import Backlink
    from vault_tool.pages.listing import PageInfo
    from vault_tool.pages.operations import PageReceipt
    from vault_tool.pages.read import Excerpt
    from vault_tool.pages.undo import UndoReceipt
    from vault_tool.search.ask import Answer
    from vault_tool.search.search import Hit
    from vault_tool.writing.audit import Audit

OnWarnings = Callable[[Sequence[str]], object]


@contextmanager
def fresh_cache(vault_dir: VaultDir) -> Iterator[Cache]:
    """Open the cache for reading, after clearing up an interrupted write and taking in hand edits."""
    notices = recover(vault_dir)
    with Cache(vault_dir) as cache:
        cache.refresh()
        for notice in notices:
            cache.warn(notice)
        yield cache


def _log(warnings: Sequence[str]) -> None:
    import logging

    for warning in warnings:
        logging.getLogger("vault_tool").warning(warning)


class Vault:
    """A vault on disk. Each call sees the files as they are at that moment, and holds nothing open.

    A `page` is a path, id, title or alias. `on_warnings` gets what a read had to pass over, such as a note
    that cannot be decoded; by default that is logged. A write returns its warnings in its result.
    """

    def __init__(self, root: Path, *, on_warnings: OnWarnings = _log) -> None:
        self.root = root
        self._on_warnings = on_warnings

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None, *, on_warnings: OnWarnings = _log) -> Self:
        """Open the vault at `path`, or the one that the `wiki` command would use."""
        vault = cls(find_vault(path).root)  # A subclass's constructor may take the root alone.
        vault._on_warnings = on_warnings
        return vault

    def ask(
        self,
        question: str,
        *,
        project: str | None = None,
        budget: int | None = None,
        type: str | None = None,
        area: str | None = None,
        tag: str | None = None,
        status: str | None = None,
        history: bool = False,
        where: str | Sequence[str] = (),
    ) -> "Answer":
        """Answer a question with the passages of pages and source files that bear on it, best first."""
        from vault_tool.search.ask import ask

        filters = Filters(type, area, tag, status, history, as_tuple(where))
        with self._cache() as cache:
            return ask(cache, question, project=project, budget=budget, filters=filters)

    def brief(self, project: str | None = None, *, budget: int | None = None) -> "Brief":
        """Sum up a project, by default the one around the working directory, within a budget of tokens."""
        from vault_tool.pages.brief import brief

        with self._cache() as cache:
            return brief(cache, project, budget=budget)

    def search(
        self,
        query: str,
        limit: int | None = None,
        *,
        level: int | None = None,
        project: str | None = None,
        type: str | None = None,
        area: str | None = None,
        tag: str | None = None,
        status: str | None = None,
        history: bool = False,
        where: str | Sequence[str] = (),
    ) -> "list[Hit]":
        """Search pages and notes, best first."""
        from vault_tool.search.scoped import search_notes

        filters = Filters(type, area, tag, status, history, as_tuple(where))
        with self._cache() as cache:
            return search_notes(cache, query, project=project, limit=limit, level=level, filters=filters)

    def read(
        self,
        page: str,
        offset: int = 0,
        *,
        tokens: int | None = None,
        lines: str | None = None,
        numbers: bool = False,
    ) -> "Excerpt":
        """Read a page or a source file from the character `offset`, redacted and within a budget."""
        from vault_tool.pages.read import read_page

        with self._cache() as cache:
            return read_page(cache, page, offset=offset, tokens=tokens, lines=lines, numbers=numbers)

    def facts(self, entity: str | None = None, *, where: str | Sequence[str] = ()) -> "list[Fact]":
        """List facts with their evidence, for one entity, for a value that has no page, or for all."""
        from vault_tool.pages.facts import list_facts

        with self._cache() as cache:
            return list_facts(cache, entity, as_tuple(where))

    def changes(self, since: str | date = "7d") -> "list[Change]":
        """List what changed since a day or within a span, with what matters most first."""
        from vault_tool.pages.recent_changes import recent_changes

        with self._cache() as cache:
            return recent_changes(cache, since)

    def pages(
        self,
        *,
        type: str | None = None,
        area: str | None = None,
        tag: str | None = None,
        status: str | None = None,
        where: str | Sequence[str] = (),
        fields: str | Sequence[str] = (),
    ) -> "list[PageInfo]":
        """List pages and notes. Retired ones are listed only by their `status`."""
        from vault_tool.pages.listing import list_pages

        with self._cache() as cache:
            return list_pages(
                cache, Filters(type, area, tag, status, where=as_tuple(where)), as_tuple(fields)
            )

    def backlinks(self, page: str) -> "list[Backlink]":
        """List the lines of other pages and notes that link to a page."""
        from vault_tool.pages.find import find_page
        from vault_tool.pages.graph import backlinks

        with self._cache() as cache:
            return backlinks(cache, find_page(cache, page).path)

    def inbox(self) -> "list[InboxItem]":
        """List what waits for the owner's decision."""
        from vault_tool.inbox.pending import pending_items
        from vault_tool.inbox.summary import summarise

        vault_dir = open_vault(self.root)
        self._warn(recover(vault_dir))
        return [summarise(item) for item in pending_items(vault_dir)]

    def verify(self, *, strict: bool = False) -> "Audit":
        """Run every check on the whole vault. With `strict`, a warning fails it too."""
        from vault_tool.writing.audit import audit

        with self._cache() as cache:
            return audit(cache, strict=strict)

    def create(
        self,
        title: str,
        body: str = "",
        *,
        type: str = "note",
        area: str | None = None,
        tags: Sequence[str] = (),
        yes: bool = False,
    ) -> "PageReceipt":
        """Make a page from the template for its type. Without `yes`, raise NeedsApproval with the diff."""
        return self._change_page("new", yes, title=title, body=body, type=type, area=area, tags=tags)

    def edit(self, page: str, text: str, *, expect: str | None = None, yes: bool = False) -> "PageReceipt":
        """Replace a page's text, or its body alone if `text` has no header.

        Raise VersionConflict if the page's version is not `expect`.
        """
        return self._change_page("edit", yes, page=page, text=text, expect=expect)

    def append(self, page: str, text: str, *, expect: str | None = None, yes: bool = False) -> "PageReceipt":
        """Add a paragraph at the end of a page."""
        return self._change_page("append", yes, page=page, text=text, expect=expect)

    def undo(self, run: str | None = None) -> "UndoReceipt":
        """Take a run back with a new commit. `run` is its id or commit; by default, the latest not undone."""
        from vault_tool.pages.undo import undo
        from vault_tool.writing.approval import Caller

        return undo(open_vault(self.root), Caller(), run)

    def up(
        self,
        *,
        yes: bool = False,
        dry_run: bool = False,
        claims: str | os.PathLike[str] | Iterable[Mapping[str, Any]] = (),
    ) -> "Report":
        """Update the vault from its sources. `claims` is a claims file, or the claims themselves."""
        from vault_tool.pipeline.claims import batch_of, parse_claims
        from vault_tool.pipeline.up import up
        from vault_tool.writing.approval import Caller

        if isinstance(claims, str | os.PathLike):
            given, faults = parse_claims(Path(claims).read_bytes(), os.fspath(claims))
        else:
            given, faults = batch_of(claims)
        return up(open_vault(self.root), Caller(), yes=yes, dry_run=dry_run, claims=given).warning_of(faults)

    def _change_page(self, operation: str, yes: bool, **arguments: Any) -> "PageReceipt":
        """Run a page operation. A program's text counts as an agent's, never as the owner's own words."""
        from vault_tool.model.facts import AGENT
        from vault_tool.model.terms import Route
        from vault_tool.pages.operations import perform
        from vault_tool.writing.approval import Caller

        caller = Caller(route=Route.YES if yes else Route.NONE)
        return perform(open_vault(self.root), caller, operation, {**arguments, "by": AGENT})

    @contextmanager
    def _cache(self) -> Iterator[Cache]:
        with fresh_cache(open_vault(self.root)) as cache:
            yield cache
            self._warn(cache.warnings)

    def _warn(self, warnings: Sequence[str]) -> None:
        if warnings:
            self._on_warnings(warnings)

"""The vault's articles as readers need them: which of their lines are stale, and what a repair needs."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vault_tool.citations.ledger import cited_files_file, reviewed_parts_file
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.schema import CITES
from vault_tool.model import memory
from vault_tool.model.messages import msg
from vault_tool.passages.stamps import UNSETTLED, stamp
from vault_tool.storage.files import replace_file
from vault_tool.storage.records import parse_records

if TYPE_CHECKING:
    from vault_tool.citations.check import Checked, Checker
    from vault_tool.sources.presence import Presence

_CITING = f"""
SELECT path, version FROM notes WHERE id IN (SELECT id FROM texts INDEXED BY texts_that_cite WHERE {CITES})
UNION SELECT path, version FROM notes CROSS JOIN texts USING (id)
WHERE wiki_id != '' AND (instr(fields, '"sources"') OR type IN ('knowledge', 'note') AND instr(current, '[^'))
ORDER BY path
"""


@dataclass(frozen=True)
class PageState:
    """What the sources say about one page."""

    page: NoteInfo
    text: str
    citations: "list[Checked]"
    changed_files: list[str]  # Among those that it cites whole.

    @property
    def stale_names(self) -> set[str]:
        return {checked.footnote.name for checked in self.citations if checked.stale}


class Articles:
    """Checks the pages that cite something. It reads each file once, so use one for one command."""

    def __init__(
        self,
        cache: Cache,
        read: Callable[[str], bytes | None] | None = None,
        presence: "Presence | None" = None,
    ) -> None:
        self.cache, self._vault_dir, self._presence = cache, cache.vault_dir, presence
        self._read = read or cache.vault_dir.read  # A run reads the ledger as it has staged it.

    @cached_property
    def checker(self) -> "Checker":
        from vault_tool.citations.check import Checker  # Not needed while nothing has changed.

        return Checker(self.cache, self._read, self._presence)

    @cached_property
    def file_versions(self) -> dict[str, dict[str, str]]:
        """By page id, the recorded version of each file that the page cites whole."""
        path, found = cited_files_file(self._vault_dir.layout), dict[str, dict[str, str]]()
        for record in parse_records(self._read(path), path):
            found.setdefault(record.get("page", ""), {})[record.get("source", "")] = record.get("version", "")
        return found

    @cached_property
    def reviewed_parts(self) -> dict[str, list[str]]:
        """By page id, the digests of the paragraphs that the owner reviewed."""
        path = reviewed_parts_file(self._vault_dir.layout)
        return {r.get("page", ""): r.get("parts", []) for r in parse_records(self._read(path), path)}

    def state(self, page: NoteInfo, text: str | None = None) -> PageState:
        """Check one page, in the given text or as it stands."""
        from vault_tool.citations.whole_files import changed_sources

        text = (self._vault_dir.read(page.path) or b"").decode(errors="replace") if text is None else text
        versions = self.file_versions.get(page.wiki_id, {})
        tracked = versions or memory.STALE_SOURCES in page.fields
        changed = changed_sources(self.checker.files, page.fields, text, versions) if tracked else []
        return PageState(page, text, self.checker.check_page(text), changed)

    def as_read(self, page: NoteInfo, text: str) -> str:
        """A page's text with the stale marks that it would get now."""
        from vault_tool.citations.footnotes import SIGN, with_marks
        from vault_tool.markdown.header import set_field

        if SIGN not in text and page.wiki_id not in self.file_versions:
            return text
        state = self.state(page, text)
        for source in state.changed_files:
            self.cache.warn(
                msg(
                    "{stale} {path} rests on {source}, which has changed.",
                    stale=memory.STALE,
                    path=page.path,
                    source=source,
                )
            )
        if state.changed_files and not page.header_error:
            text = set_field(text, memory.STALE_SOURCES, state.changed_files, path=page.path)
        return with_marks(text, state.stale_names, self._vault_dir.lang)

    def citing(self) -> list[NoteInfo]:
        """The current pages and notes that may cite something."""
        pages = (self.cache.entry(path) for path, _ in self.cache.consult(_citing))
        return [page for page in pages if page and not memory.is_retired(page.fields)]

    def projects_of(self, page: NoteInfo) -> set[str]:
        """The ids of the projects whose files a page cites."""
        from vault_tool.citations.footnotes import read_footnotes
        from vault_tool.citations.whole_files import whole_sources

        files, text = self.checker.files, (self._vault_dir.read(page.path) or b"").decode(errors="replace")
        cited = [note.stored.source for note in read_footnotes(text) if note.stored]
        return set(map(files.project_of, [*cited, *whole_sources(files, page.fields, text)])) - {""}

    def unsettled(self) -> list[PageState]:
        """Check every current page that cites something, and return those not known to be in order.

        A page in order is remembered in the cache with the stamps of its files, and costs a `stat` of each.
        """
        layout, known = self._vault_dir.layout, self._remembered()
        stamps: dict[str, int] = {}
        kept, states = {}, []

        def stamp_of(path: str) -> int:
            return stamps[path] if path in stamps else stamps.setdefault(path, stamp("", [path]))

        for path, version in self.cache.consult(_citing):
            was, files = known.get(path, ("", {}))
            if was == version and all(stamp_of(file) == earlier for file, earlier in files.items()):
                kept[path] = [was, files]
            elif (page := self.cache.entry(path)) and not memory.is_retired(page.fields):
                if layout.is_bookkeeping(path) or path.startswith((f"{layout.raw}/", f"{layout.snapshots}/")):
                    continue
                paths = self._files_in_order(state := self.state(page))
                files = {file: stamp_of(file) for file in paths or ()}
                if paths is None:
                    states.append(state)
                elif UNSETTLED not in files.values():
                    kept[path] = [version, files]
        if kept != known:
            with suppress(OSError):  # A cache that cannot be written only costs time.
                replace_file(self._memo, json.dumps([self._signature, kept]).encode())
        return states

    def _files_in_order(self, state: PageState) -> list[str] | None:
        """The paths of the files that a page cites, if nothing about it is stale, marked or unrecorded."""
        from vault_tool.citations.footnotes import with_marks
        from vault_tool.citations.whole_files import whole_sources

        files, page = self.checker.files, state.page
        recorded = self.file_versions.get(page.wiki_id, {})
        whole = whole_sources(files, page.fields, state.text, recorded) if page.wiki_id else []
        if (
            state.changed_files
            or memory.STALE_SOURCES in page.fields
            or set(whole) != recorded.keys()
            or any(not checked.span or checked.source != checked.stored.source for checked in state.citations)
            or with_marks(state.text, ()) != state.text
        ):
            return None
        sources = {*whole, *(checked.source for checked in state.citations)}
        return [files.path(source) or "" for source in sources] if all(map(files.exists, sources)) else None

    @cached_property
    def _memo(self) -> Path:
        return self._vault_dir.cache_dir / "citations.json"

    @cached_property
    def _signature(self) -> str:
        from vault_tool.model.digests import digest
        from vault_tool.storage.code_stamp import code_stamp
        from vault_tool.storage.registers import allowed_secrets, source_folders

        vault_dir = self._vault_dir
        folders, allowed = source_folders(vault_dir), sorted(allowed_secrets(vault_dir))
        versions = self._read(cited_files_file(vault_dir.layout))
        return digest(code_stamp("citations"), vault_dir.root, folders, allowed, versions)

    def _remembered(self) -> dict[str, Any]:
        try:
            signature, pages = json.loads(self._memo.read_bytes())
            return dict(pages) if signature == self._signature else {}
        except (OSError, ValueError, TypeError):
            return {}


def _citing(connection: sqlite3.Connection) -> list[tuple[str, str]]:
    return connection.execute(_CITING).fetchall()

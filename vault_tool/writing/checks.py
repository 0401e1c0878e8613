"""The checks, one function each. They serve both `wiki verify` and the verification of a change."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from urllib.parse import unquote

from vault_tool.index.cache import Cache, NoteInfo, StoredLink
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.fact_syntax import UNREADABLE, FactValue
from vault_tool.markdown.header import read_header
from vault_tool.model.errors import Problem
from vault_tool.model.facts import Evidence
from vault_tool.model.messages import joined, msg
from vault_tool.model.respacing import has_quote
from vault_tool.model.terms import Mark
from vault_tool.model.values import supporting
from vault_tool.sources.presence import Presence
from vault_tool.sources.reader import SourceReader
from vault_tool.storage.entity_ledger import stored_entity_ledger
from vault_tool.storage.registers import RAW_SOURCE, SourceFolder, source_folders
from vault_tool.writing.golden import TOP, Trial

HEADER, UNIQUE_ID, WIKILINK, FILE_LINK = "header", "unique-id", "wikilink", "file-link"
PRIVACY, EVIDENCE, GENERATION, GOLDEN = "privacy", "evidence", "generation", "golden"


def header_problems(entry: NoteInfo) -> Iterator[Problem]:
    if entry.header_error:
        yield Problem(
            HEADER,
            entry.path,
            msg("the header cannot be read: {header_error}", header_error=entry.header_error),
        )
    elif entry.wiki_id:
        for key in ("title", "type"):
            if not entry.fields.get(key):
                yield Problem(HEADER, entry.path, msg("the page has no {key}", key=key))


def lost_header(path: str, content: bytes) -> Problem | None:
    """The problem with a note that is what is left of a page: empty, or with no id to be read."""
    if content.strip() and not re.search(rb"\bwiki\\?_id\b|\[\^[0-9a-f]{6,}\\?\]:\s+\\?\[", content):
        return None
    why = msg("has lost its header") if content.strip() else msg("is empty")
    return Problem(
        HEADER, path, msg("the file {why}, so it is not read as a page; restore it with git", why=why)
    )


def id_problems(entry: NoteInfo, holders: Iterable[NoteInfo]) -> Iterator[Problem]:
    if entry.wiki_id and any(other.path != entry.path for other in holders):
        yield Problem(UNIQUE_ID, entry.path, msg("another page has the id {wiki_id}", wiki_id=entry.wiki_id))


def link_problem(link: StoredLink, found: list[str]) -> Problem | None:
    if len(found) == 1:
        return None
    why = msg("could mean {found}", found=joined(" or ", found[:3])) if found else msg("leads to no file")
    return Problem(
        WIKILINK,
        link.source,
        msg("line {line}: the link to “{target}” {why}", line=link.line, target=link.target, why=why),
    )


def anchor_problem(link: StoredLink, path: str) -> Problem:
    if link.anchor.startswith("^"):
        return Problem(
            WIKILINK,
            link.source,
            msg("line {line}: {path} has no block “{anchor}”", line=link.line, path=path, anchor=link.anchor),
        )
    return Problem(
        WIKILINK,
        link.source,
        msg("line {line}: {path} has no heading “{anchor}”", line=link.line, path=path, anchor=link.anchor),
    )


def generation_problems(cache: Cache) -> Iterator[Problem]:
    own, listed = cache.generations()
    if own != listed:
        yield Problem(
            GENERATION, ".wiki/manifest.json", msg("the cache and its manifest are of different generations")
        )


def golden_problem(trial: Trial) -> Problem:
    return Problem(
        GOLDEN,
        trial.path,
        msg("“{query}” does not find it among the first {top} hits", query=trial.golden.query, top=TOP),
    )


def _unsupported(path: str, fact: FactValue, evidence: Evidence, cited: list[Evidence]) -> Problem | None:
    if supporting(fact.line.attribute, fact.value, [e.quote for e in cited])[cited.index(evidence)]:
        return None
    return Problem(
        EVIDENCE,
        path,
        msg("the quote from {source} does not hold “{value}”", source=evidence.source, value=fact.value),
    )


class EvidenceCheck:
    """Checks that facts' quotes are in their sources. Offline sources are skipped."""

    def __init__(self, cache: Cache) -> None:
        self._vault_dir = cache.vault_dir
        self._page = lru_cache(maxsize=2)(FactPage)  # A changed page's text, and its earlier one.

    @cached_property
    def _reader(self) -> SourceReader:
        return SourceReader(self._vault_dir)

    @cached_property
    def _presence(self) -> Presence:
        return Presence(self._vault_dir)

    @cached_property
    def _folders(self) -> dict[str, SourceFolder]:
        return source_folders(self._vault_dir)

    def problems(self, path: str, text: str, earlier: str | None = None) -> Iterator[Problem]:
        """Yield the problems with a page's evidence.

        With `earlier`, only quotes that the earlier text did not have, and there the value too.
        """
        if "[^" not in text and (earlier is not None or "::" not in text):
            return
        fact_page = self._page(text)
        if earlier is None:
            yield from self._unreadable(path, text, fact_page)
        known = {evidence.quote for evidence in self.evidence_in(earlier or "")}
        for fact in fact_page.values():
            cited = fact_page.cited(fact)
            for evidence in cited:
                if evidence.quote in known or Mark.STALE in fact.marks:
                    continue
                problem = self._follow(path, evidence)
                if earlier is not None:
                    yield from filter(None, [problem or _unsupported(path, fact, evidence, cited)])
                elif problem and self._still_supports(text, fact, evidence, cited):
                    yield problem

    def evidence_in(self, text: str) -> set[Evidence]:
        return set(self._page(text).evidence.values()) if text else set()

    def _unreadable(self, path: str, text: str, fact_page: FactPage) -> Iterator[Problem]:
        """Name what cannot be read on a page that `wiki up` has written facts to."""
        if not fact_page.unparsed and not fact_page.open_fence:
            return
        if stored_entity_ledger(self._vault_dir, read_header(text).text("wiki_id")).written:
            if fact_page.open_fence:
                yield Problem(
                    EVIDENCE,
                    path,
                    msg(
                        "the code block of line {open_fence} is never closed", open_fence=fact_page.open_fence
                    ),
                )
            yield from (
                Problem(EVIDENCE, path, msg("line {n} {unreadable}", n=n, unreadable=UNREADABLE))
                for n, _ in fact_page.unparsed
            )

    def _still_supports(self, text: str, fact: FactValue, evidence: Evidence, cited: list[Evidence]) -> bool:
        """Whether a footnote still serves as evidence for its value.

        A value that the owner changed, or brought back by undo, keeps an outdated footnote.
        """
        entity_ledger = stored_entity_ledger(self._vault_dir, read_header(text).text("wiki_id"))
        ours = fact.key in {written.key for written in entity_ledger.written}
        return fact.key not in entity_ledger.owners_own() and (
            ours or not _unsupported("", fact, evidence, cited)
        )

    def _follow(self, path: str, evidence: Evidence) -> Problem | None:
        name, _, relative = evidence.source.partition("/")
        if (
            name != RAW_SOURCE
            and name in self._folders
            and not unquote(evidence.url).endswith(f"/{relative}")
        ):
            return Problem(
                FILE_LINK, path, msg("the link of {source} leads to another file", source=evidence.source)
            )
        if not self._presence.is_online(evidence.source):
            return None
        text = self._reader.text(evidence.source)
        if text is None:
            return Problem(FILE_LINK, path, msg("{source} is gone or cannot be read", source=evidence.source))
        if not has_quote(text, evidence.quote) and not self._reader.find(evidence.source, evidence.quote):
            return Problem(
                EVIDENCE,
                path,
                msg(
                    "{source} does not contain the quote of line {line}",
                    source=evidence.source,
                    line=evidence.line,
                ),
            )
        return None

    def is_unknown(self, evidence: Evidence) -> bool:
        return evidence.source.partition("/")[0] not in (RAW_SOURCE, *self._folders)

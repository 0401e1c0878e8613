"""Facts as readers get them, parsed back from the pages."""

from dataclasses import replace
from itertools import compress

from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.fact_syntax import UNREADABLE, FactValue
from vault_tool.model import memory
from vault_tool.model.facts import Evidence, Fact
from vault_tool.model.messages import msg
from vault_tool.model.terms import DETAILS, Mark
from vault_tool.model.values import supporting
from vault_tool.pages.details import details_of
from vault_tool.pages.find import find_page
from vault_tool.pages.related import children_of
from vault_tool.privacy.secrets import redact
from vault_tool.sources.presence import Presence
from vault_tool.sources.reader import SourceReader
from vault_tool.storage.entity_ledger import stored_entity_ledger
from vault_tool.storage.registers import allowed_secrets


def list_facts(cache: Cache, entity: str | None = None) -> list[Fact]:
    """List the current and past facts of one entity, or of all. A project's include its releases."""
    vault_dir = cache.vault_dir
    if entity is None:
        pages = cache.entries(pages_only=True, under=vault_dir.layout.facts)
        pages = [page for page in pages if not memory.is_retired(page.fields) and page.type != DETAILS]
    else:
        pages = [find_page(cache, entity)]
        if pages[0].type == "project" and Presence(vault_dir).is_gone(pages[0].wiki_id):
            cache.warn(
                msg("The folder of {title} is gone. These facts are how it last was.", title=pages[0].title)
            )
        if pages[0].type == "project":
            pages += [
                page._replace(title=pages[0].title) for page in children_of(cache, pages[0], "timeline")
            ]
    reader, allowed = SourceReader(vault_dir), allowed_secrets(vault_dir)
    return [
        fact
        if fact.status == "history"
        else replace(fact, evidence=tuple(_current_evidence(e, reader) for e in fact.evidence))
        for page in pages
        for fact in stored_facts(cache, page, allowed)
    ]


def stored_facts(cache: Cache, page: NoteInfo, allowed: frozenset[str]) -> list[Fact]:
    """An entity's current and past facts, redacted, with their evidence as it was written.

    Those on a project's details page are among them.
    """
    entity_ledger = stored_entity_ledger(cache.vault_dir, page.wiki_id)
    owners, current, past = entity_ledger.owners_own(), [], []
    details = details_of(cache, page.wiki_id) if page.type == "project" else None
    for path in (page.path, *([details.path] if details else [])):
        text = (cache.vault_dir.read(path) or b"").decode(errors="replace")
        text = redact(text if "\n" in text else text.replace("\r", "\n"), allowed)
        fact_page, place = FactPage(text, written=entity_ledger.spellings()), page._replace(path=path)
        for number, _ in fact_page.unparsed:
            cache.warn(unparsed_warning(path, number))
        current += [
            _fact(place, c, [] if c.key in owners else fact_page.cited(c)) for c in fact_page.values()
        ]
        past += [_fact(place, fact, fact_page.cited(fact)) for fact in fact_page.values(past=True)]
    return (
        [_dated(fact, entity_ledger.days) for fact in current + past]
        if entity_ledger.days
        else current + past
    )


def _dated(fact: Fact, days: dict[str, str]) -> Fact:
    """Give a fact the day of the earliest document that states it."""
    return replace(fact, day=min((days[e.source] for e in fact.evidence if e.source in days), default=None))


def unparsed_warning(path: str, number: int) -> str:
    return msg(
        "{path}:{number} {unreadable}. It is kept as it is.", path=path, number=number, unreadable=UNREADABLE
    )


def _fact(page: NoteInfo, fact: FactValue, cited: list[Evidence]) -> Fact:
    fact_line = fact.line
    # A value that the owner changed keeps its old footnote, which no longer speaks for it.
    cited = list(compress(cited, supporting(fact_line.attribute, fact.value, [e.quote for e in cited])))
    warnings = (mark for mark in (Mark.DISPUTED, Mark.STALE) if mark in fact.marks)
    status = "history" if fact_line.past else next(warnings, "active")
    labels = (f"[{mark}]" for mark in (Mark.STALE, Mark.INFERRED) if mark in fact.marks)
    label = next(labels, memory.VERIFIED if cited else memory.USER_STATED)
    return Fact(
        page.title,
        page.path,
        fact_line.component,
        fact_line.attribute,
        fact.value,
        str(status),
        label,
        tuple(cited),
    )


def _current_evidence(evidence: Evidence, reader: SourceReader) -> Evidence:
    """Update evidence to the quote's present line and this machine's path.

    Pages are not rewritten when a quote moves down a line, or when the source stands elsewhere here.
    """
    text, path = reader.text(evidence.source), reader.local_path(evidence.source)
    if text is None or path is None:
        return evidence
    found = reader.find(evidence.source, evidence.quote, evidence.line)
    now = found or evidence
    return replace(evidence, url=path.as_uri(), line=now.line, quote=now.quote, place=now.place)

"""An entity's facts, parsed back from its pages."""

from dataclasses import replace
from itertools import compress

from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.fact_syntax import UNREADABLE, FactValue
from vault_tool.model import memory
from vault_tool.model.facts import Evidence, Fact
from vault_tool.model.messages import msg
from vault_tool.model.terms import Mark, details_id
from vault_tool.model.values import supporting
from vault_tool.privacy.secrets import redact
from vault_tool.storage.entity_ledger import stored_entity_ledger


def parent_of(page: NoteInfo) -> str:
    """The path that a page's `parent` links to."""
    return f"{str(page.fields.get('parent', '')).strip('[]').partition('|')[0]}.md"


def stored_facts(cache: Cache, page: NoteInfo, allowed: frozenset[str]) -> list[Fact]:
    """An entity's current and past facts, redacted, with their evidence as it was written.

    Those on a project's details page are among them.
    """
    entity_ledger = stored_entity_ledger(cache.vault_dir, page.wiki_id)
    owners, current, past = entity_ledger.owners_own(), [], []
    details = cache.with_id(details_id(page.wiki_id)) if page.type == "project" else []
    for path in (page.path, *[each.path for each in details if each.status != "deleted"][:1]):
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

"""Tells an older copy of a page, saved by an editor over a newer one, from an edit that the owner meant."""

from collections import defaultdict
from collections.abc import Iterator

from vault_tool.markdown.fact_syntax import FactValue
from vault_tool.model.facts import Evidence
from vault_tool.model.values import supporting
from vault_tool.pages.entity import EntityPage


def returned_facts(entity_page: EntityPage) -> Iterator[tuple[FactValue, list[Evidence]]]:
    """The facts that the ledger does not know, though their footnotes hold them, with those footnotes.

    A value that the owner changed is not one: its footnote holds a value that the ledger still has.
    """
    written = entity_page.entity_ledger.written
    known = {record.key for record in written}
    absent = defaultdict(list)
    for record in written:
        if record.key not in entity_page.live:
            absent[record.source, record.attribute].append(record.value)
    for key, fact in entity_page.live.items():
        if key in known or not (cited := entity_page.fact_page.cited(fact)):
            continue
        quotes = [evidence.quote for evidence in cited]
        held = [
            e for e, holds in zip(cited, supporting(key.attribute, fact.value, quotes), strict=True) if holds
        ]
        # Only a value that starts alike can be the one that was edited, unless there are few to try.
        others = [value for evidence in held for value in absent[evidence.source, key.attribute]]
        alike = [value for value in others if len(others) < 20 or value.split()[:1] == fact.value.split()[:1]]
        if held and not any(any(supporting(key.attribute, value, quotes)) for value in alike):
            yield fact, held

"""Renames the components of a page whose folders moved whole, so that their facts and remarks stay put."""

from collections import defaultdict
from collections.abc import Iterable

from vault_tool.pages.entity import EntityPage


def rename_components(entity_page: EntityPage, destinations: Iterable[tuple[str, str]]) -> bool:
    """Rename each component whose facts all go to one new one. Returns whether there was any.

    `destinations` has, for every extracted fact, its component and the one that it belongs in.
    """
    targets, origins = defaultdict(set), defaultdict(set)
    for old, new in destinations:
        targets[old].add(new)
        origins[new].add(old)
    whole = {old: min(news) for old, news in targets.items() if len(news) == 1}
    names = {old: new for old, new in whole.items() if old and new and old != new and len(origins[new]) == 1}
    if not (names := entity_page.fact_page.rename_components(names) if names else {}):
        return False
    ledger = entity_page.entity_ledger
    ledger.written = {w._replace(component=names.get(w.component, w.component)) for w in ledger.written}
    ledger.rejected = {r._replace(component=names.get(r.component, r.component)) for r in ledger.rejected}
    ledger.both = {b._replace(component=names.get(b.component, b.component)) for b in ledger.both}
    entity_page.live = {fact.key: fact for fact in reversed(entity_page.fact_page.values())}
    return True

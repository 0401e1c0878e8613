"""`wiki facts`: the facts of an entity or of a value, with their evidence as it stands."""

from collections.abc import Sequence
from dataclasses import replace

from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.facts import stored_facts
from vault_tool.model import memory
from vault_tool.model.errors import NotFound
from vault_tool.model.facts import Fact
from vault_tool.model.messages import msg
from vault_tool.model.terms import DETAILS
from vault_tool.model.where import equals
from vault_tool.pages.find import find_page
from vault_tool.pages.related import children_of
from vault_tool.search.changed_facts import ChangedFacts
from vault_tool.search.where import Where
from vault_tool.sources.presence import Presence
from vault_tool.storage.registers import allowed_secrets


def list_facts(cache: Cache, entity: str | None = None, where: Sequence[str] = ()) -> list[Fact]:
    """List the current and past facts of one entity, or of all. A project's include its releases.

    A name that no page bears gives the current facts that have it as their value. Tests, too, keep to
    current facts.
    """
    try:
        page = None if entity is None else find_page(cache, entity)
    except NotFound:
        facts = _of_value(cache, entity, where) if entity else []
        if not facts and not (entity and where and _of_value(cache, entity, ())):
            raise
    else:
        facts = _of_page(cache, page, where) if page else _of_all(cache, where)
    sources = ChangedFacts(cache.vault_dir)
    return [
        fact
        if fact.status == "history"
        else replace(fact, evidence=tuple(map(sources.relocated, fact.evidence)))
        for fact in map(sources.checked, facts)
    ]


def _entities(cache: Cache) -> list[NoteInfo]:
    pages = cache.entries(pages_only=True, under=cache.vault_dir.layout.facts)
    return [page for page in pages if not memory.is_retired(page.fields) and page.type != DETAILS]


def _of_value(cache: Cache, name: str, where: Sequence[str]) -> list[Fact]:
    """The facts whose value is `name`, on the pages that pass the tests."""
    tests = Where(cache, where)
    facts = (fact for page in tests.pages(_entities(cache)) for fact in tests.values.facts(page))
    return [fact for fact in facts if equals(fact.attribute, fact.value, name)]


def _of_all(cache: Cache, where: Sequence[str]) -> list[Fact]:
    if not where:
        allowed = allowed_secrets(cache.vault_dir)
        return [fact for page in _entities(cache) for fact in stored_facts(cache, page, allowed)]
    tests = Where(cache, where)
    return [f for page in tests.pages(_entities(cache)) for f in tests.facts(page, tests.values.facts(page))]


def _of_page(cache: Cache, page: NoteInfo, where: Sequence[str]) -> list[Fact]:
    pages, allowed = [page], allowed_secrets(cache.vault_dir)
    if page.type == "project":
        if Presence(cache.vault_dir).is_gone(page.wiki_id):
            cache.warn(
                msg("The folder of {title} is gone. These facts are how it last was.", title=page.title)
            )
        pages += [child._replace(title=page.title) for child in children_of(cache, page, "timeline")]
    facts = [fact for each in pages for fact in stored_facts(cache, each, allowed)]
    if not where:
        return facts
    tests = Where(cache, where)
    return tests.facts(page, (f for f in facts if f.status != "history")) if tests.pages([page]) else []

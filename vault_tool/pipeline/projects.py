"""Adds entities to a run, and lists the names by which prose may mention them."""

from vault_tool.index.tokens import name_key
from vault_tool.model import memory
from vault_tool.model.digests import version_of
from vault_tool.model.items import ItemKind
from vault_tool.model.technologies import technology_named
from vault_tool.model.terms import ENTITY_TYPES
from vault_tool.pipeline.run import Entity, Run
from vault_tool.storage.entity_ledger import entity_id_in, parse_entity_ledger
from vault_tool.storage.ledger import entities_folder, entity_ledger_path


def entity_for(run: Run, wiki_id: str, page_type: str = "", title: str = "") -> Entity:
    """The run's entity with this id, which is added if the run lacks it."""
    if wiki_id not in run.entities:
        page = next(iter(run.changes.with_id(wiki_id)), None)
        run.entities[wiki_id] = (
            Entity(wiki_id, page.type, page.title) if page else Entity(wiki_id, page_type, title)
        )
    return run.entities[wiki_id]


def add_other_entities(run: Run) -> None:
    """Add the entities that are no project here, but have items waiting or facts that an agent proposed."""
    changes = run.changes
    for wiki_id, items in list(run.inbox.waiting_on.items()):
        if wiki_id:
            entity_for(run, wiki_id, wiki_id.partition("-")[0], items[0].entity)
    projects = {entity_ledger_path(changes.layout, wiki_id) for wiki_id in run.entities}
    for path in changes.files_in(entities_folder(changes.layout)):
        content = b"" if path in projects else changes.read(path) or b""
        if b'"by": "agent"' in content or b'"by": "owner"' in content:
            wiki_id = parse_entity_ledger(content, path).parent or entity_id_in(content, path)
            if changes.with_id(wiki_id):
                entity_for(run, wiki_id)


def source_version(text: str | None) -> str:
    """Hash a source's decoded text, so that encoding and line ends do not count. Empty for a missing file."""
    return "" if text is None else version_of(text.encode("utf-8", "replace"))


def entity_names(run: Run) -> dict[str, str]:
    """The id behind each name that prose may mention. A name that two entities share is left out."""
    pages = run.changes.entries(pages_only=True, under=run.vault_dir.layout.facts)
    named = [
        (name, page.wiki_id)
        for page in pages
        if page.type in ENTITY_TYPES and page.type != "decision" and not memory.is_retired(page.fields)
        if not (page.type == "technology" and _is_everywhere(page.title))
        for name in (page.title, *page.aliases)
    ]
    paged = {page.wiki_id for page in pages}
    found = (e for e in run.entities.values() if e.projects or e.documents or e.meetings)
    coming = [e for e in found if e.id not in paged and e.type not in ("meeting", "decision")]
    named += [
        (entity.title, entity.id)
        for entity in coming
        if ItemKind.CREATE.slot(entity.id) not in run.inbox.rejected
    ]
    holders: dict[str, set[str]] = {}
    for name, wiki_id in named:
        holders.setdefault(name_key(name), set()).add(wiki_id)
    return {name: wiki_id for name, wiki_id in named if len(holders[name_key(name)]) == 1}


def _is_everywhere(title: str) -> bool:
    """Whether a technology is a language, runtime or tool, which prose names too often to mean a relation."""
    technology = technology_named(title)
    return technology is not None and technology.kind in ("language", "runtime", "tool")

"""The names by which prose can mention an entity."""

from vault_tool.index.tokens import name_key
from vault_tool.model import memory
from vault_tool.model.technologies import technology_named
from vault_tool.model.terms import ENTITY_TYPES
from vault_tool.pipeline.run import Run


def entity_names(run: Run) -> dict[str, str]:
    """The id behind each name that prose may mention. A name that two entities share is left out."""
    pages = run.changes.entries(pages_only=True, under=run.home.layout.facts)
    named = [
        (name, page.wiki_id)
        for page in pages
        if page.type in ENTITY_TYPES and page.type != "decision" and not memory.is_retired(page.fields)
        if not (page.type == "technology" and _is_everywhere(page.title))
        for name in (page.title, *page.aliases)
    ]
    paged = {page.wiki_id for page in pages}
    coming = [s for s in run.subjects.values() if s.projects and s.id not in paged]
    named += [(subject.title, subject.id) for subject in coming if f"create:{subject.id}" not in run.rejected]
    holders: dict[str, set[str]] = {}
    for name, wiki_id in named:
        holders.setdefault(name_key(name), set()).add(wiki_id)
    return {name: wiki_id for name, wiki_id in named if len(holders[name_key(name)]) == 1}


def _is_everywhere(title: str) -> bool:
    """Prose names languages and runtimes in every example and comparison, which relates it to nothing."""
    technology = technology_named(title)
    return technology is not None and technology.kind in ("language", "runtime")

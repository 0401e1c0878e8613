"""`wiki repo mark`: the owner says who keeps a page of a map."""

from vault_tool.changes import ChangeSet
from vault_tool.model.errors import NotFound
from vault_tool.model.terms import Zone
from vault_tool.pages.find import find_page
from vault_tool.repomap import registry
from vault_tool.repomap.registry import MapPage, Ownership
from vault_tool.storage.vault_dir import Home
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import Receipt, write


def mark_page(home: Home, caller: Caller, name: str, ownership: Ownership) -> Receipt[str]:
    """Record the choice, which the next build acts on. Returns the page's id."""

    def plan(changes: ChangeSet) -> str:
        maps = [registry.read_map(home, each, changes.read) for each in registry.map_names(home)]
        holders = {page.id: (found, page) for found in maps for page in found.pages.values()}
        wiki_id = name if name in holders else find_page(changes, name).wiki_id
        if wiki_id not in holders:
            raise NotFound(f"“{name}” is not a page of a map.", hint="`wiki repo status` lists them.")
        found, page = holders[wiki_id]
        changes.summary = f"Mark {name} as {ownership}"
        if ownership is Ownership.REBUILDABLE:
            page = _handed_back(changes, page)
        if ownership is not Ownership.TAKEN_OVER:  # The next build may remove or replace it.
            changes.zone = Zone.YELLOW
        found.pages[page.key] = page._replace(chosen=ownership)
        changes.put_records(registry.map_file(home, found.name), found.records())
        return wiki_id

    return write(home, caller, plan)


def _handed_back(changes: ChangeSet, page: MapPage) -> MapPage:
    """The page counts as built as it stands now, so that a later edit takes it over again."""
    path = page.path_in(changes)
    if path and not page.is_as_built(changes):
        changes.summary += ", so that the next build replaces your edits"
    return page._replace(built=registry.page_hash(changes.read(path) or b"") if path else "")

"""One pass over a list of entities: what they share, and linking and saving their pages at its end."""

from vault_tool.markdown.header import set_field
from vault_tool.pages.listings import Listings
from vault_tool.pipeline.documents.entities import register_documents
from vault_tool.pipeline.documents.pages import MeetingLists, update_header
from vault_tool.pipeline.identify import register_projects
from vault_tool.pipeline.links import Relations
from vault_tool.pipeline.projects import entity_names
from vault_tool.pipeline.promote import UpdatedPage
from vault_tool.pipeline.run import Entity, Run
from vault_tool.pipeline.scan_cache import context_of
from vault_tool.sources.git_history import activity


class Batch:
    """The pages of one pass. They are linked last, when every new project has its page."""

    def __init__(self, run: Run, entities: list[Entity]) -> None:
        self._run, self._entities = run, entities
        self.names = entity_names(run)
        if run.mentionable != self.names.keys():
            run.mentionable = frozenset(self.names)
        self._context = context_of(run, self.names)
        self.listings = Listings(run.changes)
        self.pages: list[UpdatedPage] = []

    def link_and_save(self) -> list[Entity]:
        """Link and stage the pages, and return the entities that need another pass."""
        run, relations = self._run, Relations(self._run, self.listings)
        for page in self.pages:
            # Asking again for each meeting of a person who just got a page would flood the inbox.
            approved = page.new or page.entity.type == "meeting"
            relations.relate(page.entity, page.entity_page, page.mentions, approved=approved)
        lists, changed = MeetingLists(run, self.names), {}
        for page in self.pages:
            if page.entity.type == "meeting":
                lists.add(page.entity, page.entity_page)
            if _save(run, page) or page.new:
                changed[page.entity.top.id] = page.entity.top
        self.listings.write()
        lists.drop_archived(self._entities)
        lists.write()
        register_documents(run, self._entities)
        for entity in self._entities:
            entity.follows_moves = False
        register_projects(run, self._entities)
        if context_of(run, entity_names(run)) != self._context:  # Any project may mention a new page.
            return list(run.entities.values())
        return list(changed.values())


def _save(run: Run, page: UpdatedPage) -> bool:
    """Stage the page. True when it changed, so that it is looked at again."""
    entity, path = page.entity, page.entity_page.path
    before = [run.changes.text(each) for each in page.entity_page.paths]
    changed, paths = page.entity_page.save(), page.entity_page.paths
    run.results.of(entity).files.update(paths)
    if entity.documents:
        update_header(run, entity, page.entity_page)
    if changed or page.new:
        run.results.responsible.update(dict.fromkeys(paths, entity.top.id))
    if entity.projects and (page.new or [run.changes.text(each) for each in paths] != before):
        _note_activity(run, entity, path)
    return changed


def _note_activity(run: Run, entity: Entity, path: str) -> None:
    """Put a project's months of activity, and a moved folder's name, into the header of its page.

    It is only for a page that is being written anyway, so that a new commit alone changes nothing.
    """
    text, page = run.changes.text(path), run.changes.with_id(entity.id)[0]
    months = activity(entity.projects[0].path)
    for key, month, pick in zip(("first_activity", "last_activity"), months or (), (min, max), strict=False):
        text = set_field(text, key, pick(month, str(page.fields.get(key) or month)), path=path)
    folder = entity.projects[0].title
    if any(move.certain for move in entity.moves) and not run.changes.named(folder):
        text = set_field(text, "aliases", [*page.aliases, folder], path=path)
    run.changes.put(path, text)

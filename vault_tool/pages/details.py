"""A project's details page, which holds the facts that its main page has no room for."""

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.markdown.header import render_header
from vault_tool.markdown.links import wikilink
from vault_tool.model.i18n import Phrase
from vault_tool.model.terms import DETAILS, details_id

_TITLE = Phrase("{title} details", "{title} 明细")


def details_of(notes: Cache | ChangeSet, wiki_id: str) -> NoteInfo | None:
    """The details page of the entity with this id, unless it has none or the owner deleted it."""
    return next((page for page in notes.with_id(details_id(wiki_id)) if page.status != "deleted"), None)


def details_title(changes: ChangeSet, project_title: str) -> str:
    return _TITLE.say(changes.lang, title=project_title)


def damaged_details(changes: ChangeSet, project: NoteInfo) -> str:
    """The path of a details page that has lost its header, or "". Its facts do not count as deleted."""
    named = (note for title in _TITLE for note in changes.named(title.format(title=project.title)))
    folder = f"{changes.layout.facts}/{DETAILS}/"
    return next((note.path for note in named if not note.wiki_id and note.path.startswith(folder)), "")


def new_details(changes: ChangeSet, project: NoteInfo) -> tuple[str, str]:
    """The path and the header for a project's details page."""
    title = details_title(changes, project.title)
    fields = {"wiki_id": details_id(project.wiki_id), "title": title, "type": DETAILS}
    header = render_header(fields | {"parent": wikilink(project.path, project.title)})
    return changes.free_path(f"{changes.layout.facts}/{DETAILS}", title), header

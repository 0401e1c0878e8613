"""Finds the page that a fact's value should link to, if it has one or deserves one."""

import re
from typing import NamedTuple

from vault_tool.documents.labels import meaning
from vault_tool.documents.names import possible_owners
from vault_tool.index.cache import NoteInfo
from vault_tool.model import memory
from vault_tool.model.attributes import known
from vault_tool.model.technologies import technology_in
from vault_tool.model.terms import ENTITY_TYPES
from vault_tool.pages.create import id_for
from vault_tool.pages.entity import read_entity_ledger
from vault_tool.pipeline.run import Run
from vault_tool.storage.ledger import entity_ledger_path
from vault_tool.storage.repository import Repository
from vault_tool.writing.guards import in_self_layer

_PEOPLE = ("author", "maintainer")
_NAMING_A_PAGE = ("mentions", "project", "employer", "organization")


class Wanted(NamedTuple):
    """The name in a fact's value that could become a link."""

    name: str
    type: str  # Empty where the page must exist already.
    span: tuple[int, int]  # The part of the value that becomes the link.
    about: tuple[str, str] = ("", "")  # A new page's summary, in English and Chinese.
    among: tuple[str, ...] = ENTITY_TYPES  # The types that a page which exists already may have.


class Target(NamedTuple):
    """The page or note that a name links to."""

    id: str  # A page's id, or a note's path.
    title: str
    type: str  # Empty for a note.
    path: str  # Empty until the page is made.


def wanted_by(attribute: str, value: str) -> Wanted | None:
    """The technology, person or page that a fact names, if any."""
    if spotted := technology_in(attribute, value):
        return Wanted(spotted[0].name, "technology", spotted[1:], spotted[0].about)
    if attribute in _PEOPLE:
        return Wanted(value, "person", (0, len(value)))
    if attribute in ("attendee", "absent", "member") or meaning(attribute) in ("lead", "contact"):
        name = re.split(r" ?[(（]", value, maxsplit=1)[0]
        return Wanted(name, "", (0, len(name)), among=("person",)) if name else None
    if attribute == "task":
        return None  # Which words are its owner's name depends on who has a page: see `Targets.wanted`.
    if attribute == "dependency":
        name = re.split(r"[\s\[<>=~!^]", value, maxsplit=1)[0]
        return Wanted(name, "", (0, len(name))) if name else None
    return Wanted(value, "", (0, len(value))) if attribute in _NAMING_A_PAGE or not known(attribute) else None


def named_in(attribute: str, value: str) -> str:
    wanted = wanted_by(attribute, value)
    return wanted.name if wanted else ""


class Targets:
    """Looks up link targets by name, and remembers the answers."""

    def __init__(self, run: Run) -> None:
        self._changes = run.changes
        self._found: dict[tuple[object, ...], Target | None] = {}

    def wanted(self, attribute: str, value: str) -> Wanted | None:
        """What a fact names. For a task, that is the first of its possible owners who has a page."""
        if attribute != "task":
            return wanted_by(attribute, value)
        places = ((name, value.find(name)) for name in possible_owners(value))
        owners = (Wanted(name, "", (at, at + len(name)), among=("person",)) for name, at in places if at >= 0)
        return next(filter(self.find, owners), None)

    def find(self, wanted: Wanted) -> Target | None:
        key = wanted.name, wanted.type, wanted.among
        if key not in self._found:
            self._found[key] = self._look_up(wanted)
        return self._found[key]

    def forget(self) -> None:
        self._found.clear()

    def _look_up(self, wanted: Wanted) -> Target | None:
        changes, types = self._changes, (wanted.type,) if wanted.type else wanted.among
        named = [
            e
            for e in changes.named(wanted.name)
            if e.level in (1, 2) and not in_self_layer(changes.layout, e.path)
        ]
        pages = [entry for entry in named if entry.wiki_id and entry.type in types]
        if pages or not wanted.type:
            return _only([page for page in pages if not memory.is_retired(page.fields)])
        wiki_id = id_for(wanted.type, wanted.name)
        wiki_id = read_entity_ledger(changes, wiki_id).merged_into or wiki_id
        if changes.with_id(wiki_id) or changes.exists(entity_ledger_path(changes.layout, wiki_id)):
            # Renamed, merged, or deleted by the owner: in no case is it made again.
            return _only([page for page in changes.with_id(wiki_id) if not memory.is_retired(page.fields)])
        notes = [entry for entry in named if entry.type != "project" or not entry.wiki_id]
        hidden = Repository(changes.vault_dir.root).ignored([note.path for note in notes]) if notes else set()
        notes = sorted(
            (note for note in notes if note.path not in hidden), key=lambda note: note.path.count("/")
        )
        return _only(notes[:1]) or Target(wiki_id, wanted.name, wanted.type, "")


def _only(entries: list[NoteInfo]) -> Target | None:
    if len(entries) != 1:
        return None
    entry = entries[0]
    return Target(entry.wiki_id or entry.path, entry.title, entry.type if entry.wiki_id else "", entry.path)

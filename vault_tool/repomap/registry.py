"""What is remembered of each map: its pages in the ledger, and its folder in the user's configuration."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from vault_tool.changes import ChangeSet
from vault_tool.model.digests import digest, version_of
from vault_tool.model.errors import BadInput, NotFound
from vault_tool.model.messages import msg
from vault_tool.model.terms import Zone
from vault_tool.pages.find import Notes, find_page
from vault_tool.storage import user_config
from vault_tool.storage.files import replace_file
from vault_tool.storage.ledger import map_file, maps_folder
from vault_tool.storage.records import Record, parse_records
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import Receipt, write

OVERVIEW, DIRECTORIES, STACK = "overview", "directories", "stack"


class Ownership(StrEnum):
    """Whether a build rewrites a page, leaves it to the owner, or omits it."""

    REBUILDABLE = "rebuildable"
    TAKEN_OVER = "taken-over"
    IGNORED = "ignored"


class MapPage(NamedTuple):
    """The ledger's record of one page of a map."""

    key: str  # What it covers: `overview`, `directories`, `stack`, or a folder.
    id: str
    built: str  # The hash of what the last build wrote. Empty while there is no such file.
    chosen: Ownership = Ownership.REBUILDABLE

    def path_in(self, notes: Notes) -> str | None:
        """Find the page's path by its id, since the owner may have moved it."""
        return next((entry.path for entry in notes.with_id(self.id)), None)

    def ownership(self, notes: Notes) -> Ownership:
        """Return the effective ownership: a hand edit takes a page over, and deleting it ignores it."""
        if self.chosen is not Ownership.REBUILDABLE:
            return self.chosen
        if self.path_in(notes) is None:
            return Ownership.IGNORED if self.built else Ownership.REBUILDABLE
        return Ownership.REBUILDABLE if self.is_as_built(notes) else Ownership.TAKEN_OVER

    def is_as_built(self, notes: Notes) -> bool:
        path = self.path_in(notes)
        # Through the change set, which then replaces only the bytes that were judged here.
        read = notes.original if isinstance(notes, ChangeSet) else notes.vault_dir.read
        return path is not None and page_hash(read(path) or b"") == self.built


@dataclass
class Map:
    """The ledger's record of one repository's map."""

    name: str
    commit: str = ""  # The repository's HEAD when a page last changed.
    pages: dict[str, MapPage] = field(default_factory=dict)

    def records(self) -> list[Record]:
        pages = ({"is": "page", **page._asdict()} for page in self.pages.values())
        return [{"is": "map", "commit": self.commit}, *pages]


def page_hash(content: bytes) -> str:
    return version_of(content.replace(b"\r\n", b"\n"))  # git may check a page out with CRLF.


def map_names(vault_dir: VaultDir) -> list[str]:
    return sorted(path.stem for path in (vault_dir.root / maps_folder(vault_dir.layout)).glob("*.jsonl"))


def read_map(vault_dir: VaultDir, name: str, read: Callable[[str], bytes | None]) -> Map:
    found, path = Map(name), map_file(vault_dir.layout, name)
    try:
        for record in parse_records(read(path), path):
            if record["is"] == "map":
                found.commit = str(record["commit"])
            elif record["is"] == "page":
                key, wiki_id, built = (str(record[name]) for name in ("key", "id", "built"))
                found.pages[key] = MapPage(key, wiki_id, built, Ownership(record["chosen"]))
    except (KeyError, ValueError):
        raise BadInput(
            msg("{path} holds a damaged record.", path=path), hint=msg("Restore the file with git.")
        ) from None
    return found


class Place(NamedTuple):
    """A repository on this machine, and the last commit at which a build found its map up to date."""

    path: str
    checked: str
    state: str  # Which state of the map that was. After an undo or a pull, `checked` says nothing.


def state_of(found: Map) -> str:
    return digest(found.commit, *sorted(page.built for page in found.pages.values()))


def _places_file(vault_dir: VaultDir) -> Path:
    return user_config.config_dir() / "maps" / f"{digest(vault_dir.root)}.toml"


def places(vault_dir: VaultDir) -> dict[str, Place]:
    table = user_config.read_table(_places_file(vault_dir))
    return {name: Place(*(str(entry.get(key, "")) for key in Place._fields)) for name, entry in table.items()}


def save_place(vault_dir: VaultDir, name: str, place: Place) -> None:
    import tomlkit

    known = places(vault_dir)
    if known.get(name) != place:
        table = {key: entry._asdict() for key, entry in {**known, name: place}.items()}
        replace_file(_places_file(vault_dir), tomlkit.dumps(table).encode())


def mark_page(vault_dir: VaultDir, caller: Caller, name: str, ownership: Ownership) -> Receipt[str]:
    """Set a map page's ownership for the next build. Returns the page's id."""

    def plan(changes: ChangeSet) -> str:
        maps = [read_map(vault_dir, each, changes.read) for each in map_names(vault_dir)]
        holders = {page.id: (found, page) for found in maps for page in found.pages.values()}
        wiki_id = name if name in holders else find_page(changes, name).wiki_id
        if wiki_id not in holders:
            raise NotFound(
                msg("“{name}” is not a page of a map.", name=name), hint=msg("`wiki repo status` lists them.")
            )
        found, page = holders[wiki_id]
        changes.summary = msg("Mark {name} as {ownership}", name=name, ownership=ownership)
        if ownership is Ownership.REBUILDABLE:
            page = _handed_back(changes, page)
        if ownership is not Ownership.TAKEN_OVER:  # The next build may remove or replace it.
            changes.zone = Zone.YELLOW
        found.pages[page.key] = page._replace(chosen=ownership)
        changes.put_records(map_file(vault_dir.layout, found.name), found.records())
        return wiki_id

    return write(vault_dir, caller, plan)


def _handed_back(changes: ChangeSet, page: MapPage) -> MapPage:
    """Record the page's present text as built, so that only a later edit takes it over again."""
    path = page.path_in(changes)
    if path and not page.is_as_built(changes):
        changes.summary += msg(", so that the next build replaces your edits")
    return page._replace(built=page_hash(changes.read(path) or b"") if path else "")

"""`wiki repo status`: how far each map is behind its repository, and who keeps its pages."""

from dataclasses import dataclass
from pathlib import Path

from vault_tool.index.cache import Cache
from vault_tool.repomap import registry
from vault_tool.repomap.registry import OVERVIEW, Map, Place
from vault_tool.sources.git_history import commits_since, head_of
from vault_tool.storage.vault_dir import VaultDir

STALE_AFTER = 20


@dataclass(frozen=True)
class PageStatus:
    id: str
    path: str | None  # None for an ignored page that has no file.
    ownership: str


@dataclass(frozen=True)
class MapStatus:
    """One map as `wiki repo status` shows it."""

    name: str
    path: str | None  # None where this machine was not told where the repository is.
    overview: str | None
    commit: str | None
    behind: int | None  # Commits since the last build, where they can be counted.
    state: str  # `fresh`, `stale`, `offline`, or `unversioned` for a folder without commits.
    pages: tuple[PageStatus, ...]


def map_statuses(vault_dir: VaultDir) -> list[MapStatus]:
    names = registry.map_names(vault_dir)
    if not names:
        return []
    places = registry.places(vault_dir)
    with Cache(vault_dir) as cache:
        cache.refresh()
        return [
            _status(cache, registry.read_map(vault_dir, name, vault_dir.read), places.get(name))
            for name in names
        ]


def _status(cache: Cache, found: Map, place: Place | None) -> MapStatus:
    behind, state = _age(found, place)
    pages = {key: PageStatus(p.id, p.path_in(cache), p.ownership(cache)) for key, p in found.pages.items()}
    overview = pages[OVERVIEW].path if OVERVIEW in pages else None
    path = place.path if place else None
    return MapStatus(found.name, path, overview, found.commit or None, behind, state, tuple(pages.values()))


def _age(found: Map, place: Place | None) -> tuple[int | None, str]:
    if place is None or not Path(place.path).is_dir():
        return None, "offline"
    if not head_of(Path(place.path)):
        return None, "unversioned"
    since = place.checked if place.state == registry.state_of(found) else found.commit
    behind = commits_since(Path(place.path), since)
    return behind, "stale" if behind is None or behind >= STALE_AFTER else "fresh"

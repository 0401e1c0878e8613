"""The code project around a folder, as the vault knows it."""

from pathlib import Path
from typing import NamedTuple

from vault_tool.index.cache import Cache
from vault_tool.search.project_scope import known_projects
from vault_tool.storage.user_config import source_paths
from vault_tool.storage.vault_dir import VaultDir


class Project(NamedTuple):
    """A project that has a page, and its folder on this machine."""

    title: str
    page: str
    folder: Path


def is_in_a_source(vault_dir: VaultDir, place: Path) -> bool:
    """Whether a source folder holds `place`. This opens no cache."""
    return any(place.is_relative_to(folder) for folder in source_paths(vault_dir.root).values())


def project_around(vault_dir: VaultDir, place: Path) -> Project | None:
    """The innermost project with a page whose folder holds `place`."""
    if not is_in_a_source(vault_dir, place):
        return None
    sources = source_paths(vault_dir.root)
    with Cache(vault_dir) as cache:
        cache.refresh()
        projects = [
            Project(project.title, project.page, sources[name] / relative)
            for project in known_projects(cache, {})
            for name, _, relative in (root.partition("/") for root in project.roots)
            if name in sources
        ]
    around = [project for project in projects if place.is_relative_to(project.folder)]
    return max(around, key=lambda project: len(project.folder.parts), default=None)

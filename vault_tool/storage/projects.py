"""Finding a code repository's project space, without starting git."""

import os
from pathlib import Path

from vault_tool.model.errors import BadInput
from vault_tool.storage.layout import SYSTEM_FOLDERS
from vault_tool.storage.settings import parse_toml

PROJECT_DEPTH = 2  # Every command that runs in a repository looks, so it cannot look far.
_UNSEARCHED = (".git", "node_modules")


def repository_top(place: Path) -> Path | None:
    """The top of the repository that holds `place`, or None."""
    return next((folder for folder in (place, *place.parents) if os.path.exists(folder / ".git")), None)


def holds_vault(folder: str) -> bool:
    """Whether a folder is the root of a vault."""
    return any(os.access(f"{folder}/{system}/config.toml", os.F_OK) for system in SYSTEM_FOLDERS)


def project_space(place: Path) -> Path | None:
    """The project space of the repository that holds `place`."""
    top = repository_top(place)
    level = [str(top)] if top else []
    for _ in range(PROJECT_DEPTH):
        level = [inner for folder in level for inner in _own_folders(folder)]
        if found := next(filter(_is_project_space, level), None):
            return Path(found)
    return None


def _own_folders(folder: str) -> list[str]:
    """List subfolders, without links and nested repositories: what lies there is another project's."""
    try:
        with os.scandir(folder) as entries:
            inner = [e.path for e in entries if e.is_dir(follow_symlinks=False) and e.name not in _UNSEARCHED]
    except OSError:
        return []
    return sorted(path for path in inner if not os.path.exists(f"{path}/.git"))


def _is_project_space(folder: str) -> bool:
    for path in filter(os.path.isfile, (f"{folder}/{system}/config.toml" for system in SYSTEM_FOLDERS)):
        content = Path(path).read_bytes()
        try:
            if parse_toml(content, path).get("scope") == "project":
                return True
        except BadInput:
            if b'"project"' in content:  # Passing it over would send the project's pages to the user's space.
                raise
    return False

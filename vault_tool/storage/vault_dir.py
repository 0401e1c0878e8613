"""An opened vault: its folder, layout and settings."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vault_tool.model.declared import NOTHING, Declared
from vault_tool.model.errors import BadInput, NotFound, Refused
from vault_tool.model.messages import msg
from vault_tool.storage.files import real_path
from vault_tool.storage.layout import CACHE, SYSTEM_FOLDERS, Layout
from vault_tool.storage.projects import project_space
from vault_tool.storage.settings import parse_toml, read_settings


class VaultDir(NamedTuple):
    """A vault's root folder, with the layout and settings from its `config.toml`."""

    root: Path
    layout: Layout
    settings: Mapping[str, Any]
    attributes: Declared = NOTHING

    @property
    def lang(self) -> str:
        return str(self.settings["lang"])

    @property
    def cache_dir(self) -> Path:
        return self.root / CACHE

    def read(self, path: str) -> bytes | None:
        """A vault file's bytes, or None when there is no such file."""
        try:
            return (self.root / path).read_bytes()
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return None


def check_relative(path: str) -> None:
    """Refuse a path that could name anything but a plain place inside the vault."""
    parts = path.split("/")
    if any(part in ("", ".", "..") for part in parts) or "\\" in path or "\0" in path or path[1:3] == ":/":
        raise Refused(msg("{path} is not a plain path inside the vault.", path=repr(path)))
    if any(part.lower().rstrip(". ") in (".git", CACHE) for part in parts):
        raise Refused(msg("{path} belongs to git or to the cache.", path=path))


def system_folder(root: Path) -> str | None:
    """The name of the folder that holds `config.toml`, or None if `root` is not a vault."""
    # `_wiki` is used only where `_system` was taken, so it is looked for first.
    return next((name for name in reversed(SYSTEM_FOLDERS) if (root / name / "config.toml").is_file()), None)


def is_hidden(root: Path) -> bool:
    """Whether a vault is another role's space, which under WIKI_ROLE is not there even by its path."""
    if not os.environ.get("WIKI_ROLE"):
        return False
    from vault_tool.storage.spaces import is_another_roles

    return is_another_roles(root)


def open_vault(root: Path) -> VaultDir:
    """Open the vault at `root`. Raises NotFound if there is none."""
    root = real_path(root)
    system = system_folder(root)
    if system is None or is_hidden(root):
        raise NotFound(
            msg("{root} is not a vault.", root=root),
            hint=msg("Make one with `wiki init PATH`, or pass --vault."),
        )
    name = f"{system}/config.toml"
    table = parse_toml((root / name).read_bytes(), name)
    settings = read_settings(table, name)
    return VaultDir(root, _layout(system, table.get("paths", {}), name), settings, _attributes(table, name))


def _attributes(table: Mapping[str, Any], name: str) -> Declared:
    if "attributes" not in table:
        return NOTHING
    from vault_tool.storage.declared_attributes import read_attributes  # A search needs no attribute names.

    return read_attributes(table["attributes"], name)


def _layout(system: str, paths: object, name: str) -> Layout:
    known = set(Layout._fields) - {"system"}
    if not isinstance(paths, dict) or not all(k in known and isinstance(v, str) for k, v in paths.items()):
        raise BadInput(
            msg(
                "{name}: [paths] takes text for these keys only: {known}.",
                name=name,
                known=", ".join(sorted(known)),
            )
        )
    for path in paths.values():
        check_relative(path)
    return Layout(system=system, **paths)


def find_vault(path: str | os.PathLike[str] | None = None, space: str | None = None) -> VaultDir:
    """The vault that is named, else WIKI_VAULT or WIKI_SPACE, else the working directory's."""
    if path and space:
        raise BadInput(msg("--vault and --space both name a vault."), hint=msg("Give one of them."))
    if not space and (chosen := path or os.environ.get("WIKI_VAULT")):
        return open_vault(Path(chosen))
    if space := space or os.environ.get("WIKI_SPACE"):
        from vault_tool.storage.spaces import open_space

        return open_space(space)
    here = Path.cwd()
    for folder in (here, *here.parents):
        if system_folder(folder):
            return open_vault(folder)
        if os.path.exists(folder / ".git") and (inside := project_space(folder)):
            return open_vault(inside)
    return _vault_from_outside(here)


def _vault_from_outside(here: Path) -> VaultDir:
    """The vault that a folder is connected to, else the user's, else the only one that reads the folder."""
    # platformdirs is slow to import.
    from vault_tool.storage.connections import connection, vaults_reading
    from vault_tool.storage.user_config import user_space

    if connected := connection(here):
        folder, root = connected
        if not system_folder(root):
            raise NotFound(
                msg("{folder} is connected to {root}, which is not a vault.", folder=folder, root=root),
                hint=msg(
                    "Connect it again with `wiki --vault PATH agent install --repo {folder}`.", folder=folder
                ),
            )
        return open_vault(root)
    if system_folder(user_space()):
        return open_vault(user_space())
    roots = [root for root in vaults_reading(here) if system_folder(root) and project_space(root) != root]
    if len(roots) > 1:
        raise NotFound(
            msg("Several vaults read this folder: {paths}.", paths=", ".join(sorted(map(str, roots)))),
            hint=msg("Pass --vault, or connect one with `wiki --vault PATH agent install --repo DIR`."),
        )
    if not roots:
        raise NotFound(
            msg("There is no vault here."), hint=msg("Make one with `wiki init PATH`, or pass --vault.")
        )
    return open_vault(roots[0])

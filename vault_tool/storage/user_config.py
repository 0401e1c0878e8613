"""What this machine knows and a vault must not: where the sources are.

A cloned vault cannot make `wiki` read anything, because these paths are kept in the user's own
configuration directory, under the place where the vault stands.
"""

from pathlib import Path
from typing import Any

import platformdirs

from vault_tool.model.digests import digest
from vault_tool.storage.files import replace_file
from vault_tool.storage.settings import parse_toml


def config_dir() -> Path:
    return platformdirs.user_config_path("wiki", appauthor=False)


def data_dir() -> Path:
    return platformdirs.user_data_path("wiki", appauthor=False)


def user_space() -> Path:
    """The folder of the user's own vault."""
    return data_dir() / "vault"


def read_table(path: Path) -> dict[str, Any]:
    """Parse a TOML file, which reads as empty if it is missing."""
    return parse_toml(path.read_bytes(), str(path)) if path.is_file() else {}


def _paths_file(vault: Path) -> Path:
    return config_dir() / "vaults" / f"{digest(vault)}.toml"


def source_paths(vault: Path) -> dict[str, Path]:
    """Where a vault's source folders are on this machine, by name."""
    return {name: Path(path) for name, path in read_table(_paths_file(vault)).get("sources", {}).items()}


def save_source_paths(vault: Path, paths: dict[str, Path]) -> None:
    """Record where a vault's source folders are on this machine."""
    import tomlkit

    table = {"vault": str(vault), "sources": {name: str(path) for name, path in sorted(paths.items())}}
    replace_file(_paths_file(vault), tomlkit.dumps(table).encode())

"""Which vault a code folder belongs to. This is kept in the user's configuration, never in the folder."""

import os
from pathlib import Path

from vault_tool.model.digests import digest
from vault_tool.storage.files import replace_file
from vault_tool.storage.user_config import config_dir, data_dir, read_table


def _file(folder: Path) -> Path:
    return config_dir() / "connections" / digest(folder)


def connect(folder: Path, vault: Path) -> None:
    """Make `vault` the one that commands use in `folder` and below it."""
    replace_file(_file(folder), os.fsencode(vault))


def connection(place: Path) -> tuple[Path, Path] | None:
    """The nearest connected folder at or above `place`, and its vault."""
    for folder in (place, *place.parents):
        if _file(folder).is_file():
            return folder, Path(os.fsdecode(_file(folder).read_bytes()))
    return None


def vaults_reading(place: Path) -> list[Path]:
    """The vaults that have a source folder around `place`. A role's space is never among them."""
    tables = map(read_table, sorted(config_dir().glob("vaults/*.toml")))
    vaults = [
        Path(table["vault"])
        for table in tables
        if any(place.is_relative_to(source) for source in table.get("sources", {}).values())
    ]
    return [vault for vault in vaults if not vault.is_relative_to((data_dir() / "agents").resolve())]

"""What this machine knows and a vault must not: where the sources are.

A cloned vault cannot make `wiki` read anything, because these paths are kept in the user's own
configuration directory, under the place where the vault stands. A random token, kept there and in the
vault's cache, which git does not carry, finds them again after the vault's folder was moved.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from vault_tool.storage.files import replace_file
from vault_tool.storage.layout import CACHE
from vault_tool.storage.settings import parse_toml

_TOKEN = f"{CACHE}/token"


def config_dir() -> Path:
    # Every search reads from here, and importing platformdirs would be a thirtieth of its time.
    base = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    if sys.platform == "linux" and os.path.isabs(base):
        return Path(base, "wiki")
    import platformdirs

    return platformdirs.user_config_path("wiki", appauthor=False)


def data_dir() -> Path:
    import platformdirs

    return platformdirs.user_data_path("wiki", appauthor=False)


def user_space() -> Path:
    """The folder of the user's own vault."""
    return data_dir() / "vault"


def read_table(path: Path) -> dict[str, Any]:
    """Parse a TOML file, which reads as empty if it is missing."""
    return parse_toml(path.read_bytes(), str(path)) if path.is_file() else {}


def machine_file(vault: Path, suffix: str) -> Path:
    """One of this machine's files about a vault. For a vault that was moved, that of its old place."""
    path, place = _file_with_token(vault)
    if not path or place != vault:
        own = _named_file(vault)
        is_moved = _token(place) != _token(vault) and not own.exists()  # A copy's original is still there.
        path = path if path and is_moved else own
    return path.with_suffix(suffix)


def _named_file(vault: Path) -> Path:
    from vault_tool.model.digests import digest  # A search finds the file by its token, and spares OpenSSL.

    return config_dir() / "vaults" / f"{digest(vault)}.toml"


def _token(vault: Path) -> str:
    try:
        return (vault / _TOKEN).read_text("ascii", errors="replace")
    except OSError:
        return ""


def _file_with_token(vault: Path) -> tuple[Path | None, Path]:
    """The file that holds the vault's token, if any does, and the place that it names."""
    token, folder = _token(vault), config_dir() / "vaults"
    names = sorted(os.listdir(folder)) if token and folder.is_dir() else []
    for path in (folder / name for name in names if name.endswith(".toml")):
        with suppress(OSError):  # Another vault's file may be unreadable, or renamed meanwhile.
            table = read_table(path) if token.encode() in path.read_bytes() else {}
            if table.get("token") == token:
                return path, Path(table["vault"])
    return None, vault


def source_paths(vault: Path) -> dict[str, Path]:
    """Where a vault's source folders are on this machine, by name."""
    table = read_table(machine_file(vault, ".toml"))
    return {name: Path(path) for name, path in table.get("sources", {}).items()}


def first_place(vault: Path) -> Path:
    """Where the vault stood on this machine before any move."""
    table = read_table(machine_file(vault, ".toml"))
    return Path(table.get("first", table.get("vault", vault)))


def save_source_paths(vault: Path, paths: dict[str, Path]) -> None:
    """Record where a vault's source folders are on this machine."""
    import tomlkit

    old, new, token = machine_file(vault, ".toml"), _named_file(vault), os.urandom(16).hex()
    sources = {name: str(path) for name, path in sorted(paths.items())}
    table = {"vault": str(vault), "first": str(first_place(vault)), "token": token, "sources": sources}
    replace_file(new, tomlkit.dumps(table).encode())
    replace_file(vault / _TOKEN, token.encode())
    if old != new:
        with suppress(FileNotFoundError):
            old.with_suffix(".json").replace(new.with_suffix(".json"))
        old.unlink(missing_ok=True)


def confirm_place(vault: Path) -> None:
    """File a moved vault's paths under its new place, and give a token to a vault that lacks one."""
    path = machine_file(vault, ".toml")
    table = read_table(path)
    if table and (path != _named_file(vault) or table.get("token") != _token(vault)):
        save_source_paths(vault, source_paths(vault))

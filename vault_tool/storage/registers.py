"""Reads the ledger's vault-wide lists: source folders, projects, and the privacy alarms that were allowed."""

from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from vault_tool.storage.ledger import allowed_file, projects_file, sources_file
from vault_tool.storage.records import Record, parse_records
from vault_tool.storage.user_config import source_paths
from vault_tool.storage.vault_dir import VaultDir

RAW_SOURCE = "raw"  # The source name under which collected material is cited.


class SourceFolder(NamedTuple):
    """A registered source folder, and where it is on this machine."""

    name: str
    link: str  # The `file:///` prefix on pages. It is for clicking, and no check follows it.
    path: Path | None  # None where this machine was not told where the folder is.

    def url(self, relative: str) -> str:
        return f"{self.link.rstrip('/')}/{quote(relative)}"


def source_page_id(name: str) -> str:
    return f"source-{name}"


def project_records(vault_dir: VaultDir) -> list[Record]:
    """Which page each project folder belongs to: `root`, `id` and `remote`."""
    return parse_records(vault_dir.read(projects_file(vault_dir.layout)), projects_file(vault_dir.layout))


def source_folders(vault_dir: VaultDir) -> dict[str, SourceFolder]:
    """The registered source folders, by name."""
    paths = source_paths(vault_dir.root)
    records = parse_records(vault_dir.read(sources_file(vault_dir.layout)), sources_file(vault_dir.layout))
    return {r["name"]: SourceFolder(r["name"], r["link"], paths.get(r["name"])) for r in records}


def allowed_secrets(vault_dir: VaultDir) -> frozenset[str]:
    """Fingerprints of the values that the owner marked as false alarms."""
    records = parse_records(vault_dir.read(allowed_file(vault_dir.layout)), allowed_file(vault_dir.layout))
    return frozenset(record["fingerprint"] for record in records)

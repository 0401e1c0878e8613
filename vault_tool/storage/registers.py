"""The ledger's vault-wide lists: source folders, projects, and the privacy alarms that were allowed."""

from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from vault_tool.storage.records import Record, parse_records
from vault_tool.storage.vault_dir import Home

RAW_SOURCE = "raw"  # The source name under which collected material is cited.


class SourceFolder(NamedTuple):
    name: str
    link: str  # The `file:///` prefix on pages. It is for clicking, and no check follows it.
    path: Path | None  # None where this machine was not told where the folder is.

    def url(self, relative: str) -> str:
        return f"{self.link.rstrip('/')}/{quote(relative)}"


def sources_file(home: Home) -> str:
    return f"{home.layout.ledger}/sources.jsonl"


def source_page_id(name: str) -> str:
    return f"source-{name}"


def allowed_file(home: Home) -> str:
    return f"{home.layout.ledger}/allowed.jsonl"


def projects_file(home: Home) -> str:
    return f"{home.layout.ledger}/projects.jsonl"


def project_records(home: Home) -> list[Record]:
    """Which page each project folder belongs to: `root`, `id` and `remote`."""
    return parse_records(home.read(projects_file(home)), projects_file(home))


def source_folders(home: Home) -> dict[str, SourceFolder]:
    from vault_tool.storage.user_config import source_paths  # Search needs this module, but not platformdirs.

    paths = source_paths(home.root)
    records = parse_records(home.read(sources_file(home)), sources_file(home))
    return {r["name"]: SourceFolder(r["name"], r["link"], paths.get(r["name"])) for r in records}


def allowed_secrets(home: Home) -> frozenset[str]:
    """Fingerprints of the values that the owner marked as false alarms."""
    records = parse_records(home.read(allowed_file(home)), allowed_file(home))
    return frozenset(record["fingerprint"] for record in records)

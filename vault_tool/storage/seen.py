"""What this machine has seen of a vault's sources. It tells a folder that went from one that was never here.

It is kept with the user's configuration, since clones must not share it. Without it, a missing project
counts as offline.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

from vault_tool.storage.files import replace_file
from vault_tool.storage.user_config import machine_file


@dataclass
class Seen:
    """The project folders that this machine has had, and the files that it saw move."""

    projects: dict[str, str] = field(default_factory=dict)  # By root, its stamp; empty once it is absent.
    moved_away: set[str] = field(default_factory=set)


def load_seen(vault: Path) -> Seen:
    try:
        stored = json.loads(machine_file(vault, ".json").read_bytes())
        return Seen(dict(stored["projects"]), set(stored["moved_away"]))
    except (OSError, ValueError, LookupError, TypeError):
        return Seen()


def save_seen(vault: Path, seen: Seen) -> None:
    if seen != load_seen(vault):
        stored = {"projects": seen.projects, "moved_away": sorted(seen.moved_away)}
        replace_file(machine_file(vault, ".json"), json.dumps(stored).encode())

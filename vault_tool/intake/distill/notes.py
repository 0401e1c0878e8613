"""What this machine remembers between runs: the last listing of each file, and why a run gave nothing."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from vault_tool.model.digests import digest
from vault_tool.storage.files import replace_file
from vault_tool.storage.records import parse_records
from vault_tool.storage.vault_dir import Home


def _note(home: Home, name: str) -> Path:
    return home.cache_dir / "distill" / f"{name}.json"


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _write(path: Path, note: dict[str, Any]) -> None:
    with suppress(OSError):  # A read-only vault can still list.
        replace_file(path, json.dumps(note).encode())


def remember_listing(home: Home, transcript: Path, key: str, marks: dict[str, int]) -> None:
    _write(_note(home, digest(transcript.resolve())), {"conversation": key, "turns": marks})


def last_listing(home: Home, transcript: Path) -> tuple[str, dict[str, int]]:
    """The conversation, and each listed turn's number by its mark."""
    note = _read(_note(home, digest(transcript.resolve())))
    return str(note.get("conversation", "")), dict(note.get("turns", {}))


def remember_outcome(home: Home, nothing: str) -> None:
    _write(_note(home, "last"), {"nothing": nothing})


def why_nothing(home: Home) -> str:
    """Empty if the last run gave a draft. A run that changed nothing is not in the ledger."""
    if note := _read(_note(home, "last")):
        return str(note.get("nothing", ""))
    path = f"{home.layout.ledger}/distilled.jsonl"
    runs = parse_records(home.read(path), path)
    return str(max(runs, key=lambda run: str(run.get("at")), default={}).get("nothing", ""))

"""Which turns were distilled. The ledger has a line for each run, so clones merge."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.intake.transcripts.base import Conversation
from vault_tool.model.digests import digest
from vault_tool.privacy.secrets import redact
from vault_tool.storage.files import replace_file
from vault_tool.storage.ledger import distilled_file
from vault_tool.storage.records import Record, parse_records
from vault_tool.storage.vault_dir import VaultDir


def runs(vault_dir: VaultDir) -> list[Record]:
    return parse_records(vault_dir.read(distilled_file(vault_dir.layout)), distilled_file(vault_dir.layout))


def key_of(conversation: Conversation) -> str:
    """Return a conversation's key in the ledger.

    Text without an id is known by its first turn, so that it can be renamed and can grow.
    """
    return digest(conversation.format, conversation.id or redact(conversation.turns[0].text), length=12)


def marks_of(conversation: Conversation) -> Iterator[str]:
    """Yield a digest for each turn. A count of turns would miss one that was edited or regenerated."""
    repeats: Counter[str] = Counter()
    for turn in conversation.turns:
        words = digest(turn.role, *redact(turn.text).split())
        repeats[words] += 1
        yield digest(words, repeats[words], length=8)


def seen_turns(vault_dir: VaultDir) -> dict[str, set[str]]:
    seen = defaultdict(set)
    for record in runs(vault_dir):
        seen[str(record.get("conversation"))].update(str(record.get("turns")).split())
    return dict(seen)


def move_watermark(changes: ChangeSet, key: str, marks: Sequence[str], nothing: str) -> None:
    """Record in the ledger that these turns were distilled."""
    at = datetime.now(UTC).isoformat(timespec="microseconds")
    record = {"at": at, "conversation": key, "turns": " ".join(marks), "nothing": nothing}
    path = distilled_file(changes.layout)
    changes.put_records(path, [*changes.records(path), record])


def _note(vault_dir: VaultDir, name: str) -> Path:
    return vault_dir.cache_dir / "distill" / f"{name}.json"


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _write(path: Path, note: dict[str, Any]) -> None:
    with suppress(OSError):  # A read-only vault can still list.
        replace_file(path, json.dumps(note).encode())


def remember_listing(vault_dir: VaultDir, transcript: Path, key: str, marks: dict[str, int]) -> None:
    _write(_note(vault_dir, digest(transcript.resolve())), {"conversation": key, "turns": marks})


def last_listing(vault_dir: VaultDir, transcript: Path) -> tuple[str, dict[str, int]]:
    """The conversation, and each listed turn's number by its mark."""
    note = _read(_note(vault_dir, digest(transcript.resolve())))
    return str(note.get("conversation", "")), dict(note.get("turns", {}))


def remember_outcome(vault_dir: VaultDir, nothing: str) -> None:
    _write(_note(vault_dir, "last"), {"nothing": nothing})


def why_nothing(vault_dir: VaultDir) -> str:
    """Return why the last run made no draft.

    Empty if the last run gave a draft. A run that changed nothing is not in the ledger.
    """
    if note := _read(_note(vault_dir, "last")):
        return str(note.get("nothing", ""))
    path = distilled_file(vault_dir.layout)
    runs = parse_records(vault_dir.read(path), path)
    return str(max(runs, key=lambda run: str(run.get("at")), default={}).get("nothing", ""))

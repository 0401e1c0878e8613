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
from vault_tool.storage.records import Record, parse_records
from vault_tool.storage.vault_dir import Home


def ledger_file(home: Home) -> str:
    return f"{home.layout.ledger}/distilled.jsonl"


def runs(home: Home) -> list[Record]:
    return parse_records(home.read(ledger_file(home)), ledger_file(home))


def key_of(conversation: Conversation) -> str:
    """Text without an id is known by its first turn, so that it can be renamed and can grow."""
    return digest(conversation.format, conversation.id or redact(conversation.turns[0].text), length=12)


def marks_of(conversation: Conversation) -> Iterator[str]:
    """One for each turn. A count would miss a turn that was edited or regenerated below it."""
    repeats: Counter[str] = Counter()
    for turn in conversation.turns:
        words = digest(turn.role, *redact(turn.text).split())
        repeats[words] += 1
        yield digest(words, repeats[words], length=8)


def seen_turns(home: Home) -> dict[str, set[str]]:
    seen = defaultdict(set)
    for record in runs(home):
        seen[str(record.get("conversation"))].update(str(record.get("turns")).split())
    return dict(seen)


def move_watermark(changes: ChangeSet, key: str, marks: Sequence[str], nothing: str) -> None:
    at = datetime.now(UTC).isoformat(timespec="microseconds")
    record = {"at": at, "conversation": key, "turns": " ".join(marks), "nothing": nothing}
    path = ledger_file(changes.home)
    changes.put_records(path, [*changes.records(path), record])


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

"""Finds the conversations that Claude Code, Codex and Gemini CLI have logged in a project."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from pathlib import Path

from vault_tool.intake.distill.watermarks import key_of, marks_of, seen_turns
from vault_tool.intake.transcripts.base import USER, Record, as_record, as_text
from vault_tool.intake.transcripts.detect import conversations
from vault_tool.model.errors import WikiError
from vault_tool.model.messages import msg
from vault_tool.privacy.secrets import redact
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.vault_dir import VaultDir

MOST_OFFERED = 20
_OPENING_LINES = 50  # A log names its working directory within these.
_TITLE = 80


@dataclass(frozen=True)
class Unread:
    """A logged conversation with turns that have not been distilled."""

    path: str
    conversation: str
    format: str
    title: str  # Its own, or else its first words.
    day: str  # Of the log's last change.
    new_turns: int


@dataclass
class Offer:
    """A project's unread conversations, newest first."""

    folder: str
    conversations: list[Unread] = field(default_factory=list)
    older_logs: int = 0  # Not looked into, because the offer was full.
    warnings: list[str] = field(default_factory=list)


def unread_conversations(vault_dir: VaultDir, folder: Path) -> Offer:
    """List the conversations that were held in `folder` or below it, and have new turns."""
    offer, seen, allowed = Offer(str(folder)), seen_turns(vault_dir), allowed_secrets(vault_dir)
    logs = project_logs(folder, offer.warnings)
    logs.sort(key=lambda log: (-log.stat().st_mtime, log))
    offer.older_logs, offered = len(logs), set()
    for log in logs:
        if len(offer.conversations) >= MOST_OFFERED:
            break
        offer.older_logs -= 1
        problems: list[str] = []
        try:
            for conversation in conversations(log, problems):
                key = key_of(conversation)
                turns, known = conversation.turns, seen.get(key)
                new = sum(mark not in known for mark in marks_of(conversation)) if known else len(turns)
                asked = next((turn.text for turn in turns if turn.role == USER), "")
                if new and asked and key not in offered:
                    offered.add(key)
                    title = " ".join(redact(conversation.title or asked, allowed).split())[:_TITLE]
                    day = date.fromtimestamp(log.stat().st_mtime).isoformat()
                    offer.conversations.append(Unread(str(log), key, conversation.format, title, day, new))
        except (WikiError, OSError) as error:
            offer.warnings.append(error.message if isinstance(error, WikiError) else str(error))
        offer.warnings += [msg("{place}: {why}", place=log, why=problem) for problem in problems]
    return offer


def project_logs(folder: Path, warnings: list[str]) -> list[Path]:
    """The logs of the conversations that were held in `folder` or below it."""
    return [*_claude_logs(folder), *_codex_logs(folder, warnings), *_gemini_logs(folder)]


def _claude_logs(folder: Path) -> Iterator[Path]:
    """A folder of logs is named after its project, but `a-b` and `a/b` share a name: the records decide."""
    for log in _home("CLAUDE_CONFIG_DIR", ".claude").glob("projects/*/*.jsonl"):
        place = next(filter(None, (as_text(record.get("cwd")) for record in _opening(log))), "")
        if _is_in(place, folder) if place else log.parent.name == re.sub("[^A-Za-z0-9]", "-", str(folder)):
            yield log


def _codex_logs(folder: Path, warnings: list[str]) -> Iterator[Path]:
    sessions = _home("CODEX_HOME", ".codex") / "sessions"
    for log in sessions.rglob("rollout-*.jsonl"):
        header = as_record(next(_opening(log), {}).get("payload"))
        if _is_in(as_text(header.get("cwd")), folder) and "subagent" not in as_record(header.get("source")):
            yield log
    if any(sessions.rglob("rollout-*.jsonl.zst")):
        warnings.append(
            msg(
                "The compressed logs in {sessions} are left out. Unpack them with unzstd first.",
                sessions=sessions,
            )
        )


def _gemini_logs(folder: Path) -> Iterator[Path]:
    """A folder of logs names its project in a file, or in older versions is the hash of its path."""
    hashed = hashlib.sha256(os.fsencode(folder)).hexdigest()
    for chats in _home("GEMINI_CLI_HOME", ".").glob(".gemini/tmp/*/chats"):
        marker = chats.parent / ".project_root"
        place = os.fsdecode(marker.read_bytes()).strip() if marker.is_file() else ""
        if chats.parent.name == hashed or _is_in(place, folder):
            yield from (log for log in chats.glob("session-*.json*") if log.suffix in (".json", ".jsonl"))


def _home(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / usual)


def _opening(log: Path) -> Iterator[Record]:
    """Yield a log's first records. A log that cannot be opened belongs to no known project."""
    try:
        with log.open("rb") as file:
            for line in islice(file, _OPENING_LINES):
                try:
                    yield as_record(json.loads(line))
                except (ValueError, RecursionError):
                    continue
    except OSError:
        return


def _is_in(place: str, folder: Path) -> bool:
    return os.path.isabs(place) and "\0" not in place and Path(os.path.realpath(place)).is_relative_to(folder)

"""Reads Gemini CLI's sessions: one JSON object, or a log whose later lines amend and rewind earlier ones."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from vault_tool.intake.transcripts.base import (
    ASSISTANT,
    USER,
    Conversation,
    Record,
    TranscriptReader,
    as_list,
    as_record,
    as_text,
    check_size,
    conversation,
    without_tags,
)
from vault_tool.model.messages import msg

_ROLES = {"user": USER, "gemini": ASSISTANT, "model": ASSISTANT}
_INJECTED = "session_context|hook_context|state_snapshot"
_FILES = re.compile(r"--- Content from referenced files ---.*?(?:--- End of content ---|\Z)", re.S)
_NOTICES = (
    "This is the Gemini CLI. We are setting up",
    "System: Please continue",
    "Here is the user's editor",
    "Here is a summary of changes in the user's editor",
)
_ACKNOWLEDGEMENTS = ("Got it. Thanks for the context!", "Got it. Thanks for the additional context!")


def fits(record: Record) -> bool:
    """Tell whether a record opens a session, or a conversation saved with `/chat save`."""
    first = as_record(next(iter(as_list(record.get("history"))), record))
    return ("projectHash" in record and "sessionId" in record) or (
        first.get("role") in ("user", "model") and "parts" in first
    )


def read(records: Iterator[Record]) -> Conversation:
    """Read a session as it stands after its rewinds."""
    first = next(records)
    said: dict[object, tuple[str, str]] = {}
    title, size = "", 0
    for record in chain([first], records):
        update, patch = as_record(record.get("$set")) or record, as_record(record.get("$patch"))
        title = as_text(update.get("summary")) or title
        if isinstance(update.get("messages"), list):
            said.clear()
        if (target := as_text(record.get("$rewindTo"))) in said:
            while said.popitem()[0] != target:
                pass
        for removed in as_list(patch.get("removeIds")):
            said.pop(as_text(removed), None)
        for message in map(as_record, as_list(update.get("messages") or record.get("history")) or [record]):
            if kind := as_text(message.get("type") or message.get("role")):
                role = _ROLES.get(kind, "")
                text = _words(message, role) if role else ""
                key = as_text(message.get("id")) or object()
                size += len(text.encode()) - len(said.get(key, ("", ""))[1].encode())
                check_size(size, msg("the text of one conversation"))
                said[key] = role, text
    turns: Iterable[tuple[str, str]] = said.values()
    if first.get("kind") == "subagent":  # Its prompts come from another agent.
        turns = (turn for turn in turns if turn[0] != USER)
    return conversation("gemini-cli", first.get("sessionId"), title, turns)


def _words(message: Record, role: str) -> str:
    # `displayContent` is what was typed, before files and commands were expanded.
    content = message.get("displayContent") or message.get("content") or message.get("parts")
    parts = [
        {"text": part} if isinstance(part, str) else as_record(part) for part in as_list(content) or [content]
    ]
    if any("functionResponse" in part for part in parts):
        return ""
    texts = (part.get("text") for part in parts if not part.get("thought"))
    text = as_text(("\n" if role == USER else "").join(text for text in texts if isinstance(text, str)))
    if role == ASSISTANT:
        return "" if text in _ACKNOWLEDGEMENTS else text
    return "" if text.startswith(_NOTICES) else without_tags(_FILES.sub("", text), _INJECTED)


READER = TranscriptReader(fits, read)

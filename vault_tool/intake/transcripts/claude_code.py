"""Reads Claude Code's session logs, where a `user` record is often not the user's words."""

import re
from collections.abc import Iterable

from vault_tool.intake.transcripts.base import (
    ASSISTANT,
    USER,
    Conversation,
    Record,
    TranscriptReader,
    as_record,
    as_text,
    check_size,
    conversation,
    text_blocks,
)

_NOT_SPOKEN = ("isMeta", "isCompactSummary", "isSidechain", "isApiErrorMessage", "isVisibleInTranscriptOnly")
_INJECTED = re.compile(
    r"<((?:local-)?command-[a-z]{1,20}|bash-[a-z]{1,20}|ide_[a-z_]{1,30}|system-reminder|task-notification"
    r"|teammate-message|user-prompt-submit-hook)\b.*?(?:</\1>|\Z)",
    re.S,
)
_NOTICES = ("[Request interrupted by user", "This session is being continued from a previous conversation")


def fits(record: Record) -> bool:
    """Tell whether a record belongs to a Claude Code log."""
    return _is_message(record) or "sessionId" in record or "leafUuid" in record


def _is_message(record: Record) -> bool:
    return record.get("type") in (USER, ASSISTANT) and isinstance(record.get("message"), dict)


def read(records: Iterable[Record]) -> Conversation:
    """Read a whole log as one conversation, without the turns that were rewound."""
    session = title = ""
    parents: dict[str, str] = {}
    said, size = [], 0
    for record in records:
        session = session or as_text(record.get("sessionId"))
        title = as_text(record.get("customTitle") or record.get("summary")) or title
        if uuid := as_text(record.get("uuid")):
            if uuid in parents:  # A resumed session repeats its records.
                continue
            parents[uuid] = as_text(record.get("parentUuid") or record.get("logicalParentUuid"))
        if text := _words(record):
            said.append((uuid, record["type"], text))
            size += len(text.encode())
            check_size(size, "the text of one conversation")
    dropped = _abandoned(parents, [uuid for uuid, role, _ in said if role == USER and uuid])
    return conversation("claude-code", session, title, (turn[1:] for turn in said if turn[0] not in dropped))


def _words(record: Record) -> str:
    if not _is_message(record) or any(map(record.get, _NOT_SPOKEN)):
        return ""
    blocks = text_blocks(record["message"].get("content"))
    if record["type"] == USER:
        if as_record(record.get("origin")).get("kind", "human") != "human" or "toolUseResult" in record:
            return ""
        blocks = [_INJECTED.sub("", block).strip() for block in blocks if not block.startswith(_NOTICES)]
    return "\n\n".join(filter(None, blocks))


def _abandoned(parents: dict[str, str], prompts: list[str]) -> set[str]:
    """Find the records that a rewind left behind.

    A rewind gives one record two prompts. Parallel tool calls fork too, so only prompts count.
    """
    latest = {parents[uuid]: uuid for uuid in prompts}
    dropped = {uuid for uuid in prompts if parents[uuid] and latest[parents[uuid]] != uuid}
    for uuid, parent in parents.items():
        if parent in dropped:
            dropped.add(uuid)
    return dropped


READER = TranscriptReader(fits, read, fallback=True)

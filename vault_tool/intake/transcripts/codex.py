"""Reads Codex's logs. Only events count: `response_item` records repeat them and add injected context."""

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

_ROLES = {"user_message": USER, "agent_message": ASSISTANT, "UserMessage": USER, "AgentMessage": ASSISTANT}


def fits(record: Record) -> bool:
    """Tell whether a record is a Codex event or session header."""
    return record.get("type") in ("session_meta", "event_msg") and "payload" in record


def read(records: Iterable[Record]) -> Conversation:
    """Read a whole log as one conversation."""
    session, size = "", 0
    said: list[tuple[str, str]] = []
    for record in filter(fits, records):
        payload = as_record(record["payload"])
        if record["type"] == "session_meta":
            session = session or as_text(payload.get("id"))
            continue
        event = as_record(payload.get("item")) if payload.get("type") == "item_completed" else payload
        role = _ROLES.get(as_text(event.get("type")))
        text = as_text("\n\n".join(text_blocks(event.get("message") or event.get("content"))))
        if role and said[-1:] != [(role, text)]:  # A log may hold a message in both its old and new form.
            said.append((role, text))
            size += len(text.encode())
            check_size(size, "the text of one conversation")
    return conversation("codex", session, "", said)


READER = TranscriptReader(fits, read)

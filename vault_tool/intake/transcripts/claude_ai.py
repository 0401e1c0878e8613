"""Reads claude.ai's export. Newer ones branch, and the last message ends the branch that was kept."""

from collections.abc import Iterator

from vault_tool.intake.transcripts.base import (
    ASSISTANT,
    USER,
    Conversation,
    Record,
    TranscriptReader,
    as_record,
    as_text,
    branch,
    conversation,
    text_blocks,
)

_ROLES = {"human": USER, "assistant": ASSISTANT}
_PARENT = "parent_message_uuid"


def fits(record: Record) -> bool:
    """Tell whether a record is a claude.ai conversation."""
    return isinstance(record.get("chat_messages"), list)


def read(records: Iterator[Record]) -> Conversation:
    """Read the current branch of one conversation."""
    record = next(records)
    messages = [as_record(message) for message in record["chat_messages"]]
    nodes = {uuid: message for message in messages if (uuid := as_text(message.get("uuid")))}
    if any(as_text(message.get(_PARENT)) in nodes for message in messages):
        leaf = as_text(record.get("current_leaf_message_uuid"))
        messages = branch(nodes, leaf if leaf in nodes else next(reversed(nodes)), _PARENT)
    said = (
        (role, "\n\n".join(text_blocks(message.get("content") or message.get("text"))))
        for message in messages
        if (role := _ROLES.get(as_text(message.get("sender"))))
    )
    return conversation("claude.ai", record.get("uuid"), record.get("name"), said)


READER = TranscriptReader(fits, read)

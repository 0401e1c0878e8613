"""Reads claude.ai's export. Newer ones branch, and the last message ends the branch that was kept."""

import re
from collections.abc import Iterator

from vault_tool.intake.transcripts.base import (
    ASSISTANT,
    USER,
    Conversation,
    Record,
    TranscriptReader,
    as_list,
    as_record,
    as_text,
    branch,
    conversation,
    text_blocks,
)

_ROLES = {"human": USER, "assistant": ASSISTANT}
_PASTED = re.compile(r"(?:paste[\w -]*\.txt)?", re.I)  # A long paste is stored as a file.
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
        (role, _words(message))
        for message in messages
        if (role := _ROLES.get(as_text(message.get("sender"))))
    )
    return conversation("claude.ai", record.get("uuid"), record.get("name"), said)


def _words(message: Record) -> str:
    """A message's text, then what was pasted into it. An uploaded file is only named."""
    blocks = text_blocks(message.get("content") or message.get("text"))
    for attachment in map(as_record, as_list(message.get("attachments"))):
        name = as_text(attachment.get("file_name"))
        is_pasted = _PASTED.fullmatch(name)
        blocks.append(as_text(attachment.get("extracted_content")) if is_pasted else f"[attachment: {name}]")
    return "\n\n".join(filter(None, blocks))


READER = TranscriptReader(fits, read)

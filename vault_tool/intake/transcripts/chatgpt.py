"""Reads ChatGPT's export, in which a conversation is a tree and only one branch was kept."""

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
)


def fits(record: Record) -> bool:
    """Tell whether a record is a ChatGPT conversation."""
    return isinstance(record.get("mapping"), dict)


def read(records: Iterator[Record]) -> Conversation:
    """Read the current branch of one conversation."""
    record = next(records)
    nodes = branch(record["mapping"], as_text(record.get("current_node")), "parent")
    said = (_said(as_record(node.get("message"))) for node in nodes)
    return conversation(
        "chatgpt", record.get("conversation_id") or record.get("id"), record.get("title"), said
    )


def _said(message: Record) -> tuple[str, str]:
    role, content = as_text(as_record(message.get("author")).get("role")), as_record(message.get("content"))
    if (
        role not in (USER, ASSISTANT)
        or as_record(message.get("metadata")).get("is_visually_hidden_from_conversation")
        or message.get("recipient") not in (None, "all")  # A call to a tool.
        or content.get("content_type", "text") not in ("text", "multimodal_text")
    ):
        return role, ""
    parts = (part.get("text") if isinstance(part, dict) else part for part in as_list(content.get("parts")))
    return role, "\n\n".join(filter(None, map(as_text, parts)))


READER = TranscriptReader(fits, read)

"""Reads ChatGPT's export, in which a conversation is a tree and only one branch was kept."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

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

# The web page draws these as citations, cards and links: a kind and its fields between private characters.
_MARKER = re.compile("( ?)\ue200([^\ue200\ue201]*)(?:\ue201|\\Z)")
_LEFTOVER = re.compile(r"[\ue200-\ue206]| ?【\d+(?::\d+)?†[^】]{0,200}】")
_NAME = re.compile(r'\[\s*"(?:[^"\\]|\\.)*"\s*,\s*("(?:[^"\\]|\\.)*")')


def fits(record: Record) -> bool:
    """Tell whether a record is a ChatGPT conversation."""
    return isinstance(record.get("mapping"), dict)


def read(records: Iterator[Record]) -> Conversation:
    """Read the current branch of one conversation."""
    record = next(records)
    mapping, leaf = record["mapping"], as_text(record.get("current_node"))
    # A shared link's copy may not say which branch was kept.
    nodes = branch(mapping, leaf if leaf in mapping else next(reversed(mapping), ""), "parent")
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
    text = "\n\n".join(filter(None, map(as_text, parts)))
    return role, _LEFTOVER.sub("", _MARKER.sub(_shown, text)) if role == ASSISTANT else text


def _shown(marker: re.Match[str]) -> str:
    """The words that a marker puts in its sentence: a name or a link's text, and none for a citation."""
    kind, first = f"{marker[2]}\ue202".split("\ue202")[:2]
    if kind.endswith("entity") and (name := _NAME.match(first)):
        with suppress(ValueError):
            return marker[1] + as_text(json.loads(name[1]))
    return marker[1] + first if kind in ("url", "link_title", "video") else ""


READER = TranscriptReader(fits, read)

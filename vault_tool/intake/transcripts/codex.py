"""Reads Codex's logs. Only events count: `response_item` records repeat them and add injected context."""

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
    without_tags,
)
from vault_tool.model.messages import msg

_ROLES = {"user_message": USER, "agent_message": ASSISTANT, "UserMessage": USER, "AgentMessage": ASSISTANT}
_INJECTED = (
    "environment_context|user_instructions|turn_aborted|subagent_notification|user_shell_command|skill"
    "|goal_context|codex_internal_context|in-app-browser-context|hook_prompt|image"
)
# The editor extension and the app put open tabs and selected text above the request.
_CONTEXT = re.compile(r"\A(?:#.*?\n)??## My request(?: for Codex)?:", re.S)


def fits(record: Record) -> bool:
    """Tell whether a record is a Codex event or session header."""
    return record.get("type") in ("session_meta", "event_msg") and "payload" in record


def read(records: Iterable[Record]) -> Conversation:
    """Read a whole log as one conversation, without the turns that were rolled back."""
    session, size = "", 0
    said: list[tuple[str, str]] = []
    prompts: list[int] = []  # Where in `said` each of the user's turns starts.
    previous: tuple[str, str, str] | None = None
    for record in filter(fits, records):
        payload = as_record(record["payload"])
        if record["type"] == "session_meta":
            session = session or as_text(payload.get("id"))
            continue
        event = as_record(payload.get("item")) if payload.get("type") == "item_completed" else payload
        kind = as_text(event.get("type"))
        if kind == "thread_rolled_back" and isinstance(count := event.get("num_turns"), int) and count > 0:
            del said[prompts[-count:][0] if prompts else len(said) :], prompts[-count:]
            previous = None
        if not (role := _ROLES.get(kind)):
            continue
        text = as_text("\n\n".join(text_blocks(event.get("message") or event.get("content"))))
        # A log may hold a message in both its old and new form.
        if previous and previous[:2] == (role, text) and previous[2] != kind:
            previous = None
            continue
        previous = role, text, kind
        if role == USER:
            prompts.append(len(said))
            text = _CONTEXT.sub("", without_tags(text, _INJECTED))
        if text:
            said.append((role, text))
            size += len(text.encode())
            check_size(size, msg("the text of one conversation"))
    return conversation("codex", session, "", said)


READER = TranscriptReader(fits, read)

"""What every reader produces."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from vault_tool.model.errors import Refused

LIMIT = 32_000_000  # Bytes in one conversation, or in one line of a log.
USER, ASSISTANT = "user", "assistant"
Record = Mapping[str, Any]


class Turn(NamedTuple):
    role: str
    text: str


class Conversation(NamedTuple):
    format: str
    id: str  # The service's own; empty where the file gives none.
    title: str
    turns: list[Turn]


def conversation(format: str, id: object, title: object, said: Iterable[tuple[str, str]]) -> Conversation:
    turns = [Turn(role, text) for role, words in said if (text := as_text(words))]
    return Conversation(format, as_text(id), " ".join(as_text(title).split()), turns)


def check_size(size: int, what: str) -> None:
    if size > LIMIT:
        raise Refused(f"{what} is limited to {LIMIT // 1_000_000} MB", hint="Split it, or leave it out.")


def as_text(value: object) -> str:
    """Formats drift, so a value of another type counts as absent. Half an emoji becomes `?`."""
    if not isinstance(value, str):
        return ""
    return value.encode(errors="replace").decode().replace("\r\n", "\n").strip()


def as_record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def text_blocks(content: object) -> list[str]:
    """The words of a message, without tool calls, their results, images and thinking."""
    if isinstance(content, str):
        return [as_text(content)]
    blocks = map(as_record, as_list(content))
    return [text for b in blocks if b.get("type") in ("text", "Text") and (text := as_text(b.get("text")))]


def branch(nodes: Mapping[str, Any], leaf: str, parent_key: str) -> list[Record]:
    """The nodes from the root to `leaf`."""
    path: dict[str, Record] = {}
    while leaf in nodes and leaf not in path:
        path[leaf] = as_record(nodes[leaf])
        leaf = as_text(path[leaf].get(parent_key))
    return list(reversed(path.values()))

"""The turns that every transcript reader produces, and the JSON streams that readers share."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO, Any, NamedTuple

import ijson

from vault_tool.model.errors import Refused
from vault_tool.model.messages import msg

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


class TranscriptReader(NamedTuple):
    """Reads one JSON format. A module in this folder adds a format by holding one of these."""

    fits: Callable[[Record], bool]
    # Gets the record that fits and those after it, and takes as many as make one conversation.
    read: Callable[[Iterator[Record]], Conversation]
    fallback: bool = False  # `fits` is loose, so every other reader is asked first.


def conversation(format: str, id: object, title: object, said: Iterable[tuple[str, str]]) -> Conversation:
    """Build a conversation from (role, text) pairs, leaving out the empty ones."""
    turns = [Turn(role, text) for role, words in said if (text := as_text(words))]
    return Conversation(format, as_text(id), " ".join(as_text(title).split()), turns)


def check_size(size: int, what: str) -> None:
    """Refuse a size above the limit."""
    if size > LIMIT:
        raise Refused(
            msg("{what} is limited to {limit} MB", what=what, limit=LIMIT // 1000000),
            hint=msg("Split it, or leave it out."),
        )


def as_text(value: object) -> str:
    """Return a JSON value as clean text.

    Formats drift, so a value of another type counts as absent. Half an emoji becomes `?`.
    """
    if not isinstance(value, str):
        return ""
    return value.encode(errors="replace").decode().replace("\r\n", "\n").strip()


def as_record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def text_blocks(content: object) -> list[str]:
    """Return the words of a message, without tool calls, their results, images and thinking."""
    if isinstance(content, str):
        return [as_text(content)]
    blocks = map(as_record, as_list(content))
    return [text for b in blocks if b.get("type") in ("text", "Text") and (text := as_text(b.get("text")))]


def without_tags(text: str, names: str) -> str:
    """Remove the elements that a program put in a prompt. `names` is a pattern for their tags.

    A tag that is never closed, or that stands inside a sentence or in code, is the user's own.
    """
    opening = re.compile(rf"(^[ \t]*+)?<({names})(?=[\s>])[^<>]{{0,500}}>", re.M)
    kept, position, at, unclosed, fences = [], 0, 0, set(), 0
    while found := opening.search(text, at):
        fences += text.count("```", at, found.start())
        at, closing = found.end(), f"</{found[2]}>"
        end = -1 if closing in unclosed else text.find(closing, at)
        if end < 0:
            unclosed.add(closing)
            continue
        end += len(closing)
        stands_apart = found[1] is not None or found.start() == position or text[at : at + 1] == "\n"
        if stands_apart and fences % 2 == 0:
            kept.append(text[position : found.start()])
            position = at = end
    return "".join([*kept, text[position:]]).strip()


def branch(nodes: Mapping[str, Any], leaf: str, parent_key: str) -> list[Record]:
    """Return the nodes from the root to `leaf`."""
    path: dict[str, Record] = {}
    while leaf in nodes and leaf not in path:
        path[leaf] = as_record(nodes[leaf])
        leaf = as_text(path[leaf].get(parent_key))
    return list(reversed(path.values()))


_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_HALF_A_PAIR = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.I)


def log_records(file: IO[str], warnings: list[str]) -> Iterator[Record]:
    """Yield the records of a JSON Lines log. A torn last line, still being written, is left out."""
    for number, line in enumerate(iter(lambda: file.readline(LIMIT + 1), ""), 1):
        check_size(len(line), msg("one line"))
        if line.endswith("\n"):
            line.encode()  # Raises for bytes of another encoding, which would otherwise be misread.
        try:
            yield as_record(json.loads(line.removeprefix("\ufeff")))
        except ValueError:
            if line.strip() and line.endswith("\n"):
                warnings.append(
                    msg("Line {number} of the transcript is not JSON, and was skipped.", number=number)
                )


def streamed_records(file: IO[str], prefix: str) -> Iterator[Record]:
    """Yield the records of a JSON document, one at a time."""
    feed = _Feed(file)
    for record in ijson.items(feed, prefix, multiple_values=True):
        feed.unparsed = 0
        yield as_record(record)


class _Feed:
    """Gives the parser UTF-8, and stops it before one record outgrows the limit."""

    def __init__(self, file: IO[str]) -> None:
        self.unparsed = 0
        self._file, self._held = file, ""

    def read(self, size: int) -> bytes:
        parts = [self._held]
        while more := self._file.read(size):
            self.unparsed += len(more.encode())
            check_size(self.unparsed, msg("one conversation"))
            parts.append(more)
            if '"' in more:
                break
        text = "".join(parts)
        end = text.rfind('"') + 1 if more else len(text)  # No escape goes on after a quotation mark.
        text, self._held = text[:end], text[end:]
        # A service that cuts a message short can leave half an emoji, at which the parser would give up.
        if _SURROGATE.search(text):
            text = _HALF_A_PAIR.sub(lambda found: found[1] or "?", text)
        return text.encode()

"""JSON and TOML values together with where they stand, which the parsers do not tell."""

import json
import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from vault_tool.model.messages import msg
from vault_tool.sources.document import Span

_Path = tuple[str | int, ...]
_STRING = r'"(?:[^"\\]|\\.)*+"'
_JSON = re.compile(rf'{_STRING}|[{{}}\[\],:]|[^\s{{}}\[\],:"]++')
_TOML = re.compile(
    rf'''#[^\n]*+|"""(?:[^"\\]|\\.|"(?!""))*+"{{3,5}}|\'\'\'(?:[^']|'(?!''))*+'{{3,5}}|{_STRING}|'[^']*+'|'''
    r"""[{}\[\],=\n]|[^\s{}\[\],=#"']++""",
    re.DOTALL,
)


class Node(NamedTuple):
    """A value. One that is missing, or of another type than asked for, reads as empty."""

    data: Any
    path: _Path
    spans: dict[_Path, Span]

    def at(self, *keys: str) -> "Node":
        data = self.data
        for key in keys:
            data = data.get(key) if isinstance(data, dict) else None
        return Node(data, (*self.path, *keys), self.spans)

    @property
    def text(self) -> str:
        return self.data.strip() if isinstance(self.data, str) else ""

    @property
    def span(self) -> Span:
        """From the key to the end of the value. For a table, its header."""
        return self.spans.get(self.path, (0, 0))

    def entries(self) -> Iterator[tuple[str, "Node"]]:
        return ((key, self.at(key)) for key in (self.data if isinstance(self.data, dict) else ()))

    def items(self) -> list["Node"]:
        """A list's items. A single value counts as a list of one."""
        if isinstance(self.data, list):
            return [Node(item, (*self.path, place), self.spans) for place, item in enumerate(self.data)]
        return [] if self.data is None else [self]


class _Locator:
    """Follows the tokens of a text that is known to be valid."""

    def __init__(self, pattern: re.Pattern[str], text: str) -> None:
        self.tokens = [token for token in pattern.finditer(text) if token[0][0] != "#"]
        self.place = 0
        self.spans: dict[_Path, Span] = {}

    def peek(self) -> str:
        return self.tokens[self.place][0] if self.place < len(self.tokens) else ""

    def skip(self, *marks: str) -> None:
        while self.peek() in marks:
            self.place += 1

    def key(self, path: _Path) -> _Path:
        while (token := self.peek()) not in ("=", ":", "]", ""):
            path += (token[1:-1],) if token[0] in "\"'" else tuple(filter(None, token.split(".")))
            self.place += 1
        self.place += 1
        return path

    def value(self, path: _Path, start: int) -> None:
        closing = {"{": "}", "[": "]"}.get(self.peek())
        self.place += 1
        if closing:
            self.members(path, closing)
            self.place += 1
        while self.peek() not in (",", "]", "}", "\n", ""):  # A TOML date may hold a space.
            self.place += 1
        self.note(path, start)

    def members(self, path: _Path, closing: str) -> None:
        count = 0
        self.skip("\n", ",")
        while self.peek() not in (closing, ""):
            start = self.tokens[self.place].start()
            self.value((*path, count) if closing == "]" else self.key(path), start)
            count += 1
            self.skip("\n", ",")

    def note(self, path: _Path, start: int) -> None:
        span = self.spans[path] = (start, self.tokens[self.place - 1].end())
        for depth in range(1, len(path)):  # `serde.workspace = true` is also where `serde` stands.
            self.spans.setdefault(path[:depth], span)

    def tables(self) -> None:
        counts: dict[_Path, int] = {}
        self.members((), "[")
        while self.peek():
            start = self.tokens[self.place].start()
            self.skip("[")
            path = self.key(())
            if self.peek() == "]":
                self.place += 1
                counts[path] = counts.get(path, -1) + 1
                path += (counts[path],)
            self.note(path, start)
            self.members(path, "[")


def parse_json(text: str, *, comments: bool = False) -> Node:
    """Parse a JSON object. With `comments`, it may have those and trailing commas, as editors allow."""
    for extra in (r"//[^\n]*+|/\*(?:[^*]|\*(?!/))*+\*/", r",(?=\s*+[\]}])") if comments else ():
        text = re.sub(rf"({_STRING})|{extra}", lambda found: found[1] or re.sub(".", " ", found[0]), text)
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(
            msg("it is not valid JSON: {msg} (at line {lineno})", msg=error.msg, lineno=error.lineno)
        ) from None
    if not isinstance(data, dict):
        raise ValueError(msg("it is not a JSON object"))
    locator = _Locator(_JSON, text)
    locator.value((), 0)
    return Node(data, (), locator.spans)


@lru_cache(maxsize=8)  # A workspace's file is consulted for each member.
def parse_toml(text: str) -> Node:
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(msg("it is not valid TOML: {error}", error=error)) from None
    locator = _Locator(_TOML, text)
    locator.tables()
    return Node(data, (), locator.spans)

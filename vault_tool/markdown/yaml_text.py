"""YAML in which every scalar is text: `0123`, `1.10` and `no` stay as they were typed."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from vault_tool.model.messages import msg

MAX_DEPTH = 20
FLOW_WIDTH = 80
NULLS = ("", "~", "null", "Null", "NULL")

_TYPED_WORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
_PLAIN = re.compile(r"[^\W\d_][\w ./+()（），。、-]*")
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}


class YamlError(Exception):
    def __init__(self, problem: str, line: int) -> None:
        super().__init__(problem)
        self.problem = problem
        self.line = line


class KeySpan(NamedTuple):
    """Where a top-level key stands, as (line, column) pairs counted from 0."""

    key_start: tuple[int, int]
    key_end: tuple[int, int]
    value_end: tuple[int, int]


class TextLoader:
    """A loader for `yaml.load` that keeps scalars as text and notes where each top-level key stands.

    It builds values from the C parser's events, so that limits apply before anything expands.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self.entries: dict[str, KeySpan] = {}

    def dispose(self) -> None:
        """Part of PyYAML's loader interface. There is nothing to free."""

    def get_single_data(self) -> Any:
        """Read the one document. Raises YamlError."""
        import yaml

        self._yaml = yaml
        try:
            self._next: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(self.source).get_event
            self._next()
            if type(self._next()) is yaml.StreamEndEvent:
                return None
            value = self._value(self._next(), 0)
            self._next()
            if type(last := self._next()) is not yaml.StreamEndEvent:
                raise YamlError(msg("it holds more than one document"), last.start_mark.line)
        except yaml.MarkedYAMLError as error:
            opened = error.context_mark if "block" not in (error.context or "block") else None
            mark = opened or error.problem_mark
            problem = " ".join(filter(None, (error.problem, error.context)))
            raise YamlError(problem, mark.line if mark else 0) from None
        except (yaml.YAMLError, ValueError):
            lines = (n for n, line in enumerate(self.source.split("\n")) if not line.strip().isprintable())
            raise YamlError(msg("it holds a control character"), next(lines, 0)) from None
        return value

    def _value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is self._yaml.ScalarEvent:
            self._end = event.end_mark
            return None if not event.style and event.value in NULLS else event.value
        if kind is self._yaml.AliasEvent:
            raise YamlError(
                msg("YAML aliases are not read; quote a value that starts with *"), event.start_mark.line
            )
        if depth >= MAX_DEPTH:
            raise YamlError(
                msg("it is nested more than {max_depth} deep", max_depth=MAX_DEPTH), event.start_mark.line
            )
        if kind is self._yaml.MappingStartEvent:
            return self._mapping(event, depth)
        items = []
        while type(item := self._next()) is not self._yaml.SequenceEndEvent:
            items.append(self._value(item, depth + 1))
        if event.flow_style:
            self._end = item.end_mark
        return items

    def _mapping(self, event: Any, depth: int) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        while type(key := self._next()) is not self._yaml.MappingEndEvent:
            start, end = key.start_mark, key.end_mark
            if type(key) is not self._yaml.ScalarEvent:
                raise YamlError(msg("a value that starts with {{ or [ needs quotes"), start.line)
            if key.value in fields:
                raise YamlError(msg("a key appears twice"), start.line)
            fields[key.value] = self._value(self._next(), depth + 1)
            if not depth:
                self.entries[key.value] = KeySpan(
                    (start.line, start.column), (end.line, end.column), (self._end.line, self._end.column)
                )
        if event.flow_style:
            self._end = key.end_mark
        return fields


def as_read(value: Any) -> Any:
    """What `TextLoader` gives back for a value once it is written."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return {str(key): as_read(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_read(item) for item in value]
    return inline(value) if isinstance(value, int | float) else str(value)


def inline(value: Any) -> str:
    """A value on one line. Text is quoted unless every YAML reader would take it for text."""
    if value is None:
        return "null"
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, float):
        return _float(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{inline(str(key))}: {inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline, value)) + "]"
    text = str(value)
    if _PLAIN.fullmatch(text) and text[-1] != " " and text.lower() not in _TYPED_WORDS:
        return text
    return '"' + "".join(map(_escape, text)) + '"'


def after_key(value: Any, newline: str = "\n", indent: str | None = None) -> str:
    """The colon and the value. A list goes one item to a line when it is long or `indent` is given."""
    short = inline(value)
    if isinstance(value, list | tuple) and value and (indent is not None or len(short) > FLOW_WIDTH):
        margin = "  " if indent is None else indent
        return ":" + "".join(f"{newline}{margin}- {inline(item)}" for item in value)
    return f": {short}"


def _escape(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isprintable():
        return character
    return f"\\u{ord(character):04x}" if character <= "\uffff" else f"\\U{ord(character):08x}"


def _float(value: float) -> str:
    if not math.isfinite(value):
        return repr(value).replace("inf", ".inf").replace("nan", ".nan")
    # YAML 1.1 reads 1e-07 as text: a number needs its dot.
    return repr(value) if "." in repr(value) else repr(value).replace("e", ".0e")

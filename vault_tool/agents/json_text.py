"""Changing a JSON settings file in place, so that its comments and layout stay."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from vault_tool.markdown.sections import newline_of
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg

# Each alternative also matches when it is left open, which keeps the scan linear.
_STRING = r'"(?:[^"\\\n]|\\.)*"?'
_COMMENTS = re.compile(rf"{_STRING}|(//[^\n]*|/\*(?s:.*?)\*/|\A\ufeff)|/\*(?s:.*)")
_LAST_COMMAS = re.compile(rf"{_STRING}|(,)(?=\s*[}}\]])")
_START = re.compile(r"[^\s,:]")
_DECODER = json.JSONDecoder()

Key = str | int  # Of a member of an object, or of a list.


def _blanked(text: str, pattern: re.Pattern[str]) -> str:
    """Replace what the pattern's group matches with spaces, so that offsets stay the same."""
    return pattern.sub(lambda found: re.sub(r"[^\n]", " ", found[1]) if found[1] else found[0], text)


class JsonText:
    """JSON, or JSON with comments and trailing commas, as some agents accept it."""

    def __init__(self, text: str, name: str) -> None:
        self._name = name
        self._load(text)

    def _load(self, text: str) -> None:
        self._bare = _blanked(text, _COMMENTS)
        if not self._bare.strip():
            apart = "" if text[-1:] in ("", "\n", "\ufeff") else "\n"
            return self._load(f"{text}{apart}{{}}\n")
        self.text, self._plain = text, _blanked(self._bare, _LAST_COMMAS)
        try:
            self._root = json.loads(self._plain)
        except (ValueError, RecursionError) as error:
            place = f"{self._name}:{getattr(error, 'lineno', 1)}"
            why = getattr(error, "msg", "it cannot be parsed")
            raise BadInput(
                msg("{place} is not valid JSON: {why}.", place=place, why=why),
                hint=msg("Mend it; nothing was changed."),
            ) from None
        return None

    def get(self, keys: Sequence[Key]) -> Any:
        value = self._root
        for depth, key in enumerate(keys):
            self._require(value, list if isinstance(key, int) else dict, keys[:depth])
            if key not in (range(len(value)) if isinstance(key, int) else value):
                return None
            value = value[key]
        return value

    def set_default(self, keys: Sequence[str], value: Any) -> None:
        """Add the value, with any objects that lead to it, unless the key is there."""
        self.get(keys)
        depth = next((n for n in range(len(keys)) if keys[n] not in self.get(keys[:n])), None)
        if depth is not None:
            for key in reversed(keys[depth + 1 :]):
                value = {key: value}
            self._insert(keys[:depth], f"{json.dumps(keys[depth])}: ", value)

    def extend(self, keys: Sequence[str], values: Sequence[Any]) -> None:
        """Add to a list those values that it lacks."""
        self.set_default(keys, list(values))
        self._require(self.get(keys), list, keys)
        for value in values:
            if value not in self.get(keys):
                self._insert(keys, "", value)

    def replace(self, keys: Sequence[Key], value: Any) -> None:
        """Replace the value at `keys`, which must be there."""
        start = self._start_of(keys)
        self._load(self.text[:start] + json.dumps(value, ensure_ascii=False) + self.text[self._end(start) :])

    def remove(self, keys: Sequence[Key]) -> None:
        """Take out a member, with the white space before it and one comma. Comments around it stay."""
        _, start, value = [m for m in self._members(self._start_of(keys[:-1])) if m[0] == keys[-1]][-1]
        end, text = self._end(value), self.text
        following = len(self._bare) - len(self._bare[end:].lstrip())
        previous = len(self._bare[:start].rstrip()) - 1
        head, tail = text[:start].rstrip(), text[end:]
        if self._bare[following] == ",":
            tail = text[end:following] + text[following + 1 :]
        elif self._bare[previous] == ",":
            head = head[:previous] + head[previous + 1 :]
        elif len(head) == previous + 1 and not text[end:following].strip():
            tail = text[following:]  # It was the only member.
        if text[previous + 1 : start].strip() and not tail.startswith(("\n", "\r")):
            head += newline_of(text)  # A line comment would swallow what follows.
        self._load(head + tail)

    def _require(self, value: Any, kind: type, keys: Sequence[Key]) -> None:
        if not isinstance(value, kind):
            what, wanted = (
                ".".join(map(str, keys)) or msg("the whole file"),
                msg("an object") if kind is dict else "a list",
            )
            raise BadInput(
                msg("{name}: {what} must be {wanted}.", name=self._name, what=what, wanted=wanted),
                hint=msg("Mend it; nothing was changed."),
            )

    def _next(self, position: int) -> int:
        found = _START.search(self._plain, position)
        return found.start() if found else len(self._plain)

    def _end(self, start: int) -> int:
        return _DECODER.raw_decode(self._plain, start)[1]

    def _members(self, start: int) -> Iterator[tuple[Key, int, int]]:
        """Yield the key of each member of an object or list, where it starts, and where its value does."""
        position, number = self._next(start + 1), 0
        while self._plain[position] not in "}]":
            key, value = number, position
            if self._plain[start] == "{":
                key, end = _DECODER.raw_decode(self._plain, position)
                value = self._next(end)
            yield key, position, value
            position, number = self._next(self._end(value)), number + 1

    def _start_of(self, keys: Sequence[Key]) -> int:
        start = self._next(0)
        for key in keys:
            start = {name: value for name, _, value in self._members(start)}[key]
        return start

    def _insert(self, keys: Sequence[str], opening: str, value: Any) -> None:
        """Insert a member at the end of the object or list at `keys`."""
        start = self._start_of(keys)
        close = self._end(start) - 1
        last = len(self._bare[:close].rstrip())  # Just past the last member, or its comma.
        at = len(self.text[:close].rstrip())  # And past any comment that follows it.
        comma = "" if self._bare[last - 1] in ",[{" else ","
        added = self._laid_out(start, close, opening, value) + "," * (self._bare[last - 1] == ",")
        if "\n" in added and "\n" not in self.text[at:close]:
            added += f"\n{self._margin(start)}"
        added = added.replace("\n", newline_of(self.text))
        self._load(self.text[:last] + comma + self.text[last:at] + added + self.text[at:])

    def _laid_out(self, start: int, close: int, opening: str, value: Any) -> str:
        """Format a new member with the indentation of its neighbours."""
        first = self._next(start + 1)
        if first < close and "\n" not in self.text[start:close]:
            return f" {opening}{json.dumps(value, ensure_ascii=False)}"
        indented = re.search(r'\n([ \t]+)"', self._plain)
        step = indented[1] if indented else "  "
        own_line = first < close and "\n" in self.text[start:first]
        margin = self._margin(first) if own_line else self._margin(start) + step
        return f"\n{opening}{json.dumps(value, ensure_ascii=False, indent=step)}".replace("\n", f"\n{margin}")

    def _margin(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

"""Adding to a JSON settings file by insertion alone, so that its comments and layout stay."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from vault_tool.markdown.sections import newline_of
from vault_tool.model.errors import BadInput

# Each alternative also matches when it is left open, which keeps the scan linear.
_STRING = r'"(?:[^"\\\n]|\\.)*"?'
_COMMENTS = re.compile(rf"{_STRING}|(//[^\n]*|/\*(?s:.*?)\*/|\A\ufeff)|/\*(?s:.*)")
_LAST_COMMAS = re.compile(rf"{_STRING}|(,)(?=\s*[}}\]])")
_START = re.compile(r"[^\s,:]")
_DECODER = json.JSONDecoder()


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
                f"{place} is not valid JSON: {why}.", hint="Mend it; nothing was changed."
            ) from None
        return None

    def get(self, keys: Sequence[str]) -> Any:
        value = self._root
        for depth, key in enumerate(keys):
            self._require(value, dict, keys[:depth])
            if key not in value:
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

    def extend(self, keys: Sequence[str], values: Sequence[str]) -> None:
        """Add to a list those values that it lacks."""
        self.set_default(keys, list(values))
        self._require(self.get(keys), list, keys)
        for value in values:
            if value not in self.get(keys):
                self._insert(keys, "", value)

    def _require(self, value: Any, kind: type, keys: Sequence[str]) -> None:
        if not isinstance(value, kind):
            what, wanted = ".".join(keys) or "the whole file", "an object" if kind is dict else "a list"
            raise BadInput(f"{self._name}: {what} must be {wanted}.", hint="Mend it; nothing was changed.")

    def _next(self, position: int) -> int:
        found = _START.search(self._plain, position)
        return found.start() if found else len(self._plain)

    def _members(self, start: int) -> Iterator[tuple[str, int]]:
        position = self._next(start + 1)
        while self._plain[position] != "}":
            key, end = _DECODER.raw_decode(self._plain, position)
            yield key, self._next(end)
            position = self._next(_DECODER.raw_decode(self._plain, self._next(end))[1])

    def _insert(self, keys: Sequence[str], opening: str, value: Any) -> None:
        """Insert a member at the end of the object or list at `keys`."""
        start = self._next(0)
        for key in keys:
            start = dict(self._members(start))[key]
        close = _DECODER.raw_decode(self._plain, start)[1] - 1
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

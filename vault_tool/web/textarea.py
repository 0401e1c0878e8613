"""Converting a file's text for a text box and back.

A browser drops the BOM's meaning and rewrites every line end, and it is not shown secrets.
"""

import re
from collections import defaultdict, deque
from collections.abc import Collection

from vault_tool.markdown.sections import newline_of
from vault_tool.model.digests import digest
from vault_tool.model.splice import splice
from vault_tool.privacy.secrets import find_secrets

_BOM = "\ufeff"
_PLACEHOLDER = re.compile("(‹redacted [^‹›\n]+›)")
_LINE_END = re.compile(r"(\r\n|\r|\n)")


def for_editing(original: str) -> str:
    return _LINE_END.sub("\n", original.removeprefix(_BOM))


def as_saved(typed: str, original: str) -> str:
    """Give typed text the file's BOM and line ends.

    Old lines keep their ends; new ones take the first line's.
    """
    pieces = _LINE_END.split(original.removeprefix(_BOM))
    ends: defaultdict[str, deque[str]] = defaultdict(deque)
    for line, end in zip(pieces[::2], pieces[1::2], strict=False):
        ends[line].append(end)
    usual = newline_of(original)
    *lines, last = for_editing(typed).split("\n")
    body = "".join(line + (ends[line].popleft() if ends[line] else usual) for line in lines)
    return _BOM * original.startswith(_BOM) + body + last


def _placeholders(text: str, allowed: Collection[str]) -> list[tuple[int, int, str]]:
    """Name each secret's span. The name follows the value, so it fits any version of the file."""
    return [
        (
            secret.start,
            secret.end,
            f"‹redacted {secret.rule} {digest(text[secret.start : secret.end], length=6)}›",
        )
        for secret in find_secrets(text, allowed)
    ]


def hide_secrets(text: str, allowed: Collection[str]) -> str:
    """Replace each secret with a placeholder that `restore_secrets` understands."""
    return splice(text, _placeholders(text, allowed))


def restore_secrets(typed: str, original: str, allowed: Collection[str]) -> str | None:
    """Put the original's secrets back in place of their placeholders.

    Returns None if one would lose what marks it as a secret, such as its label, since it would then be shown.
    """
    values = {name: original[start:end] for start, end, name in _placeholders(original, allowed)}
    restored, spans = "", []
    for piece in _PLACEHOLDER.split(typed):
        if piece in values:
            spans.append((len(restored), len(restored) + len(values[piece])))
        restored += values.get(piece, piece)
    found = find_secrets(restored, allowed) if spans else []
    hidden = all(any(s.start <= start and end <= s.end for s in found) for start, end in spans)
    return restored if hidden else None

"""Reads the YAML that most headers keep to: one key to a line, with a text or a list of texts.

The parser takes four times as long, and reads whatever is declined here.
"""

import re
from functools import cache

from vault_tool.markdown.yaml_text import NULLS

_SCALAR = r"""(?: \w (?: [^\n:\ ]++ | :(?![\n\ ]) | \ ++(?![\n\#]) )*+ | "[^"\\\n]*+" | '[^'\n]*+' )"""
_WORDS = r"\w [\w./-]*+ (?: \ [\w./-]++ )*+"
_ENTRY = rf"""(?x) (\w[\w-]{{0,99}}+) :
    (?: \ ++ (?: ({_SCALAR}) | \[ ( (?: {_WORDS} (?: ,\ {_WORDS} )*+ )? ) \] ) \ *+ \n
      | \ *+ \n (?: (?= (\ *+ -\ ) ) ( (?: \4 {_SCALAR} \n )++ ) )? )"""

Value = str | list[str | None] | None


@cache
def _entry() -> re.Pattern[str]:
    return re.compile(_ENTRY)


def flat_fields(source: str) -> dict[str, Value] | None:
    """The fields that `TextLoader` would give, or None if the source needs the parser."""
    if not source.replace("\n", "").isprintable():
        return None
    fields: dict[str, Value] = {}
    at = 0
    while at < len(source):
        entry = _entry().match(source, at)
        if not entry or entry[1] in fields:
            return None
        key, scalar, in_brackets, bullet, items = entry.groups()
        if items:
            fields[key] = [_text(item[len(bullet) :]) for item in items[:-1].split("\n")]
        elif in_brackets is not None:
            fields[key] = [_text(item) for item in in_brackets.split(", ") if item]
        else:
            fields[key] = scalar and _text(scalar)
        at = entry.end()
    return fields or None


def _text(scalar: str) -> str | None:
    if scalar[0] in "\"'":
        return scalar[1:-1]
    return None if scalar in NULLS else scalar

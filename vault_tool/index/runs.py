"""Tokenising all the Han and kana of a long text at once.

Taken one by one, its sentences cost several calls each, and seldom come again. The patterns here are too slow
to compile for a query.
"""

import re
from functools import cache

from vault_tool.index.hanzi import simplified_forms
from vault_tool.index.joins import GAP_CHARACTERS, GAP_PATTERN

STAND_IN = "\u9fa5"  # A Han character that no other is folded to.
_LETTER = r"[\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u3400-\u4dbf\u4e00-\u9fff]"
_LIGATURES = {"ゟ": "より"}  # Of those letters, NFKC changes no other.


@cache
def _run() -> re.Pattern[str]:
    # The first letter stands alone, which lets the search skip to it.
    after_gap = rf"(?=[{re.escape(GAP_CHARACTERS)}]){GAP_PATTERN}{_LETTER}++"
    return re.compile(rf"({_LETTER}{_LETTER}*+(?:{after_gap})*+)")


@cache
def _changes() -> tuple[re.Pattern[str], dict[str, str]]:
    """Find the characters of a run that are folded or dropped, and give what each becomes."""
    forms = simplified_forms() | _LIGATURES | dict.fromkeys(GAP_CHARACTERS, "")
    # With rarer Han in it, which no run holds, a set of characters would be searched one by one.
    common = "".join(character for character in forms if character <= "\uffff")
    return re.compile(f"([{re.escape(common)}])"), forms


def _folded(runs: str) -> str:
    # Few characters change, and `str.translate` would look up every one.
    changing, forms = _changes()
    parts = changing.split(runs)
    parts[1::2] = map(forms.__getitem__, parts[1::2])
    return "".join(parts)


def take_runs(text: str) -> tuple[str, list[str]]:
    """Return the text with `STAND_IN` for each run, and the runs' tokens. A run goes on across a gap."""
    parts = _run().split(text)
    if len(parts) == 1:
        return text, []
    spaced = _folded("\0".join(parts[1::2])).replace("", " ")[1:-1]
    return STAND_IN.join(parts[::2]), spaced.split(" \0 ")


def put_runs(tokens: str, runs: list[str]) -> str:
    """Put the runs' tokens in place of their stand-ins."""
    return tokens.replace(STAND_IN, "%s") % tuple(runs)  # No token holds a percent sign.

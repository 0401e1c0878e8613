"""Converting a file's text for a text box and back.

A browser drops the BOM's meaning and rewrites every line end.
"""

import re
from collections import defaultdict, deque

from vault_tool.markdown.sections import newline_of

_BOM = "\ufeff"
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

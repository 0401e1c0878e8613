"""The part of a note that `![[note#heading]]` or `![[note#^block]]` shows."""

import re
from textwrap import dedent

from vault_tool.markdown.anchors import anchor_key
from vault_tool.markdown.code import without_code
from vault_tool.markdown.sections import headings
from vault_tool.web.obsidian import BLOCK_ID

_ITEM = re.compile(r"[ \t]*+(?:[-*+]|\d++[.)]) ")


def part_of(body: str, anchor: str) -> str | None:
    """Return a block, or a heading with its section. None if the note has no such place."""
    for name in filter(None, map(str.strip, anchor.split("#"))):
        part = _block(body, name[1:]) if name.startswith("^") else _section(body, name)
        if part is None:
            return None
        body = part
    return body


def _section(body: str, name: str) -> str | None:
    found = headings(body)
    wanted = next((heading for heading in found if anchor_key(heading.title) == anchor_key(name)), None)
    if wanted is None:
        return None
    end = next((h.line - 1 for h in found if h.line > wanted.line and h.level <= wanted.level), None)
    return "\n".join(body.split("\n")[wanted.line - 1 : end])


def _block(body: str, name: str) -> str | None:
    prose = without_code(body)
    found = next((block for block in BLOCK_ID.finditer(prose) if block[1].lower() == name.lower()), None)
    if found is None:
        return None
    lines, masked = body.split("\n"), prose.split("\n")
    first = last = prose.count("\n", 0, found.start())
    alone = lines[last].strip() == found[0]  # It then names the whole list, table or quotation above it.
    while alone and first and (first == last or not lines[first].strip()):
        first -= 1
    while first and (alone or not _ITEM.match(lines[first])):
        above = masked[first - 1]
        in_code = first > 1 and masked[first - 2].endswith("\0") and masked[first].startswith("\0")
        if (not above.strip() and not in_code) or re.match(r"#{1,6} ", above):
            break
        first -= 1
    if not alone and _ITEM.match(lines[first]):
        while last + 1 < len(lines) and _indent(lines[last + 1]) > _indent(lines[first]):
            last += 1
    return dedent("\n".join(lines[first : last + 1]))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())

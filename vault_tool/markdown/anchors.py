"""The places in a note that a link can name after `#`: headings, blocks and HTML ids."""

import re
import unicodedata
from collections import Counter

from vault_tool.markdown.code import without_code
from vault_tool.markdown.header import body_start
from vault_tool.markdown.structure import find_headings

_NESTED_HEADING = re.compile(r"^[ \t]*+(?:(?:>|[-*+] |\d++[.)] )[ \t]*+)++#{1,6}[ \t]", re.M)
_BLOCK = re.compile(r"\^([A-Za-z0-9-]++)[ \t\r|]*+$", re.M)
_ID = re.compile(r"""<\w[^<>]*?\s(?:id|name)\s*+=\s*+["']?([^"'<>\s]++)|\{#([^\s{}]++)\}""")
_HTML_HEADING = re.compile(r"<h[1-6]\b[^<>]*+>(.{0,500}?)</h[1-6]>", re.S | re.I)
_MARKUP = re.compile(r"(?<=\])\([^()]*+\)|<[^<>]*+>|\[\[[^\[\]|]*+\||\[\^[^\[\]]*+\]|\{#[^{}]*+\}|&\w++;")
_EVERYWHERE = re.compile(r"top|L\d+(?:-L?\d+)?|\[?\^.*\]|fn.*|:~:.*")  # Viewers supply these themselves.


def anchor_key(name: str) -> str:
    """What Obsidian's and GitHub's spellings of a heading have in common: its letters and digits."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(character for character in folded if character.isalnum())


class Anchors:
    """The anchors of one note."""

    def __init__(self, text: str) -> None:
        body = text[body_start(text) :]
        prose = without_code(body)
        titles = [heading.title for heading in find_headings(body, prose)] + _HTML_HEADING.findall(prose)
        titles += [body[m.end() : m.end() + 500].partition("\n")[0] for m in _NESTED_HEADING.finditer(prose)]
        shown = Counter(anchor_key(_MARKUP.sub("", title)) for title in titles)
        self._names = {
            *map(anchor_key, titles),
            *shown,
            *(anchor_key("".join(ids)) for ids in _ID.findall(prose)),
        }
        # GitHub numbers a heading that repeats.
        self._names.update(f"{key}{n}" for key, count in shown.items() for n in range(1, count))
        self._blocks = {block.lower() for block in _BLOCK.findall(prose)}

    def __contains__(self, anchor: str) -> bool:
        if _EVERYWHERE.fullmatch(anchor) or anchor_key(anchor) in self._names:
            return True
        return all(
            part[1:].lower() in self._blocks if part.startswith("^") else anchor_key(part) in self._names
            for part in filter(None, map(str.strip, anchor.split("#")))
        )

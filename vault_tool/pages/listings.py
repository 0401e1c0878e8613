"""The lines by which a page lists others: a technology's projects, a project's decisions."""

import re
from collections import defaultdict

from vault_tool.changes import ChangeSet
from vault_tool.markdown.equivalence import LIST_MARKER
from vault_tool.markdown.escape import plain
from vault_tool.markdown.links import wikilink
from vault_tool.markdown.paragraphs import unwrapped
from vault_tool.markdown.sections import add_to_section
from vault_tool.model.i18n import Phrase
from vault_tool.writing.guards import obstacle

USED_BY = Phrase("Used by", "使用者")
# A formatter may have changed the bullet, escaped the brackets or wrapped the label.
_LISTED = re.compile(
    rf"^{LIST_MARKER.pattern}\\?\[\\?\[([^\[\]|]+?)(?:\|[^\[\]]*)?\]\\?\][ \t]*\r?(?:\n|\Z)", re.MULTILINE
)


class Listings:
    """Gathers list lines and writes each page once, since one technology may list a thousand projects."""

    def __init__(self, changes: ChangeSet) -> None:
        self._changes = changes
        self._added: defaultdict[tuple[str, Phrase], dict[str, str]] = defaultdict(dict)
        self._removed: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, page: str, section: Phrase, listed: str, title: str) -> None:
        self._added[page, section][listed.removesuffix(".md")] = f"- {wikilink(listed, title)}"

    def remove(self, page: str, listed: str) -> None:
        self._removed[page].add(listed.removesuffix(".md"))

    def write(self) -> None:
        changes = self._changes
        for page, gone in self._removed.items():
            if not obstacle(changes, page):
                changes.put(page, _without(changes.text(page), gone))
        for (page, section), lines in self._added.items():
            text = changes.text(page)
            linked = set(map(_target, re.findall(r"\[\\?\[([^\[\]|]+)", text)))
            new = [line for listed, line in lines.items() if listed not in linked]
            if new and not obstacle(changes, page):
                changes.put(page, add_to_section(text, [section.say(changes.lang), *section], "\n".join(new)))
        self._added.clear()
        self._removed.clear()


def _without(text: str, gone: set[str]) -> str:
    return _LISTED.sub(lambda line: "" if _target(line[1]) in gone else line[0], text)


def _target(written: str) -> str:
    return plain(unwrapped(written.split("\n"))).removesuffix("\\")

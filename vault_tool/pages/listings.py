"""The lines by which a page lists others: a technology's projects, a project's decisions."""

import re
from collections import defaultdict

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.markdown.equivalence import LIST_MARKER
from vault_tool.markdown.escape import plain
from vault_tool.markdown.links import wikilink
from vault_tool.markdown.paragraphs import unwrapped
from vault_tool.markdown.sections import add_to_section
from vault_tool.model.i18n import Phrase
from vault_tool.model.stack import versions_used
from vault_tool.model.technologies import technology_named
from vault_tool.model.terms import Mark
from vault_tool.pages.entity import EntityPage
from vault_tool.writing.guards import obstacle

USED_BY = Phrase("Used by", "使用者")
# A formatter may have changed the bullet, escaped the brackets or wrapped the label.
_LISTED = re.compile(
    rf"^(?P<link>{LIST_MARKER.pattern}\\?\[\\?\[(?P<target>[^\[\]|]+?)(?:\|[^\[\]]*)?\]\\?\])"
    r"(?:\s+`(?P<versions>[<>=~^≥≤\s]*\d[^`]{0,200})`)?(?P<end>[ \t]*\r?(?:\n|\Z))?",
    re.MULTILINE,
)


class Listings:
    """Gathers list lines and writes each page once, since one technology may list a thousand projects."""

    def __init__(self, changes: ChangeSet) -> None:
        self._changes = changes
        self._added: defaultdict[tuple[str, Phrase], dict[str, str]] = defaultdict(dict)
        self._removed: defaultdict[str, set[str]] = defaultdict(set)
        self._technologies: dict[str, list[NoteInfo]] = {}
        self._versions: defaultdict[str, dict[str, str]] = defaultdict(dict)

    def note_versions(self, project: EntityPage) -> None:
        """Put the versions that a project uses beside its name, on the page of each technology."""
        facts = (fact for fact in project.live.values() if not {Mark.STALE, Mark.DISPUTED} & set(fact.marks))
        used = versions_used((fact.line.attribute, fact.value) for fact in facts)
        for wiki_id in project.entity_ledger.linked:
            if wiki_id not in self._technologies:
                self._technologies[wiki_id] = [
                    p for p in self._changes.with_id(wiki_id) if p.type == "technology"
                ]
            for page in self._technologies[wiki_id]:
                known = filter(None, map(technology_named, (page.title, *page.aliases)))
                versions = next((used[t.name] for t in known if t.name in used), [])
                self._versions[page.path][project.path.removesuffix(".md")] = " / ".join(versions[:4])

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
        for page, versions in self._versions.items():
            text = _with_versions(changes.text(page), versions)
            if text != changes.text(page) and not obstacle(changes, page):
                changes.put(page, text)
        self._versions.clear()
        self._added.clear()
        self._removed.clear()


def _without(text: str, gone: set[str]) -> str:
    return _LISTED.sub(
        lambda line: "" if line["end"] is not None and _target(line["target"]) in gone else line[0], text
    )


def _with_versions(text: str, versions: dict[str, str]) -> str:
    """Set the versions after each of these links. Whatever the owner wrote behind them stays."""

    def updated(line: re.Match[str]) -> str:
        new = versions.get(_target(line["target"]))
        if new is None or new.split() == (line["versions"] or "").split():
            return line[0]
        return line["link"] + f" `{new}`" * bool(new) + (line["end"] or "")

    return _LISTED.sub(updated, text)


def _target(written: str) -> str:
    return plain(unwrapped(written.split("\n"))).removesuffix("\\")

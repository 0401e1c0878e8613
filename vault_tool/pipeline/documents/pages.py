"""Keeps the days, nicknames and lists of meetings on the pages that documents feed."""

import re
from collections import defaultdict
from itertools import product

from vault_tool.documents.minutes import DONE
from vault_tool.documents.names import possible_owners
from vault_tool.index.tokens import name_key
from vault_tool.markdown.escape import inert
from vault_tool.markdown.header import read_header, set_field
from vault_tool.markdown.links import wikilink
from vault_tool.markdown.sections import add_to_section, newline_of
from vault_tool.model.facts import Statement
from vault_tool.model.i18n import Phrase
from vault_tool.model.memory import is_retired
from vault_tool.model.terms import Mark
from vault_tool.pages.entity import EntityPage, read_entity_ledger
from vault_tool.pipeline.run import Entity, Run
from vault_tool.writing.guards import obstacle

_LISTS = {"tasks": Phrase("Open tasks", "未完成的待办"), "meetings": Phrase("Meetings", "会议")}
_LAST_LINK = re.compile(r".*\[\\?\[([^\[\]|\\]+)(?:\\?\|([^\[\]]*))?\]")  # A formatter may escape it.


def note_days(run: Run, entity: Entity, entity_page: EntityPage, statements: list[Statement]) -> None:
    """Record each document's day, and let a newer one bring back a value that an older one displaced."""
    ledger, entries = entity_page.entity_ledger, run.sources.documents.entries
    days = {
        s.source: entity.days.get(s.source, entries[s.source].day) for s in statements if s.source in entries
    }
    for rejected in [r for r in ledger.rejected if r.winner]:
        place = rejected.key[:2]
        settled = max(
            (ledger.days.get(w.source, "") for w in ledger.written if w.key[:2] == place), default=""
        )
        new = (s.source for s in statements if s.key == rejected.key and s.source not in ledger.days)
        if any(days.get(source, "") > settled for source in new):
            ledger.rejected.discard(rejected)
    ledger.days = {source: day for source, day in (ledger.days | days).items() if day}


def update_header(run: Run, entity: Entity, entity_page: EntityPage) -> None:
    """Put a meeting's day, and any nickname that is new on the page, into its header."""
    path, text = entity_page.path, run.changes.text(entity_page.path)
    header, day = read_header(text), max(entity.days.values(), default="")
    if entity.type == "meeting" and day and day != (old := header.text("date")):
        text = set_field(text, "date", day, path=path)
        if old and header.text("title").startswith(old):
            text = set_field(text, "title", header.text("title").replace(old, day, 1), path=path)
    added = [entity_page.live.get(key) for key in run.results.added[entity.id] if key.attribute == "alias"]
    past = (fact for fact in entity_page.fact_page.values(past=True) if fact.line.attribute == "alias")
    retired = {fact.value for fact in past if fact.key not in entity_page.live}
    aliases = [alias for alias in header.texts("aliases") if alias not in retired]
    aliases += sorted({fact.value for fact in added if fact} - {entity.title, *aliases})
    if aliases != header.texts("aliases"):
        text = set_field(text, "aliases", aliases or None, path=path)
    run.changes.put(path, text)


class MeetingLists:
    """Lists meetings on the pages of their people and projects, and open tasks on those of their owners."""

    def __init__(self, run: Run, names: dict[str, str]) -> None:
        self._run, self._ids = run, {name_key(name): wiki_id for name, wiki_id in names.items()}
        # For each page and list, the new lines of each meeting.
        self._lines: defaultdict[str, defaultdict[str, dict[str, list[str]]]] = defaultdict(
            lambda: defaultdict(dict)
        )

    def add(self, entity: Entity, entity_page: EntityPage) -> None:
        """Note what one meeting's page says. Call it before the page is saved."""
        ledger, link = entity_page.entity_ledger, wikilink(entity_page.path, entity.title)
        facts = [fact for fact in entity_page.live.values() if Mark.STALE not in fact.marks]
        lines: dict[tuple[str, str], list[str]] = {(to, name): [] for to in ledger.linked for name in _LISTS}
        came = [fact.value for fact in facts if fact.line.attribute in ("attendee", "absent")]
        for fact in facts:
            if fact.line.attribute in ("attendee", "project", "organization"):
                wiki_id = self._ids.get(name_key(fact.value), "")
                if wiki_id and "[[" in fact.markdown.replace("\\", ""):
                    ledger.linked.add(wiki_id)  # After a merge, it is another id.
                    lines[wiki_id, "meetings"] = [f"- {link}"]
            elif fact.line.attribute == "task" and not fact.value.endswith(DONE):
                for wiki_id in self._owners(fact.value, came):
                    ledger.linked.add(wiki_id)
                    lines.setdefault((wiki_id, "tasks"), []).append(f"- {inert(fact.value)} · {link}")
        for (wiki_id, name), listed in lines.items():
            self._lines[wiki_id][name][entity_page.path.removesuffix(".md")] = sorted(listed)

    def drop_archived(self, entities: list[Entity]) -> None:
        """Take the meetings that the owner archived off the lists, with their tasks."""
        changes = self._run.changes
        pages = (page for e in entities if e.type == "meeting" for page in changes.with_id(e.id))
        for page in (page for page in pages if is_retired(page.fields)):
            for wiki_id, name in product(read_entity_ledger(changes, page.wiki_id).linked, _LISTS):
                self._lines[wiki_id][name][page.path.removesuffix(".md")] = []

    def _owners(self, task: str, came: list[str]) -> set[str]:
        """The ids of a task's owners. A first name or initials stand for the one attendee who has them."""
        found = set()
        for name in possible_owners(task):
            full = [other for other in came if name in (other.split()[0], _initials(other))]
            found.add(self._ids.get(name_key(full[0] if len(full) == 1 else name), ""))
        return {wiki_id for wiki_id in found if wiki_id.startswith("person-")}

    def write(self) -> None:
        changes = self._run.changes
        for wiki_id, lists in self._lines.items():
            for page in changes.with_id(wiki_id)[:1]:
                text = changes.text(page.path)
                for name, title in _LISTS.items():
                    text = _with_list(text, name, [title.say(changes.lang), *title], lists[name])
                if text != changes.text(page.path) and not obstacle(changes, page.path):
                    changes.put(page.path, text)


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split())


def _meeting_in(line: str) -> tuple[str, str]:
    """The path and the title of the meeting that a listed line ends with."""
    link = _LAST_LINK.match(line)
    return (link[1], link[2] or "") if link else ("", "")


def _with_list(text: str, name: str, titles: list[str], new: dict[str, list[str]]) -> str:
    """Replace these meetings' lines between the list's markers, newest first. Other lines stay."""
    begin, end = f"<!-- wiki:{name} -->", f"<!-- /wiki:{name} -->"
    region = re.compile(f"{begin}(.*?){end}", re.DOTALL)  # A merged page has two.
    old = [line for found in region.findall(text) for line in found.splitlines() if line.strip()]
    kept = [line for line in old if _meeting_in(line)[0] not in new]
    lines = list(dict.fromkeys([*kept, *(line for listed in new.values() for line in listed)]))
    if sorted(lines) == sorted(old):
        return text
    lines.sort(key=lambda line: _meeting_in(line)[1], reverse=True)
    listing = [begin, "", *lines, "", end] if lines else [begin, end]
    if not (first := region.search(text)):
        return add_to_section(text, titles, "\n".join(listing))
    rest = re.sub(rf"(?:## [^\n]*\s+)?{region.pattern}\s*", "", text[first.end() :], flags=re.DOTALL)
    return text[: first.start()] + newline_of(text).join(listing) + rest

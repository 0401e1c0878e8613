"""Matches the subjects of documents to entities, and remembers which documents each page follows."""

from collections import defaultdict
from itertools import zip_longest

from vault_tool.documents.catalog import About, Entry
from vault_tool.index.tokens import name_key
from vault_tool.model.digests import digest
from vault_tool.pages.create import id_for
from vault_tool.pages.entity import read_entity_ledger
from vault_tool.pipeline.projects import entity_for, source_version
from vault_tool.pipeline.run import Entity, Run
from vault_tool.storage.ledger import documents_file

RECURRING = 3  # Meetings that someone must have come to for a page of their own.
_EVENTS = ("meeting", "decision")  # Each belongs to its document. The other types go by their name.


def add_document_entities(run: Run) -> None:
    """Add an entity for each subject of a document, and for each person who recurs in minutes."""
    entries = run.sources.documents.entries.values()
    records = run.changes.records(documents_file(run.vault_dir.layout))
    if not records and not any(entry.subjects for entry in entries):
        return
    matcher = _Matcher(run, {(r["source"], r["part"]): r["id"] for r in records if "part" in r})
    subjects = [(e, at, about) for e in entries for at, about in enumerate(e.subjects)]
    projects = ((entity, project) for entity in run.entities.values() for project in entity.projects)
    readmes = {f.id: entity for entity, project in projects for f in project.files if f.format == "readme"}
    followed = {record["source"] for record in records}  # These go first, so that they keep their ids.
    for entry, at, about in sorted(subjects, key=lambda s: (s[2].type in _EVENTS, s[0].id not in followed)):
        if about.type in _EVENTS:
            matcher.event(entry, about).documents.append((entry.id, at))
        elif about.type == "project" and entry.id in readmes:
            readmes[entry.id].documents.append((entry.id, at))
        elif "‹redacted" not in about.name:
            matcher.named(about.type, about.name).documents.append((entry.id, at))
    _add_recurring_people(run, matcher, [about for _, _, about in subjects])
    _add_revisions(run, [entry for entry in entries if entry.revises])
    for record in records:  # A document that is gone leaves facts that must go stale.
        if record["id"] in matcher.pages:
            entity_for(run, record["id"])


def _part(entry: Entry, about: About) -> str:
    """What tells a meeting from the others in its file."""
    return about.day if len(entry.subjects) > 1 else ""


class _Matcher:
    """Finds the entity for a subject, by the ledger, a page's title or alias, or its id."""

    def __init__(self, run: Run, known: dict[tuple[str, str], str]) -> None:
        self._run, self._known = run, known
        pages = run.changes.entries(pages_only=True, under=run.vault_dir.layout.facts)
        self.pages = {page.wiki_id: page for page in pages}
        names = [(page.type, alias, page.wiki_id) for page in pages for alias in page.aliases]
        names += [(e.type, e.title, e.id) for e in run.entities.values() if e.projects]
        names += [(page.type, page.title, page.wiki_id) for page in pages]
        self._ids = {(type, name_key(name)): wiki_id for type, name, wiki_id in names}
        self._attendees: dict[str, tuple[str, list[str]]] = {}  # Of each meeting so far, with its file.
        self._gone: dict[object, str] | None = None

    def has(self, type: str, name: str) -> bool:
        return (type, name_key(name)) in self._ids

    def named(self, type: str, name: str) -> Entity:
        key = type, name_key(name)
        if key not in self._ids:
            self._ids[key] = id_for(type, name)
        return self._entity(self._ids[key], type, name)

    def event(self, entry: Entry, about: About) -> Entity:
        file = entry.id.rpartition(".")[0]
        title = f"{about.day} {about.name}".strip() if about.type == "meeting" else about.name
        title = title or entry.id.rpartition("/")[2]
        wiki_id = self._known.get((entry.id, _part(entry, about)), "")
        if not wiki_id:
            wiki_id = self._renamed(entry, about) or id_for(about.type, title)
            # Two meetings may share a title and a day. A copy has the same name, or the same day and people.
            other, people = self._attendees.get(wiki_id, (file, about.names))
            if other != file and not (about.day and about.names and people == about.names):
                apart = (a for a, b in zip_longest(file.split("/"), other.split("/")) if a and a != b)
                title = f"{title} ({next(apart, file.rpartition('/')[2])})"
                wiki_id = f"{wiki_id}-{digest(file, length=4)}"
        self._attendees.setdefault(wiki_id, (file, about.names))
        return self._entity(wiki_id, about.type, title)

    def _renamed(self, entry: Entry, about: About) -> str:
        """The page that followed a file which is gone, and had this one's text, or its day and people."""
        run = self._run
        if self._gone is None:
            self._gone = {}
            for (source, part), wiki_id in self._known.items():
                if not part and source not in run.sources.documents.entries and run.sources.is_gone(source):
                    ledger = read_entity_ledger(run.changes, wiki_id)
                    came = frozenset(w.value for w in ledger.written if w.attribute == "attendee")
                    self._gone[ledger.versions.get(source)] = wiki_id
                    self._gone[ledger.days.get(source), came] = wiki_id
        if not self._gone or len(entry.subjects) > 1:
            return ""
        by_people = self._gone.get((about.day, frozenset(about.names))) if about.names else ""
        return by_people or self._gone.get(source_version(run.sources.reader.text(entry.id)), "")

    def _entity(self, wiki_id: str, type: str, title: str) -> Entity:
        if wiki_id not in self.pages and wiki_id not in self._run.entities:
            wiki_id = read_entity_ledger(self._run.changes, wiki_id).merged_into or wiki_id
        page = self.pages.get(wiki_id)
        found = Entity(wiki_id, page.type, page.title) if page else Entity(wiki_id, type, title)
        return self._run.entities.setdefault(wiki_id, found)


def _add_recurring_people(run: Run, matcher: _Matcher, subjects: list[About]) -> None:
    nicknames = {name_key(name) for about in subjects if about.type == "person" for name in about.names}
    meetings: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for about in subjects:
        for name in about.names if about.type == "meeting" else ():
            meetings[name].add((about.day, about.name))
    for name, held in sorted(meetings.items()):
        wanted = len(held) >= RECURRING and name_key(name) not in nicknames and "‹redacted" not in name
        if wanted and not matcher.has("person", name) and not run.changes.named(name):
            matcher.named("person", name).meetings = len(held)


def _add_revisions(run: Run, minutes: list[Entry]) -> None:
    """Give each project the minutes that name it and move a lead, a budget or a date."""
    projects = project_names(run) if minutes else {}
    names, state = frozenset(projects), digest(sorted(projects))
    for entry in minutes if projects else ():
        named = {projects[name] for name in run.sources.documents.named_in(entry.id, names, state)}
        for wiki_id in sorted(named):
            entity_for(run, wiki_id).revised_by.append((entry.id, len(named) == 1))


def project_names(run: Run) -> dict[str, str]:
    """The id behind each title and alias of a project."""
    pages = run.changes.entries(pages_only=True, under=run.vault_dir.layout.facts)
    names = {name: p.wiki_id for p in pages if p.type == "project" for name in (*p.aliases, p.title)}
    for entity in run.entities.values():
        if entity.type == "project" and (entity.documents or entity.projects):
            about = (run.sources.documents.entries[id].subjects[at] for id, at in entity.documents)
            names |= dict.fromkeys([entity.title, *(name for a in about for name in a.names)], entity.id)
    return names


def register_documents(run: Run, entities: list[Entity]) -> None:
    """Record the documents that these entities' pages follow, and forget those that they no longer cite."""
    path, entries = documents_file(run.vault_dir.layout), run.sources.documents.entries
    by_id = defaultdict(list)
    for record in run.changes.records(path):
        by_id[record["id"]].append(record)
    for entity in entities:
        if not (entity.documents or entity.revised_by or entity.id in by_id):
            continue
        records = {source: {"source": source, "id": entity.id} for source, _ in entity.revised_by}
        for source, at in entity.documents:
            about = entries[source].subjects[at]
            part = {"part": _part(entries[source], about)} if about.type in _EVENTS else {}
            records[source] = {"source": source, "id": entity.id, **part}
        cited = {written.source for written in read_entity_ledger(run.changes, entity.id).written}
        kept = [r for r in by_id[entity.id] if r["source"] in cited and r["source"] not in records]
        paged = run.changes.with_id(entity.id)
        by_id[entity.id] = [*kept, *records.values()] if paged else by_id[entity.id]
    run.changes.put_records(path, (record for records in by_id.values() for record in records))

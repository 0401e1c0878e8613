"""The state of one run, in three groups: the inbox, the sources and the results so far."""

import json
import platform
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from vault_tool.changes import ChangeSet
from vault_tool.documents.catalog import Catalog
from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.model.digests import digest
from vault_tool.model.facts import Evidence, FactKey, Statement
from vault_tool.model.items import APPROVE, Decision, Item
from vault_tool.model.payloads import Payload
from vault_tool.model.places import place_in
from vault_tool.model.report import Outcome
from vault_tool.model.terms import Route, Verdict, Zone
from vault_tool.sources.discover import Project, SourceFile, survey
from vault_tool.sources.presence import Presence
from vault_tool.sources.reader import SourceReader
from vault_tool.storage.layout import FAILURE
from vault_tool.storage.ledger import decisions_file
from vault_tool.storage.registers import RAW_SOURCE, SourceFolder, allowed_secrets, source_folders
from vault_tool.storage.seen import load_seen
from vault_tool.storage.user_config import first_place
from vault_tool.storage.vault_dir import VaultDir


class FolderMove(NamedTuple):
    """A root that a project's page may cite, and the root that stands for it here."""

    old: str
    new: str
    certain: bool  # False where the old root may be the project's folder on another machine.


@dataclass
class Entity:
    """A project, person or other thing whose facts a run updates. It may have no page yet."""

    id: str
    type: str
    title: str
    projects: list[Project] = field(default_factory=list)  # Several after a merge.
    moves: list[FolderMove] = field(default_factory=list)
    follows_moves: bool = True  # Only in its first pass, since another project may have the old root.
    like: str = ""  # For a new project, the id of an absent one that it may be.
    source: str = ""  # For a decision, its record.
    parent: "Entity | None" = field(default=None, repr=False)  # For a timeline or a decision, its project.
    documents: list[tuple[str, int]] = field(
        default_factory=list
    )  # Each with its place among their subjects.
    revised_by: list[tuple[str, bool]] = field(default_factory=list)  # Minutes, and if they name it alone.
    meetings: int = 0  # For a person whom no document is about, how many they came to.
    days: dict[str, str] = field(default_factory=dict)  # The scan notes each document's day here,
    labels: dict[str, str] = field(default_factory=dict)  # and the writer's words for built-in attributes.

    @property
    def top(self) -> "Entity":
        return self.parent or self


@dataclass
class EntityResult:
    """What the latest pass found for a top-level entity and its children."""

    files: set[str] = field(default_factory=set)  # The vault's files that the result depends on,
    cited: set[str] = field(default_factory=set)  # and the sources outside the entity's projects.
    held: bool = False  # Its changes wait for the owner.
    warnings: list[str] = field(default_factory=list)
    ignored: list[Outcome] = field(default_factory=list)
    raised: list[Item] = field(default_factory=list)  # Questions that have no answer yet.
    doubtful: set[FactKey] = field(default_factory=set)  # Facts that belong on the details page.


Quoted = list[list[Statement]]  # For each finding, a statement for each of its quotes.


class QuotedFiles(NamedTuple):
    """What a project's files say, before the privacy check. It is the same in every pass."""

    facts: list[Quoted]  # By file.
    releases: dict[SourceFile, Quoted]
    doubtful: set[FactKey]


class InboxState:
    """The inbox as the run found it, and the owner's answers."""

    def __init__(self, changes: ChangeSet, *, yes: bool) -> None:
        self.yes = yes  # Approve every item that `--yes` may confirm.
        self.waiting = {item.id: item for item in queue.waiting(changes)}
        self.waiting_on: defaultdict[str, list[Item]] = defaultdict(list)  # By entity id.
        for item in self.waiting.values():
            self.waiting_on[item.payload.get("subject", "")].append(item)
        self.rejected = queue.rejected_slots(changes)
        answered = changes.records(decisions_file(changes.layout))
        self.asked = {*(item.slot for item in self.waiting.values()), *(r["slot"] for r in answered)}  # Ever.
        self.decisions: dict[str, Decision] = {}  # The owner's answers, by item id,
        self.decided: dict[str, tuple[Item, Decision]] = {}  # and those that were carried out.
        self.refused: dict[str, str] = {}  # Why a handler did not carry one out.
        self.failures = _last_failure(changes.vault_dir)  # What made the last run fail, by entity or item id.
        self.trusted: set[str] = set()  # Held entities that the owner let through.
        # Clones see different sources. Knowing who raised an item stops them from undoing each other.
        self.machine = digest(platform.node(), first_place(changes.vault_dir.root), length=8)

    def is_foreign(self, item: Item) -> bool:
        """Whether another clone of the vault raised the item."""
        return bool(item.payload.get("machine", self.machine) != self.machine)


class Sources:
    """The source folders as this machine sees them."""

    def __init__(self, vault_dir: VaultDir) -> None:
        self.survey, self._lang = survey(vault_dir), vault_dir.lang
        self.reader, self.presence = SourceReader(vault_dir), Presence(vault_dir)
        self.seen = load_seen(vault_dir.root)
        self.documents = Catalog(vault_dir, self.survey, self.reader, allowed_secrets(vault_dir))
        raw = SourceFolder(RAW_SOURCE, f"/{vault_dir.layout.raw}", None)
        self._folders: Mapping[str, SourceFolder] = {**source_folders(vault_dir), RAW_SOURCE: raw}

    def evidence(self, source: str, line: int, quote: str) -> Evidence:
        """A quote with the link to its file."""
        name, _, relative = source.partition("/")
        url = self._folders[name].url(relative)
        return Evidence(
            source, line, quote, url, place_in(self._lang, self.reader.place(source, line, quote))
        )

    def can_judge(self, source: str) -> bool:
        """Whether the file's folder is online and readable, so that a missing file means a deleted one."""
        unreadable = any(f"{source}/".startswith(f"{name}/") for name in self.survey.unreadable)
        return not unreadable and self.presence.is_online(source)

    def is_gone(self, source: str) -> bool:
        return self.can_judge(source) and not self.reader.exists(source)

    def offline(self) -> tuple[str, ...]:
        return self.presence.offline()


class Results:
    """What the run has done so far. Entities are given by their id."""

    def __init__(self) -> None:
        self.by_entity: defaultdict[str, EntityResult] = defaultdict(EntityResult)  # Those that were scanned.
        self.outcomes: list[Outcome] = []  # The lines of the report.
        self.claims: defaultdict[str, list[Statement]] = defaultdict(list)  # Those that passed their checks.
        self.has_new_claims: set[str] = set()  # The top-level entities that those claims belong to.
        self.created: set[str] = set()  # Entities whose page was made.
        self.written: set[Statement] = set()  # Statements put on a page, as a fact or as its evidence.
        self.added: defaultdict[str, set[FactKey]] = defaultdict(set)  # Each entity's new facts,
        self.retired: defaultdict[str, list[Statement]] = defaultdict(list)  # and those moved to History.
        self.responsible: dict[str, str] = {}  # For each changed path, the entity or item that changed it.
        self.stale: list[str] = []  # A sentence for each stale statement of an article.
        self.golden_queries = 0  # How many the vault had when they were last counted.

    def of(self, entity: Entity) -> EntityResult:
        return self.by_entity[entity.top.id]

    def restart(self, entity: Entity) -> None:
        """Drop what an earlier pass found for the entity, apart from its cited sources and its hold."""
        earlier = self.of(entity)
        self.by_entity[entity.id] = EntityResult(cited=earlier.cited, held=earlier.held)


class Run:
    """What the steps of one `wiki up` share."""

    def __init__(self, changes: ChangeSet, *, yes: bool) -> None:
        self.changes, self.vault_dir, self.lang = changes, changes.vault_dir, changes.lang
        self.sources = Sources(self.vault_dir)
        self.inbox = InboxState(changes, yes=yes)
        self.results = Results()
        self.entities: dict[str, Entity] = {}
        self.allowed = changes.allowed  # Fingerprints of what the owner said is no secret.
        self.mentionable: frozenset[str] = frozenset()  # The names that this pass seeks in prose.
        self.quoted: dict[tuple[object, ...], QuotedFiles] = {}  # By `allowed` and the files.

    def ask(self, entity: Entity, item: Item, *binding: object) -> Decision | None:
        """Return the owner's answer to exactly this item. Without one, raise it for the inbox."""
        inbox = self.inbox
        payload: Payload = {**item.payload, "subject": entity.top.id, "machine": inbox.machine}
        item = identified(replace(item, payload=payload), *binding)
        if item.slot in inbox.rejected:
            self.results.of(entity).ignored.append(
                Outcome(Verdict.IGNORE, Zone.NONE, item.entity, item.path, item.summary, False)
            )
            return None
        decision = inbox.decisions.get(item.id) if item.id not in inbox.decided else None
        if decision is None and item.confirmable and (inbox.yes or entity.top.id in inbox.trusted):
            decision = Decision(APPROVE, Route.YES)
        if decision is None:
            self.results.of(entity).raised.append(item)
        else:
            inbox.decided[item.id] = (item, decision)
        return decision

    def offer(self, item: Item, *binding: object) -> None:
        """Queue an item that is not asked again in later runs, but waits as it is."""
        if item.slot in self.inbox.rejected:
            self.did(Verdict.IGNORE, Zone.NONE, item.entity, item.path, item.summary)
        else:
            queue.enqueue(self.changes, identified(item, *binding))

    def did(self, verdict: Verdict, zone: Zone, entity: str, page: str, summary: str) -> None:
        """Add a line to the report."""
        outcome = Outcome(verdict, zone, entity, page, summary, verdict is not Verdict.IGNORE)
        self.results.outcomes.append(outcome)

    def warn(self, message: str) -> None:
        self.changes.warnings.append(message)


def _last_failure(vault_dir: VaultDir) -> dict[str, Any]:
    try:
        return dict(json.loads(vault_dir.read(FAILURE) or b"{}"))
    except (ValueError, TypeError):
        return {}

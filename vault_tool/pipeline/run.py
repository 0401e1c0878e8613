"""The state of one run: what it can see, what the owner decided, and what has come of it so far."""

import json
import platform
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.model.digests import digest
from vault_tool.model.facts import Evidence, FactKey, Statement
from vault_tool.model.items import APPROVE, Decision, Item
from vault_tool.model.report import Outcome
from vault_tool.model.terms import Route, Verdict, Zone
from vault_tool.sources.discover import Project, survey
from vault_tool.sources.presence import Presence
from vault_tool.sources.reader import SourceReader
from vault_tool.storage.layout import FAILURE
from vault_tool.storage.registers import RAW_SOURCE, SourceFolder, source_folders
from vault_tool.storage.vault_dir import VaultDir


@dataclass
class Entity:
    """An entity whose facts a run keeps. It may have no page yet."""

    id: str
    type: str
    title: str
    projects: list[Project] = field(default_factory=list)  # Several after a merge.
    moved: tuple[str, str] | None = None  # The project's old root and its new one.
    # The rest is filled in as it is scanned and promoted.
    statements: list[Statement] = field(default_factory=list)
    children: list["Entity"] = field(default_factory=list)
    source: str = ""  # For a decision, its record.
    parent: "Entity | None" = field(default=None, repr=False)
    files: set[str] = field(default_factory=set)  # The vault's files that its result depends on,
    cited: set[str] = field(default_factory=set)  # and the sources outside its projects.
    held: bool = False
    warnings: list[str] = field(default_factory=list)
    ignored: list[Outcome] = field(default_factory=list)
    raised: list[Item] = field(default_factory=list)

    @property
    def top(self) -> "Entity":
        return self.parent or self


class Run:
    def __init__(self, changes: ChangeSet, *, yes: bool) -> None:
        self.changes, self.vault_dir, self.lang, self.yes = changes, changes.vault_dir, changes.lang, yes
        self.survey = survey(self.vault_dir)
        self.reader, self.presence = SourceReader(self.vault_dir), Presence(self.vault_dir)
        self.waiting = {item.id: item for item in queue.waiting(changes)}
        self.waiting_on: defaultdict[str, list[Item]] = defaultdict(list)
        for item in self.waiting.values():
            self.waiting_on[item.payload.get("subject", "")].append(item)
        self.rejected = queue.rejected_slots(changes)
        self.decisions: dict[str, Decision] = {}
        self.decided: dict[str, tuple[Item, Decision]] = {}
        self.subjects: dict[str, Entity] = {}
        self.outcomes: list[Outcome] = []
        self.allowed = changes.allowed
        self.claims: defaultdict[str, list[Statement]] = defaultdict(list)  # Those that passed, by page id.
        self.failures = _last_failure(self.vault_dir)  # The subjects and items that made the last run fail.
        self.has_new_claims: set[str] = set()  # Subjects with new claims.
        self.mentionable: frozenset[str] = frozenset()  # The names that this pass seeks in prose.
        self.seeds = 0
        self.trusted: set[str] = set()  # Held subjects that the owner let through.
        self.created: set[str] = set()
        self.landed: set[Statement] = set()
        self.arrived: defaultdict[str, set[FactKey]] = defaultdict(set)
        self.departed: defaultdict[str, list[Statement]] = defaultdict(list)
        self.responsible: dict[str, str] = {}  # For each changed path, the subject or item that changed it.
        # Clones see different sources. Knowing who raised an item stops them from undoing each other.
        self.machine = digest(platform.node(), self.vault_dir.root, length=8)
        raw = SourceFolder(RAW_SOURCE, f"/{self.vault_dir.layout.raw}", None)
        self._folders: Mapping[str, SourceFolder] = {**source_folders(self.vault_dir), RAW_SOURCE: raw}

    def evidence(self, source: str, line: int, quote: str) -> Evidence:
        name, _, relative = source.partition("/")
        return Evidence(source, line, quote, self._folders[name].url(relative))

    def ask(self, subject: Entity, item: Item, *binding: object) -> Decision | None:
        """The owner's answer to exactly this item. Without one, the item waits."""
        payload = {**item.payload, "subject": subject.top.id, "machine": self.machine}
        item = identified(replace(item, payload=payload), *binding)
        if item.slot in self.rejected:
            subject.top.ignored.append(
                Outcome(Verdict.IGNORE, Zone.NONE, item.entity, item.path, item.summary, False)
            )
            return None
        decision = self.decisions.get(item.id) if item.id not in self.decided else None
        if decision is None and item.confirmable and (self.yes or subject.top.id in self.trusted):
            decision = Decision(APPROVE, Route.YES)
        if decision is None:
            subject.top.raised.append(item)
        else:
            self.decided[item.id] = (item, decision)
        return decision

    def offer(self, item: Item, *binding: object) -> None:
        """Queue an item that is not asked again in later runs, but waits as it is."""
        if item.slot in self.rejected:
            self.did(Verdict.IGNORE, Zone.NONE, item.entity, item.path, item.summary)
        else:
            queue.enqueue(self.changes, identified(item, *binding))

    def is_foreign(self, item: Item) -> bool:
        return bool(item.payload.get("machine", self.machine) != self.machine)

    def can_judge(self, source: str) -> bool:
        unreadable = any(f"{source}/".startswith(f"{name}/") for name in self.survey.unreadable)
        return not unreadable and self.presence.is_online(source)

    def is_gone(self, source: str) -> bool:
        return self.can_judge(source) and not self.reader.exists(source)

    def did(self, verdict: Verdict, zone: Zone, entity: str, page: str, summary: str) -> None:
        self.outcomes.append(Outcome(verdict, zone, entity, page, summary, verdict is not Verdict.IGNORE))

    def warn(self, message: str) -> None:
        self.changes.warnings.append(message)

    def offline(self) -> tuple[str, ...]:
        return Presence(self.vault_dir).offline()  # Afresh, since the run may have followed a moved project.


def _last_failure(vault_dir: VaultDir) -> dict[str, Any]:
    try:
        return dict(json.loads(vault_dir.read(FAILURE) or b"{}"))
    except (ValueError, TypeError):
        return {}

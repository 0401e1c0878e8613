"""Inbox items, their kinds, and the owner's decisions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from typing import Self, TypeVar, cast

from vault_tool.model import payloads
from vault_tool.model.facts import Statement
from vault_tool.model.payloads import Payload
from vault_tool.model.terms import Condition, Route, Verdict, Zone

APPROVE, REJECT = "approve", "reject"

PayloadType = TypeVar("PayloadType", bound=Payload)


class _Rule(Flag):
    NONE = 0
    ASKED_AGAIN = auto()
    CONFIRMABLE = auto()
    CORRECTABLE = auto()


class ItemKind(StrEnum):
    """The kinds of inbox item, each with its stored name, its payload and its rules.

    A kind that is not asked again has its handler in `pipeline/handlers.py`, apart from SELF.
    """

    payload_type: type
    _rules: _Rule

    # A new page, and a link to another page.
    CREATE = "create", Payload, _Rule.ASKED_AGAIN | _Rule.CONFIRMABLE | _Rule.CORRECTABLE
    LINK = "link", Payload, _Rule.ASKED_AGAIN | _Rule.CONFIRMABLE | _Rule.CORRECTABLE
    # A source that went back to an earlier version.
    OLDER = "older", Payload, _Rule.ASKED_AGAIN | _Rule.CORRECTABLE
    # Two values of one attribute.
    CONFLICT = "conflict", payloads.ConflictPayload, _Rule.ASKED_AGAIN | _Rule.CORRECTABLE
    # Facts whose source is gone.
    ARCHIVE = "archive", payloads.ArchivePayload, _Rule.ASKED_AGAIN
    # An entity that made a run fail, or whose page cannot be written.
    HELD = "held", payloads.HeldPayload, _Rule.ASKED_AGAIN
    # An agent's claim that failed a condition.
    CLAIM = "claim", payloads.ClaimPayload, _Rule.CORRECTABLE
    PRIVACY = "privacy", payloads.PrivacyPayload  # A value that looks sensitive.
    MERGE = "merge", payloads.MergePayload  # Two pages that may be one entity.
    GONE = "gone", payloads.MemoryPayload  # A project whose folder went, and whose page may be archived.
    DRAFT = "draft", payloads.DraftPayload  # A draft that would become a page.
    SKILL = "skill", payloads.SkillPayload  # A skill to install.
    CHANGE = "change", payloads.ChangePayload  # A page operation that waits for approval.
    CHALLENGE = "challenge", payloads.ChallengePayload  # A memory that disputes another.
    EVICT = "evict", payloads.MemoryPayload  # A memory that has faded from use.
    REVIEW = "review", payloads.ReviewPayload  # A page for the owner to vouch for.
    SELF = "self", payloads.SelfPayload  # Words for the self layer, which `wiki self approve` writes.

    def __new__(cls, value: str, payload_type: type = Payload, rules: _Rule = _Rule.NONE) -> Self:
        kind = str.__new__(cls, value)
        kind._value_, kind.payload_type, kind._rules = value, payload_type, rules
        return kind

    @classmethod
    def _missing_(cls, value: object) -> Self:
        """Give a kind that a later version stored no rules, so that its item is still listed."""
        kind = str.__new__(cls, value)
        kind._name_ = kind._value_ = str(value)
        kind.payload_type, kind._rules = Payload, _Rule.NONE
        return kind

    @property
    def asked_again(self) -> bool:
        """Whether every run asks it afresh. An answer then counts only if the question is the same."""
        return _Rule.ASKED_AGAIN in self._rules

    @property
    def confirmable(self) -> bool:
        """Whether `--yes` may approve items of this kind."""
        return _Rule.CONFIRMABLE in self._rules

    @property
    def correctable(self) -> bool:
        """Whether the owner may correct an item's values before approving it."""
        return _Rule.CORRECTABLE in self._rules

    def slot(self, *parts: str | int) -> str:
        """Build the slot that names one question of this kind."""
        return ":".join(map(str, (self, *parts)))

    def owns(self, slot: str) -> bool:
        """Whether the slot was built by this kind."""
        return slot.startswith(f"{self}:")


@dataclass(frozen=True)
class ItemLine:
    """One numbered line of an item."""

    statement: Statement
    group: str = ""  # A conflict's side, or the page that the line would go to.


@dataclass(frozen=True)
class Item:
    """One question for the owner. Its fields are stored by name."""

    id: str  # From the content that is shown, so an approval cannot outlive what it approved.
    kind: ItemKind
    slot: str  # The question being asked. It stays the same when the evidence changes; rejections keep it.
    verdict: Verdict
    zone: Zone
    entity: str
    summary: str
    path: str = ""
    failed: tuple[Condition, ...] = ()
    entries: tuple[ItemLine, ...] = ()
    choices: Mapping[str, str] = field(default_factory=lambda: {APPROVE: "", REJECT: ""})  # With captions.
    diff: str = ""
    payload: Payload = field(default_factory=Payload)

    @property
    def confirmable(self) -> bool:
        """Whether `--yes` may approve it."""
        return self.kind.confirmable and self.zone is Zone.YELLOW and not self.failed

    @property
    def routine(self) -> bool:
        """Whether it may be approved along with others: it passed its checks, and takes nothing away."""
        adds = self.verdict in (Verdict.CREATE, Verdict.LINK, Verdict.UPDATE) and APPROVE in self.choices
        kinds = (ItemKind.CREATE, ItemKind.LINK, ItemKind.DRAFT, ItemKind.CHANGE)
        return adds and self.kind in kinds and self.zone is Zone.YELLOW and not self.failed

    @property
    def brings(self) -> list[str]:
        """The titles of the further pages that approving a new page makes. Each can be left out."""
        if self.kind is not ItemKind.CREATE:
            return []
        children = (entry.group for entry in self.entries if entry.group)
        return list(dict.fromkeys([*self.payload.get("companions", ()), *children]))

    @property
    def slot_key(self) -> str:
        """The slot without its kind. For a new page, that is the page's id."""
        return self.slot.partition(":")[2]

    def needs_live_approval(self, choice: str = APPROVE) -> bool:
        """Whether the choice approves a red item, which neither a tick nor a batch of decisions can do."""
        return self.zone is Zone.RED and choice.startswith(APPROVE)

    def payload_as(self, payload_type: type[PayloadType]) -> PayloadType:
        """Return the payload as its kind's type, or as a type that this one extends."""
        if not payload_type.__annotations__.keys() <= self.kind.payload_type.__annotations__.keys():
            raise TypeError(f"An item of the kind {self.kind} has no {payload_type.__name__}.")
        return cast(PayloadType, self.payload)


@dataclass(frozen=True)
class Decision:
    """The owner's answer to one item, and the route by which it came."""

    choice: str
    route: Route
    remark: str = ""
    # New values by entry number, from 1. An empty value strikes the entry out.
    corrections: Mapping[int, str] = field(default_factory=dict)
    left_out: tuple[str, ...] = ()  # Those of `Item.brings` that are rejected.

    @property
    def approves(self) -> bool:
        return self.choice.startswith(APPROVE)

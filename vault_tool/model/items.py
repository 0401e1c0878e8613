"""What waits in the inbox, and what the owner answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from vault_tool.model.facts import Statement
from vault_tool.model.terms import Condition, Route, Verdict, Zone

APPROVE, REJECT = "approve", "reject"


@dataclass(frozen=True)
class ItemLine:
    """One numbered line of an item."""

    statement: Statement
    group: str = ""  # A conflict's side, or the page that the line would go to.


@dataclass(frozen=True)
class Item:
    id: str  # From the content that is shown, so an approval cannot outlive what it approved.
    kind: str  # Chooses the code that carries a decision out.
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
    payload: Mapping[str, Any] = field(default_factory=dict)

    @property
    def confirmable(self) -> bool:
        """Whether `--yes` may approve it."""
        return self.kind in ("create", "link") and self.zone is Zone.YELLOW and not self.failed


@dataclass(frozen=True)
class Decision:
    choice: str
    route: Route
    remark: str = ""
    # New values by entry number, from 1. An empty value strikes the entry out.
    corrections: Mapping[int, str] = field(default_factory=dict)

    @property
    def approves(self) -> bool:
        return self.choice.startswith(APPROVE)

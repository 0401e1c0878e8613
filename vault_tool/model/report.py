"""What a run of `wiki up` did."""

from dataclasses import dataclass, replace

from vault_tool.model.errors import Problem
from vault_tool.model.news import Change
from vault_tool.model.terms import Condition, Verdict, Zone


@dataclass(frozen=True)
class Outcome:
    """One verdict of a run, and whether it was applied."""

    verdict: Verdict
    zone: Zone
    entity: str
    page: str
    summary: str
    applied: bool  # False for what waits in the inbox, and for what is ignored.
    failed: tuple[Condition, ...] = ()
    reasons: tuple[str, ...] = ()  # Why each of those conditions failed.


@dataclass(frozen=True)
class DecisionResult:
    """What became of one of the owner's decisions."""

    item: str
    entity: str
    summary: str
    choice: str
    done: bool
    why: str  # Why it was not done.


@dataclass(frozen=True)
class DocumentGroup:
    """The documents of one kind."""

    kind: str
    meaning: str
    count: int
    files: tuple[str, ...]  # The first few.


@dataclass(frozen=True)
class Report:
    """The result of `wiki up`."""

    verdicts: dict[str, int]
    inbox: int
    commit: str | None
    rolled_back: bool
    run: str
    dry_run: bool
    projects: int
    changes: tuple[Outcome, ...]
    problems: tuple[Problem, ...]
    offline: tuple[str, ...]
    report: str | None  # The path of the written report.
    warnings: tuple[str, ...]
    documents: tuple[DocumentGroup, ...] = ()
    decisions: tuple[DecisionResult, ...] = ()
    highlights: tuple[Change, ...] = ()  # The changes that matter most, in that order.

    def warning_of(self, warnings: list[str]) -> "Report":
        """The same report, with these warnings before its own."""
        return replace(self, warnings=(*warnings, *self.warnings))

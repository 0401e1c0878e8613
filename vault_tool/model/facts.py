"""Facts, their evidence, and the findings that extractors make in one source file."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

# Who proposed a fact.
EXTRACTOR, AGENT, OWNER = "extractor", "agent", "owner"


@dataclass(frozen=True)
class Evidence:
    """The source file, line and verbatim quote that support a fact."""

    source: str  # `source-name/relative/path`
    line: int
    quote: str
    url: str
    place: str = field(default="", compare=False)  # In an office file: its page, sheet or slide.

    @property
    def where(self) -> str:
        """The file with the place or line, for display."""
        return f"{self.source} ({self.place})" if self.place else f"{self.source}:{self.line}"


class FactKey(NamedTuple):
    """What makes two facts on a page the same fact, however their values are spelled."""

    component: str
    attribute: str
    value: str


@lru_cache(maxsize=4096)
def fact_key(component: str, attribute: str, value: str) -> FactKey:
    from vault_tool.model.values import value_key  # A run with no change compares no values.

    return FactKey(component, attribute, value_key(attribute, value))


@dataclass(frozen=True)
class Statement:
    """What one source, or the owner, says about an entity."""

    component: str
    attribute: str
    value: str
    evidence: Evidence | None = None
    by: str = EXTRACTOR

    @cached_property
    def key(self) -> FactKey:
        return fact_key(self.component, self.attribute, self.value)

    @property
    def source(self) -> str:
        return self.evidence.source if self.evidence else ""


@dataclass(frozen=True)
class Fact:
    """A fact as readers get it. `status` is active, disputed, stale or history."""

    entity: str
    page: str
    component: str
    attribute: str
    value: str
    status: str
    label: str
    evidence: tuple[Evidence, ...]
    day: str | None = None  # When it happened, if it is from a dated document.


class Quote(NamedTuple):
    """A further line that a finding rests on, such as the property that holds its version."""

    source: str  # In the same file, or another of the project.
    line: int
    text: str


@dataclass(frozen=True)
class Finding:
    """An attribute and value that an extractor found, with its quote."""

    attribute: str
    value: str
    quote: str  # Verbatim, with "\n" between lines.
    line: int  # Where the quote starts, from 1.
    also: tuple[Quote, ...] = ()
    rank: int = 0  # Above 0, it is stated only if its project has room for it. The lowest come first.
    doubtful: bool = False  # The project does not bear it out, so it stays off the main page.


@dataclass(frozen=True)
class Reading:
    """Everything that an extractor found in one file."""

    findings: tuple[Finding, ...] = ()  # About the project or component that holds the file.
    complete: bool = False  # A manifest that parsed: what it does not list is really gone.
    releases: tuple[Finding, ...] = ()  # For the project's timeline page.
    decision_title: str = ""  # Set when the file is a decision record.
    decision: tuple[Finding, ...] = ()  # For that decision's page.
    error: str = ""  # Why the file could not be read or parsed. Its facts then stay as they are.

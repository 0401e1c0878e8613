"""What the extractors see in one source file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    attribute: str
    value: str
    quote: str  # Verbatim, with "\n" between lines.
    line: int  # Where the quote starts, from 1.


@dataclass(frozen=True)
class Reading:
    findings: tuple[Finding, ...] = ()  # About the project or component that holds the file.
    complete: bool = False  # A manifest that parsed: what it does not list is really gone.
    releases: tuple[Finding, ...] = ()  # For the project's timeline page.
    decision_title: str = ""  # Set when the file is a decision record.
    decision: tuple[Finding, ...] = ()  # For that decision's page.
    error: str = ""  # Why the file could not be read or parsed. Its facts then stay as they are.

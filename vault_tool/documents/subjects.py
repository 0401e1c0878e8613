"""What reading a document gives: its kind, its day, and the things that it is about."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from vault_tool.model.attributes import canonical
from vault_tool.sources.document import Span


class Kind(StrEnum):
    """What a document was taken for."""

    MINUTES = "minutes"
    PROJECT = "project"
    PERSON = "person"
    ORGANIZATION = "organization"
    DECISION = "decision"
    REGISTER = "register"  # A table with a row for each project, person or organisation.
    PROSE = "prose"
    DIARY = "diary"
    TEMPLATE = "template"
    CLIPPING = "clipping"
    LARGE_TABLE = "large-table"
    UNREADABLE = "unreadable"
    OTHER_FORMAT = "other-format"


class Value(NamedTuple):
    """A value under the writer's label, with the span of its quote."""

    label: str
    text: str
    span: Span

    @property
    def attribute(self) -> str:
        return canonical(self.label)


@dataclass
class Subject:
    """A meeting, project, person, organisation or decision, with what one document says of it."""

    type: str
    name: str
    values: list[Value] = field(default_factory=list)
    day: str = ""
    span: Span = (0, 0)  # Where its name stands; for a meeting, its part of the document.

    def texts(self, *attributes: str) -> list[str]:
        return [value.text for value in self.values if value.attribute in attributes]


class DocumentReading(NamedTuple):
    kind: Kind
    day: str = ""  # When it happened or was written, as YYYY-MM-DD.
    subjects: tuple[Subject, ...] = ()
    cause: str = ""  # Why it cannot be read.


def clean_label(label: str) -> str:
    """A label as an attribute's name can hold it: no brackets, marks or padding."""
    label = re.sub(r"[(（][^()（）]*+[)）]|(?<=[\u4e00-\u9fff])\s+(?=[\u4e00-\u9fff])", "", label)
    return " ".join(re.sub(r"[^\w/ -]|_", " ", label).split()).strip("/- ")

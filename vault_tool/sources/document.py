"""A source's text and the findings in it. A quote is always cut from the text, so it is always verbatim."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from vault_tool.model.facts import Finding

Span = tuple[int, int]


class Document:
    """A source file's text, and the findings that an extractor adds to it."""

    def __init__(self, text: str, id: str) -> None:
        self.text = text
        self.id = id
        self.name = id.rpartition("/")[2]
        self.findings: list[Finding] = []
        self.complete = True  # False when the file also says things in ways that cannot be read.
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def add(self, attribute: str, value: str, span: Span) -> None:
        """Record a finding, quoting the text at `span`. A blank value or quote is left out."""
        cut = self.text[span[0] : span[1]]
        start = span[1] - len(cut.lstrip())
        if cut.strip() and value.strip():
            line = bisect_right(self._starts, start)
            self.findings.append(Finding(attribute, " ".join(value.split()), cut.strip(), line))

    def narrowed(self, span: Span, part: str) -> Span:
        """Where `part` stands within a span, or the whole span if it is spelled otherwise there."""
        start = self.text.find(part, *span)
        return span if start < 0 else (start, start + len(part))

    def line_start(self, line: int) -> int:
        return self._starts[line - 1]


def lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line as (offset, line)."""
    start = 0
    for line in text.split("\n"):
        yield start, line
        start += len(line) + 1

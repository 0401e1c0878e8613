"""A document's text as Markdown, with the page, sheet or slide of each line."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg

TEXT_LIMIT = 10_000_000

_CONTROLS = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_BREAKS = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")


class Converted(NamedTuple):
    """Markdown text. `places` holds each line at which a new page, sheet row or slide starts."""

    text: str
    places: tuple[tuple[int, str], ...] = ()

    def place(self, line: int) -> str:
        """Where a line (from 1) stands in the file, such as "page 3". Empty if the format does not say."""
        at = bisect_right(self.places, line, key=lambda place: place[0])
        return self.places[at - 1][1] if at else ""


def clean(text: str) -> str:
    """Text with plain line ends and spaces, and without invisible characters."""
    return normalize("NFC", _CONTROLS.sub("", _BREAKS.sub("\n", text)).replace("\xa0", " "))


def one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", clean(text).strip())


def link(text: str, target: str) -> str:
    """A Markdown link, or the text alone if it already shows the target or the target is no web address."""
    if not text.strip() or not target.startswith(("http://", "https://")) or target.rstrip("/") in text:
        return text
    return f"[{text}]({target.replace(' ', '%20').replace(')', '%29')})"


def table_lines(rows: Sequence[Sequence[str]]) -> list[str]:
    """A pipe table: the first row, a rule, and one line for each other row. Empty columns are left out."""
    used = sorted({n for row in rows for n, cell in enumerate(row) if cell.strip()})
    lines, size = [], 0
    for row in rows:
        lines.append("| " + " | ".join(_cell(row[n]) if n < len(row) else "" for n in used) + " |")
        size += len(lines[-1])
        check_length(size)
    return [lines[0], "|" + " --- |" * len(used), *lines[1:]] if used else []


def _cell(text: str) -> str:
    parts = filter(None, map(str.strip, clean(text).split("\n")))
    return "<br>".join(parts).replace("|", "\\|")


def check_length(size: int) -> None:
    if size > TEXT_LIMIT:
        raise BadInput(msg("its text is longer than {text_limit:,} characters", text_limit=TEXT_LIMIT))


class Writer:
    """Collects a document's blocks. Each is recorded under the `place` that is set when it is added."""

    def __init__(self) -> None:
        self.place = ""
        self._lines: list[str] = []
        self._places: list[tuple[int, str]] = []
        self._size = 0
        self._in_list = False

    def paragraph(self, text: str, *, item: bool = False) -> None:
        """Add a block after a blank line. List items follow each other without one."""
        lines = [line.rstrip() for line in clean(text).split("\n") if line.strip()]
        if lines:
            self._separate(item)
            for line in lines:
                self._add(line)

    def heading(self, level: int, text: str) -> None:
        if text := one_line(text):
            self.paragraph(f"{'#' * min(level, 6)} {text}")

    def table(self, rows: Sequence[Sequence[str]], places: Sequence[str] = ()) -> None:
        """Add a table, with a place for each row if they differ."""
        if lines := table_lines(rows):
            self._separate(False)
        for n, line in enumerate(lines):
            if places:
                self.place = places[max(n - 1, 0)]
            self._add(line)

    def result(self) -> Converted:
        return Converted("".join(f"{line}\n" for line in self._lines), tuple(self._places))

    def _separate(self, item: bool) -> None:
        if self._lines and not (item and self._in_list):
            self._lines.append("")
        self._in_list = item

    def _add(self, line: str) -> None:
        self._size += len(line) + 1
        check_length(self._size)
        self._lines.append(line)
        if self.place != (self._places[-1][1] if self._places else ""):
            self._places.append((len(self._lines), self.place))

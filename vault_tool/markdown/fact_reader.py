"""Reads a page's body into headings, fact lines, footnotes and other text, and names what it cannot read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from vault_tool.markdown import fact_syntax
from vault_tool.markdown.component_title import component_titled
from vault_tool.markdown.equivalence import LIST_MARKER
from vault_tool.markdown.fact_syntax import FACTS, HISTORY, RELATIONS, FactLine
from vault_tool.markdown.paragraphs import continued_lines, heading_of, split_lines, unwrapped
from vault_tool.markdown.structure import fence_after
from vault_tool.model.attributes import canonical, known
from vault_tool.model.facts import Evidence
from vault_tool.model.i18n import Phrase

SECTIONS = (FACTS, RELATIONS, HISTORY)
LEADS = ("description", "decision")  # The first of these is the page's opening line.
NARROWEST_WRAP = 40  # A formatter breaks no line that would have fitted in this many columns.

_SECTION_TITLED = {title.casefold(): name for name in SECTIONS for title in name}
# A formatter that knows no footnotes escapes them, and runs them together as one paragraph.
_RUN_ON = re.compile(r"(?<=\s)(?=\\?\[\^[\w-]{1,64}\\?\]:\s+\\?\[)")
_FIELD_LINE = re.compile(r"[ \t]*[^:：\[\]`<>#|]{1,80}(?:::(\s)?|(：：))")
_BROKEN_FIELD = re.compile(r"([\w-]{1,40})(?:: |：)")
_GENERATED_NAME = re.compile(r"[0-9a-f]{6,16}")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->")  # Stops at the next opening, to stay linear.


class Heading(NamedTuple):
    text: str
    level: int  # Counted as if the page's Facts heading were of level 2.
    title: str


@dataclass(eq=False)
class Definition:
    """A footnote's definition."""

    text: str
    ref: str
    remark: str = ""  # What the owner wrote beside the evidence.
    below: str = ""  # The lines that are indented under it.


Part = str | FactLine | Heading | Definition


class _Paragraph(NamedTuple):
    number: int  # Its first line in the file.
    lines: list[str]
    literal: bool = False  # Fenced code, or an HTML comment.


def section_titled(title: str) -> Phrase | None:
    return _SECTION_TITLED.get(title.strip("*_:： ").casefold())


class PageBody:
    """The parts of a body, whose texts add up to it."""

    def __init__(self, body: str, first_line: int) -> None:
        self.parts: list[Part] = []
        self.evidence: dict[str, Evidence] = {}
        self.open_fence = 0  # The line of a code block that is never closed, and so hides what follows.
        self._numbers: dict[FactLine, int] = {}
        self._others: list[tuple[int, str, Phrase | None, bool]] = []
        paragraphs = list(self._paragraphs(body, first_line))
        # Footnotes stand last, but a line cannot be split into values without knowing them.
        fixed = [None if p.literal else self._definition(p) or heading_of(p.lines) for p in paragraphs]
        levels = {h[0] for h in fixed if isinstance(h, tuple) and section_titled(h[1]) is FACTS}
        self.shift = min(levels) - 2 if levels and 2 not in levels and self.evidence else 0
        self._read(paragraphs, fixed)

    def _paragraphs(self, body: str, first_line: int) -> Iterator[_Paragraph]:
        continued, fence, comment = continued_lines(body), "", False
        found: list[_Paragraph] = []
        for at, text in enumerate(split_lines(body)):
            in_fence, fence = fence, fence_after(text.rstrip("\r\n"), fence)
            comment = comment or (not fence and text.lstrip(" ").startswith("<!--") and "-->" in body)
            if in_fence or fence or comment:
                self.open_fence = (self.open_fence or first_line + at) if fence else 0
                found.append(_Paragraph(first_line + at, [text], True))
                comment = comment and "-->" not in text
            elif found and not found[-1].literal and _continues(found[-1].lines, text, at in continued):
                found[-1].lines.append(text)
            else:
                found.append(_Paragraph(first_line + at, [text]))
        for paragraph in found:
            number, text = paragraph.number, "".join(paragraph.lines)
            if paragraph.literal or "\\]:" not in text:
                yield paragraph
                continue
            for piece in _RUN_ON.split(text):
                yield _Paragraph(number, split_lines(piece))
                number += piece.count("\n")

    def _definition(self, paragraph: _Paragraph) -> Definition | None:
        if not (opening := fact_syntax.DEFINITION.match(paragraph.lines[0])):
            return None
        definition = Definition("".join(paragraph.lines), opening[1])
        rest = unwrapped([paragraph.lines[0][opening.end() :], *paragraph.lines[1:]]).strip()
        if cited := fact_syntax.split_citation(rest, definition.ref):
            self.evidence[definition.ref], definition.remark = cited
        return definition

    def _read(self, paragraphs: list[_Paragraph], fixed: list[Definition | tuple[int, str] | None]) -> None:
        section: Phrase | None = None
        component, lead = "", True
        listed: FactLine | None = None  # A line with no value, whose values are the items under it.
        for paragraph, read in zip(paragraphs, fixed, strict=True):
            text = "".join(paragraph.lines)
            if isinstance(read, Definition):
                self.parts.append(read)
                continue
            line = unwrapped(paragraph.lines)
            if listed and line.strip() and _indent(line) <= _indent(listed.opening):
                listed = None
            if read:
                level, title = read[0] - self.shift, read[1]
                if level <= 2:
                    section, component = section_titled(title), ""
                    lead = lead and read[0] == 1 and not section
                elif level == 3 and section is FACTS:
                    component = component_titled(title)
                self.parts.append(Heading(text, level, title))
                self._others.append((paragraph.number, line, None, False))
            elif not paragraph.literal and (found := self._fact_line(line, section, component, lead, listed)):
                found.ending = text[len(text.rstrip("\r\n")) :]
                if len(paragraph.lines) > 1:
                    found.wrapped = (line + found.ending, text)
                self._numbers[found] = paragraph.number
                self.parts.append(found)
            elif line.strip():
                if section in (FACTS, RELATIONS) and (empty := fact_syntax.parse_opening(line, component)):
                    listed = empty
                else:
                    self._others.append((paragraph.number, line, section, paragraph.literal))
                self._add_text(text)
            else:
                self.parts.append(text)

    def _fact_line(
        self, line: str, section: Phrase | None, component: str, lead: bool, listed: FactLine | None
    ) -> FactLine | None:
        if not line:
            return None
        if section is HISTORY:
            return fact_syntax.parse_history(line, self.evidence)
        fact_line = fact_syntax.parse_fact(line, component, self.evidence)
        if fact_line is None and listed and (marker := LIST_MARKER.match(line)):
            item = FactLine(component, listed.attribute, marker[0])
            return fact_syntax.with_values(item, line[marker.end() :], self.evidence)
        if fact_line is None or section is not None:
            return fact_line
        # Elsewhere `a:: b` is the owner's own Dataview field, unless it is a fact that they moved there.
        return fact_line if fact_line.values[0].refs or (lead and fact_line.attribute in LEADS) else None

    def _add_text(self, text: str) -> None:
        """Add the owner's text. What is indented under a fact or a footnote belongs to it."""
        at = len(self.parts)
        while at and isinstance(blank := self.parts[at - 1], str) and not blank.strip():
            at -= 1
        above = self.parts[at - 1] if at else None
        if isinstance(above, FactLine | Definition) and _indent(text) > 1 + _indent(
            above.opening if isinstance(above, FactLine) else ""
        ):
            above.below += "".join(map(str, self.parts[at:])) + text
            del self.parts[at:]
        else:
            self.parts.append(text)

    def unreadable(self) -> list[tuple[int, str]]:
        """The lines that look like a fact or its evidence and are not read as one, by number."""
        used = {ref for line in self._numbers for fact in line.values for ref in fact.refs}
        defined = {part.ref: part.text for part in self.parts if isinstance(part, Definition)}

        def hides_a_value(text: str) -> bool:
            refs = fact_syntax.REFERENCE.findall(_COMMENT.sub("", text))
            return any(ref in self.evidence and ref not in used for ref in refs)

        def lacks_evidence(ref: str) -> bool:
            ours = _GENERATED_NAME.fullmatch(ref) or "file:///" in defined.get(ref, "")
            return bool(ours) and ref not in self.evidence and '"cited:' not in defined.get(ref, "")

        found = {
            number: line.opening + line.values[0].markdown
            for line, number in self._numbers.items()
            if hides_a_value("".join([*(fact.remark for fact in line.values), line.remark]))
            or any(lacks_evidence(ref) for fact in line.values for ref in fact.refs)
        }
        for number, text, section, literal in self._others:
            marker = None if literal else LIST_MARKER.match(text)
            broken = marker and not _indent(text) and _is_broken_field(text[marker.end() :])
            cites = marker and any(ref in self.evidence for ref in fact_syntax.REFERENCE.findall(text))
            if (section is FACTS and (broken or (cites and not _indent(text)))) or (
                (section or "::" in text) and hides_a_value(text)
            ):
                found[number] = text
        return sorted(found.items())


def _is_broken_field(item: str) -> bool:
    """Whether a list item that is no fact was meant as one. Any other is the owner's remark."""
    named = _BROKEN_FIELD.match(item)
    return (
        "::" in item
        or "：：" in item
        or bool(named and (name := canonical(named[1])) != "note" and known(name))
    )


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _continues(above: list[str], line: str, same_paragraph: bool) -> bool:
    """Whether a line belongs to the fact or footnote above it. One paragraph may hold several of them."""
    if fact_syntax.DEFINITION.match(line):
        return False
    if opening := fact_syntax.DEFINITION.match(above[0]):
        bare = len(above) == 1 and not above[0][opening.end() :].strip()
        return same_paragraph or (bare and _indent(line) > 0 and bool(line.strip()))
    if not same_paragraph:
        return False
    first, field = _FIELD_LINE.match(above[0]), _FIELD_LINE.match(line)
    if field and (field.lastindex or (first and not first.lastindex)):
        return False
    # Nothing marks the end of a value without a footnote, so a break that no formatter made ends it.
    if not first or len(above) > 1 or "[" in above[0] + line or not above[0][first.end() :].strip():
        return True
    joined = above[0] + line.strip()
    return len(joined) + sum(not mark.isascii() for mark in joined) > NARROWEST_WRAP

"""Places new lines on a page of facts: in their section, under their component, in reading order."""

from collections.abc import Iterator

from vault_tool.markdown import fact_syntax
from vault_tool.markdown.component_outline import ComponentOutline
from vault_tool.markdown.equivalence import LIST_MARKER
from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_reader import (
    SECTIONS,
    Definition,
    Heading,
    PageBody,
    Part,
    section_titled,
)
from vault_tool.markdown.fact_syntax import FACTS, HISTORY, RELATIONS, FactLine
from vault_tool.markdown.sections import newline_of
from vault_tool.model.attributes import rank
from vault_tool.model.i18n import Phrase

# Long lists share a line.
_COMPACT = {
    "attendee",
    "absent",
    "member",
    "dependency",
    "optional-dependency",
    "dev-dependency",
    "author",
    "maintainer",
    "framework",
    "language",
    "mentions",
}


class FactPageLines:
    """A page's header and the parts of its body, with the ways to find a place among them and to fill it."""

    def __init__(self, text: str, body_start: int, lang: str) -> None:
        self.lang = lang
        self._newline = newline_of(text)
        self._header = text[:body_start]
        self._body = PageBody(text[body_start:], self._header.count("\n") + 1)
        self._lines = self._body.parts
        # The line last added for each attribute, and to History: the next one follows it without a search.
        self._latest: dict[tuple[str, str] | None, FactLine] = {}
        self._outline: ComponentOutline | None = None

    def _text_of(self, line: Part) -> str:
        if isinstance(line, FactLine):
            return (line.render(self.lang) if line.values else line.opening + line.ending) + line.below
        if isinstance(line, Definition):
            return line.text + line.below
        return line if isinstance(line, str) else line.text

    def _fact_lines(self, span: range) -> Iterator[tuple[int, FactLine]]:
        return ((at, fact_line) for at in span if isinstance(fact_line := self._lines[at], FactLine))

    def _fact_line_for(self, component: str, attribute: str) -> FactLine:
        latest = self._latest.get((component, attribute))
        if not latest or not latest.values or not latest.values[-1].refs:
            latest = self._find_fact_line(component, attribute)
        elif attribute not in _COMPACT:
            at = self._lines.index(latest) + 1
            latest = FactLine(component, attribute, fact_syntax.fact_opening(attribute, self.lang))
            self._insert(at, latest)
        self._latest[component, attribute] = latest
        return latest

    def _find_fact_line(self, component: str, attribute: str) -> FactLine:
        span = self._section(RELATIONS) if attribute == "mentions" else self._component(component)
        fact_lines = list(self._fact_lines(span))
        shared = [
            fact_line
            for _, fact_line in fact_lines
            if fact_line.attribute == attribute and fact_line.values[-1].refs
        ]
        if shared and attribute in _COMPACT:
            return shared[-1]
        fact_line = FactLine(component, attribute, fact_syntax.fact_opening(attribute, self.lang))
        self._place(span, fact_line)
        return fact_line

    def _place(self, span: range, fact_line: FactLine) -> None:
        """Insert a line where its attribute belongs in the reading order."""
        place = rank(fact_line.attribute)
        later = next((at for at, other in self._fact_lines(span) if rank(other.attribute) > place), None)
        if later is None:
            self._append(span, fact_line)
            return
        found = self._lines[later]
        if isinstance(found, FactLine) and "::" not in found.opening:  # An item under an empty `attribute::`.
            later = next((at for at in range(later, 0, -1) if "::" in self._text_of(self._lines[at])), later)
        self._insert(later, fact_line)

    def _until(self, start: int, level: int) -> range:
        """From `start` to the next heading of that level or above, or to the footnotes."""
        for at in range(start, len(self._lines)):
            line = self._lines[at]
            if isinstance(line, Definition) or (isinstance(line, Heading) and 1 < line.level <= level):
                return range(start, at)
        return range(start, len(self._lines))

    def _lead(self) -> range:
        return self._until(0, 2)

    def _headings(self, level: int) -> Iterator[tuple[int, str]]:
        return (
            (at, x.title) for at, x in enumerate(self._lines) if isinstance(x, Heading) and x.level == level
        )

    def _section(self, name: Phrase) -> range:
        known = {section_titled(title): at for at, title in reversed(list(self._headings(2)))}
        if name not in known:
            later = [known[other] for other in SECTIONS[SECTIONS.index(name) + 1 :] if other in known]
            last = max((at for at, _ in self._headings(2)), default=-1)
            known[name] = self._heading(
                min(later, default=self._until(last + 1, 2).stop), 2, name.say(self.lang)
            )
        return self._until(known[name] + 1, 2)

    def _component(self, component: str) -> range:
        if not self._outline or self._outline.lines is not self._lines:
            facts = self._section(FACTS)
            self._outline = ComponentOutline(self._lines, facts)
        outline = self._outline
        if not component:
            return self._until(outline.facts.start, 3)
        if (at := outline.heading_of(component)) is None:
            at = self._heading(outline.facts.stop, 3, inert(component))
        return self._until(at + 1, 3)

    def _heading(self, at: int, level: int, title: str) -> int:
        marks = "#" * (level + self._body.shift)
        return self._insert(at, Heading(f"{marks} {title}{self._newline}", level, title), apart=True)

    def _append(self, span: range, fact_line: FactLine) -> None:
        last = next((at for at in reversed(span) if self._text_of(self._lines[at]).strip()), span.start - 1)
        above = self._text_of(self._lines[last])
        listed = LIST_MARKER.match(above) or above.startswith((" ", "\t"))
        self._insert(last + 1, fact_line, apart=not listed)

    def _insert(self, at: int, line: FactLine | Heading | Definition, *, apart: bool = False) -> int:
        """Insert a line, with blank lines around it if `apart`, and return where it stands."""
        if isinstance(line, FactLine):
            line.ending = self._newline
        above = self._text_of(self._lines[at - 1]) if at else self._header
        below = self._text_of(self._lines[at]) if apart and at < len(self._lines) else ""
        before = [self._newline] * (
            (not above.endswith("\n") and bool(above)) + (apart and bool(above.strip()))
        )
        after = [self._newline] * (apart and bool(below.strip()))
        self._lines[at:at] = [*before, line, *after]
        if isinstance(line, Definition) or (isinstance(line, Heading) and line.level != 3):
            self._outline = None  # It may end the section.
        elif self._outline:
            self._outline.shift(at, len(before) + 1 + len(after))
            if at + len(before) in self._outline.facts:
                self._outline.note(at + len(before))
        return at + len(before)

    def _add_to_history(self, fact_line: FactLine) -> None:
        if (latest := self._latest.get(None)) and latest.values:
            self._insert(self._lines.index(latest) + 1, fact_line)
        else:
            self._append(self._section(HISTORY), fact_line)
        self._latest[None] = fact_line

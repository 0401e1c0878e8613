"""Reads and edits the facts on a page. Changes are spliced in, and every other line keeps its bytes."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vault_tool.markdown import fact_syntax
from vault_tool.markdown.escape import inert, plain
from vault_tool.markdown.fact_syntax import FACTS, HISTORY, RELATIONS, FactLine, FactValue
from vault_tool.markdown.header import read_header
from vault_tool.markdown.sections import newline_of
from vault_tool.markdown.structure import fence_after, parse_heading
from vault_tool.model.attributes import rank
from vault_tool.model.digests import digest
from vault_tool.model.facts import Evidence
from vault_tool.model.i18n import Phrase
from vault_tool.model.terms import Mark

_SECTIONS = (FACTS, RELATIONS, HISTORY)
_LEADS = ("description", "decision")  # The first of these is the page's opening line.
# Long lists share a line.
_COMPACT = {
    "dependency",
    "optional-dependency",
    "dev-dependency",
    "author",
    "maintainer",
    "framework",
    "language",
    "mentions",
}


class _Heading(NamedTuple):
    text: str
    level: int
    title: str


class _Definition(NamedTuple):
    text: str
    ref: str


class FactPage:
    """A page's lines, with its facts and evidence parsed for editing. `text` renders it again."""

    def __init__(self, text: str, lang: str = "en") -> None:
        self.lang = lang
        self._newline = newline_of(text)
        start = read_header(text).body_start
        self._header = text[:start]
        self._lines: list[str | FactLine | _Heading | _Definition] = []
        self._released: set[str] = set()
        self._added: list[str] = []
        self.evidence: dict[str, Evidence] = {}
        self.unparsed: list[tuple[int, str]] = []  # Lines under Facts that are not facts, by number.
        self.open_fence = 0  # The line of a code block that is never closed, and so hides what follows.
        self._read(re.findall(r"[^\n]*\n|[^\n]+", text[start:]))
        self._refs = {evidence: ref for ref, evidence in self.evidence.items()}
        self._taken = {line.ref for line in self._lines if isinstance(line, _Definition)}

    def _read(self, lines: list[str]) -> None:
        section: Phrase | None = None
        component, fence, lead = "", "", True
        for number, text in enumerate(lines, self._header.count("\n") + 1):
            line = text.rstrip("\r\n")
            in_fence, fence = fence, fence_after(line, fence)
            if in_fence or fence:
                self.open_fence = (self.open_fence or number) if fence else 0
                self._lines.append(text)
            elif heading := parse_heading(line):
                level, title = heading
                if level <= 2:
                    section, component = _section_titled(title), ""
                    lead = lead and level == 1
                elif level == 3 and section is FACTS:
                    component = plain(title)
                self._lines.append(_Heading(text, level, title))
            elif definition := fact_syntax.DEFINITION.match(line):
                if cited := fact_syntax.parse_citation(line[definition.end() :]):
                    self.evidence[definition[1]] = cited
                self._lines.append(_Definition(text, definition[1]))
            elif fact_line := _fact_line(line, section, component, lead):
                fact_line.ending = text[len(line) :]
                self._lines.append(fact_line)
            else:
                if section is FACTS and line.startswith(("- ", "* ", "+ ")):
                    self.unparsed.append((number, line))
                self._lines.append(text)

    def values(self, *, past: bool = False) -> list[FactValue]:
        """The page's current values, or with `past` those under History."""
        return [
            fact
            for fact_line in self._lines
            if isinstance(fact_line, FactLine) and fact_line.past == past
            for fact in fact_line.values
        ]

    def cited(self, fact: FactValue) -> list[Evidence]:
        return [self.evidence[ref] for ref in fact.refs if ref in self.evidence]

    def add(self, component: str, attribute: str, markdown: str, marks: Iterable[Mark] = ()) -> FactValue:
        """Add a value in its section, on a shared line if the attribute is a long list."""
        if attribute in _LEADS and not component and not any(self._fact_lines(self._lead())):
            fact_line = FactLine("", attribute, fact_syntax.fact_opening(attribute, self.lang, bullet=False))
            first = self._lines[0] if self._lines else None
            self._insert(int(isinstance(first, _Heading) and first.level == 1), fact_line, apart=True)
        else:
            fact_line = self._fact_line_for(component, attribute)
        if fact_line.values and not fact_line.values[-1].separator:
            fact_line.values[-1].separator = ", "
        fact_line.values.append(FactValue(fact_line, markdown, [], list(marks)))
        return fact_line.values[-1]

    def cite(self, fact: FactValue, evidence: Evidence) -> None:
        """Attach evidence to a value, as a footnote."""
        if evidence not in self._refs:
            name = digest(evidence.source, evidence.quote, evidence.line)
            ref = next(name[:size] for size in range(6, 17) if name[:size] not in self._taken)
            self._taken.add(ref)
            self._added.append(ref)
            self._refs[evidence], self.evidence[ref] = ref, evidence
        if self._refs[evidence] not in fact.refs:
            fact.refs.append(self._refs[evidence])
            fact.written = ""

    def uncite(self, fact: FactValue, source: str) -> None:
        """Remove a value's footnotes that cite this source."""
        for ref in [ref for ref in fact.refs if ref in self.evidence and self.evidence[ref].source == source]:
            fact.refs.remove(ref)
            fact.written = ""
            self._released.add(ref)

    def mark(self, fact: FactValue, mark: Mark, on: bool) -> None:
        if (mark in fact.marks) != on:
            fact.marks = [m for m in Mark if (on if m is mark else m in fact.marks)]
            fact.written = ""

    def remove(self, fact: FactValue) -> None:
        fact_line = fact.line
        fact_line.values.remove(fact)
        self._released.update(fact.refs)
        if not fact_line.values:
            at = self._lines.index(fact_line)
            self._lines[at : at + 1] = (
                [f"-{fact_line.remark}{fact_line.ending}"] if fact_line.remark.strip() else []
            )

    def retire(self, fact: FactValue, day: str) -> None:
        """Move a value to History, with its evidence and whatever the owner wrote beside it."""
        old = fact.line
        opening = fact_syntax.history_opening(day, old.component, old.attribute, self.lang)
        fact_line = FactLine(old.component, old.attribute, opening, past=True)
        if len(old.values) == 1:
            fact_line.remark, old.remark = old.remark, ""
        fact_line.values.append(
            FactValue(fact_line, inert(fact.value) if fact.refs else fact.markdown, list(fact.refs), [])
        )
        self.remove(fact)
        self._append(self._section(HISTORY), fact_line)

    def take(self, fact: FactValue) -> FactValue:
        """Add another page's value, without its evidence."""
        old = fact.line
        if not old.past:
            return self.add(old.component, old.attribute, fact.markdown, fact.marks)
        fact_line = FactLine(old.component, old.attribute, old.opening, past=True)
        fact_line.values.append(FactValue(fact_line, fact.markdown, [], []))
        self._append(self._section(HISTORY), fact_line)
        return fact_line.values[0]

    def prose(self) -> str:
        """The body without our own headings, for a page whose facts were all taken."""
        self.text()
        kept, section = [], None
        for line in self._lines:
            if isinstance(line, _Heading) and line.level <= 2:
                section = _section_titled(line.title)
            if not (isinstance(line, _Heading) and section):
                kept.append(self._text_of(line))
        return re.sub(r"(\r?\n){3,}", r"\1\1", "".join(kept))

    def without_clashing_footnotes(self, text: str) -> str:
        """Another page's text, with new names for the footnotes that this page has too."""
        suffix = digest(text, length=4)
        return fact_syntax.REFERENCE.sub(
            lambda ref: f"[^{ref[1]}-{suffix}]" if ref[1] in self._taken else ref[0], text
        )

    def text(self) -> str:
        """Render the page, adding the new footnotes and dropping those that were left unused."""
        used = set(fact_syntax.REFERENCE.findall("".join(self._rendered(definitions=False))))
        gone = self._released - used
        self._lines = [x for x in self._lines if not (isinstance(x, _Definition) and x.ref in gone)]
        defined = [at for at, line in enumerate(self._lines) if isinstance(line, _Definition)]
        at = defined[-1] + 1 if defined else len(self._lines)
        for count, ref in enumerate(ref for ref in self._added if ref in used):
            line = f"[^{ref}]: {fact_syntax.citation(self.evidence[ref])}{self._newline}"
            at = self._insert(at, _Definition(line, ref), apart=not defined and not count) + 1
        for ref in gone | (set(self._added) - used):
            if ref in self.evidence:
                self._refs.pop(self.evidence.pop(ref), None)
        self._added, self._released = [], set()
        return self._header + "".join(self._rendered())

    def _rendered(self, *, definitions: bool = True) -> Iterator[str]:
        for line in self._lines:
            if definitions or not isinstance(line, _Definition):
                yield self._text_of(line)

    def _text_of(self, line: str | FactLine | _Heading | _Definition) -> str:
        if isinstance(line, FactLine):
            return line.render(self.lang) if line.values else line.opening + line.ending
        return line if isinstance(line, str) else line.text

    def _fact_lines(self, span: range) -> Iterator[tuple[int, FactLine]]:
        return ((at, fact_line) for at in span if isinstance(fact_line := self._lines[at], FactLine))

    def _fact_line_for(self, component: str, attribute: str) -> FactLine:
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
        later = next((at for at, other in fact_lines if rank(other.attribute) > rank(attribute)), None)
        if later is None:
            self._append(span, fact_line)
        else:
            self._insert(later, fact_line)
        return fact_line

    def _until(self, start: int, level: int) -> range:
        """From `start` to the next heading of that level or above, or to the footnotes."""
        for at in range(start, len(self._lines)):
            line = self._lines[at]
            if isinstance(line, _Definition) or (isinstance(line, _Heading) and 1 < line.level <= level):
                return range(start, at)
        return range(start, len(self._lines))

    def _lead(self) -> range:
        return self._until(0, 2)

    def _headings(self, level: int) -> Iterator[tuple[int, str]]:
        return (
            (at, x.title) for at, x in enumerate(self._lines) if isinstance(x, _Heading) and x.level == level
        )

    def _section(self, name: Phrase) -> range:
        known = {_section_titled(title): at for at, title in reversed(list(self._headings(2)))}
        if name not in known:
            later = [known[other] for other in _SECTIONS[_SECTIONS.index(name) + 1 :] if other in known]
            last = max((at for at, _ in self._headings(2)), default=-1)
            known[name] = self._heading(
                min(later, default=self._until(last + 1, 2).stop), 2, name.say(self.lang)
            )
        return self._until(known[name] + 1, 2)

    def _component(self, component: str) -> range:
        facts = self._section(FACTS)
        if not component:
            return self._until(facts.start, 3)
        at = next((at for at, title in self._headings(3) if at in facts and plain(title) == component), None)
        return self._until((self._heading(facts.stop, 3, inert(component)) if at is None else at) + 1, 3)

    def _heading(self, at: int, level: int, title: str) -> int:
        return self._insert(at, _Heading(f"{'#' * level} {title}{self._newline}", level, title), apart=True)

    def _append(self, span: range, fact_line: FactLine) -> None:
        last = next((at for at in reversed(span) if self._text_of(self._lines[at]).strip()), span.start - 1)
        listed = self._text_of(self._lines[last]).startswith(("-", "*", "+", " ", "\t"))
        self._insert(last + 1, fact_line, apart=not listed)

    def _insert(self, at: int, line: FactLine | _Heading | _Definition, *, apart: bool = False) -> int:
        """Insert a line, with blank lines around it if `apart`, and return where it stands."""
        if isinstance(line, FactLine):
            line.ending = self._newline
        above = self._text_of(self._lines[at - 1]) if at else self._header
        below = self._text_of(self._lines[at]) if at < len(self._lines) else ""
        before = [self._newline] * (
            (not above.endswith("\n") and bool(above)) + (apart and bool(above.strip()))
        )
        after = [self._newline] * (apart and bool(below.strip()))
        self._lines[at:at] = [*before, line, *after]
        return at + len(before)


def _section_titled(title: str) -> Phrase | None:
    return next((name for name in _SECTIONS if title.casefold() in (name.en.casefold(), name.zh)), None)


def _fact_line(line: str, section: Phrase | None, component: str, lead: bool) -> FactLine | None:
    if section is HISTORY:
        return fact_syntax.parse_history(line)
    fact_line = fact_syntax.parse_fact(line, component)
    if fact_line is None or section is not None:
        return fact_line
    # Elsewhere `a:: b` is the owner's own Dataview field, unless it is a fact that they moved there.
    return fact_line if fact_line.values[0].refs or (lead and fact_line.attribute in _LEADS) else None

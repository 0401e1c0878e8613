"""Reads and edits the facts on a page. Changes are spliced in, and every other line keeps its bytes."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping

from vault_tool.markdown import fact_syntax
from vault_tool.markdown.component_title import component_titled
from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_page_lines import FactPageLines
from vault_tool.markdown.fact_reader import (
    LEADS,
    Definition,
    Heading,
    Part,
    section_titled,
)
from vault_tool.markdown.fact_syntax import FACTS, HISTORY, RELATIONS, FactLine, FactValue
from vault_tool.markdown.header import read_header
from vault_tool.markdown.sections import newline_of
from vault_tool.markdown.written_values import Written, recognise
from vault_tool.model.digests import digest
from vault_tool.model.facts import Evidence
from vault_tool.model.i18n import Phrase
from vault_tool.model.terms import Mark


class FactPage(FactPageLines):
    """A page's lines, with its facts and evidence parsed for editing. `text` renders it again.

    `written` are the ledger's facts. With them, a value is known again under a heading that was
    changed, respaced, or with a remark before its footnote.
    """

    def __init__(self, text: str, lang: str = "en", written: Iterable[Written] = ()) -> None:
        header = read_header(text)
        super().__init__(text, header.body_start, lang)
        self._leads = () if header.text("type") == "meeting" else LEADS  # Its decisions are equals.
        self._released: set[str] = set()
        self._added: list[str] = []
        self.evidence = self._body.evidence
        self.open_fence = self._body.open_fence
        self.unparsed = self._body.unreadable()  # Lines that look like facts and are not read, by number.
        self._refs = {evidence: ref for ref, evidence in self.evidence.items()}
        self._taken = {line.ref for line in self._lines if isinstance(line, Definition)}
        if written:
            recognise(self.values(), written)

    def values(self, *, past: bool = False) -> list[FactValue]:
        """The page's current values, or with `past` those under History."""
        return [
            fact
            for fact_line in self._lines
            if isinstance(fact_line, FactLine) and fact_line.past == past
            for fact in fact_line.values
        ]

    def fact_lines(self, *, in_place: bool = False) -> list[FactLine]:
        """Every line of facts or history. With `in_place`, only those in their own sections."""
        section, lines = None, []
        for line in self._lines:
            if isinstance(line, Heading) and line.level <= 2:
                section = section_titled(line.title)
            elif isinstance(line, FactLine):
                own = RELATIONS if line.attribute == "mentions" else FACTS
                lines += [line] if not in_place or section in (own, HISTORY) else []
        return lines

    def cited(self, fact: FactValue) -> list[Evidence]:
        return [self.evidence[ref] for ref in fact.refs if ref in self.evidence]

    def add(self, component: str, attribute: str, markdown: str, marks: Iterable[Mark] = ()) -> FactValue:
        """Add a value in its section, on a shared line if the attribute is a long list."""
        if attribute in self._leads and not component and not any(self._fact_lines(self._lead())):
            fact_line = FactLine("", attribute, fact_syntax.fact_opening(attribute, self.lang, bullet=False))
            first = self._lines[0] if self._lines else None
            self._insert(int(isinstance(first, Heading) and first.level == 1), fact_line, apart=True)
        else:
            fact_line = self._fact_line_for(component, attribute)
        if fact_line.values and not fact_line.values[-1].separator:
            fact_line.values[-1].separator = ", "
        fact_line.values.append(FactValue(fact_line, markdown, [], list(marks)))
        return fact_line.values[-1]

    def leading(self) -> FactValue | None:
        """The value on the page's opening line."""
        return next((fact for _, line in self._fact_lines(self._lead()) for fact in line.values), None)

    def swap(self, first: FactValue, second: FactValue) -> None:
        """Let two values of one attribute change lines."""
        a, b = first.line, second.line
        a.values[a.values.index(first)], b.values[b.values.index(second)] = second, first
        first.line, second.line = b, a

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
        """Take a value off the page. What the owner wrote beside or under it stays."""
        fact_line = fact.line
        fact_line.values.remove(fact)
        fact_line.remark += fact.remark
        self._released.update(fact.refs)
        if not fact_line.values:
            at, remark = self._lines.index(fact_line), fact_line.remark.strip(" \t,，")
            left = f"- {remark}{fact_line.ending}{fact_line.below}" if remark else _dedented(fact_line.below)
            self._lines[at : at + 1] = [left] if left else []
            if self._outline and not left:
                self._outline.shift(at + 1, -1)

    def retire(self, fact: FactValue, day: str) -> FactLine:
        """Move a value to History, with its evidence and whatever the owner wrote beside or under it."""
        old = fact.line
        opening = fact_syntax.history_opening(day, old.component, old.attribute, self.lang)
        fact_line = FactLine(old.component, old.attribute, opening, past=True, remark=fact.remark)
        fact.remark = ""
        if len(old.values) == 1:
            fact_line.remark += old.remark
            below = old.below if old.below.endswith("\n") or not old.below else old.below + self._newline
            fact_line.below, old.remark, old.below = textwrap.indent(_dedented(below), "  "), "", ""
        fact_line.values.append(
            FactValue(fact_line, inert(fact.value) if fact.refs else fact.markdown, list(fact.refs), [])
        )
        self.remove(fact)
        self._add_to_history(fact_line)
        return fact_line

    def ensure_section(self, name: Phrase) -> None:
        self._section(name)

    def rename_components(self, names: Mapping[str, str]) -> dict[str, str]:
        """Retitle components in place, unless the new name is in use. Returns those that were renamed."""
        facts = self._section(FACTS)
        titles = {component_titled(title): at for at, title in self._headings(3) if at in facts}
        names = {old: new for old, new in names.items() if old in titles and new not in titles}
        for old, new in names.items():
            text = f"{'#' * (3 + self._body.shift)} {inert(new)}{self._newline}"
            self._lines[titles[old]] = Heading(text, 3, inert(new))
        for _, fact_line in self._fact_lines(facts):
            if fact_line.component in names:
                fact_line.component = names[fact_line.component]
                for fact in fact_line.values:
                    fact.key = fact.key._replace(component=fact_line.component)
        self._latest.clear()
        self._outline = None
        return names

    def take(self, fact: FactValue) -> FactValue:
        """Add another page's value, without its evidence."""
        old = fact.line
        if not old.past:
            return self.add(old.component, old.attribute, fact.markdown, fact.marks)
        fact_line = FactLine(old.component, old.attribute, old.opening, past=True)
        fact_line.values.append(FactValue(fact_line, fact.markdown, [], []))
        self._add_to_history(fact_line)
        return fact_line.values[0]

    def prose(self) -> str:
        """The body without our own headings, for a page whose facts were all taken."""
        self.text()
        kept, section = [], None
        for line in self._lines:
            if isinstance(line, Heading) and line.level <= 2:
                section = section_titled(line.title)
            if not (isinstance(line, Heading) and section):
                kept.append(self._text_of(line))
        return re.sub(r"(\r?\n){3,}", r"\1\1", "".join(kept))

    def without_clashing_footnotes(self, text: str) -> str:
        """Another page's text, with new names for the footnotes that this page has too."""
        suffix = digest(text, length=4)

        def renamed(ref: re.Match[str]) -> str:
            return ref[0].replace(ref[1], f"{ref[1]}-{suffix}", 1) if ref[1] in self._taken else ref[0]

        return fact_syntax.REFERENCE.sub(renamed, text)

    def text(self) -> str:
        """Render the page, adding the new footnotes and dropping those that were left unused."""
        if self._added or self._released:
            self._update_footnotes()
        return self._header + "".join(self._rendered())

    def _update_footnotes(self) -> None:
        used = set(fact_syntax.REFERENCE.findall("".join(self._rendered(definitions=False))))
        gone = self._released - used
        self._drop_footnotes(gone)
        defined = [at for at, line in enumerate(self._lines) if isinstance(line, Definition)]
        at = defined[-1] + 1 if defined else len(self._lines)
        for count, ref in enumerate(ref for ref in self._added if ref in used):
            line = f"[^{ref}]: {fact_syntax.citation(self.evidence[ref])}{self._newline}"
            at = self._insert(at, Definition(line, ref), apart=not defined and not count) + 1
        for ref in gone | (set(self._added) - used):
            if ref in self.evidence:
                self._refs.pop(self.evidence.pop(ref), None)
        self._added, self._released = [], set()

    def markdown_parts(self) -> Iterator[tuple[Part, str]]:
        """Each part of the body with its text, for a reader that shows facts in its own way."""
        return ((line, self._text_of(line)) for line in self._lines)

    def _drop_footnotes(self, refs: set[str]) -> None:
        """Remove these footnotes' definitions. A remark in one stays, as a paragraph."""
        kept: list[Part] = []
        for line in self._lines:
            if not (isinstance(line, Definition) and line.ref in refs):
                kept.append(line)
                continue
            above = self._text_of(kept[-1]) if kept else "\n"
            if remark := (line.remark + self._newline + _dedented(line.below)).strip():
                gap = self._newline * ((not above.endswith("\n")) + bool(above.strip()))
                kept.append(f"{gap}{remark}{self._newline * 2}")
            elif line.text.endswith("\n") and not above.endswith("\n"):  # It ended a run-on paragraph.
                kept.append(self._newline)
        self._lines = kept

    def _rendered(self, *, definitions: bool = True) -> Iterator[str]:
        for line in self._lines:
            if definitions or not isinstance(line, Definition):
                yield self._text_of(line)


def _dedented(lines: str) -> str:
    """The lines without their common margin. `textwrap` would take a carriage return for text."""
    newline = newline_of(lines)
    return textwrap.dedent(lines.replace(newline, "\n")).replace("\n", newline)

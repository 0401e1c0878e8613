"""Sorts a page's fact lines, and moves them to another page. Each line keeps its bytes."""

from collections.abc import Iterable
from itertools import groupby, pairwise

from vault_tool.markdown import fact_syntax
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.fact_reader import Definition, Heading, Part, section_titled
from vault_tool.markdown.fact_syntax import FACTS, FactLine, FactValue
from vault_tool.model.attributes import rank


class MovablePage(FactPage):
    """A `FactPage` whose lines can be rearranged."""

    def sort(self) -> None:
        """Put each unbroken list of facts into reading order."""
        placed = set(self.fact_lines(in_place=True))

        def is_sortable(line: Part) -> bool:
            ours = isinstance(line, FactLine) and line in placed and not line.past and "::" in line.opening
            return ours and self._text_of(line).endswith("\n")

        self._lines = [
            line
            for sortable, lines in groupby(self._lines, is_sortable)
            for line in (sorted(lines, key=_rank) if sortable else lines)
        ]

    def weight(self, line: FactLine) -> int:
        """The characters that a line takes, with its footnotes."""
        cited = (evidence for fact in line.values for evidence in self.cited(fact))
        return len(self._text_of(line)) + sum(len(fact_syntax.citation(evidence)) for evidence in cited)

    def set_apart(self, facts: list[FactValue]) -> None:
        """Give some of a line's values a line of their own below it, unless the owner wrote on it."""
        old = facts[0].line
        if old.past or old.remark or old.below or old.wrapped[0] or any(fact.remark for fact in old.values):
            return
        new = FactLine(old.component, old.attribute, old.opening, values=facts)
        old.values = [fact for fact in old.values if fact not in facts]
        for fact in facts:
            fact.line = new
        self._insert(self._lines.index(old) + 1, new)

    def hand_over(self, lines: Iterable[FactLine], other: "MovablePage") -> list[FactLine]:
        """Move whole lines to another page, with their remarks and footnotes. Returns those that went.

        A line stays if one of its footnotes has a name that means something else there.
        """
        self.text()
        other.text()
        ours, theirs = self._definitions(), other._definitions()
        moved, refs = [], dict[str, None]()
        for line in lines:
            needed = [ref for ref in fact_syntax.REFERENCE.findall(self._text_of(line)) if ref in ours]
            if all(ref not in theirs or _meaning(ours[ref]) == _meaning(theirs[ref]) for ref in needed):
                other._receive(line)
                moved.append(line)
                refs.update(dict.fromkeys(needed))
        for ref in (ref for ref in refs if ref not in theirs):
            text = (ours[ref].text + ours[ref].below).rstrip("\r\n") + other._newline
            other._insert(len(other._lines), Definition(text, ref), apart=not theirs)
            theirs[ref] = ours[ref]
            other._taken.add(ref)
            if evidence := self.evidence.get(ref):
                other._refs[evidence], other.evidence[ref] = ref, evidence
        self._drop_lines(set(moved))
        for ref in refs.keys() - fact_syntax.REFERENCE.findall("".join(self._rendered(definitions=False))):
            ours[ref].remark = ours[ref].below = ""  # They went with it.
            self._released.add(ref)
        return moved

    def _definitions(self) -> dict[str, Definition]:
        return {line.ref: line for line in self._lines if isinstance(line, Definition)}

    def _receive(self, line: FactLine) -> None:
        line.below += self._newline * (line.below[-1:] not in ("", "\n"))
        if line.past:
            self._add_to_history(line)
        elif line.attribute == "mentions":
            self._place(self._section(fact_syntax.RELATIONS), line)
        else:
            self._place(self._component(line.component), line)

    def _drop_lines(self, gone: set[FactLine]) -> None:
        """Remove these lines, and each heading that they leave with nothing under it."""
        starts = [at for at, x in enumerate(self._lines) if isinstance(x, Heading | Definition)]
        emptied: set[int] = set()
        for start, end in pairwise([*starts, len(self._lines)]):
            heading, under = self._lines[start], self._lines[start + 1 : end]
            filled = [line for line in under if self._text_of(line).strip()]
            removable = isinstance(heading, Heading) and section_titled(heading.title) is not FACTS
            if removable and filled and all(isinstance(x, FactLine) and x in gone for x in filled):
                emptied.update(range(start, end))
        self._lines = [
            line
            for at, line in enumerate(self._lines)
            if at not in emptied and not (isinstance(line, FactLine) and line in gone)
        ]
        self._latest.clear()


def _rank(line: Part) -> int:
    return rank(line.attribute) if isinstance(line, FactLine) else 0


def _meaning(definition: Definition) -> str:
    return "".join((definition.text + definition.below).split())

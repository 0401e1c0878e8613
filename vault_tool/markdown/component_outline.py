"""Where each component stands in a Facts section, so that the page is not searched again for each fact."""

from bisect import bisect_left

from vault_tool.markdown.component_title import component_titled
from vault_tool.markdown.fact_reader import Heading, Part
from vault_tool.markdown.fact_syntax import FactLine


class ComponentOutline:
    """The level 3 headings within the span `facts` of a page's lines."""

    def __init__(self, lines: list[Part], facts: range) -> None:
        self.lines, self.facts = lines, facts
        self._starts: list[int] = []
        self._numbers: dict[str, int] = {}  # By title, the heading's place in `_starts`.
        self._held: set[str] = set()
        for at in facts:
            self.note(at)

    def note(self, at: int) -> None:
        """Take in a line of the section. A heading must be the last of them."""
        line = self.lines[at]
        if isinstance(line, FactLine):
            self._held.add(line.component)
        elif isinstance(line, Heading) and line.level == 3:
            self._numbers[component_titled(line.title)] = len(self._starts)
            self._starts.append(at)

    def shift(self, at: int, count: int) -> None:
        """Move the places from `at` on, after lines were inserted there or removed above."""
        start, stop = self.facts.start, self.facts.stop
        self.facts = range(start + count * (at < start), stop + count * (at <= stop))
        first = bisect_left(self._starts, at)
        self._starts[first:] = [start + count for start in self._starts[first:]]

    def heading_of(self, component: str) -> int | None:
        if component in self._numbers:
            return self._starts[self._numbers[component]]
        # A changed heading stands for the component that its facts were found to have.
        for at in self.facts if component in self._held else ():
            if isinstance(line := self.lines[at], FactLine) and line.component == component:
                return max((start for start in self._starts if start < at), default=None)
        return None

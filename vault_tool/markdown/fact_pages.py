"""A project's main page and its details page, read and edited as one."""

import re
from collections.abc import Iterable, Iterator, Mapping

from vault_tool.markdown.fact_syntax import FactLine, FactValue, value_of
from vault_tool.markdown.movable_page import MovablePage
from vault_tool.model.attributes import known
from vault_tool.model.facts import Evidence, FactKey, fact_key
from vault_tool.model.terms import Mark

LONG_LISTS = ("dependency", "optional-dependency", "dev-dependency")
LONGEST_LIST = 12  # A page with no more packages than this, and within its size, needs no details page.
MOST_CHARACTERS, LEAST_ROOM = 13_000, 9_000  # Of a main page; and for its facts, however long its prose.
_MINOR = (*LONG_LISTS, "base-image", "license-text")
# Of a component, these matter only where the project has none of its own.
_INHERITED = ("license", "runtime")
_MINOR_IN_COMPONENT = ("version", "author", "maintainer", "homepage", "repository")
# A relative link, a link within the page, or a block's id: each would break in another file.
_BOUND_TO_PAGE = re.compile(r"\]\((?!<?[a-z]+:)|\[\[#|\s\^[\w-]+\s*$", re.MULTILINE)


class FactPages:
    """`FactPage`'s operations over both files. A fact is the same fact in either."""

    def __init__(self, main: MovablePage, details: MovablePage | None = None) -> None:
        self.main, self.details = main, details
        self._in_details = set(details.fact_lines()) if details else set()

    @property
    def _pages(self) -> list[MovablePage]:
        return [self.main, *filter(None, [self.details])]

    @property
    def evidence(self) -> dict[str, Evidence]:
        return {ref: evidence for page in self._pages for ref, evidence in page.evidence.items()}

    @property
    def unparsed(self) -> list[tuple[int, str]]:
        return [line for page in self._pages for line in page.unparsed]

    def _of(self, fact: FactValue) -> MovablePage:
        return self.details if self.details and fact.line in self._in_details else self.main

    def values(self, *, past: bool = False) -> list[FactValue]:
        return [fact for page in self._pages for fact in page.values(past=past)]

    def cited(self, fact: FactValue) -> list[Evidence]:
        return self._of(fact).cited(fact)

    def cite(self, fact: FactValue, evidence: Evidence) -> None:
        self._of(fact).cite(fact, evidence)

    def uncite(self, fact: FactValue, source: str) -> None:
        self._of(fact).uncite(fact, source)

    def mark(self, fact: FactValue, mark: Mark, on: bool) -> None:
        self._of(fact).mark(fact, mark, on)

    def remove(self, fact: FactValue) -> None:
        self._of(fact).remove(fact)

    def retire(self, fact: FactValue, day: str) -> None:
        page = self._of(fact)
        line = page.retire(fact, day)
        if page is self.details:
            self._in_details.add(line)

    def add(self, component: str, attribute: str, markdown: str, marks: Iterable[Mark] = ()) -> FactValue:
        page = self._page_for(fact_key(component, attribute, value_of(markdown))) if self.details else None
        return self._placed(page, (page or self.main).add(component, attribute, markdown, marks))

    def take(self, fact: FactValue) -> FactValue:
        page = self._page_for(fact.key)
        return self._placed(page, page.take(fact))

    def _page_for(self, key: FactKey) -> MovablePage:
        if not self.details:
            return self.main
        shown = _Shown(fact.key for fact in self.main.values()) if key.attribute not in _MINOR else _Shown()
        return self.details if shown.is_minor(key) else self.main

    def _placed(self, page: MovablePage | None, fact: FactValue) -> FactValue:
        if page and page is self.details:
            self._in_details.add(fact.line)
        return fact

    def swap(self, first: FactValue, second: FactValue) -> None:
        """Let two values change lines, if they are in one file."""
        if self._of(first) is self._of(second):
            self._of(first).swap(first, second)

    def rename_components(self, names: Mapping[str, str]) -> dict[str, str]:
        used = {line.component for page in self._pages for line in page.fact_lines()}
        free = {old: new for old, new in names.items() if new not in used}
        return {old: new for page in self._pages for old, new in page.rename_components(free).items()}

    def needs_details(self) -> bool:
        """Whether the main page is too long to stand alone."""
        listed = sum(bool(fact.refs) and fact.line.attribute in LONG_LISTS for fact in self.main.values())
        return listed > LONGEST_LIST or any(self._overflow())

    def start_details(self, details: MovablePage) -> None:
        """Move all that is minor to a new details page. What the owner moves back later stays."""
        self.details, minor = details, []
        shown = _Shown(fact.key for fact in self.main.values() if fact.key.attribute == "remote")
        for line in self._movable():
            if all(shown.is_minor(fact.key) for fact in line.values):
                minor.append(line)
            elif not line.past:
                shown.add(fact.key for fact in line.values)
        self._move(minor)

    def trim(self) -> None:
        """Move what the main page has no room for."""
        if self.details:
            self._move(list(self._overflow()))

    def _move(self, lines: list[FactLine]) -> None:
        assert self.details
        order = {line: place for place, line in enumerate(self.main.fact_lines())}
        self._in_details.update(self.main.hand_over(sorted(lines, key=order.__getitem__), self.details))

    def _movable(self) -> list[FactLine]:
        """The lines that `wiki` wrote and that stand where it put them."""
        return [
            line
            for line in self.main.fact_lines(in_place=True)
            if all(fact.refs for fact in line.values) and ("::" in line.opening or line.past)
            if not _BOUND_TO_PAGE.search(line.render("en") + line.below)
        ]

    def _overflow(self) -> Iterator[FactLine]:
        """The least needed lines, as many as make the main page fit."""
        size = len(self.main.text())
        if size <= MOST_CHARACTERS:
            return
        weights = {line: self.main.weight(line) for line in self._movable()}
        facts, places = sum(weights.values()), dict[tuple[str, str], int]()
        need = {}
        for number, line in enumerate(weights):
            nth = places[line.component, line.attribute] = places.get((line.component, line.attribute), 0) + 1
            minor = line.attribute in _MINOR
            own = not known(line.attribute)
            need[line] = (
                line.past,
                minor,
                bool(line.component),
                not own,
                nth,
                -number if line.past else number,
            )
        for line in sorted(weights, key=need.__getitem__, reverse=True):
            if size <= MOST_CHARACTERS or facts <= LEAST_ROOM:
                return
            size, facts = size - weights[line], facts - weights[line]
            yield line


class _Shown:
    """What the main page says already, to tell which further facts would add little to it."""

    def __init__(self, keys: Iterable[FactKey] = ()) -> None:
        self._values: set[tuple[str, str]] = set()
        self._places: set[tuple[str, str]] = set()
        self.add(keys)

    def add(self, keys: Iterable[FactKey]) -> None:
        for key in keys:
            self._values.add(key[1:])
            self._places.add(key[:2])

    def is_minor(self, key: FactKey) -> bool:
        if key.attribute in ("homepage", "repository") and ("remote", key.value) in self._values:
            return True
        if key.attribute in _MINOR or not key.component:
            return key.attribute in _MINOR
        inherited = key.attribute in _INHERITED and ("", key.attribute) in self._places
        again = key.attribute == "description" and key[:2] in self._places
        return inherited or again or key.attribute in _MINOR_IN_COMPONENT or key[1:] in self._values

"""A project's main page and its details page, read and edited as one."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_syntax import FactLine, FactValue, value_of
from vault_tool.markdown.minor_facts import MINOR, Said, Shown, precedence
from vault_tool.markdown.movable_page import MovablePage
from vault_tool.model.attributes import known
from vault_tool.model.facts import Evidence, FactKey, fact_key
from vault_tool.model.purposes import COMMANDS, REWORDABLE, split_purpose, with_purpose
from vault_tool.model.terms import Mark

STUB = 6  # So few facts are read at a glance, and not worth a second file.
MOST_CHARACTERS, LEAST_ROOM = 13_000, 9_000  # Of a main page; and for its facts, however long its prose.
# A relative link, a link within the page, or a block's id: each would break in another file.
_BOUND_TO_PAGE = re.compile(r"\]\((?!<?[a-z]+:)|\[\[#|\s\^[\w-]+\s*$", re.MULTILINE)

_P = ParamSpec("_P")
_R = TypeVar("_R")


def _outdates_shown(
    edit: Callable[Concatenate["FactPages", _P], _R],
) -> Callable[Concatenate["FactPages", _P], _R]:
    """Mark an edit after which the main page's values must be counted again."""

    @wraps(edit)
    def edited(pages: "FactPages", /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        pages._shown = None
        return edit(pages, *args, **kwargs)

    return edited


class FactPages:
    """`FactPage`'s operations over both files. A fact is the same fact in either."""

    def __init__(self, main: MovablePage, details: MovablePage | None = None, *, name: str = "") -> None:
        self.main, self.details, self._name = main, details, name
        self.doubtful: Collection[FactKey] = ()  # The facts that their project does not bear out.
        self._in_details = set(details.fact_lines()) if details else set()
        self._shown: Shown | None = None  # Kept from one new fact to the next.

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

    @_outdates_shown
    def reword(self, fact: FactValue, value: str) -> None:
        """Give a fact another purpose. A link in what comes before it stays."""
        purpose, head = split_purpose(value)[1], split_purpose(fact.markdown)[0]
        linked = with_purpose(head, inert(purpose))
        keeps_link = fact.key.attribute not in REWORDABLE and value_of(linked) == value
        fact.markdown, fact.value, fact.written = linked if keeps_link else inert(value), value, ""

    @_outdates_shown
    def remove(self, fact: FactValue) -> None:
        self._of(fact).remove(fact)

    @_outdates_shown
    def retire(self, fact: FactValue, day: str) -> None:
        page = self._of(fact)
        line = page.retire(fact, day)
        if page is self.details:
            self._in_details.add(line)

    def add(
        self, component: str, attribute: str, markdown: str, marks: Iterable[Mark] = (), source: str = ""
    ) -> FactValue:
        value = value_of(markdown)
        page = self._page_for(Said(fact_key(component, attribute, value), value, (source,) if source else ()))
        return self._placed(page, page.add(component, attribute, markdown, marks))

    def take(self, fact: FactValue) -> FactValue:
        page = self._page_for(Said(fact.key, fact.value))
        return self._placed(page, page.take(fact))

    def _page_for(self, new: Said) -> MovablePage:
        # A new description may have to lead the page.
        if not self.details or new.key[:2] == ("", "description"):
            return self.main
        if new.key in self.doubtful or new.key.attribute in MINOR:
            return self.details
        if self._shown is None:
            self._shown = Shown((Said(fact.key, fact.value) for fact in self.main.values()), self._name)
        return self.details if self._shown.is_minor(new) else self.main

    def _said(self, fact: FactValue) -> Said:
        return Said(fact.key, fact.value, tuple(evidence.source for evidence in self.cited(fact)))

    def _placed(self, page: MovablePage, fact: FactValue) -> FactValue:
        if page is self.details:
            self._in_details.add(fact.line)
        elif self._shown:
            self._shown.add([Said(fact.key, fact.value)])
        return fact

    def swap(self, first: FactValue, second: FactValue) -> None:
        """Let two values change lines, if they are in one file."""
        if self._of(first) is self._of(second):
            self._of(first).swap(first, second)

    @_outdates_shown
    def rename_components(self, names: Mapping[str, str]) -> dict[str, str]:
        used = {line.component for page in self._pages for line in page.fact_lines()}
        free = {old: new for old, new in names.items() if new not in used}
        return {old: new for page in self._pages for old, new in page.rename_components(free).items()}

    def needs_details(self) -> bool:
        """Whether the main page has anything to hand over. Even a short one gives up a doubtful command."""
        if any(self._overflow()):
            return True
        if len(self.main.values()) > STUB:
            return any(self._minor())
        commands = {key for key in self.doubtful if key.attribute in COMMANDS}
        return bool(commands) and any(fact.key in commands for fact in self._minor())

    def start_details(self, details: MovablePage) -> None:
        """Move all that is minor to a new details page. What the owner moves back later stays."""
        self.details = details
        minor = set(self._minor())
        for line in dict.fromkeys(fact.line for fact in self.main.values() if fact in minor):
            if not minor.issuperset(line.values):
                self.main.set_apart([fact for fact in line.values if fact in minor])
        self._move([line for line in self._movable() if line.values and minor.issuperset(line.values)])

    def _minor(self) -> Iterator[FactValue]:
        movable, lead = self._movable(), self.main.leading()
        shown = Shown((self._said(f) for f in self.main.values() if f.key.attribute == "remote"), self._name)
        shown.add([self._said(lead)] if lead and lead.line not in movable else [])
        said = {fact: self._said(fact) for line in movable for fact in line.values}
        for fact in sorted(said, key=lambda fact: precedence(said[fact])):
            # The sides of a dispute stay together.
            disputed = any(Mark.DISPUTED in side.marks for side in fact.line.values)
            if not disputed and (fact.key in self.doubtful or shown.is_minor(said[fact])):
                yield fact
            elif not fact.line.past:
                shown.add([said[fact]])

    def trim(self) -> None:
        """Move what the main page has no room for."""
        if self.details and (lines := list(self._overflow())):
            self._move(lines)

    @_outdates_shown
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
            minor = line.attribute in MINOR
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

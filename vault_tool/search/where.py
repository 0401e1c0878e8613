"""Which pages and facts pass the tests of `--where`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.facts import parent_of, stored_facts
from vault_tool.index.note_days import note_day
from vault_tool.model.attributes import known
from vault_tool.model.facts import Fact
from vault_tool.model.memory import DISPUTED, STALE, is_retired
from vault_tool.model.messages import msg
from vault_tool.model.terms import DETAILS
from vault_tool.model.where import Test, key_of, parse_test
from vault_tool.search.changed_facts import ChangedFacts
from vault_tool.storage.registers import allowed_secrets

DAY = "day"
_BUILT_IN = ("path", "title", "type", "area", "tags")
_UNSETTLED = (STALE, DISPUTED)
_LINK = re.compile(r"\[\[(?:[^\[\]|]*[|/])?([^\[\]]*)\]\]")


class PageValues:
    """The values of pages by key. A page's facts are read once, and only if a key needs them."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._facts: dict[str, list[Fact]] = {}

    @cached_property
    def _allowed(self) -> frozenset[str]:
        return allowed_secrets(self._cache.vault_dir)

    @cached_property
    def _timelines(self) -> dict[str, NoteInfo]:
        return {parent_of(p): p for p in self._cache.of_types(("timeline",)) if not is_retired(p.fields)}

    def facts(self, page: NoteInfo) -> list[Fact]:
        """The current facts of an entity. A project's include those of its details page."""
        if page.path not in self._facts:
            folder = f"{self._cache.vault_dir.layout.facts}/"
            is_entity = page.wiki_id and page.path.startswith(folder) and page.type != DETAILS
            stored = stored_facts(self._cache, page, self._allowed) if is_entity else []
            self._facts[page.path] = [fact for fact in stored if fact.status != "history"]
        return self._facts[page.path]

    def of(self, page: NoteInfo, key: str) -> list[str]:
        """What a page's header and facts give for a key, which is spelled as `key_of` does."""
        values = self.in_header(page, key)
        if key == DAY:
            values = (
                values or list(_texts(note_day(page))) or sorted(f.day for f in self.facts(page) if f.day)
            )
        elif key not in _BUILT_IN:
            holder = self._timelines.get(page.path, page) if key == "release" else page
            values += [fact.value for fact in self.facts(holder) if fact.attribute == key]
        return list(dict.fromkeys(values))

    @staticmethod
    def in_header(page: NoteInfo, key: str) -> list[str]:
        if key in _BUILT_IN:
            return list(_texts(getattr(page, key)))
        return [text for name, value in page.fields.items() if key_of(name) == key for text in _texts(value)]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, list | tuple):
        for entry in value:
            yield from _texts(entry)
    elif value not in (None, ""):
        yield _LINK.sub(r"\1", str(value))


class Where:
    """Some tests, all of which must hold."""

    def __init__(self, cache: Cache, tests: Sequence[str]) -> None:
        self._cache, self.values = cache, PageValues(cache)
        # Keys that need no facts come first.
        self._tests = sorted(map(parse_test, tests), key=lambda test: test.key not in _BUILT_IN)
        self._spellings = {test: self._with_aliases(test) for test in self._tests}

    def _with_aliases(self, test: Test) -> list[Test]:
        """The test, and the same with the title of each person or organisation that its value names."""
        named = self._cache.named(test.value) if test.sign in ("=", "!=") else []
        return [test, *(test._replace(value=p.title) for p in named if p.type in ("person", "organization"))]

    def _matches(self, test: Test, value: str) -> bool:
        # The two ends of a range must hold for one value. Other tests of a key may each take their own.
        ends = [t for t in self._tests if t.key == test.key and t.compares and t.sign[0] != test.sign[:1]]
        return any(spelling.matches(value) for spelling in self._spellings[test]) and (
            not (test.compares and ends) or any(end.matches(value) for end in ends)
        )

    def accepts(self, page: NoteInfo) -> bool:
        return all(
            any(self._matches(test, value) for value in self.values.of(page, test.key)) != test.negative
            for test in self._tests
        )

    def pages(self, among: Iterable[NoteInfo]) -> list[NoteInfo]:
        """The pages that pass. A key that none of them has is warned of, since it may be misspelt."""
        among = list(among)
        passing = list(filter(self.accepts, among))
        for key in (test.key for test in self._tests if among and (test.negative or not passing)):
            if not (known(key) or key in _BUILT_IN or any(self.values.of(page, key) for page in among)):
                self._cache.warn(
                    msg("None of these pages has an attribute or a header field “{key}”.", key=key)
                )
        return passing

    def warn_of_unsettled(self, pages: Iterable[NoteInfo], shown: Iterable[str]) -> None:
        """Name the stale or disputed facts behind a listing, whose values bear no marks. `shown` are keys."""
        shown, sources = set(shown), ChangedFacts(self._cache.vault_dir)
        tests = [test for test in self._tests if not test.negative]
        if not shown and all(test.key in _BUILT_IN for test in tests):
            return
        for page in pages:
            for fact in self.values.facts(page):
                tested = any(fact.attribute == t.key and self._matches(t, fact.value) for t in tests)
                if (tested or fact.attribute in shown) and (
                    label := sources.checked(fact).label
                ) in _UNSETTLED:
                    said = f"{fact.attribute}:: {fact.value} {label}"
                    self._cache.warn(msg("{place}: {why}.", place=page.title, why=said))

    def facts(self, page: NoteInfo, facts: Iterable[Fact]) -> list[Fact]:
        """Of a page that passes, the facts that the tests are about, or all if they name no attribute."""
        dating = [test for test in self._tests if test.key == DAY]
        naming = [
            test
            for test in self._tests
            if not (test.negative or test.key == DAY or self.values.in_header(page, test.key))
        ]
        own_day = note_day(page)
        return [
            fact
            for fact in facts
            if not naming or any(fact.attribute == t.key and self._matches(t, fact.value) for t in naming)
            if all(any(map(t.matches, _texts(fact.day or own_day))) != t.negative for t in dating)
        ]


def passing_paths(cache: Cache, tests: Sequence[str]) -> set[str]:
    """The paths of the notes that pass. A details page goes with its project."""
    notes = cache.entries()
    paths = {page.path for page in Where(cache, tests).pages(n for n in notes if n.type != DETAILS)}
    return paths | {note.path for note in notes if note.type == DETAILS and parent_of(note) in paths}

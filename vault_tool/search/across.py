"""Answers a question about all projects from their facts: who has a thing, who lacks it, and who may."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from vault_tool.index.filters import Filters
from vault_tool.model.attributes import holds_many, known
from vault_tool.model.facts import Evidence, Fact
from vault_tool.model.messages import msg
from vault_tool.model.purposes import COMMANDS
from vault_tool.model.technologies import technology_named
from vault_tool.model.versions import overlap
from vault_tool.model.where import PACKAGES, VERSIONED, Test, equals, key_of, name_and_version, version_of
from vault_tool.search.across_question import AcrossQuestion, Thing
from vault_tool.search.project_files import SIGNS, ProjectFiles
from vault_tool.search.project_scope import KnownProject
from vault_tool.search.retrieval import Retriever
from vault_tool.search.where import Where
from vault_tool.sources.presence import Presence
from vault_tool.sources.reader import SourceReader

_KEYS = {"tests": "test", "unit-tests": "test", "单元测试": "test", "单测": "test", "流水线": "ci"}
_NOT_USE = ("mentions", "description", "note", "title", "release")
_KIND_FIRST = r"(?P<kind>[a-z]+(?= )|[^\0-\x7f]+) ?(?P<value>.+)"
_KIND_LAST = r"(?P<value>.+?)[ -]?(?P<kind>[a-z]+|[^\0-\x7f]+)(?<=\w)"
_MOST_FACTS = 2  # As evidence, for one project and one thing.


class State(IntEnum):
    """Ordered so that "and" is the least of several, and "or" the greatest."""

    LACKS = 0
    UNKNOWN = 1
    HAS = 2


class Finding(NamedTuple):
    """Whether one project has a thing."""

    state: State
    facts: tuple[Fact, ...] = ()
    reason: str = ""  # Why it is unknown.


def survey_projects(
    retriever: Retriever, question: AcrossQuestion, filters: Filters
) -> dict[KnownProject, Finding] | None:
    """What is found for each project. None if no fact knows such a thing, so that passages answer."""
    cache = retriever.cache
    where, facts = Where(cache, filters.where), {}
    for project in sorted(retriever.projects, key=lambda project: project.title.casefold()):
        page = cache.entry(project.page)
        if (filters.accepts(page) and where.accepts(page)) if page else not any(filters[:4] + filters.where):
            facts[project] = where.values.facts(page) if page else []
    everything = [fact for own in facts.values() for fact in own]
    sought = [_Sought(thing, everything) for thing in question.things]
    if not facts or not (question.lacking or all(each.is_known for each in sought)):
        return None
    judge, findings = _Judge(retriever), {}
    for project, own in facts.items():
        each = [judge.finding(project, own, thing) for thing in sought]
        deciding = (min if question.needs_all else max)(each, key=lambda finding: finding.state)
        evidence = tuple(fact for one in each if one.state == deciding.state for fact in one.facts)
        findings[project] = deciding._replace(facts=evidence)
    return findings


class _Sought:
    """A thing as facts would state it: an attribute, or a value with perhaps a version."""

    def __init__(self, thing: Thing, everything: Sequence[Fact]) -> None:
        self.thing = thing
        key = _KEYS.get(key_of(thing.text), key_of(thing.text))
        self.attribute = key if known(key) or any(fact.attribute == key for fact in everything) else ""
        self._test = _as_test(thing, everything)
        self.name, self.version = name_and_version(self._test.value if self._test else _bare(thing.text))
        self.technology = technology_named(self.name)
        self.stated_as = {fact.attribute for fact in everything if self.is_in(fact)}
        self.is_known = bool(self.attribute or self.technology or self.stated_as)

    def is_in(self, fact: Fact) -> bool:
        """Whether a fact states the thing, at any version."""
        if self.attribute:
            return fact.attribute == self.attribute
        if self._test:
            return fact.attribute == self._test.key and self._test.matches(fact.value)
        if fact.attribute in VERSIONED:
            return bool(self.name) and version_of(fact.attribute, fact.value, self.name) is not None
        whole = f"{self.name} {self.version}".strip()
        if fact.attribute == "license":
            return bool(re.search(rf"\b{re.escape(whole)}".replace(r"\ ", "[ -]"), fact.value, re.I))
        return fact.attribute not in _NOT_USE and equals(fact.attribute, fact.value, whole)


def _as_test(thing: Thing, everything: Sequence[Fact]) -> Test | None:
    """Read "port 5000" or "MIT licensed" as an attribute with its value, if some fact passes that test."""
    readings = (re.fullmatch(form, thing.text, re.IGNORECASE) for form in (_KIND_FIRST, _KIND_LAST))
    for found in filter(None, readings):
        for key in map(key_of, (found["kind"], found["kind"].lower().removesuffix("d"))):
            test = Test(key, thing.sign, found["value"])
            # A technology may stand under several attributes: Redis is a database, a cache or a service.
            if key not in (*VERSIONED, *COMMANDS, *_NOT_USE) and any(
                fact.attribute == key and test.matches(fact.value) for fact in everything
            ):
                return test
    return None


def _bare(text: str) -> str:
    """A name without a last word that only says what kind of thing it is, as in "Vue 框架"."""
    found = re.fullmatch(_KIND_LAST, text)
    is_kind = found and (known(found["kind"]) or found["kind"] in ("library", "package", "协议", "库"))
    return found["value"] if found and is_kind and (" " in text or not found["kind"].isascii()) else text


class _Judge:
    """Decides for one project. It lacks a thing only if its files, as they are, bear that out."""

    def __init__(self, retriever: Retriever) -> None:
        vault_dir = retriever.cache.vault_dir
        self._presence, self._reader = Presence(vault_dir), SourceReader(vault_dir)
        self._gone = set(self._presence.gone().values())
        self._files = ProjectFiles(retriever.store)

    def finding(self, project: KnownProject, facts: list[Fact], sought: _Sought) -> Finding:
        roots = list(filter(self._presence.is_online, project.roots))
        if not roots and self._gone.intersection(project.roots):
            return Finding(State.UNKNOWN, reason=msg("Its folder is gone."))
        stating = sorted(filter(sought.is_in, facts), key=lambda f: (f.attribute in PACKAGES, f.component))
        if standing := [fact for fact in map(self._as_it_stands, stating) if fact]:
            return _by_version(standing, sought)
        if stating:
            return Finding(State.UNKNOWN, reason=msg("Its source has changed since the fact was read."))
        # Another license, status, lead or port rules this one out. Another database does not.
        single = {n for n in sought.stated_as if n == "port" or not (holds_many(n) or n in VERSIONED)}
        if other := [fact for fact in facts if fact.attribute in single and self._as_it_stands(fact)]:
            return Finding(State.LACKS, tuple(other[:1]))
        if project.roots and not roots:
            return Finding(State.UNKNOWN, reason=msg("Its folder is offline."))
        return self._by_files(project, roots, facts, sought)

    def _by_files(
        self, project: KnownProject, roots: list[str], facts: list[Fact], sought: _Sought
    ) -> Finding:
        """Judge a project none of whose facts states the thing."""
        sign = sought.attribute or (sought.technology.name if sought.technology else "")
        if roots and sign in SIGNS:
            if not (path := self._files.sign_of(roots, sign)):
                return Finding(State.LACKS)
            shown = Evidence(path, 1, "", "")
            name = path.rpartition("/")[2]
            return Finding(
                State.HAS, (Fact(project.title, "", "", sign, name, "active", "[source]", (shown,)),)
            )
        if not project.page:
            return Finding(State.UNKNOWN, reason=msg("It has no page yet."))
        is_package = bool(re.fullmatch(r"[\w@/.:-]+", sought.name, re.ASCII)) and (
            not sought.stated_as or not sought.stated_as.isdisjoint(VERSIONED)
        )
        if not roots or sought.attribute or not (sought.technology or is_package):
            return Finding(State.UNKNOWN, reason=msg("Its page does not say."))
        if not any(fact.attribute in (*PACKAGES, "language") for fact in facts):
            return Finding(State.UNKNOWN, reason=msg("No manifest of it was read."))
        if path := self._files.mention_of(roots, sought.name, sought.technology):
            return Finding(State.UNKNOWN, reason=msg("No fact says so, but {path} names it.", path=path))
        return Finding(State.LACKS)

    def _as_it_stands(self, fact: Fact) -> Fact | None:
        """A fact with the evidence that is still there. None if its sources have all dropped it."""
        standing = [
            replace(e, line=found.line, place=found.place)
            for e in fact.evidence
            if (
                found := self._reader.find(e.source, e.quote, e.line)
                if self._presence.is_online(e.source.partition("/")[0])
                else e
            )
        ]
        if fact.status == "stale" or (fact.evidence and not standing):
            return None
        return replace(fact, evidence=tuple(standing))


def _by_version(facts: list[Fact], sought: _Sought) -> Finding:
    """Judge a project that has the thing, by its version if one was asked for."""
    versions = {
        f: version_of(f.attribute, f.value, sought.name) or "" for f in facts if f.attribute in VERSIONED
    }
    if not (sought.version and versions) or sought.attribute:
        best = sorted(facts, key=lambda fact: not re.search(r"\d", fact.value))
        return Finding(State.HAS, tuple(best[:_MOST_FACTS]))
    wanted = f"{sought.name} {sought.version}"
    if right := [f for f in facts if Test(f.attribute, sought.thing.sign, wanted).matches(f.value)]:
        return Finding(State.HAS, tuple(right[:_MOST_FACTS]))
    numbered = {fact: version for fact, version in versions.items() if re.search(r"\d", version)}
    if not numbered:
        return Finding(State.UNKNOWN, tuple(facts[:1]), msg("It has it, but no version is stated."))
    if allowing := [
        f for f, version in numbered.items() if overlap(version, sought.thing.sign + sought.version)
    ]:
        return Finding(State.UNKNOWN, (allowing[0],), msg("It allows that version, among others."))
    return Finding(State.LACKS, tuple(numbered)[:1])

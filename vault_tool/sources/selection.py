"""Chooses, from all that a project's files offer, the few facts that matter.

A finding without a rank is always stated. Ranked ones compete for a component's room, and give way where
they would only repeat or contradict what a file says outright.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from vault_tool.model.attributes import holds_many
from vault_tool.model.facts import Finding
from vault_tool.model.purposes import COMMANDS, CORE_VARIABLE, is_telling_variable, split_purpose
from vault_tool.model.spelling import tokens
from vault_tool.model.values import subject, value_key
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.formats import is_translation
from vault_tool.sources.plain_commands import toolchain

# How many values the project itself keeps, and how many each component.
_ROOM = {
    "run": (4, 2),
    "test": (3, 1),
    "build": (3, 1),
    "deploy": (3, 1),
    "port": (6, 3),
    "env": (12, 8),
    "ci": (3, 2),
}
_FEW_VARIABLES = 6  # Past these, a variable must be needed to start, or say what it is for.
_ONE_IS_ENOUGH = ("version", "description")
_INHERITED = ("language", "runtime", "stack")  # A component need not repeat what its project says.
_PINNED = re.compile(r" ==\s?\d[\w.]*$")
_LAST_RESORT = 8  # From this rank on, a finding is stated only if there is no better one.


class Offer(NamedTuple):
    """A finding with its file."""

    file: SourceFile
    finding: Finding

    @property
    def thing(self) -> str:
        """The value without its purpose."""
        return split_purpose(self.finding.value)[0]


def select(found: Mapping[SourceFile, Sequence[Finding]]) -> Iterator[tuple[SourceFile, list[Finding]]]:
    """Yield the findings to state with their files: first the plain ones, then the best ranked ones."""
    plain: list[Offer] = []
    offers: defaultdict[tuple[str, str], list[Offer]] = defaultdict(list)
    # The first description leads the page, and the README's own goes before a translation's.
    for file in sorted(found, key=lambda file: (file.component, file.prose, is_translation(file.id))):
        for finding in _in_context(file, found):
            rivals = offers[file.component, finding.attribute]
            if finding.attribute == "description" and any(_repeats(finding, o.finding) for o in rivals):
                continue
            rivals.append(Offer(file, finding))
            plain += [] if finding.rank else [Offer(file, finding)]
    plain.sort(key=lambda offer: offer.finding.doubtful)
    ranked = [offer for rivals in offers.values() for offer in _best(rivals)]
    chosen = (*plain, *ranked)
    shared = {
        (f.attribute, f.value) for file, f in chosen if not file.component and f.attribute in _INHERITED
    }
    ranked = [
        o for o in ranked if not (o.file.component and (o.finding.attribute, o.finding.value) in shared)
    ]
    for file, group in groupby([*plain, *ranked], key=lambda offer: offer.file):
        yield file, [offer.finding for offer in group]


def _in_context(file: SourceFile, found: Mapping[SourceFile, Sequence[Finding]]) -> Iterator[Finding]:
    """A file's findings, as the component's other files qualify them.

    Compose's database is only a service where a manifest has drivers for it and for others. A framework's
    range is left to its dependency where another file pins the version.
    """
    for finding in found[file]:
        attribute = finding.attribute
        if attribute not in ("database", "framework") or finding.rank:
            yield finding
            continue
        name = subject(attribute, finding.value)
        others = [
            [f for f in findings if f.attribute == attribute]
            for other, findings in found.items()
            if other.component == file.component and other != file
        ]
        if attribute == "database":
            own = {subject(attribute, f.value) for f in found[file] if f.attribute == attribute}
            drivers = ({subject(attribute, f.value) for f in findings if f.rank} for findings in others)
            optional = file.format == "compose" and any(own < named for named in drivers)
            yield replace(finding, attribute="service") if optional else finding
        elif _PINNED.search(finding.value) or not any(
            _PINNED.search(f.value) and subject(attribute, f.value) == name for fs in others for f in fs
        ):
            yield finding


def _repeats(later: Finding, earlier: Finding) -> bool:
    """Whether a description is an earlier one in nearly the same words. The very same is more evidence."""
    if earlier.rank or value_key("description", later.value) == value_key("description", earlier.value):
        return False
    new, old = ({word for word in tokens(f.value) if word.isalnum()} for f in (later, earlier))
    return len(new - old) <= len(new) / 4


def _merit(offer: Offer) -> tuple[bool, bool, int]:
    """Sorts by rank, but the variables that nearly all must set come first, and what is doubtful last."""
    finding = offer.finding
    is_core = finding.attribute == "env" and CORE_VARIABLE.fullmatch(offer.thing)
    return finding.doubtful, not is_core, finding.rank


def _best(offers: list[Offer]) -> list[Offer]:
    """The ranked offers to keep, of one component and attribute."""
    stated = [offer for offer in offers if not offer.finding.rank]
    ranked = sorted((offer for offer in offers if offer.finding.rank), key=_merit)
    if not ranked:
        return []
    attribute = ranked[0].finding.attribute
    if attribute in _ONE_IS_ENOUGH:
        return [] if stated else ranked[:1]
    if attribute in _ROOM:
        kept = _distinct(attribute, ranked)
        if attribute == "env":
            kept[_FEW_VARIABLES:] = [o for o in kept[_FEW_VARIABLES:] if is_telling_variable(o.finding.value)]
        return kept[: _ROOM[attribute][bool(ranked[0].file.component)]]
    return _without_conflict(attribute, stated, ranked)


def _distinct(attribute: str, ranked: list[Offer]) -> list[Offer]:
    """One offer for each thing, at its best rank, from the first file that says what it is for."""
    best: dict[str, Offer] = {}
    only_last_resorts = ranked[0].finding.rank >= _LAST_RESORT
    for offer in ranked:
        key = value_key(attribute, offer.finding.value)
        if key in best:
            tells_more = (
                split_purpose(offer.finding.value)[1] and not split_purpose(best[key].finding.value)[1]
            )
            if tells_more and offer.finding.doubtful <= best[key].finding.doubtful:
                best[key] = offer
        elif offer.finding.rank < _LAST_RESORT or not best or (attribute == "env" and only_last_resorts):
            best[key] = offer
        elif attribute in COMMANDS and _is_native(offer) and not any(map(_is_native, best.values())):
            best[key] = offer  # The others need a container, or see only to the front end.
    return list(best.values())


def _is_native(offer: Offer) -> bool:
    return not offer.finding.doubtful and toolchain(offer.thing) == "native"


def _without_conflict(attribute: str, stated: list[Offer], ranked: list[Offer]) -> list[Offer]:
    """The offers about a subject that no better file names.

    Files that name different databases would conflict, so there the best file speaks alone.
    """
    kept = list(stated)
    for file in dict.fromkeys(offer.file for offer in ranked):
        if kept and attribute != "runtime" and not holds_many(attribute):
            break
        named = {subject(attribute, offer.finding.value) for offer in kept}
        kept += [o for o in ranked if o.file == file and subject(attribute, o.finding.value) not in named]
    return kept[len(stated) :]

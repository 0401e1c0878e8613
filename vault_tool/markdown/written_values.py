"""Recognises the values that `wiki` wrote on a page, after an edit that did not change what they say."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from vault_tool.markdown.fact_syntax import ASIDE, FactValue, value_of
from vault_tool.model.facts import FactKey, fact_key
from vault_tool.model.respacing import squeezed

Written = tuple[str, str, str]  # Component, attribute and value, as the ledger has them.

_REMARK_STARTS = re.compile(r"[(（]|<!--|%%|\s(?:[-–—←→#]+|//|<-|->)\s|——")
_REMARK_ENDS = re.compile(r"[)）]|-->|%%")
_COMMAS = ",，、"
_MOST_CUTS = 8


def recognise(facts: list[FactValue], written: Iterable[Written]) -> None:
    """Give each value the ledger's spelling, where only spacing, a heading or a remark differs."""
    known = {fact_key(*record): record for record in sorted(written)}
    for fact in facts:
        record = known.get(fact.key)
        if record and record[2] != fact.value and squeezed(record[2]) == squeezed(fact.value):
            fact.value = record[2]
    strange = [fact for fact in facts if fact.key not in known]
    if not strange or not known:
        return
    _restore_components(strange, known.keys(), {fact.key for fact in facts})
    standing = {fact.key for fact in facts}
    missing = {_loose(*record): record for key, record in known.items() if key not in standing}
    for fact in strange:
        if missing and fact.key not in known:
            _match(fact, missing)


def _restore_components(strange: list[FactValue], known: Collection[FactKey], standing: set[FactKey]) -> None:
    """Under a heading that names no component of the ledger, give facts the component that they had.

    That is the one of the same name in another letter case, or else the one that misses most of them.
    """
    components = {key.component for key in known}
    spellings = {squeezed(component).casefold(): component for component in sorted(components)}
    missed_by, headed = defaultdict(list), defaultdict(list)
    for key in known:
        if key not in standing:
            missed_by[key[1:]].append(key.component)
    for fact in strange:
        if fact.line.component and fact.line.component not in components:
            headed[fact.line.component].append(fact)
    for title, facts in headed.items():
        votes = Counter(component for fact in facts if fact.refs for component in missed_by[fact.key[1:]])
        component = spellings.get(squeezed(title).casefold(), votes.most_common(1)[0][0] if votes else title)
        for fact in facts:
            fact.line.component, fact.key = component, fact.key._replace(component=component)


def _loose(component: str, attribute: str, value: str) -> FactKey:
    return FactKey(component, attribute, squeezed(value))


def _match(fact: FactValue, missing: dict[FactKey, Written]) -> None:
    line, text = fact.line, fact.markdown
    # A paragraph that was joined to the line above has that line's words before its attribute.
    words = line.attribute.split("-") if fact.refs else [line.attribute]
    attributes = ["-".join(words[at:]) for at in range(len(words))]
    for start, end in _cuts(fact):
        for attribute in attributes:
            if record := missing.pop(_loose(line.component, attribute, value_of(text[start:end])), None):
                line.attribute, fact.value, fact.key = attribute, record[2], fact_key(*record)
                if (start, end) != (0, len(text)):
                    _set_remarks_aside(fact, start, end)
                return


def _set_remarks_aside(fact: FactValue, start: int, end: int) -> None:
    """Make this span the value, and the rest remarks. The line keeps its bytes."""
    text, at = fact.markdown, fact.line.values.index(fact)
    before, after = text[:start], text[end:].strip()
    if at and before.endswith(tuple(_COMMAS)) and fact.written.startswith(before):
        previous = fact.line.values[at - 1]
        said = previous.separator + before[:-1]
        rest = fact.written[start:].lstrip()
        previous.separator = fact.written[start - 1 : len(fact.written) - len(rest)]
        previous.remark, previous.written = previous.remark + said, previous.written + said
        fact.written, before = rest, ""
    fact.markdown = text[start:end].strip()
    fact.remark += "".join(f" {words}" for words in (before.strip(), after) if words)


def _cuts(fact: FactValue) -> Iterator[tuple[int, int]]:
    """The spans that may be the value itself, without a remark on either side. The whole comes first."""
    text, starts, ends = fact.markdown, [0], [len(fact.markdown)]
    if fact.refs:
        if ASIDE.match(text):
            starts += [found.end() for found in _REMARK_ENDS.finditer(text)]
        if fact is not fact.line.values[0]:  # The remark on the value before it may hold commas.
            starts += [found.end() for found in re.finditer(f"[{_COMMAS}]", text)]
        ends += [found.start() for found in _REMARK_STARTS.finditer(text)][::-1]
    return ((start, end) for start in starts[:_MOST_CUTS] for end in ends[:_MOST_CUTS] if start < end)

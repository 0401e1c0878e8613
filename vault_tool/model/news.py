"""The changes that `wiki changes` and a run's report tell of, and how two values of a fact differ."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from vault_tool.model.i18n import Phrase

# What matters most comes first. A run's report leads with the kinds up to `decision`.
KINDS = {
    name: Phrase(name, chinese)
    for name, chinese in (
        ("upgrade", "大版本升级"), ("downgrade", "大版本降级"), ("release", "发布"), ("gone", "消失"),
        ("archived", "归档"), ("project", "项目"), ("rename", "改名"), ("rejection", "拒绝"),
        ("version", "版本"), ("decision", "决策"), ("meeting", "会议"), ("document", "文档"),
        ("changed", "变更"), ("added", "新增"), ("removed", "移除"),
    )
}  # fmt: skip
_PLACES = {kind: place for place, kind in enumerate(KINDS)}
LEADING = [kind for kind in KINDS if _PLACES[kind] <= _PLACES["decision"]]
_MOST_NAMED = 4
_CHANGED = Phrase("{what}: {old} → {new}", "{what}：{old} → {new}")
_ADDED = Phrase("New {what}: {values}", "新增{what}：{values}")
_REMOVED = Phrase("No longer {what}: {values}", "移除{what}：{values}")
_MORE = Phrase("{values} and {count} more", "{values} 等 {total} 项")

Value = tuple[str, str, str]  # Component, attribute and value.


@dataclass(frozen=True)
class Change:
    """One thing that happened to an entity."""

    day: str
    entity: str
    kind: str  # One of `KINDS`.
    summary: str
    page: str = ""


def in_order(changes: Iterable[Change]) -> list[Change]:
    """Sort by kind, then with breaking releases first, then from the latest back."""
    latest_first = sorted(dict.fromkeys(changes), key=lambda change: change.day, reverse=True)
    return sorted(latest_first, key=lambda c: (_PLACES[c.kind], "BREAKING" not in c.summary))


def describe(gone: Iterable[Value], new: Iterable[Value], lang: str) -> Iterator[tuple[str, str]]:
    """The kind and summary of each difference, with an old value and its successor as one."""
    from vault_tool.model.attributes import holds_many, label, rank  # A run with no change needs none.
    from vault_tool.model.purposes import split_purpose, without_caveat
    from vault_tool.model.values import subject

    places: defaultdict[Value, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, values in enumerate((gone, new)):
        for component, attribute, value in sorted(values, key=lambda v: (rank(v[1]), v)):
            single = not holds_many(attribute) and attribute != "runtime"
            place = component, attribute, "" if single else subject(attribute, value)
            places[place][side].append(without_caveat(attribute, value))
    lone: defaultdict[tuple[int, str], dict[str, None]] = defaultdict(dict)
    for (component, attribute, _), (olds, news) in sorted(places.items(), key=lambda item: rank(item[0][1])):
        what = label(attribute, lang) + f" ({component})" * bool(component)
        for old, value in zip(olds, news, strict=False):
            kind = "version" if (component, attribute) == ("", "version") else "changed"
            yield _major_step(attribute, old, value) or (
                kind,
                _CHANGED.say(lang, what=what, old=old, new=value),
            )
        for side, unpaired in enumerate((olds[len(news) :], news[len(olds) :])):
            lone[side, attribute].update(dict.fromkeys(split_purpose(value)[0] for value in unpaired))
    for (side, attribute), found in lone.items():
        if found:
            kind, phrase = ("added", _ADDED) if side else ("removed", _REMOVED)
            yield kind, phrase.say(lang, what=label(attribute, lang), values=listed(list(found), lang))


def listed(values: list[str], lang: str) -> str:
    first, rest = ("；" if lang == "zh" else "; ").join(values[:_MOST_NAMED]), len(values) - _MOST_NAMED
    return _MORE.say(lang, values=first, count=rest, total=len(values)) if rest > 0 else first


def _major_step(attribute: str, old: str, new: str) -> tuple[str, str] | None:
    """Describe a move to another major version of one technology or package. Other changes give None."""
    from vault_tool.model.technologies import technology_in

    if attribute == "dev-dependency" and not technology_in("dependency", new):
        return None  # Tools and type stubs would bury what the project runs on.
    before, after = _versioned(attribute, old), _versioned(attribute, new)
    if not before or not after or before[0] != after[0]:
        return None
    a, b = ([int(n) for n in re.findall(r"\d{1,9}", version)[:2]] for _, version in (before, after))
    # Before 1.0, and for runtimes such as Python 3 and Go 1, it is the second number that breaks things.
    minor = a[0] == 0 or (a[0] <= 3 and attribute in ("runtime", "base-image"))
    length = min(len(a), len(b), 1 + minor)
    if a[:length] == b[:length]:
        return None
    return "upgrade" if b > a else "downgrade", f"{after[0]} {before[1]} → {after[1]}"


def _versioned(attribute: str, value: str) -> tuple[str, str] | None:
    """The name and the version in a value. A framework's package goes by the framework's name."""
    from vault_tool.model.stack import version_in
    from vault_tool.model.technologies import technology_in

    spotted = technology_in(attribute, value)
    if attribute.endswith("dependency") and not (spotted and spotted[0].kind == "framework"):
        name, _, version = value.partition(" ")
        found: tuple[str, str] | None = name, version
    else:
        found = version_in(attribute, value)
    return found if found and re.match(r"[<>=~^ v]*\d", found[1]) else None

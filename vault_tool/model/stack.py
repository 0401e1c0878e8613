"""A project's stack and latest release, summed up from its facts."""

import re
from collections.abc import Iterable

from vault_tool.model.technologies import NAMING, technology_in

ATTRIBUTES = ("language", "runtime", "framework", "stack", "database", "cache", "service")
MOST_OWN_DATABASES = 2  # A longer list is of those that a project can talk to.
_VERSION = re.compile(r"[ :]*+v?((?:[<>=~^≥≤]+ ?)?\d[\w.*+]*+(?:, ?[<>=!]+ ?\d[\w.*]*+)*+)")


def version_in(attribute: str, value: str) -> tuple[str, str] | None:
    """The technology that a fact names, with the version that it gives or ""."""
    if not (spotted := technology_in(attribute, value)):
        return None
    found = _VERSION.match(re.sub(r"^\[[^\]]*\]", "", value[spotted[2] :]))
    return spotted[0].name, found[1].removeprefix("==") if found else ""


def name_in(attribute: str, value: str) -> str:
    """The name of the technology in a fact. An unknown one goes by the whole value."""
    return (version_in(attribute, value) or (value,))[0]


def versions_used(facts: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Each technology in these attributes and values, with its versions.

    An image's tag or a package's version counts only where no fact gives the technology's own. A driver's
    version is not its database's, so a package counts only for a framework.
    """
    stated: dict[str, list[str]] = {}
    implied: dict[str, list[str]] = {}
    for attribute, value in facts:
        if named := version_in(attribute, value):
            spotted = technology_in(attribute, value)
            driver = attribute == "dependency" and spotted and spotted[0].kind != "framework"
            versions = (stated if attribute in NAMING else implied).setdefault(named[0], [])
            if named[1] and not driver and named[1] not in versions:
                versions.append(named[1])
    return {name: stated.get(name) or implied.get(name, [])[:1] for name in stated | implied}


def stack_of(facts: Iterable[tuple[str, str]], attributes: Iterable[str] = ATTRIBUTES) -> list[str]:
    """What a project is built with, each technology once and with its versions: `Django >=6.0`."""
    facts = list(facts)
    versions, names = versions_used(facts), {}
    for wanted in attributes:
        for value in (value for attribute, value in facts if attribute == wanted):
            name = name_in(wanted, value)
            names[name] = f"{name} {' / '.join(versions.get(name, [])[:3])}".strip()
    return list(names.values())


def release_order(value: str) -> tuple[tuple[int, ...], bool, str]:
    """A key that sorts releases from the oldest to the latest. A preview comes before its release."""
    name = value.partition(" ")[0]
    number = re.search(r"\d{1,9}(?:\.\d{1,9})*", name)
    parts = tuple(map(int, number[0].split("."))) if number else ()
    return (*parts, 0, 0, 0)[: max(len(parts), 3)], not number or not name[number.end() :], name

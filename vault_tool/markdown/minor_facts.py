"""Tells which of a project's facts add little to its main page, and so belong on its details page."""

import re
from collections import Counter
from collections.abc import Iterable

from vault_tool.model.facts import FactKey
from vault_tool.model.purposes import is_telling_variable
from vault_tool.model.technologies import technology_named

LONG_LISTS = ("dependency", "optional-dependency", "dev-dependency")
MINOR = (*LONG_LISTS, "base-image", "license-text")
# How many values the project, or a component, shows. Variables that matter are shown past theirs.
_SHOWN = {"description": 1, "ci": 2, "author": 2, "env": 3}
# Of a component, these matter only where the project has none of its own.
_INHERITED = ("license", "runtime", "language", "stack")
_TECHNOLOGIES = ("runtime", "framework", "database", "service")
_VERSION_ONLY = re.compile(r"(?:[ .][ <>=^~v]*+\d.*)?")
_MINOR_IN_COMPONENT = ("version", "author", "maintainer", "organization", "homepage", "repository")
# A folder that serves the project's development, and is no part of what it ships.
_SUPPORTING = re.compile(
    r"(?:^|/)(?:docs?|documentation|website|manual|scripts?|hack|contrib|assets|translations|i18n|locales"
    r"|(?:[^/]*[._-])?(?:tests?|e2e|specs?|acceptance|harness|sandbox|examples?|samples?|demos?|benchmarks?)"
    r"|[^/]*(?-i:Tests))(?:/|$)",
    re.IGNORECASE,
)


class Shown:
    """What the main page says already."""

    def __init__(self, keys: Iterable[FactKey] = ()) -> None:
        self._values: set[tuple[str, str]] = set()
        self._counts: Counter[tuple[str, str]] = Counter()
        self.add(keys)

    def add(self, keys: Iterable[FactKey]) -> None:
        for key in keys:
            self._values.add(key[1:])
            self._counts[key[:2]] += 1

    def _says_more(self, key: FactKey) -> bool:
        """Whether the page names the technology already, and at least as exactly."""
        named = (
            value for kind, value in self._values if kind in _TECHNOLOGIES and value.startswith(key.value)
        )
        return any(_VERSION_ONLY.fullmatch(value, len(key.value)) for value in named)

    def _has_service(self, name: str) -> bool:
        """Whether a service of this name is shown with a version."""
        return any(
            kind == "service" and re.match(rf"{re.escape(name)} \d", value) for kind, value in self._values
        )

    def is_minor(self, key: FactKey, value: str) -> bool:
        """Whether a further fact would add little."""
        component, attribute = key[:2]
        if attribute in MINOR or _SUPPORTING.search(component):
            return True
        if attribute == "mentions":  # One of another project or a person is a relation worth seeing.
            return bool(technology_named(value))
        if attribute in ("homepage", "repository"):
            address = key.value.removesuffix("#readme")
            if any((kind, address) in self._values for kind in ("remote", "homepage")):
                return True
        if attribute in _TECHNOLOGIES and self._says_more(key):
            return True
        if attribute == "service" and self._has_service(key.value.partition(" ")[0]):
            return True  # A file that tests against many versions.
        enough = attribute in _SHOWN and self._counts[component, attribute] >= _SHOWN[attribute]
        if enough and not (attribute == "env" and is_telling_variable(value)):
            return True
        inherited = attribute in _INHERITED and self._counts["", attribute] > 0
        return bool(component) and (inherited or attribute in _MINOR_IN_COMPONENT or key[1:] in self._values)

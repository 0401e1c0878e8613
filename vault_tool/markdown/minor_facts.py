"""Tells which of a project's facts add little to its main page, and so belong on its details page."""

import re
from collections import Counter
from collections.abc import Iterable

from vault_tool.model.facts import FactKey
from vault_tool.model.purposes import COMMANDS, split_purpose
from vault_tool.model.technologies import technology_named

LONG_LISTS = ("dependency", "optional-dependency", "dev-dependency")
MINOR = (*LONG_LISTS, "base-image", "license-text")
# How many values the project, or a component, shows.
_SHOWN = {"description": 1, "ci": 1, "author": 2, "env": 8}
_FEW_VARIABLES = 3  # Past these, a purpose alone does not keep a variable on the page.
# The last word tells: `COOKIE_SECRET` must be set, and `COOKIE_MAX_AGE` only tunes.
_ESSENTIAL_VARIABLE = re.compile(
    r"(?!.*(?:HEADER|PROXY))(?:.*_)?(?:SECRET|KEY(?:_ID|_BASE)?|TOKEN|PASS(?:WORD)?|PWD|SALT|USER(?:NAME)?|DSN"
    r"|URL|URI|HOST|PORT|DIR|DB|DATABASE|CONNECTION(?:_?STRING)?|CLIENT_ID"
    r"|(?:DB|DATABASE)_(?:NAME|TYPE|ENGINE|DRIVER|PATH))(?:_FILE)?"
)
_WORKFLOW_JOB = re.compile(r"(?i)test|build|deploy|publish|release|push|测试|构建|部署|发布|打包")
_SIDE_WORKFLOW = re.compile(r"(?i)beta|nightly|canary|preview|draft")
_REPOSITORY_PAGE = re.compile(
    r"(?i)(?:https?://)?(?:www\.)?(?:(?:github|gitlab|gitee)\.com|(?:codeberg|bitbucket)\.org)"
    r"/[^/]+/[^/]+/?(?:#.*)?"
)
# Of a component, these matter only where the project has none of its own.
_INHERITED = ("license", "runtime", "language", "stack")
_TECHNOLOGIES = ("runtime", "framework", "database", "service")
_VERSION_ONLY = re.compile(r"(?:[ .<>=^~][ <>=^~v]*+\d.*)?")
_MINOR_IN_COMPONENT = ("version", "author", "maintainer", "organization", "homepage", "repository")
# A folder that serves the project's development, and is no part of what it ships.
_SUPPORTING = re.compile(
    r"(?:^|/)(?:docs?|documentation|website|manual|scripts?|hack|contrib|assets|translations|i18n|locales"
    r"|(?:[^/]*[._-])?(?:tests?|e2e|specs?|acceptance|harness|sandbox|examples?|samples?|demos?|benchmarks?)"
    r"|[^/]*(?-i:Tests))(?:/|$)",
    re.IGNORECASE,
)


def _is_vague_workflow(value: str) -> bool:
    """Whether a workflow's name does not say that it tests, builds or ships the project itself."""
    purpose = split_purpose(value)[1]
    if not purpose.endswith((".yml", ".yaml")):
        return False
    name = purpose.rpartition(", ")[0] or purpose
    return not _WORKFLOW_JOB.search(name) or bool(_SIDE_WORKFLOW.search(name))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


class Shown:
    """What the main page of the project called `name` says already."""

    def __init__(self, keys: Iterable[FactKey] = (), name: str = "") -> None:
        self._name = name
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

    def _repeats_stack(self, key: FactKey) -> bool:
        """Whether a `stack` is named already, as a language, a framework or the tool of a command."""
        tool = re.compile(rf"(?i){re.escape(key.value)}(?:-compose)? ")
        return self._says_more(key) or any(
            tool.match(value) if kind in COMMANDS else (kind, value) == ("language", key.value)
            for kind, value in self._values
        )

    def _says_little(self, key: FactKey, value: str) -> bool:
        """Whether a value is of little use for its kind."""
        match key.attribute:
            case "ci":
                return _is_vague_workflow(value)
            case "stack":
                return self._repeats_stack(key)
            case "command":
                return _letters(value) == _letters(self._name)
            case "homepage" | "repository":
                return bool(_REPOSITORY_PAGE.fullmatch(value))
            case "env":
                name, purpose = split_purpose(value)
                explained = purpose and self._counts[key[:2]] < _FEW_VARIABLES
                return not (explained or _ESSENTIAL_VARIABLE.fullmatch(name))
        return False

    def is_minor_line(self, facts: list[tuple[FactKey, str]]) -> bool:
        """Whether a line of values would add little. Many authors in one are a list of contributors."""
        if sum(key.attribute == "author" for key, _ in facts) > _SHOWN["author"]:
            return True
        return all(self.is_minor(key, value) for key, value in facts)

    def is_minor(self, key: FactKey, value: str) -> bool:
        """Whether a further fact would add little."""
        component, attribute = key[:2]
        if attribute in MINOR or _SUPPORTING.search(component) or self._says_little(key, value):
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
        if attribute in _SHOWN and self._counts[component, attribute] >= _SHOWN[attribute]:
            return True
        inherited = attribute in _INHERITED and self._counts["", attribute] > 0
        return bool(component) and (inherited or attribute in _MINOR_IN_COMPONENT or key[1:] in self._values)

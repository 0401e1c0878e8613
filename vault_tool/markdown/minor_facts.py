"""Tells which of a project's facts add little to its main page, and so belong on its details page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from vault_tool.markdown.minor_commands import choice, is_minor_command
from vault_tool.markdown.minor_variables import importance, is_minor_variable
from vault_tool.model.facts import FactKey
from vault_tool.model.folders import SUPPORTING
from vault_tool.model.purposes import COMMANDS, split_purpose, without_caveat
from vault_tool.model.technologies import technology_named
from vault_tool.model.values import agree, subject

LONG_LISTS = ("dependency", "optional-dependency", "dev-dependency")
MINOR = (*LONG_LISTS, "base-image", "license-text")
_CREDITS = ("author", "organization")
# How many values the project shows, and how many each component.
_SHOWN = {
    "description": (1, 1),
    "run": (3, 1),
    "test": (2, 1),
    "build": (2, 1),
    "deploy": (2, 1),
    "port": (4, 2),
    "env": (4, 2),
    "ci": (1, 1),
}
_SIDE_WORKFLOW = re.compile(r"(?i)beta|nightly|canary|preview|draft|codeql|stale|label|triage|dependabot")
_WORKFLOW_JOB = re.compile(
    r"(?i)test|build|deploy|publish|release|push|lint|docker|(?<![a-z])c[id](?![a-z])"
    r"|测试|构建|部署|发布|打包"
)
# What generators write, and what stands in for a number that the release fills in.
_PLACEHOLDER_VERSION = re.compile(
    r"v?(?:0\.0\.[01]|0\.1(?:\.0)?|1\.0(?:\.0){0,2}|9\.9\.9|9{2,}(?:\.\d+)+|[\d.]+\.x)(?:[-+].*)?"
)
_SAMPLE_SERVICE = re.compile(r"(?i)sample|example|demo|(?<!la)test|selenium|playwright|mock")
_USUAL_PORTS = ("1433", "3306", "5432", "5672", "6379", "9200", "11211", "27017")  # Of backing services.
# The heading above an example, or the twin of a development address.
_VAGUE_PORT = re.compile(r"(?i)docker|quick|install|self.host|example|^https, |快速|部署|安装|步骤|示例")
_BACKING_SERVICE = re.compile(r"(?i)db|database|sql|postgres|mongo|redis|cache|mail|minio|rabbit|elastic")
_DOCKERFILE = re.compile(r"(?i)(?:docker|container)file[^/]*$")
_OTHER_DOCKERFILE = re.compile(r"(?i)(?:\.dockerfile|dockerfile[.-][^/]+)$")
_ASYNC_RUNTIMES = ("Tokio",)  # These say nothing of what kind of program it is.
# For each framework, those beside which it is only a part or a helper. "" stands for any.
_HELPS = {
    "React": ("Next.js",),
    "Vue": ("Nuxt",),
    "Express": ("NestJS", "Next.js"),
    "Sinatra": ("Ruby on Rails",),
    "Flask": ("Django",),
    "Tornado": ("",),
}
_MANUAL = re.compile(r"/docs?/[^/]*(?:config|service|integrat|widget|plugin|compar|alternativ)[^/]*$")
# Such a file is one of several ways to set the project up, so it does not show what the project needs.
_ONE_SETUP = re.compile(r"(?i)compose[.-](?!override\.)[^/]+\.ya?ml$")
_REPOSITORY_PAGE = re.compile(
    r"(?i)(?:https?://)?(?:www\.)?(?:(?:github|gitlab|gitee)\.com|(?:codeberg|bitbucket)\.org)"
    r"/[^/]+/[^/]+/?(?:#.*)?"
)
# Of a component, these matter only where the project has none of its own.
_INHERITED = ("runtime", "language", "stack")
_TECHNOLOGIES = ("runtime", "framework", "database", "service")
_VERSION_ONLY = re.compile(r"(?:[ .<>=^~][ <>=^~v]*+\d.*)?")
_MINOR_IN_COMPONENT = ("command", "version", "license", "maintainer", "homepage", "repository")


class Said(NamedTuple):
    """A fact as a page spells it, with the files that it cites."""

    key: FactKey
    value: str
    sources: tuple[str, ...] = ()

    def is_only_from(self, files: re.Pattern[str]) -> bool:
        return bool(self.sources) and all(map(files.search, self.sources))


def _helped_by(framework: str) -> tuple[str, ...]:
    return _HELPS.get(framework.partition(" ")[0], ())


def precedence(fact: Said) -> tuple[bool, int]:
    """Sorts first the facts that should stay, where there is no room for all or two say much the same."""
    later: int
    match fact.key.attribute:
        case "runtime":
            later = fact.is_only_from(_DOCKERFILE)
        case "framework":
            helped = _helped_by(fact.value)
            later = bool(helped) + ("" in helped)
        case "run" | "build":
            later = choice(fact.value)
        case "env":
            later = importance(fact.value)
        case _:
            later = False
    return bool(fact.key.component), later


def _is_side_workflow(value: str) -> bool:
    """Whether a workflow does something other than check, build or ship the project itself."""
    purpose = split_purpose(value)[1]
    if not purpose.endswith((".yml", ".yaml")) or not value.startswith(("GitHub", "Gitea", "Forgejo")):
        return False
    return not _WORKFLOW_JOB.search(purpose) or bool(_SIDE_WORKFLOW.search(purpose))


def _is_opened(port: str) -> bool:
    """Whether Compose opens this port of the project itself."""
    return port.endswith("(compose)") and not _BACKING_SERVICE.search(port)


def _is_replica(service: str, earlier: list[str]) -> bool:
    """Whether a service differs only in its number from one whose port is shown, as `node2` from `node1`."""
    others = {split_purpose(port)[1] for port in earlier} - {service}
    return any(re.sub(r"\d", "", other) == re.sub(r"\d", "", service) for other in others)


def _is_minor_port(port: Said, earlier: list[str]) -> bool:
    """Whether a port goes without saying, is a sample's, or adds nothing sure to those that are shown."""
    number, purpose = split_purpose(port.value)
    if purpose.endswith("(compose)"):
        twin = number == "443" and f"80 — {purpose}" in earlier
        sample = _SAMPLE_SERVICE.search(purpose)
        return twin or number in _USUAL_PORTS or bool(sample) or _is_replica(purpose, earlier)
    if purpose != "container":
        return bool(earlier and _VAGUE_PORT.search(purpose))
    return any(map(_is_opened, earlier)) or (bool(earlier) and port.is_only_from(_OTHER_DOCKERFILE))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


class Shown:
    """What the main page of the project called `name` says already."""

    def __init__(self, facts: Iterable[Said] = (), name: str = "") -> None:
        self._name = name
        self._values: set[tuple[str, str]] = set()
        self._counts: Counter[tuple[str, str]] = Counter()
        self._spelled: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        self.add(facts)

    def add(self, facts: Iterable[Said]) -> None:
        for key, value, _ in facts:
            self._values.add(key[1:])
            self._counts[key[:2]] += 1
            self._spelled[key[:2]].append(value)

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

    def _names(self, fact: Said, attribute: str) -> bool:
        """Whether the page has a fact's technology under `attribute`; under its own, with a version."""
        name = subject(attribute, fact.value)
        shown = (v for (_, kind), values in self._spelled.items() if kind == attribute for v in values)
        same = [value for value in shown if subject(attribute, value) == name]
        return any(attribute != fact.key.attribute or re.search(r"\d", value) for value in same)

    def _is_own_image(self, image: str) -> bool:
        """Whether an image is published by the repository's owner, and so is most likely the project."""
        owners = (remote.casefold().split("/")[1:2] for remote in self._spelled["", "remote"])
        return "/" in image and image.casefold().split("/")[-2:-1] in owners

    def _says_little(self, fact: Said) -> bool:
        """Whether a value is of little use for its kind."""
        key, value = fact.key, without_caveat(fact.key.attribute, fact.value)
        earlier = self._spelled[key[:2]]
        match key.attribute:
            case "run" | "test" | "build" | "deploy":
                at_top = self._spelled["", key.attribute]
                in_folder = [old for old in at_top if key.component and old.endswith(f" in {key.component}")]
                return is_minor_command(key.attribute, value, [*earlier, *in_folder])
            case "ci":
                return bool(key.component and self._counts["", "ci"]) or _is_side_workflow(value)
            case "port":
                return _is_minor_port(fact, earlier)
            case "description":
                return bool(key.component and self._counts["", "description"])
            case "stack":
                named = any(self._names(fact, kind) for kind in _TECHNOLOGIES)
                return value == "Docker" or named or self._repeats_stack(key)
            case "runtime":
                if value == "Python 3" or (fact.is_only_from(_DOCKERFILE) and not re.search(r"\d", value)):
                    return True
                same = [old for old in earlier if subject("runtime", old) == subject("runtime", value)]
                return any(re.search(r"\d", old) and agree("runtime", [old], [value]) for old in same)
            case "framework":
                helps = any(old.startswith(_helped_by(value)) for old in earlier)
                return helps or value.startswith(_ASYNC_RUNTIMES) or self._names(fact, "framework")
            case "service":
                return (
                    fact.is_only_from(_ONE_SETUP)
                    or bool(_SAMPLE_SERVICE.search(value.rpartition(":")[0] or value))
                    or self._is_own_image(value)
                    or self._names(fact, "database")
                )
            case "license":
                return any(agree("license", [old], [value]) for old in earlier)
            case "maintainer":  # In public it is a credit, and at work it says whom to ask.
                return any(map(_REPOSITORY_PAGE.fullmatch, self._spelled["", "remote"]))
            case "version":
                return bool(_PLACEHOLDER_VERSION.fullmatch(value)) or not re.search(r"\d.", value)
            case "command":
                return _letters(value) == _letters(self._name)
            case "repository" if self._counts["", "remote"]:
                return True
            case "homepage" | "repository":
                return "." not in value or "example.com" in value or bool(_REPOSITORY_PAGE.fullmatch(value))
            case "env":
                return is_minor_variable(value, earlier)
        return key.attribute in _CREDITS

    def is_minor(self, fact: Said) -> bool:
        """Whether a further fact would add little."""
        key, value, _ = fact
        component, attribute = key[:2]
        if attribute in MINOR or SUPPORTING.search(component) or self._says_little(fact):
            return True
        if attribute == "mentions":  # One of another project or a person is a relation worth seeing.
            is_a_word = re.fullmatch("[a-z]+", value)  # Such as `docs` or `bot`, seldom meant as the project.
            is_its_own = _letters(self._name).endswith(
                _letters(value)
            )  # As `tea-shop` says of `my-tea-shop`.
            return bool(technology_named(value) or is_a_word or is_its_own) or fact.is_only_from(_MANUAL)
        if attribute in ("homepage", "repository"):
            address = key.value.removesuffix("#readme")
            if any((kind, address) in self._values for kind in ("remote", "homepage")):
                return True
        if attribute in _TECHNOLOGIES and self._says_more(key):
            return True
        if attribute == "service" and self._has_service(key.value.partition(" ")[0]):
            return True  # A file that tests against many versions.
        if attribute in _SHOWN and self._counts[component, attribute] >= _SHOWN[attribute][bool(component)]:
            return True
        inherited = attribute in _INHERITED and self._counts["", attribute] > 0
        # Each of several services is started by the same command, in its own folder.
        repeated = key[1:] in self._values and not (attribute == "run" and "boot" in key.value)
        return bool(component) and (inherited or repeated or attribute in _MINOR_IN_COMPONENT)

"""Checks what each file says against the rest of its project, and marks what that does not bear out.

A doubtful finding is still a fact, but stands on the details page. What a file can tell by itself, its
extractor marks.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from vault_tool.model.facts import FactKey, Finding, Reading, fact_key
from vault_tool.model.folders import BUNDLED, SUPPORTING
from vault_tool.model.purposes import CORE_VARIABLE, split_purpose
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.formats import is_manifest_format, is_translation
from vault_tool.sources.untested import lacks_tests

_SLOGAN_WORDS, _SENTENCE_WORDS = 3, 7  # The most and the least.
_DEFINITION = re.compile(r"(?i)^(?:an? |一[个款]|基于)|\bis (?:an?|the) |是一")
_CODE = ("settings_code", "dev_server")
_CONTAINERS = ("dockerfile", "dockerfile_variant", "compose", "compose_variant")
_GUIDES = ("readme", "contributing", "overview")
_TASKS = ("makefile", "justfile", "taskfile", "procfile", "ci", "pnpm_workspace")
_ABOUT_SETTINGS = re.compile(r"(?i)(?:config|env|setting|install|deploy|host|docker|配置|部署|安装)[^/]*$")
_PYTHON_TOOL = re.compile(r"(?i)mkdocs|sphinx|pre-commit|codespell|yamllint|pygments|pymdown|furo|myst")
_OTHER_PORT = re.compile(r"(?:^container|\(compose\)|dev server|_HOST_PORT)$")
_USUAL_PART = re.compile(r"(?i)web|front|back|client|server|api|admin|(?<![a-z])(?:ui|app|core)(?![a-z])")
_RUNS_ON = {"JavaScript": "Node.js Deno Bun", "TypeScript": "Node.js Deno Bun", "C#": ".NET", "F#": ".NET"}
_RUNS_ON |= {"Kotlin": "Java", "Scala": "Java", "Groovy": "Java", "Elixir": "Erlang"}
_TEST_RUNNER = re.compile(r"(?i)\b(?:jest|vitest|mocha|karma)\b")
_GENERATED_TEST_SCRIPT = re.compile(r"\b(?:react-scripts|craco|ng|vue-cli-service|umi) test\b")
# These hosts deploy on a push, so their settings file does not show that anyone uses their command.
_DEPLOYS_BY_ITSELF = ("netlify", "vercel")
_DEPLOYS_BY_HAND = re.compile(r"\b(?:netlify|vercel) (?:deploy|--prod)")


def corroborated(
    readings: Mapping[SourceFile, Reading], text: Callable[[str], str | None]
) -> dict[SourceFile, list[Finding]]:
    """Each file's findings, with the doubtful ones marked. `text` gives a file that was read already."""
    project = _Project(readings, text)
    return {
        file: [
            replace(finding, doubtful=True) if project.doubts(file, finding) else finding
            for finding in reading.findings
            if not (finding.attribute in ("author", "maintainer") and BUNDLED.search(f"{file.component}/"))
        ]
        for file, reading in readings.items()
    }


def doubted_keys(chosen: Iterable[tuple[SourceFile, list[Finding]]]) -> set[FactKey]:
    """The facts of which no file is sure."""
    said = [(file.component, finding) for file, findings in chosen for finding in findings]
    doubted = {fact_key(component, f.attribute, f.value) for component, f in said if f.doubtful}
    kinds = {key[:2] for key in doubted}
    sure = (
        fact_key(c, f.attribute, f.value) for c, f in said if not f.doubtful and (c, f.attribute) in kinds
    )
    return doubted.difference(sure)


def _numbers(version: str) -> tuple[int, ...]:
    found = re.match(r"v?(\d{1,9}(?:\.\d{1,9})+)", version)
    return (*map(int, found[1].split(".")), 0, 0)[:4] if found else ()


def _words(text: str) -> float:
    han = len(re.findall(r"[\u4e00-\u9fff]", text))
    return len(re.findall(r"(?<!['’\w])[^\W\u4e00-\u9fff]+|(?<=[\u4e00-\u9fff])[A-Za-z]+", text)) + han / 2


class _Project:
    """All that a project's files say."""

    def __init__(self, readings: Mapping[SourceFile, Reading], text: Callable[[str], str | None]) -> None:
        self._readings, self._text = readings, text
        self._formats = {file.format for file in readings if not file.component}
        self._side_components: dict[str, bool] = {"": False}
        self._by_attribute: dict[str, list[tuple[SourceFile, Finding]]] = {}
        for file, reading in readings.items():
            for finding in reading.findings:
                self._by_attribute.setdefault(finding.attribute, []).append((file, finding))

    def doubts(self, file: SourceFile, finding: Finding) -> bool:
        """Whether the other files speak against a finding, or fail to confirm one that needs it."""
        if finding.attribute.endswith("dependency"):  # They are many, and on the details page in any case.
            return False
        if self._is_side_component(file.component):
            return True
        thing, purpose = split_purpose(finding.value)
        match finding.attribute:
            case "env":
                return file.format in _CODE and self._is_undocumented(thing)
            case "port":
                is_address = file.prose and "://" in finding.quote
                return is_address and bool(self._set_ports) and thing not in self._set_ports
            case "runtime":
                return file.format == "dockerfile" and not self._fits_a_language(thing)
            case "service":
                folder = os.path.dirname(file.id.removeprefix(file.root))
                return file.format in _CONTAINERS and bool(SUPPORTING.search(folder))
            case "test":
                unsure = _GENERATED_TEST_SCRIPT.search(purpose) or (
                    file.component and _TEST_RUNNER.search(purpose)
                )
                beside_code = file.format in ("package_json", "readme")
                return bool(unsure) and beside_code and lacks_tests(os.path.dirname(file.path))
            case "deploy":
                if file.component and "gh-pages" in purpose:  # A template's script for its own demo.
                    return True
                guessed = file.format == "hosting" and thing.startswith(_DEPLOYS_BY_ITSELF)
                has_other_way = not self._formats.isdisjoint(_CONTAINERS)
                return guessed and has_other_way and not _DEPLOYS_BY_HAND.search(self._top_text)
            case "version":
                return not file.component and self._is_outdated(file, _numbers(thing))
            case "ci":  # That file often outlives its use.
                return thing == "Travis CI" and any(
                    "/workflows/" in other.id for other, _ in self._said("ci")
                )
            case "language":
                return file.format == "requirements" and self._lists_only_tools(file)
            case "license":
                return file.prose and self._has_own_terms(file.component)
            case "description":
                if file.prose:  # A component's README is often a generator's, or a note to its developers.
                    return bool(file.component) and "readme" in self._formats
                return _words(finding.value) <= _SLOGAN_WORDS and self._has_sentence(file.component)
        return False

    def _said(self, attribute: str) -> list[tuple[SourceFile, Finding]]:
        return self._by_attribute.get(attribute, [])

    def _texts(self, files: Iterable[SourceFile]) -> str:
        return "\n".join(self._text(file.id) or "" for file in files)

    @cached_property
    def _top_text(self) -> str:
        """The guides, manifests and automation of the project itself."""
        kinds = (*_GUIDES, *_TASKS, *_CONTAINERS)
        top = (file for file in self._readings if not file.component)
        return self._texts(file for file in top if file.format in kinds or is_manifest_format(file.format))

    def _is_side_component(self, component: str) -> bool:
        """Whether a project that runs by itself never refers to a component, by name or by a pattern."""
        if component not in self._side_components:
            runs = any(not file.component for file, _ in self._said("run"))
            has_code = any(not file.component for file, _ in self._said("language"))
            *above, name = component.split("/")
            signs = [name, *(f"{folder}/*" for folder in above)]
            inside = any(f.component and component.startswith(f"{f.component}/") for f in self._readings)
            alone = (
                runs
                and has_code
                and not (inside or _USUAL_PART.search(name))
                and not any(sign in self._top_text for sign in signs)
            )
            self._side_components[component] = alone
        return self._side_components[component]

    @cached_property
    def _documented_words(self) -> set[str]:
        """The words in capitals in the files that tell how to set the project up."""
        kinds = (*_GUIDES, *_CONTAINERS, "env_template")
        files = (f for f in self._readings if f.format in kinds or (f.prose and _ABOUT_SETTINGS.search(f.id)))
        return set(re.findall(r"[A-Z][A-Z\d_]++", self._texts(files)))

    @cached_property
    def _documents_variables(self) -> bool:
        names = (split_purpose(finding.value)[0] for _, finding in self._said("env"))
        return not self._documented_words.isdisjoint(names)

    def _is_undocumented(self, variable: str) -> bool:
        """Whether the project documents its variables, but not this one, or not in this spelling."""
        if variable in self._documented_words:
            return False
        is_left_out = self._documents_variables and not CORE_VARIABLE.fullmatch(variable)
        return is_left_out or any(w.endswith(f"_{variable}") for w in self._documented_words)

    @cached_property
    def _set_ports(self) -> set[str]:
        """The ports in settings, if any is that of the server when it is run from its source."""
        ports = [split_purpose(f.value) for file, f in self._said("port") if not (file.prose or f.doubtful)]
        return (
            {number for number, _ in ports} if any(not _OTHER_PORT.search(use) for _, use in ports) else set()
        )

    def _fits_a_language(self, runtime: str) -> bool:
        languages = {finding.value for _, finding in self._said("language")}
        runtimes = {name for language in languages for name in _RUNS_ON.get(language, language).split()}
        return not languages or runtime.partition(" ")[0] in runtimes

    def _lists_only_tools(self, file: SourceFile) -> bool:
        packages = [f.value for f in self._readings[file].findings if f.attribute.endswith("dependency")]
        return bool(packages) and all(map(_PYTHON_TOOL.match, packages))

    def _is_outdated(self, file: SourceFile, version: tuple[int, ...]) -> bool:
        """Whether a manifest's version lags behind the changelog, or the changelog's behind a manifest."""
        if file.format != "changelog":
            return () < version < self._latest_release
        name = file.root.rpartition("/")[2].lower()
        own = (f for other, f in self._said("version") if name in other.component.lower())
        return any(later[:1] == version[:1] and later > version for later in (_numbers(f.value) for f in own))

    @cached_property
    def _latest_release(self) -> tuple[int, ...]:
        logs = (r.releases for f, r in self._readings.items() if r.releases and not f.component)
        return min((_numbers(releases[0].value) for releases in logs), default=())

    def _has_own_terms(self, component: str) -> bool:
        """Whether the licence file adds conditions, which a README's short name for it leaves out."""
        from vault_tool.sources.extractors.license import (
            is_restricted,  # A run with no change loads no extractor.
        )

        files = (file for file in self._readings if (file.component, file.format) == (component, "license"))
        return is_restricted(self._texts(files))

    def _has_sentence(self, component: str) -> bool:
        """Whether the README says what the component is, at some length."""
        said = self._said("description")
        own = (
            f
            for file, f in said
            if file.prose and file.component == component and not is_translation(file.id)
        )
        return any(_words(f.value) >= _SENTENCE_WORDS and _DEFINITION.search(f.value) for f in own)

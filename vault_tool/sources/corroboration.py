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
from vault_tool.model.purposes import COMMANDS, CORE_VARIABLE, command_key, split_purpose
from vault_tool.model.values import subject
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.formats import is_manifest_format, is_translation
from vault_tool.sources.plain_commands import is_plain, toolchain
from vault_tool.sources.untested import has_tests

_SLOGAN_WORDS, _SENTENCE_WORDS = 3, 7  # The most and the least.
_DEFINITION = re.compile(r"(?i)^(?:an? |一[个款]|基于)|\bis (?:an?|the) |是一")
_CODE = ("settings_code", "dev_server")
_CONTAINERS = ("dockerfile", "dockerfile_variant", "compose", "compose_variant")
_GUIDES = ("readme", "contributing", "overview")
_TASKS = ("makefile", "justfile", "taskfile", "procfile", "ci", "pnpm_workspace")
_DECLARED = 1  # As in `extractors/operating.py`, which a run with no change does not load.
_STEPS = ("ci", "jenkins", "dockerfile", "dockerfile_variant")
_STANDARD_TESTS = {"cargo": "Rust", "go_mod": "Go"}
_FOR_DEVELOPERS = re.compile(r"(?i)(?:^|/)\.?dev(?:elopment|container)?(?:/|$)")
_OPTIONAL = re.compile(r"(?i)^\W*+(?:optional|可选)|\(optional\)")
_REQUIRED = re.compile(r"(?i)\brequired\b|\bmust\b|必[填须]")
_ONLY_TUNES = re.compile(r"(?:.*_)?(?:PORT|DIR|USER(?:NAME)?)|HOST")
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
_SHOWS_VERSION = re.compile(r"(?:.*[-_])?(?:show|print|get)[-_]?version|version")
_DOTNET_LIBRARY = re.compile(r"""<Project\s++Sdk=["']Microsoft\.NET\.Sdk(?:\.Razor)?["']""")
_DOTNET_PROGRAM = re.compile(r"(?i)<OutputType>\s*+(?:Win)?Exe")
_COMPOSE_UP = re.compile(r"docker[- ]compose up\b")
_COMPOSE_FILE = re.compile(r"(?:docker-)?compose\.ya?ml")
# These look for their manifest in the folder where they are run, and above it.
_MANIFEST_OF = {"ng": "package.json", "cargo": "Cargo.toml", "mvn": "pom.xml", "go": "go.mod"}
_NAMES_A_PLACE = re.compile(r"(?:^|&& )cd | (?:-[fC]|--file|--manifest-path)\b")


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
            and not project.is_unfounded(file, finding)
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


def _is_written(file: SourceFile) -> bool:
    """Whether a file's commands are written for one reader or one job, and not declared as tasks."""
    return file.prose or file.format in _STEPS


class _Project:
    """All that a project's files say."""

    def __init__(self, readings: Mapping[SourceFile, Reading], text: Callable[[str], str | None]) -> None:
        self._readings, self._text = readings, text
        self._formats = {file.format for file in readings if not file.component}
        self._trusted: dict[tuple[str, str], set[str]] = {}
        self._side_components: dict[str, bool] = {"": False}
        self._by_attribute: dict[str, list[tuple[SourceFile, Finding]]] = {}
        for file, reading in readings.items():
            for finding in reading.findings:
                self._by_attribute.setdefault(finding.attribute, []).append((file, finding))

    def is_unfounded(self, file: SourceFile, finding: Finding) -> bool:
        """Whether a finding is a library's port, or a standard test command with no test file to run."""
        if file.format == "launch_settings":
            return self._is_dotnet_library(os.path.dirname(os.path.dirname(file.id)))
        if finding.attribute != "test" or file.format not in _STANDARD_TESTS:
            return False
        return not has_tests(os.path.dirname(file.path), _STANDARD_TESTS[file.format])

    def doubts(self, file: SourceFile, finding: Finding) -> bool:
        """Whether the other files speak against a finding, or fail to confirm one that needs it."""
        if finding.attribute.endswith("dependency"):  # They are many, and on the details page in any case.
            return False
        if self._is_side_component(file.component):
            return True
        thing, purpose = split_purpose(finding.value)
        is_written = finding.attribute in COMMANDS and finding.rank and _is_written(file)
        if is_written and command_key(thing) not in self._trusted_commands(file.component, finding.attribute):
            return True
        if is_written and self._misleads(file, finding):
            return True
        match finding.attribute:
            case "command":
                project = file.root.rpartition("/")[2].lower()
                is_version = _SHOWS_VERSION.fullmatch(thing) or thing == f"{project}-version"
                return bool(is_version) and thing != project
            case "env" if file.prose:
                if _OPTIONAL.search(purpose):
                    return not CORE_VARIABLE.fullmatch(thing)
                tunes = _ONLY_TUNES.fullmatch(thing) and not _REQUIRED.search(purpose)
                return bool(tunes) and not self._is_declared("env", thing)
            case "stack" if file.prose:  # A manifest says it better, with the version.
                return self._is_declared("framework", thing)
            case "port" if file.prose and file.component and "readme" in self._formats:
                return not self._is_declared("port", thing)
            case "port" if ".override." in os.path.basename(file.id):
                return any(other.format == "compose" and not f.doubtful for other, f in self._said("port"))
            case "env":
                return file.format in _CODE and self._is_undocumented(thing)
            case "port":
                is_address = file.prose and "://" in finding.quote
                return is_address and bool(self._set_ports) and thing not in self._set_ports
            case "runtime":
                return file.format == "dockerfile" and not self._fits_a_language(thing)
            case "service" if finding.rank and is_manifest_format(file.format):
                return self._compose_does_without(thing)
            case "service":
                folder = os.path.dirname(file.id.removeprefix(file.root))
                return file.format in _CONTAINERS and bool(
                    SUPPORTING.search(folder) or (_FOR_DEVELOPERS.search(folder) and self._has_top_compose)
                )
            case "test" if file.format != "go_mod" and any(s.startswith("go test") for s in (thing, purpose)):
                return not file.component and self._lacks_go_tests
            case "test":
                unsure = _GENERATED_TEST_SCRIPT.search(purpose) or (
                    file.component and _TEST_RUNNER.search(purpose)
                )
                beside_code = file.format in ("package_json", "readme")
                return (
                    bool(unsure)
                    and beside_code
                    and has_tests(os.path.dirname(file.path), "JavaScript") is False
                )
            case "deploy":
                if file.component and "gh-pages" in purpose:  # A template's script for its own demo.
                    return True
                if file.component and file.format == "hosting":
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

    def _is_declared(self, attribute: str, thing: str) -> bool:
        """Whether a file other than prose names the same thing."""
        name = subject(attribute, thing)
        said = (split_purpose(f.value)[0] for file, f in self._said(attribute) if not file.prose)
        return any(subject(attribute, other) == name for other in said)

    def _compose_does_without(self, service: str) -> bool:
        """Whether Compose runs the project itself with no such service, so that its client is an option."""
        runs_it = any(file.format == "compose" and f.rank == _DECLARED for file, f in self._said("port"))
        started = (
            subject("service", f.value) for file, f in self._said("service") if file.format in _CONTAINERS
        )
        return runs_it and subject("service", service) not in started

    def _trusted_commands(self, component: str, kind: str) -> set[str]:
        """The commands that task files declare and, for each toolchain without one, the plainest written."""
        if (component, kind) not in self._trusted:
            said = [
                (file, finding, split_purpose(finding.value)[0])
                for file, finding in self._said(kind)
                if file.component == component and not finding.doubtful
            ]
            declared = [(f, command) for file, f, command in said if not _is_written(file)]
            # Only a task with the plain name surely does the whole job.
            taken = {toolchain(command) for finding, command in declared if finding.rank == _DECLARED}
            trusted = {command_key(command) for _, command in declared}
            written = (offer for offer in said if _is_written(offer[0]) and is_plain(kind, offer[2]))
            written = (offer for offer in written if not self._misleads(*offer[:2]))
            for _, _, command in sorted(written, key=lambda offer: self._plainness(*offer)):
                if toolchain(command) not in taken:
                    taken.add(toolchain(command))
                    trusted.add(command_key(command))
            self._trusted[component, kind] = trusted
        return self._trusted[component, kind]

    def _is_dotnet_library(self, folder: str) -> bool:
        """Whether a folder has .NET projects, and none of them can be started."""
        files = (
            f for f in self._readings if f.format == "dotnet_project" and os.path.dirname(f.id) == folder
        )
        texts = [self._texts([file]) for file in files]
        return bool(texts) and all(_DOTNET_LIBRARY.search(t) and not _DOTNET_PROGRAM.search(t) for t in texts)

    def _misleads(self, file: SourceFile, finding: Finding) -> bool:
        """Whether a written command, typed where it seems to belong, fails or does another job."""
        command, purpose = split_purpose(finding.value)
        if _NAMES_A_PLACE.search(command):
            return False
        stated = re.search(r"(?:^|; )in (\S++)$", purpose)
        starts = (os.path.dirname(file.id), file.root) if stated else (os.path.dirname(file.id),)
        places = [f"{start}/{stated[1]}/" if stated else f"{start}/" for start in starts]
        needed = self._files_needed(command)
        reached = [f for f in needed if any(p.startswith(f"{os.path.dirname(f.id)}/") for p in places)]
        if not reached:
            return bool(needed) or (not stated and self._calls_a_bad_script(file, finding.attribute, command))
        nearest = max(reached, key=lambda other: other.id.count("/"))
        runs = (f for f in self._readings[nearest].findings if f.attribute == "run")
        return nearest.format == "compose" and any(f.doubtful for f in runs)

    def _files_needed(self, command: str) -> list[SourceFile]:
        """The project's files of the kind that a command needs in its folder."""
        if _COMPOSE_UP.match(command):
            return [f for f in self._readings if _COMPOSE_FILE.fullmatch(os.path.basename(f.id))]
        tool = command.partition(" ")[0]
        if tool not in _MANIFEST_OF:
            return []
        files = (f for f in self._readings if os.path.basename(f.id) == _MANIFEST_OF[tool])
        return [file for file in files if tool != "ng" or "@angular/" in self._texts([file])]

    def _calls_a_bad_script(self, file: SourceFile, kind: str, command: str) -> bool:
        """Whether a command calls a package.json script that is dead, or one that tests in order to run."""
        scripts = (
            (other, finding)
            for attribute in (("run", "test") if kind == "run" else (kind,))
            for other, finding in self._said(attribute)
            if (other.format, other.component) == ("package_json", file.component)
        )
        called = [f for _, f in scripts if command_key(split_purpose(f.value)[0]) == command_key(command)]
        return bool(called) and all(f.doubtful or f.attribute != kind for f in called)

    def _plainness(self, file: SourceFile, finding: Finding, command: str) -> tuple[int, bool, int]:
        """Sorts guides before CI, the workflows that check each change before others, and then by options."""
        is_aside = any(other == file and workflow.doubtful for other, workflow in self._said("ci"))
        return finding.rank, is_aside, 0 if toolchain(command) == "image" else command.count(" -")

    @cached_property
    def _lacks_go_tests(self) -> bool:
        modules = (file for file in self._readings if file.format == "go_mod" and not file.component)
        return any(has_tests(os.path.dirname(file.path), "Go") is False for file in modules)

    @cached_property
    def _has_top_compose(self) -> bool:
        return any(f.format == "compose" and os.path.dirname(f.id) == f.root for f in self._readings)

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

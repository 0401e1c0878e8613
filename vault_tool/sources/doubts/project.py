"""All that a project's files say, arranged for the checks."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from vault_tool.model.facts import Finding, Reading
from vault_tool.model.folders import SUPPORTING
from vault_tool.model.purposes import OTHERS_IMAGES
from vault_tool.model.values import subject
from vault_tool.sources.code_text import CodeText
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.doubts.tooling import PYTHON_TOOL, without_tooling
from vault_tool.sources.file_names import FileNames
from vault_tool.sources.formats import is_manifest_format
from vault_tool.sources.git_history import version_tags
from vault_tool.sources.go_embeds import lacks_embedded_files
from vault_tool.sources.reader import SourceReader
from vault_tool.sources.selection import Offer

CONTAINERS = ("dockerfile", "dockerfile_variant", "compose", "compose_variant")
GUIDES = ("readme", "contributing", "overview")
EMBEDDED_DATABASES = ("SQLite", "DuckDB", "LiteDB", "H2")
JAVASCRIPT = frozenset({"JavaScript", "TypeScript"})
_PACKAGE_MANAGER = "(?:npm|pnpm|yarn|bun)"  # A guide may use any of them for the same script.
_TASKS = ("makefile", "justfile", "taskfile", "procfile", "ci", "pnpm_workspace")
_ABOUT_SETTINGS = re.compile(r"(?i)(?:config|env|setting|install|deploy|host|docker|配置|部署|安装)[^/]*$")
_JAVASCRIPT_APPLICATION = re.compile(r"(?:Express|Koa|Fastify|Hono|NestJS|Next\.js|Nuxt|Electron)\b")


class ProjectFindings:
    """The findings of a project's files, and their texts."""

    def __init__(self, readings: Mapping[SourceFile, Reading], reader: SourceReader) -> None:
        self.readings, self._reader = without_tooling(readings, reader), reader
        self.top_formats = {file.format for file in readings if not file.component}
        self._names: dict[str, FileNames] = {}
        self._code: dict[str, CodeText] = {}
        self._by_attribute: dict[str, list[Offer]] = {}
        for file, reading in self.readings.items():
            for finding in reading.findings:
                self._by_attribute.setdefault(finding.attribute, []).append(Offer(file, finding))

    def said(self, attribute: str) -> list[Offer]:
        return self._by_attribute.get(attribute, [])

    def text(self, *files: SourceFile) -> str:
        return "\n".join(self._reader.text(file.id) or "" for file in files)

    def names(self, file: SourceFile) -> FileNames:
        """The names of the files in a file's source. A project may stand in several sources."""
        source = file.id.partition("/")[0]
        if source not in self._names:
            self._names[source] = self._reader.file_names(source)
        return self._names[source]

    def has_tests(self, file: SourceFile, language: str) -> bool | None:
        """Whether a file's folder holds tests in a language, by their names. None if unknown."""
        return self.names(file).has_tests(os.path.dirname(file.id), language)

    def code(self, file: SourceFile) -> CodeText:
        """The code and settings of a file's project."""
        if file.root not in self._code:
            self._code[file.root] = CodeText(file.root, self.names(file), self._reader.peek)
        return self._code[file.root]

    def finds(self, file: SourceFile, path: str) -> bool:
        """Whether anything is at that path from a file's folder."""
        return self._reader.is_there(f"{os.path.dirname(file.id)}/{path}")

    def calls(self, tool: str, task: str) -> bool:
        """Whether a guide, a container or a workflow calls a task."""
        tool = _PACKAGE_MANAGER if re.fullmatch(_PACKAGE_MANAGER, tool) else tool
        return bool(
            re.search(rf"\b{tool}\b[^\n`]{{0,60}} {re.escape(task.lower())}(?![\w:-])", self.setup_text)
        )

    def is_declared(self, attribute: str, thing: str) -> bool:
        """Whether a file other than prose names the same thing."""
        name = subject(attribute, thing)
        return any(subject(attribute, s.thing) == name for s in self.said(attribute) if not s.file.prose)

    def only_backs_the_code(self, file: SourceFile) -> bool:
        """Whether a Compose file starts only other people's images, in a project that has code to run."""
        runs = (f.value for f in self.readings[file].findings if f.attribute == "run")
        return bool(self.languages) and any(run.endswith(OTHERS_IMAGES) for run in runs)

    def is_a_side_setup(self, file: SourceFile) -> bool:
        """Whether a Compose file runs no own code, or is in a component's subfolder and builds none."""
        is_nested = file.component and os.path.dirname(file.id) != f"{file.root}/{file.component}"
        return self.only_backs_the_code(file) or bool(is_nested and "build:" not in self.text(file))

    def lists_only_tools(self, file: SourceFile) -> bool:
        """Whether a requirements file serves only the manual or the linters."""
        packages = [f.value for f in self.readings[file].findings if f.attribute.endswith("dependency")]
        is_aside = SUPPORTING.search(os.path.dirname(file.id.removeprefix(file.root)))
        return file.format == "requirements" and bool(
            packages and (is_aside or all(map(PYTHON_TOOL.match, packages)))
        )

    @cached_property
    def languages(self) -> dict[str, set[str]]:
        """The languages of each component that has code, by its manifests."""
        found: dict[str, set[str]] = {}
        for file, finding in self.said("language"):
            if not file.prose and not self.lists_only_tools(file):
                found.setdefault(file.component, set()).add(finding.value)
        return found

    @cached_property
    def with_asset_tools(self) -> set[str]:
        """The components in another language, whose JavaScript tools can only serve their front end."""
        servers = (s for s in self.said("framework") if _JAVASCRIPT_APPLICATION.match(s.thing))
        programs = {
            s.file.component for s in (*servers, *self.said("command")) if s.file.format == "package_json"
        }
        shells = (file.component for file in self.readings if file.component.endswith("src-tauri"))
        in_a_shell = {component.rpartition("/")[0] for component in shells}
        if any(said.thing.startswith("github.com/wailsapp/wails") for said in self.said("dependency")):
            in_a_shell.add("frontend")
        return {name for name, used in self.languages.items() if used - JAVASCRIPT} - programs | in_a_shell

    @cached_property
    def builds_front_end(self) -> bool:
        """Whether a package.json has a build, whose output a compiled program most often embeds."""
        scripts = (s.file for s in self.said("build") if s.file.format == "package_json")
        return any(not SUPPORTING.search(file.component) for file in scripts)

    @cached_property
    def lacks_go_embeds(self) -> bool:
        modules = (
            file
            for file in self.readings
            if file.format == "go_mod" and not SUPPORTING.search(file.component)
        )
        return any(
            lacks_embedded_files(os.path.dirname(f.id), self.names(f), self._reader.text) for f in modules
        )

    @cached_property
    def top_folder(self) -> str:
        return next((f.path.removesuffix(f.id.removeprefix(f.root)) for f in self.readings if f.root), "")

    @cached_property
    def version_tags(self) -> list[str]:
        return version_tags(self.top_folder) if self.top_folder else []

    def _top_text(self, formats: Iterable[str]) -> str:
        return self.text(*(file for file in self.readings if not file.component and file.format in formats))

    @cached_property
    def guide_text(self) -> str:
        """The README and the other guides of the project itself."""
        return self._top_text(GUIDES)

    @cached_property
    def ci_text(self) -> str:
        return self._top_text(["ci"])

    @cached_property
    def setup_text(self) -> str:
        """All the guides, containers, templates, settings and workflows, in lower case."""
        kinds = (*GUIDES, *CONTAINERS, "env_template", "spring", "ci")
        return self.text(*(file for file in self.readings if file.format in kinds)).lower()

    @cached_property
    def databases_in_readme(self) -> set[str]:
        named = re.findall(r"(?i)sqlite|mysql|postgres", self._top_text(["readme"]))
        return {subject("database", name) for name in named}

    @cached_property
    def top_text(self) -> str:
        """The guides, manifests and automation of the project itself."""
        return self._top_text({*GUIDES, *_TASKS, *CONTAINERS, *filter(is_manifest_format, self.top_formats)})

    @cached_property
    def documented_words(self) -> set[str]:
        """The words in capitals in the files that tell how to set the project up."""
        kinds = (*GUIDES, *CONTAINERS, "env_template")
        files = (f for f in self.readings if f.format in kinds or (f.prose and _ABOUT_SETTINGS.search(f.id)))
        return set(re.findall(r"[A-Z][A-Z\d_]++", self.text(*files)))

    @cached_property
    def documents_variables(self) -> bool:
        return not self.documented_words.isdisjoint(said.thing for said in self.said("env"))


# Whether the other files speak against a finding, or fail to confirm one that needs it.
Check = Callable[[ProjectFindings, SourceFile, Finding], bool]

"""Tells which commands may fail in a checkout, or do less than run, test, build or deploy the project."""

import os
import re

from vault_tool.model.purposes import PUBLISHED_IMAGE, command_key, split_purpose
from vault_tool.sources.doubts.deployments import may_not_deploy
from vault_tool.sources.doubts.empty_tests import may_test_nothing
from vault_tool.sources.doubts.project import ProjectFindings
from vault_tool.sources.doubts.written_commands import is_written, misleads, stated_folder
from vault_tool.sources.extractors.operating import CONVENTIONAL, DECLARED
from vault_tool.sources.plain_commands import is_plain, toolchain
from vault_tool.sources.selection import Offer
from vault_tool.sources.shell_commands import DESKTOP_TOOL, script_in, task_kind, tasks_in, unwrapped

_AS_GOOD_AS_PLAIN = re.compile(
    r"all|test[:_-]?(?:unit|all)|unit[:_-]?tests?|(?:run|start)[:_-](?:server|dev)|build[:_-]prod\w*"
)
_FOR_A_PART = re.compile(
    r"(?:start|run|dev|build)[_-](?!(?:all|app|dev|server|local|web|test|mac|linux|win|release)\w*+$).+"
)
_FOR_ONE_SYSTEM = re.compile(r"\.(?:bat|cmd|ps1|command|exe)\b")
_BUILDS_AN_IMAGE = re.compile(r"(?:sudo )?(?:docker|podman)(?:[ -]compose.*| buildx)? build")
_COMPILES_GO = re.compile(r"(?:\w++=\S*+ )*+go (?:run|build|test)\b")


class CommandChecks:
    """Judges the commands of one project, each by itself and then beside the others."""

    def __init__(self, project: ProjectFindings) -> None:
        self._project = project
        self._trusted: dict[tuple[str, str], set[str]] = {}

    def doubts(self, said: Offer) -> bool:
        file, finding = said
        if not finding.rank:
            return False
        if _is_unfit(self._project, said):
            return True
        trusted = self._trusted_commands(file.component, finding.attribute)
        if is_written(file) and command_key(said.thing) not in trusted:
            return True
        if _is_a_last_resort(said):
            rivals = (s for s in self._others(said) if not s.file.component or toolchain(s.thing) == "native")
            return any(map(self._is_sure, rivals))
        if file.component:
            return finding.rank == CONVENTIONAL and self._is_said_at_the_top(said)
        return self._is_only_the_front_end(said)

    def _is_sure(self, said: Offer) -> bool:
        return not (said.finding.doubtful or self.doubts(said))

    def _others(self, said: Offer) -> list[Offer]:
        """The other commands of the same kind, without the last resorts."""
        same_kind = (s for s in self._project.said(said.finding.attribute) if not _is_a_last_resort(s))
        return [other for other in same_kind if command_key(other.thing) != command_key(said.thing)]

    def _is_said_at_the_top(self, said: Offer) -> bool:
        """Whether a component's standard command only repeats the project's own."""
        if said.finding.attribute != "run":
            return said.file.format in self._project.top_formats
        tool = said.thing.partition(" ")[0]
        at_top = (s for s in self._project.said("run") if not s.file.component and s.thing.startswith(tool))
        return any(
            said.file.component in s.finding.value and not _is_a_last_resort(s) and self._is_sure(s)
            for s in at_top
        )

    def _is_only_the_front_end(self, said: Offer) -> bool:
        """Whether a JavaScript command would pass for that of a project in another language."""
        is_javascript = said.finding.attribute != "deploy" and toolchain(said.thing) == "javascript"
        names_its_folder = said.thing.startswith("cd ") or stated_folder(said.finding)
        has_back_end = names_its_folder and is_written(said.file) and self._project.with_asset_tools
        if not is_javascript or not (has_back_end or "" in self._project.with_asset_tools):
            return False
        native = (other for other in self._others(said) if toolchain(other.thing) == "native")
        return not (names_its_folder and any(map(self._is_sure, native)))

    def _trusted_commands(self, component: str, kind: str) -> set[str]:
        """The commands that task files declare and, for each toolchain without one, the plainest written."""
        if (component, kind) not in self._trusted:
            own = (said for said in self._project.said(kind) if said.file.component == component)
            offers = [said for said in own if not (said.finding.doubtful or _is_unfit(self._project, said))]
            declared = [said for said in offers if not is_written(said.file)]
            # Only a task with the plain name surely does the whole job.
            taken = {toolchain(said.thing) for said in declared if said.finding.rank == DECLARED}
            trusted = {command_key(said.thing) for said in declared}
            written = (said for said in offers if is_written(said.file) and is_plain(kind, said.thing))
            for said in sorted(written, key=self._plainness):
                if toolchain(said.thing) not in taken:
                    taken.add(toolchain(said.thing))
                    trusted.add(command_key(said.thing))
            self._trusted[component, kind] = trusted
        return self._trusted[component, kind]

    def _plainness(self, said: Offer) -> tuple[int, bool, int]:
        """Sorts guides before CI, then what works on any system, and then by the number of options."""
        options = 0 if toolchain(said.thing) == "image" else said.thing.count(" -")
        return said.finding.rank, bool(_FOR_ONE_SYSTEM.search(said.thing)), options


def _is_unfit(project: ProjectFindings, said: Offer) -> bool:
    """Whether a command is doubtful whatever other commands there are."""
    file, finding = said
    if is_written(file) and misleads(project, said):
        return True
    if _is_unconfirmed_task(project, said):
        return True
    if finding.attribute == "deploy":
        return may_not_deploy(project, said)
    if _is_a_variant(said.thing) or _lacks_embedded_files(project, said):
        return True
    if _finds_several_solutions(project, said) or _is_a_python_module(project, said):
        return True
    if finding.attribute == "test":
        return may_test_nothing(project, said)
    if finding.value.endswith(PUBLISHED_IMAGE) or _BUILDS_AN_IMAGE.match(said.thing):
        return True
    if file.format == "compose":
        return project.only_backs_the_code(file)
    if file.format == "package_json":
        return file.component in project.with_asset_tools
    if file.format == "dotnet_solution":  # An old-style project needs Visual Studio's MSBuild.
        return any(
            "<Project Sdk" not in project.text(f) for f in project.readings if f.format == "dotnet_project"
        )
    return finding.rank == CONVENTIONAL and _needs_arguments(project, said)


def _is_a_variant(command: str) -> bool:
    """Whether it calls a task such as `start:web` or `devconfig`, which may do any part of the job."""
    if script := script_in(command):
        stem, _, suffix = script.rpartition("/")[2].partition(".")
        return (suffix == "sh" or stem.startswith("build")) and bool(_FOR_A_PART.fullmatch(stem))
    if re.match(rf"{DESKTOP_TOOL} ", unwrapped(command)):
        return False
    tool, tasks = tasks_in(command)
    if tool.startswith("mvn"):
        return not {"integration-test", "compile"}.isdisjoint(tasks)
    if not tasks or tool.startswith("gradle"):
        return False
    if tool == "make" and tasks[0] in ("develop", "package", "dist"):  # These install, or pack a release.
        return True
    return not (any(task_kind(task)[1] for task in tasks) or _AS_GOOD_AS_PLAIN.fullmatch(tasks[0]))


def _is_unconfirmed_task(project: ProjectFindings, said: Offer) -> bool:
    """Whether only its name speaks for a task: its recipe is too long to show, and nobody calls it."""
    if is_written(said.file) or said.finding.rank == CONVENTIONAL:
        return False
    tool, tasks = tasks_in(said.thing)
    if not tasks or "readme" not in project.top_formats or split_purpose(said.finding.value)[1]:
        return False
    if said.file.format == "package_json" and said.finding.attribute != "test" and tasks[0] != "dist":
        return False  # These names mean the same in every package.
    return not project.calls(tool, tasks[0])


def _is_a_last_resort(said: Offer) -> bool:
    """Whether a way to run the project is often only a sample, a server's, or a released image's."""
    return said.file.format in ("compose", "procfile") or toolchain(said.thing) == "image"


def _lacks_embedded_files(project: ProjectFindings, said: Offer) -> bool:
    """Whether a command compiles a program without first building the front end that goes into it."""
    file, finding = said
    if file.format in ("cargo", "go_mod") and finding.attribute != "test" and project.builds_front_end:
        return True
    if not any(map(_COMPILES_GO.match, split_purpose(finding.value))) or not project.lacks_go_embeds:
        return False
    steps = (other for other in project.said("build") if other.file == file and file.prose)
    return not any(toolchain(step.thing) == "javascript" for step in steps)


def _finds_several_solutions(project: ProjectFindings, said: Offer) -> bool:
    """Whether a bare `dotnet` command would ask which of a folder's solutions is meant."""
    if not re.fullmatch(r"dotnet (?:build|test)", said.thing):
        return False
    beside = project.names(said.file).listing(os.path.dirname(said.file.id)) or {}
    return sum(name.endswith((".sln", ".slnx")) for name in beside) > 1


def _is_a_python_module(project: ProjectFindings, said: Offer) -> bool:
    """Whether a crate is loaded by Python, so that Cargo alone does not link it."""
    is_beside_python = said.file.format == "cargo" and "pyproject" in project.top_formats
    return is_beside_python and "extension-module" in project.text(said.file)


def _needs_arguments(project: ProjectFindings, said: Offer) -> bool:
    """Whether the guides give `go run` or `cargo run` only with more words, as in `go run . serve`."""
    start = said.thing.removesuffix(" .")
    written = [s.thing for s in project.said("run") if s.file.prose and s.thing.startswith(start)]
    return start in ("go run", "cargo run") and min((len(c.split()) for c in written), default=0) > 3

"""Checks a command from prose, CI or a Dockerfile against the files that it would need."""

import os
import re

from vault_tool.model.facts import Finding
from vault_tool.model.purposes import PUBLISHED_IMAGE, command_key, split_purpose
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.doubts.project import ProjectFindings
from vault_tool.sources.selection import Offer
from vault_tool.sources.shell_commands import unwrapped

_STEPS = ("ci", "jenkins", "dockerfile", "dockerfile_variant")
_COMPOSE_UP = re.compile(r"(?:sudo )?docker[- ]compose up\b")
_STARTS_ALL = re.compile(rf"{_COMPOSE_UP.pattern}(?: -\S++)*+")
_COMPOSE_FILE = re.compile(r"(?:docker-)?compose\.ya?ml")
# These look for their manifest in the folder where they are run, and above it.
_MANIFEST_OF = {"ng": "package.json", "cargo": "Cargo.toml", "mvn": "pom.xml", "go": "go.mod"}
_NAMES_A_PLACE = re.compile(r"(?:^|&& )cd | (?:-[fC]|--file|--manifest-path)\b")
_BARE_DOTNET = re.compile(r"dotnet (?:(?:watch )?(run)|build|test)(?: -(?!-project|p )\S++(?: \w++)?)*+")
_BARE_TEST = re.compile(r"pytest|tox|rspec|(?:cargo|dotnet|mix) test|go test \./\.\.\.")
_BARE_RUN = re.compile(r"python3? (?:main|app|server|run)\.py")
_ONE_OFF = re.compile(r"(?:go|cargo|dotnet) run .*(?:migrat|seed|\bgen(?:erat\w*+)?\b)")
# Such a file starts a tool or one setup, as `compose.swagger.yml` and `compose.gpu.yml` do.
_OTHER_COMPOSE_FILE = re.compile(
    r" (?:-f|--file)[ =]\S*compose[.-](?!dev|local|prod|build|override|quick|standalone)[\w-]++\.ya?ml\b"
)
_NAMES_A_PROGRAM = re.compile(r" (?:-p|--package|--bin|--example)\b")


def is_written(file: SourceFile) -> bool:
    """Whether a file's commands are written for one reader or one job, and not declared as tasks."""
    return file.prose or file.format in _STEPS


def stated_folder(finding: Finding) -> str:
    """The folder that a guide enters before a command, or ""."""
    found = re.search(r"(?:^|; )in (\S++)$", split_purpose(finding.value)[1])
    return found[1] if found else ""


def misleads(project: ProjectFindings, said: Offer) -> bool:
    """Whether a written command, typed where it seems to belong, fails or does another job."""
    file, command = said.file, said.thing
    if file.id.endswith("/.travis.yml") or (file.format == "ci" and file.component):
        return True  # The first often outlives its tools, and no service runs the second.
    is_a_parts = file.prose and file.component and "readme" in project.top_formats
    if (is_a_parts or file.format in ("overview", "dockerfile")) and not _is_standard(project, said):
        return True  # These take their own earlier steps for granted.
    if _ONE_OFF.match(command) or _OTHER_COMPOSE_FILE.search(command) or _wants_a_subcommand(project, said):
        return True
    if command.endswith("foreman start"):
        return not any(other.finding.value.endswith("Procfile: web") for other in project.said("run"))
    if _NAMES_A_PLACE.search(command):
        return False
    folder, places = stated_folder(said.finding), _typed_in(said)
    if bare := _BARE_DOTNET.fullmatch(command):
        formats = ("dotnet_project",) if bare[1] else ("dotnet_project", "dotnet_solution")
        return places.isdisjoint(_place(other) for other in project.readings if other.format in formats)
    if (needed := _files_needed(project, command)) is None:
        return not folder and _calls_a_bad_task(project, said)
    if not (nearest := _nearest(needed, places)):
        return bool(needed or _COMPOSE_UP.match(command))
    front_ends = (_place(other) for other in project.readings if other.format == "package_json")
    if folder and _place(nearest) not in places and not places.isdisjoint(front_ends):
        return True  # The `cd` was meant for the front end's commands.
    return _fails_on(project, nearest, command)


def _wants_a_subcommand(project: ProjectFindings, said: Offer) -> bool:
    """Whether a guide gives a bare shell script, and also gives it with two subcommands or more."""
    if " " in said.thing or not said.thing.endswith(".sh"):
        return False
    return len(set(re.findall(rf"{re.escape(said.thing)} ([a-z]++)\b", project.text(said.file)))) > 1


def compose_run(project: ProjectFindings, said: Offer) -> Finding | None:
    """For a written `docker compose up` that names no service, what its Compose file says that it starts."""
    if not _STARTS_ALL.fullmatch(said.thing):
        return None
    file = _nearest(_files_needed(project, said.thing) or [], _typed_in(said))
    return next((offer.finding for offer in project.said("run") if offer.file == file), None)


def _typed_in(said: Offer) -> set[str]:
    """The folders that a guide may mean a command for."""
    folder, start = stated_folder(said.finding), os.path.dirname(said.file.id)
    return {f"{start}/{folder}/", f"{said.file.root}/{folder}/"} if folder else {f"{start}/"}


def _nearest(files: list[SourceFile], places: set[str]) -> SourceFile | None:
    """The file that a tool finds, looking upward from one of these folders."""
    reached = (file for file in files if any(place.startswith(_place(file)) for place in places))
    return max(reached, key=lambda file: file.id.count("/"), default=None)


def _place(file: SourceFile) -> str:
    return f"{os.path.dirname(file.id)}/"


def _fails_on(project: ProjectFindings, file: SourceFile, command: str) -> bool:
    """Whether the manifest or Compose file that a command finds does not let it run the project."""
    if file.format == "cargo":
        return command.startswith("cargo run") and _has_many_programs(project, file, command)
    runs = [finding for finding in project.readings[file].findings if finding.attribute == "run"]
    builds_nothing = "--build" in command and any(run.value.endswith(PUBLISHED_IMAGE) for run in runs)
    is_unfit = builds_nothing or any(run.doubtful for run in runs) or project.only_backs_the_code(file)
    return file.format == "compose" and is_unfit


def _is_standard(project: ProjectFindings, said: Offer) -> bool:
    """Whether a manifest or task file gives the same command, or it is a bare test runner or entry point."""
    others = (other for other in project.said(said.finding.attribute) if not is_written(other.file))
    is_declared = any(command_key(other.thing) == command_key(said.thing) for other in others)
    bare = unwrapped(said.thing)
    starts_here = (
        _BARE_RUN.fullmatch(bare) and said.file.format == "readme" and not said.thing.startswith("cd ")
    )
    return is_declared or bool(_BARE_TEST.fullmatch(bare) or starts_here)


def _files_needed(project: ProjectFindings, command: str) -> list[SourceFile] | None:
    """The project's files of the kind that a command needs in its folder, or None if it needs none."""
    if _COMPOSE_UP.match(command):
        return [file for file in project.readings if _COMPOSE_FILE.fullmatch(os.path.basename(file.id))]
    tool = command.partition(" ")[0]
    if tool not in _MANIFEST_OF:
        return None
    files = (file for file in project.readings if os.path.basename(file.id) == _MANIFEST_OF[tool])
    return [file for file in files if tool != "ng" or "@angular/" in project.text(file)]


def _has_many_programs(project: ProjectFindings, manifest: SourceFile, command: str) -> bool:
    """Whether `cargo run` in a workspace would ask which program is meant."""
    if _NAMES_A_PROGRAM.search(command) or re.search(r"\[package\]|default-members", project.text(manifest)):
        return False
    crates = (file for file in project.readings if file.format == "cargo")
    return sum(_has_a_program(project, crate) for crate in crates) > 1


def _has_a_program(project: ProjectFindings, crate: SourceFile) -> bool:
    return "[[bin]]" in project.text(crate) or project.finds(crate, "src/main.rs")


def _calls_a_bad_task(project: ProjectFindings, said: Offer) -> bool:
    """Whether a command calls a task that its own file doubts, or one that tests in order to run."""
    kind = said.finding.attribute
    called = [
        other.finding
        for attribute in (("run", "test") if kind == "run" else (kind,))
        for other in project.said(attribute)
        if other.file.component == said.file.component and other.file.format in ("package_json", "makefile")
        if command_key(other.thing) == command_key(said.thing)
    ]
    return bool(called) and all(finding.doubtful or finding.attribute != kind for finding in called)

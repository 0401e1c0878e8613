"""Checks that a project has the tasks and the files that a command names."""

import posixpath
import re
from collections.abc import Callable

from vault_tool.sources.document import Document
from vault_tool.sources.shell_commands import module_in, script_in, tasks_in, unwrapped

_FILES = {"make": ["Makefile", "makefile", "GNUmakefile"], "composer": ["composer.json"]}
_FILES |= {tool: ["package.json"] for tool in ("npm", "pnpm", "yarn")}
# A file that a command reads. What follows `-o` is written.
_INPUT = re.compile(
    r"(?<![\w=:/.-])(?<!-o )(?:\./)?\w[\w./-]*"
    r"\.(?:[cm]?[jt]s|py|go|rb|php|jar|dll|ya?ml|toml|ini|[cf]sproj|slnx?)(?!\S)"
)
_GUIDES = re.compile(r"docs?|\.github")
_NAMES_NO_INPUT = re.compile(r"^(?:docker|podman) (?:run|build)|[{$*]| --out")


def has_tasks(document: Document, command: str, folder: str = "") -> bool:
    """Whether the task runner's file in `folder` declares the command's tasks, if it calls such a runner."""
    tool, tasks = tasks_in(command)
    elsewhere = re.search(
        r" (?:-[CFrw]|--(?:prefix|cwd|dir|filter|workspaces?|recursive))\b", unwrapped(command)
    )
    if tool not in _FILES or command.startswith("cd ") or elsewhere:
        return True
    files = (document.beside(f"{folder or '.'}/{name}") for name in _FILES[tool])
    declared = next(filter(None, files), None)
    return declared is not None and all(_declares(declared, task) for task in tasks)


def _declares(file: Document, task: str) -> bool:
    """Whether a file names a task, or has a pattern rule such as `build-%` for it."""
    if file.name.endswith(".json"):
        return f'"{task}"' in file.text
    return task in file.text or any(map(task.startswith, re.findall(r"(?m)^([\w-]++)%:", file.text)))


def lacks_files(document: Document, command: str, folder: str = "") -> bool:
    """Whether a command starts a program or names a file that the checkout lacks until something is built."""
    if document.stands_alone:
        return False
    if entered := re.match(r"cd (\S++) && (.*)", command):
        folder, command = posixpath.join(folder, entered[1]), entered[2]
    bare = unwrapped(re.split(r" (?:&&|;|\|)", command)[0])
    starts = _starting_folders(document, folder)

    def lacks(is_there: Callable[[str], bool], *paths: str) -> bool:
        return not any(is_there(posixpath.join(start, path)) for start in starts for path in paths)

    wrapper = re.match(r"(?:\./)?(?:mvnw|gradlew)\b", bare)
    program = wrapper[0] if wrapper else script_in(bare)
    if program.endswith("mvnw") and lacks(document.finds, ".mvn/wrapper"):
        return True
    if program and lacks(document.has, program):
        return True
    if module := module_in(command).replace(".", "/"):
        files = (f"{top}{module}{end}" for top in ("", "src/") for end in (".py", "/__main__.py"))
        return lacks(document.has, *files)
    inputs = [] if _NAMES_NO_INPUT.search(bare) else _INPUT.findall(bare)
    inputs += re.findall(r"^go run ((?:\./|cmd/)\w[\w./-]*+)(?<!\.\.\.)", bare)
    if re.match(r"(?:bin/)?rails s", bare):  # An engine's README tells how to start its host.
        inputs.append("config/application.rb")
    return any(lacks(document.finds, path) for path in inputs)


def _starting_folders(document: Document, folder: str) -> list[str]:
    """The folders that a command's paths may be meant from."""
    starts = [folder]
    is_a_parts_readme = document.name.lower().startswith("readme") and not _GUIDES.fullmatch(document.folder)
    if document.folder and not is_a_parts_readme:  # A guide in `docs/` gives its paths from the top.
        starts.append(f"../{folder}")
    if not document.finds(folder):  # It is the name of the reader's clone.
        starts.append("")
    return starts

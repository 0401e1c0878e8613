"""Checks that a project has the task or the script that a command names."""

import re

from vault_tool.sources.document import Document
from vault_tool.sources.shell_commands import script_in, tasks_in, unwrapped

_FILES = {"make": ["Makefile", "makefile", "GNUmakefile"], "composer": ["composer.json"]}
_FILES |= {tool: ["package.json"] for tool in ("npm", "pnpm", "yarn")}
# A program that a build leaves at the top or in its output folder.
_BUILT = re.compile(r"(?:(?:bin|build|dist|out|target|release|publish|\.output)/.+|[^/.]+(?:\.exe)?)")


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


def lacks_script(document: Document, command: str, folder: str = "") -> bool:
    """Whether a command starts a script that the project neither has nor is likely to build."""
    script = script_in(command)
    if not script or document.stands_alone or command.startswith("cd ") or _BUILT.fullmatch(script):
        return False
    # A guide in `docs/` gives its paths from the top.
    return not any(document.has(f"{start}/{script}") for start in (folder or ".", ".", "..", f"../{folder}"))

"""Reads the tasks of Makefiles, justfiles, Taskfiles and Procfiles."""

import re

from vault_tool.model.purposes import with_purpose
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.operating import (
    CONVENTIONAL,
    INFERRED,
    LONGEST_PURPOSE,
    add_task,
    brief,
    comment_above,
)
from vault_tool.sources.extractors.runnable import lacks_files
from vault_tool.sources.registry import extractor
from vault_tool.sources.shell_commands import task_kind
from vault_tool.sources.yaml_nodes import parse_yaml

_NO_BUILD = re.compile(r"^run$|test|cover|doc(?!ker)|lint|check|help|clean|fmt|format")
_BUILDS = re.compile(r"build|compile|\bbin|\bdist\b|\$")
# A program and its first plain words.
_CALL = re.compile(
    r"(?:[A-Z_]++=\S*+ )*+((?:\./)?[a-z.][\w./-]{1,40}+(?: [a-z][\w.:-]{0,20}+(?!\S)){0,2})(?!\S)"
)
_DOES_THE_JOB = re.compile(r"(?:^| )(?:run|start|serve|build|package|(?:py)?test)(?: |$)")
_RECIPE = r"(?P<recipe>(?:\n[ \t][^\n]*+)*+)"
_TARGET = re.compile(
    rf"^(?P<head>(?P<name>[a-zA-Z][\w-]*+) *+:(?![:=])(?P<rest>[^\n]*+)){_RECIPE}", re.MULTILINE
)
_JUST_RECIPE = re.compile(
    rf"^(?P<head>@?(?P<name>[a-zA-Z][\w-]*+)(?: [^:\n]*+)?:(?!=)(?P<rest>[^\n]*+)){_RECIPE}", re.MULTILINE
)


@extractor("makefile", files=["Makefile", "makefile", "GNUmakefile"])
def read_makefile(document: Document) -> None:
    """Offer the targets that run, test, build or deploy."""
    included = re.findall(r"(?m)^include ([\w./-]++)$", document.text)
    _add_recipes(document, "make", _TARGET, doubtful=not all(map(document.finds, included)))


@extractor("justfile", files=["justfile", "Justfile"])
def read_justfile(document: Document) -> None:
    """Offer the recipes that run, test, build or deploy."""
    _add_recipes(document, "just", _JUST_RECIPE)


def _add_recipes(
    document: Document, runner: str, pattern: re.Pattern[str], *, doubtful: bool = False
) -> None:
    for found in pattern.finditer(document.text):
        if not task_kind(found["name"])[0]:
            continue  # Most targets are not offered, so their files need not be looked for.
        needs, _, remark = found["rest"].partition("#")
        if "=" in needs:
            continue  # It sets a variable for the target.
        steps = [line.strip("\t @-") for line in found["recipe"].split("\n")]
        steps = [step for step in steps if step and not step.startswith(("#", "echo"))]
        does = " && ".join(steps) if steps else ", ".join(needs.split())
        plain = len(steps) < 3 and len(does) <= LONGEST_PURPOSE and not re.search(r"\$|\{\{|\\", does)
        # A comment may have been copied from elsewhere or left behind, and the recipe is what runs.
        comment = brief(remark) or comment_above(document.text, found.start())
        purpose = does if plain and (not comment or (steps and not remark)) else comment
        purpose = purpose or _last_step(steps)
        if found["name"] == "all" and not steps and all(map(_NO_BUILD.search, needs.split())):
            continue
        script = " && ".join([f"{runner} {' '.join(needs.split())}", *steps])
        lacks_tool = bool(re.search(r"\bcap \w++ deploy", script)) and not document.finds("Capfile")
        # An `all` that checks the code may well build nothing, or only the manual.
        only_checks = found["name"] == "all" and _NO_BUILD.search(needs) and not _BUILDS.search(script)
        is_broken = _does_nothing(found["recipe"], steps, needs) or _lacks_inputs(document, steps, needs)
        needs_arguments = re.match(r"@?(?:run|deploy) [^=:]*+:", found["head"]) and runner == "just"
        add_task(
            document,
            runner,
            found["name"],
            purpose,
            found.span("head"),
            script,
            doubtful=bool(doubtful or lacks_tool or only_checks or is_broken or needs_arguments),
        )


def _does_nothing(recipe: str, steps: list[str], needs: str) -> bool:
    """Whether a recipe only prints a message."""
    return "echo" in recipe and not (steps or needs.strip()) and not re.search(r"[;|&]", recipe)


def _lacks_inputs(document: Document, steps: list[str], needs: str) -> bool:
    """Whether a recipe starts with a file that is not there, and no other target could make it."""
    return (
        bool(steps)
        and not (needs.strip() or re.search(r"[$\\{]", steps[0]))
        and lacks_files(document, steps[0])
    )


def _last_step(steps: list[str]) -> str:
    """The program that a recipe ends with, for one that is too long to show and has no comment."""
    is_continued = len(steps) > 1 and steps[-2].endswith("\\")
    call = _CALL.match(steps[-1]) if steps and not is_continued else None
    if not call or not _DOES_THE_JOB.search(call[1]) or call[1].startswith(("test", "cd ", "rm ", "mkdir ")):
        return ""
    return f"{'ends with ' * (len(steps) > 1)}{call[1]}{' …' * (call.end() < len(steps[-1]))}"


@extractor("taskfile", files=["Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml"])
def read_taskfile(document: Document) -> None:
    """Offer the tasks that run, test, build or deploy."""
    for name, task in parse_yaml(document.text).at("tasks").entries():
        if task.at("internal").text != "true":
            script = " && ".join(step.text or step.at("cmd").text for step in task.at("cmds").items())
            add_task(document, "task", name, brief(task.at("desc").text), task.span, script)


@extractor("procfile", files=["Procfile"])
def read_procfile(document: Document) -> None:
    """Offer each process as a way to run the project. Only a `web` that needs no host is sure."""
    for found in re.finditer(r"^(?!release)([\w-]++):[ \t]*+([^\n]{1,150}+)$", document.text, re.MULTILINE):
        doubtful = found[1] != "web" or bool(re.search(r"\$|\.sh\b|thrust", found[2]))
        doubtful |= lacks_files(document, found[2])
        document.add(
            "run",
            with_purpose(found[2], f"Procfile: {found[1]}"),
            found.span(),
            rank=INFERRED,
            doubtful=doubtful,
        )


@extractor("django_manage", files=["manage.py"])
def read_manage(document: Document) -> None:
    """Offer Django's development server."""
    if found := re.search(r"execute_from_command_line\(", document.text):
        document.add("run", "python manage.py runserver", found.span(), rank=CONVENTIONAL)

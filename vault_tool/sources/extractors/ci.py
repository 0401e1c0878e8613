"""Reads CI configuration: which service runs it, and the commands that it tests and builds with."""

import re
from collections.abc import Iterator

from vault_tool.model.purposes import with_purpose
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.operating import (
    CONVENTIONAL,
    DECLARED,
    DOCUMENTED,
    INCIDENTAL,
    add_steps,
    brief,
)
from vault_tool.sources.positions import Node
from vault_tool.sources.registry import extractor
from vault_tool.sources.shell_commands import command_kind
from vault_tool.sources.yaml_nodes import parse_yaml

_SERVICES = {
    "/.github/": "GitHub Actions",
    "/.gitea/": "Gitea Actions",
    "/.forgejo/": "Forgejo Actions",
    "/.circleci/": "CircleCI",
    "/.woodpecker": "Woodpecker",
    "/.gitlab-ci": "GitLab CI",
    "/.travis": "Travis CI",
    "/.drone": "Drone",
    "appveyor.y": "AppVeyor",
    "/azure-pipelines": "Azure Pipelines",
    "/bitbucket-pipelines": "Bitbucket Pipelines",
}
_CHECKS = re.compile(r"(?i)(?<![a-z])(?:ci|cicd|tests?|build|main|checks?)(?![a-z])")
_SHIPS = re.compile(r"(?i)deploy|release|publish")
_HOUSEKEEPING = re.compile(
    r"(?i)stale|label|issue|(?<![a-z])(?:lock|cla|sync)(?![a-z])|greet|welcome|dependabot|triage|assign|merge"
    r"|comment|sponsor|contributor|conflict|translat|crowdin|mirror|notif|title|project|changelog|notes"
    r"|discord|slack|(?<![a-z])stars?\b|\bsync|bump|cleanup|renovate|closed"
)
_SCRIPT_KEYS = ("run", "script", "command", "commands")


@extractor("ci", files=["azure-pipelines.yml", "bitbucket-pipelines.yml", "appveyor.yml"])
def read(document: Document) -> None:
    """Offer the workflow, and its steps that test or build."""
    service = next((name for mark, name in _SERVICES.items() if mark in document.id), "")
    # GitLab's `!reference` and the like are tags, which composing nodes leaves alone.
    root = parse_yaml(document.text)
    first = next((node for _, node in root.entries()), None)
    if not service or first is None:
        return
    name, about = root.at("name"), f"{root.at('name').text} {document.name}"
    is_workflow = "/workflows/" in document.id
    purpose = ", ".join(filter(None, [brief(name.text), document.name]))
    chore = is_workflow and bool(_HOUSEKEEPING.search(about))
    if not is_workflow or _CHECKS.fullmatch(name.text) or _CHECKS.fullmatch(document.name.partition(".")[0]):
        rank = DECLARED
    else:
        steps = (line.strip() for step in _scripts(root) for line in step.text.split("\n"))
        works = _CHECKS.search(about) or _SHIPS.search(about) or any(map(command_kind, steps))
        rank = CONVENTIONAL if chore else DOCUMENTED if works else INCIDENTAL
    document.add("ci", with_purpose(service, purpose), (name if name.text else first).span, rank=rank)
    for step in () if chore else _scripts(root):
        if not re.search(r"(?m)(?:^|&& )\s*+cd ", step.text):
            add_steps(document, step.text, step.span, f"CI, {document.name}")


def _scripts(node: Node) -> Iterator[Node]:
    """The scripts at any depth that run in the project's own folder."""
    if node.at("working-directory").data or node.at("defaults", "run", "working-directory").data:
        return
    for key, child in node.entries():
        for item in child.items():
            if key in _SCRIPT_KEYS and item.text:
                yield item
            else:
                yield from _scripts(item)


@extractor("jenkins", files=["Jenkinsfile"])
def read_jenkins(document: Document) -> None:
    """Offer the pipeline, and its `sh` steps that test or build."""
    if found := re.search(r"(?m)^[ \t]*+(?:pipeline|node)\b", document.text):
        document.add("ci", with_purpose("Jenkins", document.name), found.span(), rank=DECLARED)
    for step in re.finditer(r"""(?m)^[ \t]*+sh[ (]*+(["'])([^\n]+?)\1""", document.text):
        add_steps(document, step[2], step.span(), f"CI, {document.name}")

"""Tells which commands may not be how the project itself is deployed."""

import re

from vault_tool.sources.doubts.project import CONTAINERS, ProjectFindings
from vault_tool.sources.doubts.written_commands import is_written
from vault_tool.sources.extractors.operating import DECLARED
from vault_tool.sources.selection import Offer

_FOR_OTHER_PEOPLE = re.compile(r"(?:helm|kubectl) |.*publish")


def may_not_deploy(project: ProjectFindings, said: Offer) -> bool:
    """Whether a command ships a side part, installs a release, or rests only on a host's settings."""
    file, finding = said
    if file.component or _FOR_OTHER_PEOPLE.match(said.thing):
        return True
    if file.prose and file.format != "readme":
        return True  # It is one step of a longer procedure.
    if file.format != "hosting":
        return not is_written(file) and finding.rank != DECLARED
    tool = said.thing.partition(" ")[0]
    if re.search(rf"\b{tool}(?:ctl)? (?:pages )?(?:deploy|--prod)", project.top_text):
        return False
    # Such settings often outlive their use, or are one of several offers to other people.
    hosts = sum(other.format == "hosting" for other in project.readings)
    is_named = tool == "fly" and "fly.io" in project.guide_text.lower()  # Fly always has a container.
    return hosts > 1 or not (is_named or project.top_formats.isdisjoint(CONTAINERS))

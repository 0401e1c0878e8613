"""Tells which environment variables are unlikely to need setting."""

import re

from vault_tool.model.facts import Finding
from vault_tool.model.purposes import CORE_VARIABLE, SAYS_OPTIONAL, SAYS_REQUIRED, split_purpose
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.doubts.project import ProjectFindings

_CODE = ("settings_code", "dev_server")
_ONLY_TUNES = re.compile(r"(?:.*_)?(?:PORT|DIR|USER(?:NAME)?)|HOST")


def doubts(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether only code names a variable, or only prose does and it merely tunes."""
    name, purpose = split_purpose(finding.value)
    if file.format == "compose":
        return project.is_a_side_setup(file)
    if file.format == "overview":
        return not project.is_declared("env", name)
    if not file.prose:
        return file.format in _CODE and _is_undocumented(project, name)
    if SAYS_OPTIONAL.search(purpose):
        return not CORE_VARIABLE.fullmatch(name)
    tunes = _ONLY_TUNES.fullmatch(name) and not SAYS_REQUIRED.search(purpose)
    return bool(tunes) and not project.is_declared("env", name)


def _is_undocumented(project: ProjectFindings, variable: str) -> bool:
    """Whether the project documents its variables, but not this one, or not in this spelling."""
    if variable in project.documented_words:
        return False
    is_left_out = project.documents_variables and not CORE_VARIABLE.fullmatch(variable)
    return is_left_out or any(word.endswith(f"_{variable}") for word in project.documented_words)

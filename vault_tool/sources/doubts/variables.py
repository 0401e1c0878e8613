"""Tells which environment variables are unlikely to need setting."""

import re

from vault_tool.markdown.minor_variables import is_minor_variable
from vault_tool.model.facts import Finding
from vault_tool.model.purposes import CORE_VARIABLE, SAYS_OPTIONAL, SAYS_REQUIRED, split_purpose
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.doubts.project import CONTAINERS, ProjectFindings

_CODE = ("settings_code", "dev_server")
_READ_BY_LIBRARIES = re.compile(
    r"__|^(?:SPRING|QUARKUS|ASPNETCORE|RAILS|NEXTAUTH|NUXT|AWS)_|^SECRET_KEY_BASE$|^DATABASE_URL$"
)
_SETS_PREFIX = (
    "envprefix",
    "env_prefix",
    "automaticenv",
    "env-namespace",
    "envconfig.",
    "addenvironmentvariables",
)
_ONLY_TUNES = re.compile(r"(?:.*_)?(?:PORT|DIR|USER(?:NAME)?)|HOST")


def doubts(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a variable is in the wrong file to matter, merely tunes, or is read by nothing."""
    if finding.doubtful or _is_aside(project, file, finding):
        return True
    # A minor one is on the details page in any case, which spares the search.
    is_sought = file.format not in (*_CODE, "spring") and not is_minor_variable(finding.value, [])
    return is_sought and _is_unread(project, file, split_purpose(finding.value)[0])


def _is_unread(project: ProjectFindings, file: SourceFile, variable: str) -> bool:
    """Whether neither the code, its libraries nor Compose can be seen to read a variable."""
    if _READ_BY_LIBRARIES.search(variable) or not project.code(file).lacks(variable):
        return False
    composed = project.text(*(other for other in project.readings if other.format in CONTAINERS))
    if file.format != "compose" and re.search(rf"\$\{{?{variable}\b", composed):
        return False
    # Code may put a name together from a prefix and a setting's own name.
    prefix = variable.partition("_")[0]
    return project.code(file).lacks(f'"{prefix}_"', f"'{prefix}_'", *_SETS_PREFIX)


def _is_aside(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether only a side file or the code names a variable, or only prose does and it merely tunes."""
    name, purpose = split_purpose(finding.value)
    if file.format == "compose":
        return project.is_a_side_setup(file)
    if file.id.endswith(".d.ts"):  # It only gives the variable a type.
        return project.code(file).lacks(name) or _is_undocumented(project, name)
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

"""Tells which databases a project may not really use."""

import re

from vault_tool.model.facts import Finding
from vault_tool.model.stack import MOST_OWN_DATABASES
from vault_tool.model.technologies import technologies_in, technology_in
from vault_tool.model.values import subject
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.doubts.project import EMBEDDED_DATABASES, ProjectFindings
from vault_tool.sources.extractors.operating import DECLARED
from vault_tool.sources.formats import is_manifest_format

_FOR_ONE_DATABASE = re.compile(r"(?i)mysql|maria|postgre|pgsql|sqlserver|mssql|oracle|mongo|provider")
_OFFERS = re.compile(r"(?i)\(default\),? (?:and|or) |\(optional\)|[(（]可选[)）]")
_DRIVERS = ("package_json", "go_mod", "gemfile", "cargo", "pyproject", "requirements")
_DATABASE_SERVER = re.compile(
    r"(?i)\bdb:|db_(?:host|url)|database_ur|(?<!no)sql(?!ite)|postgres|maria|mongo|dsn"
)
_SQL = frozenset(
    subject("database", name) for name in ("SQLite", "MySQL", "PostgreSQL", "SQL Server", "MariaDB")
)


def is_one_of_a_list(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a finding is one of the many databases that its file names."""
    return _is_a_database(finding) and _lists_databases(project, file)


def _is_a_database(finding: Finding) -> bool:
    spotted = technology_in("stack", finding.value) if finding.attribute == "stack" else None
    return spotted[0].kind == "database" if spotted else finding.attribute == "database"


def _lists_databases(project: ProjectFindings, file: SourceFile) -> bool:
    """Whether a guide, or a component's manifests, name so many that they are what it can talk to."""
    named = {
        subject("database", said.thing)
        for said in (*project.said("database"), *project.said("stack"))
        if said.file.component == file.component and _is_a_database(said.finding)
        if (said.file == file if file.prose else is_manifest_format(said.file.format))
    }
    return len(named) > MOST_OWN_DATABASES


def doubts(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a database is only one choice of several, or only a driver or a guide shows it."""
    if file.prose:
        if default := _default_in(finding.quote):
            return subject("database", finding.value) != subject("database", default)
        if _lists_databases(project, file):
            return True
        has_drivers = any(not said.file.prose for said in project.said("database"))
        return has_drivers and not project.is_declared("database", finding.value)
    chosen = [
        subject("database", s.thing) for s in project.said("database") if s.file.format == "env_template"
    ]
    if chosen:
        return subject("database", finding.value) not in chosen
    if is_manifest_format(file.format) and _lists_databases(project, file):
        return True
    known = {subject("database", said.thing) for said in project.said("database")}
    offered = _SQL & (known | project.databases_in_readme)
    if (subject("database", finding.value) in _SQL or finding.rank) and len(offered) > 1:
        return True  # It is one choice, and no file says which is the default.
    if _FOR_ONE_DATABASE.search(file.component.rpartition("/")[2]):
        return True
    if finding.value.startswith("H2"):  # Beside another, it serves tests or a library.
        return any(not said.thing.startswith("H2") for said in project.said("database"))
    if file.format not in (*_DRIVERS, "dotnet_project", "gradle"):
        return False
    if not project.databases_in_readme <= known:
        return True  # The main one needs no driver of its own.
    # A driver may serve only an import, a test or one host.
    sign = finding.value.lower().partition(" ")[0].removesuffix("ql").removesuffix("db")
    if "readme" in project.top_formats and sign not in project.setup_text:
        return True
    if finding.value.startswith(EMBEDDED_DATABASES):
        return False
    return _is_an_option(project, sign) or _compose_runs_without_a_database(project)


def _is_an_option(project: ProjectFindings, name: str) -> bool:
    """Whether a guide names a database beside another default, or as optional."""
    lines = (line for line in project.guide_text.split("\n") if name in line.lower() and "://" not in line)
    return any(_OFFERS.search(line) and not _default_in(line).lower().startswith(name) for line in lines)


def _default_in(line: str) -> str:
    """The database that a line calls the default, as in `SQLite (default) or MySQL`. Else ""."""
    for technology, start, end in technologies_in(line):
        is_marked = re.match(r"(?i)[*` ]*+[(（](?:default|默认)", line[end:]) or re.search(
            r"(?i)(?:default(?:s to| is|:)|默认(?:使用|为|是)?)[*` ]*+$", line[:start]
        )
        if is_marked and technology.kind == "database":
            return technology.name
    return ""


def _compose_runs_without_a_database(project: ProjectFindings) -> bool:
    """Whether Compose starts the project with no database server, so that a driver shows only an option."""
    files = [
        s.file for s in project.said("port") if s.file.format == "compose" and s.finding.rank == DECLARED
    ]
    in_use = re.sub(r"(?m)#.*", "", project.text(*set(files)))
    return bool(files) and not _DATABASE_SERVER.search(in_use)

"""Tells which languages, runtimes, databases, services and CI systems a project may not really use."""

import os
import re

from vault_tool.model.facts import Finding
from vault_tool.model.folders import SUPPORTING
from vault_tool.model.stack import MOST_OWN_DATABASES
from vault_tool.model.technologies import technology_in
from vault_tool.model.values import subject
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.doubts.project import CONTAINERS, EMBEDDED_DATABASES, Check, ProjectFindings
from vault_tool.sources.extractors.operating import DECLARED
from vault_tool.sources.formats import is_manifest_format
from vault_tool.sources.selection import Offer

_FOR_DEVELOPERS = re.compile(r"(?i)(?:^|/)\.?dev(?:elopment|container)?(?:/|$)")
_RUNS_ON = {"JavaScript": "Node.js Deno Bun", "TypeScript": "Node.js Deno Bun", "C#": ".NET", "F#": ".NET"}
_RUNS_ON |= {"Kotlin": "Java", "Scala": "Java", "Groovy": "Java", "Elixir": "Erlang"}
_PROXY = re.compile(r"(?i)nginx|traefik|caddy|haproxy")
_FOR_ONE_DATABASE = re.compile(r"(?i)mysql|maria|postgre|pgsql|sqlserver|mssql|oracle|mongo|provider")
_A_CHOICE = re.compile(r"optional|\b(?:or|if|can|supports?)\b|可选|可以|支持|或")
_DRIVERS = ("package_json", "go_mod", "gemfile", "cargo", "pyproject", "requirements")
_DATABASE_SERVER = re.compile(
    r"(?i)\bdb:|db_(?:host|url)|database_ur|(?<!no)sql(?!ite)|postgres|maria|mongo|dsn"
)
_OLD_BEFORE = {"Python": (3, 9), "Node.js": (18, 0), "PHP": (8, 1), "Elixir": (1, 14)}
_FLOOR = re.compile(
    rf"({'|'.join(map(re.escape, _OLD_BEFORE))}) (?:>=|\^|~>) ?(\d{{1,3}}+)(?:\.(\d{{1,3}}+))?"
)
_SQL = frozenset(
    subject("database", name) for name in ("SQLite", "MySQL", "PostgreSQL", "SQL Server", "MariaDB")
)
_SUFFIXES = {
    "TypeScript": (".ts", ".tsx"),
    "JavaScript": (".js", ".jsx", ".mjs"),
    "Python": (".py",),
    "Rust": (".rs",),
}
_CODE = re.compile(r".*\.(?:(?<!\.d\.)ts|tsx|(?<!\.min\.)js|jsx|mjs|py|rs)")
_OUTNUMBERED = 4


def _language(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a manifest is there only for tools or packaging, and the code is in another language."""
    if project.lists_only_tools(file) or (file.prose and project.is_declared("language", finding.value)):
        return True
    rival = {"TypeScript": "JavaScript", "Python": "Rust"}.get(finding.value)
    if file.component or file.prose or not rival or (rival == "Rust" and "cargo" not in project.top_formats):
        return False
    names = list(filter(None, project.names(file).below(os.path.dirname(file.id), _CODE)))
    own, other = (sum(name.endswith(_SUFFIXES[used]) for name in names) for used in (finding.value, rival))
    return other > _OUTNUMBERED * max(own, 1)


def _runtime(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    name = finding.value.partition(" ")[0]
    if name == "Node.js" and file.component in project.with_asset_tools:
        return True
    if is_manifest_format(file.format):
        return _is_outgrown(project, Offer(file, finding))
    declared = (
        s
        for s in project.said("runtime")
        if is_manifest_format(s.file.format) and s.thing.startswith(f"{name} ")
    )
    if file.format == "dockerfile" and not all(_is_outgrown(project, said) for said in declared):
        return True
    languages = {said.thing for said in project.said("language") if not project.lists_only_tools(said.file)}
    runtimes = {runtime for language in languages for runtime in _RUNS_ON.get(language, language).split()}
    return file.format in ("dockerfile", "runtime_pin") and bool(languages) and name not in runtimes


def _is_outgrown(project: ProjectFindings, said: Offer) -> bool:
    """Whether a range starts at an old version, in a project that is built or tested with some version.

    Nothing enforces such a range, so the dependencies have most often moved past it.
    """
    floor = _FLOOR.match(said.thing)
    if not floor or project.top_formats.isdisjoint(("ci", "dockerfile", "runtime_pin")):
        return False
    return (int(floor[2]), int(floor[3] or 0)) < _OLD_BEFORE[floor[1]]


def _stack(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """A manifest says it better than prose does, and with the version in use."""
    kinds = ("framework", "runtime", "language")
    if file.prose and _is_a_database(finding) and _lists_databases(project, file):
        return True
    return file.prose and any(project.is_declared(kind, finding.value) for kind in kinds)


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


def _framework(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a framework is a leftover with no files."""
    name = finding.value.partition(" ")[0]
    others = {
        f.value.partition(" ")[0] for f in project.readings[file].findings if f.attribute == "framework"
    }
    # Vue also runs without files of its own, so alone it is believed.
    is_unsure = name == "Svelte" or (name == "Vue" and not others.isdisjoint(("React", "Svelte")))
    is_unsure |= name == "Vue" and any(
        said.file == file and said.thing.partition(" ")[0] == "vue" for said in project.said("dev-dependency")
    )
    own_files = re.compile(rf".*\.{name.lower()}") if is_unsure else None
    return own_files is not None and project.names(file).holds(os.path.dirname(file.id), own_files) is False


def _database(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    if file.prose:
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
    if file.format not in (*_DRIVERS, "dotnet_project"):
        return False
    if not project.databases_in_readme <= known:
        return True  # The main one needs no driver of its own.
    # A driver may serve only an import, a test or one host.
    sign = finding.value.lower().partition(" ")[0].removesuffix("ql").removesuffix("db")
    if "readme" in project.top_formats and sign not in project.setup_text:
        return True
    return not finding.value.startswith(EMBEDDED_DATABASES) and _compose_runs_without_a_database(project)


def _compose_runs_without_a_database(project: ProjectFindings) -> bool:
    """Whether Compose starts the project with no database server, so that a driver shows only an option."""
    files = [
        s.file for s in project.said("port") if s.file.format == "compose" and s.finding.rank == DECLARED
    ]
    in_use = re.sub(r"(?m)#.*", "", project.text(*set(files)))
    return bool(files) and not _DATABASE_SERVER.search(in_use)


def _service(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    if finding.rank and is_manifest_format(file.format):  # A client library shows only that it can be used.
        name = subject("service", finding.value)
        started = (s.thing for s in project.said("service") if s.file.format in CONTAINERS)
        named = [line for line in project.guide_text.lower().split("\n") if name in line]
        is_asked_for = named and not any(map(_A_CHOICE.search, named))
        return not (is_asked_for or name in (subject("service", thing) for thing in started))
    if file.format not in CONTAINERS:
        return False
    folder = os.path.dirname(file.id.removeprefix(file.root))
    has_top = any(f.format == "compose" and os.path.dirname(f.id) == f.root for f in project.readings)
    is_aside = SUPPORTING.search(folder) or (has_top and _FOR_DEVELOPERS.search(folder))
    is_deep = folder.removeprefix(f"/{file.component}".rstrip("/")).count("/") > 1
    return bool(is_aside or is_deep or _PROXY.match(finding.value))


def _ci(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    if file.component:  # No service runs a workflow below the top.
        return "" in project.languages or any(not said.file.component for said in project.said("ci"))
    if "/workflows/" in file.id or finding.value.startswith("GitLab"):
        return False
    # Beside a newer service, its settings often outlive their use.
    newer = (s for s in project.said("ci") if "/workflows/" in s.file.id or s.thing == "GitLab CI")
    return any(file.id.endswith(".travis.yml") or not said.finding.doubtful for said in newer)


CHECKS: dict[str, Check] = {
    "language": _language,
    "runtime": _runtime,
    "stack": _stack,
    "framework": _framework,
    "database": _database,
    "service": _service,
    "ci": _ci,
}

"""Tells which languages, runtimes, frameworks, services and CI systems a project may not really use."""

import os
import re

from vault_tool.model.facts import Finding
from vault_tool.model.folders import SUPPORTING
from vault_tool.model.technologies import technology_in
from vault_tool.model.values import subject
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.doubts.databases import is_one_of_a_list
from vault_tool.sources.doubts.project import CONTAINERS, Check, ProjectFindings
from vault_tool.sources.file_names import CODE_FILE
from vault_tool.sources.formats import is_manifest_format
from vault_tool.sources.selection import Offer

_FOR_DEVELOPERS = re.compile(r"(?i)(?:^|/)\.?dev(?:elopment|container)?(?:/|$)")
_RUNS_ON = {"JavaScript": "Node.js Deno Bun", "TypeScript": "Node.js Deno Bun", "C#": ".NET", "F#": ".NET"}
_RUNS_ON |= {"Kotlin": "Java", "Scala": "Java", "Groovy": "Java", "Elixir": "Erlang"}
_PROXY = re.compile(r"(?i)nginx|traefik|caddy|haproxy")
_A_CHOICE = re.compile(r"optional|\b(?:or|if|can|supports?)\b|可选|可以|支持|或")
_FRONT_END_SERVER = re.compile(r" — (?:vite|ng serve|vue-cli-service|react-scripts|webpack)[^&]*$")
_OLD_BEFORE = {"Python": (3, 9), "Node.js": (18, 0), "PHP": (8, 1), "Elixir": (1, 14)}
_FLOOR = re.compile(
    rf"({'|'.join(map(re.escape, _OLD_BEFORE))}) (?:>=|\^|~>) ?(\d{{1,3}}+)(?:\.(\d{{1,3}}+))?"
)
_SUFFIXES = {
    "TypeScript": (".ts", ".tsx", ".mts"),
    "JavaScript": (".js", ".jsx", ".mjs", ".cjs"),
    "Python": (".py",),
    "Rust": (".rs",),
    "Ruby": (".rb",),
}
_RIVALS = {"TypeScript": "JavaScript", "JavaScript": "TypeScript", "Python": "Rust"}
_OUTNUMBERED = 4


def _language(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a manifest is there only for tools or packaging, and the code is in another language."""
    if project.lists_only_tools(file) or (file.prose and project.is_declared("language", finding.value)):
        return True
    if file.prose or finding.value not in _SUFFIXES:
        return False
    listed = list(project.names(file).below(os.path.dirname(file.id), CODE_FILE))
    counts = {used: sum(str(name).endswith(ends) for name in listed) for used, ends in _SUFFIXES.items()}
    has_other_code = None not in listed and len(listed) > (0 if file.component else _OUTNUMBERED)
    if has_other_code and not counts[finding.value]:
        return True
    rival = _RIVALS.get(finding.value, "")
    if not rival or (rival == "Rust" and (file.component or "cargo" not in project.top_formats)):
        return False
    return counts[rival] > _OUTNUMBERED * max(counts[finding.value], 1)


def _runtime(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    name = finding.value.partition(" ")[0]
    if name == "Node.js" and file.component in project.with_asset_tools:
        return True
    if _lacks_its_code(project, file, finding):
        return True
    if file.format == "gradle" and re.search(r"(?m)^android ?\{", project.text(file)):
        return True  # It is the bytecode's level: Android runs the application.
    if is_manifest_format(file.format):
        own = (said.finding for said in project.said("language") if said.file == file and said.thing == name)
        return _is_outgrown(project, Offer(file, finding)) or any(_language(project, file, f) for f in own)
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
    """Whether prose names what the manifests name better, or would name if it were in use."""
    if not file.prose:
        return False
    is_declared = any(
        project.is_declared(kind, finding.value) for kind in ("framework", "runtime", "language")
    )
    spotted = technology_in("stack", finding.value) if project.languages else None
    is_a_package = spotted is not None and spotted[0].kind == "framework" and bool(spotted[0].packages)
    is_unfounded = is_a_package or _lacks_its_code(project, file, finding)
    return is_declared or is_unfounded or is_one_of_a_list(project, file, finding)


def _lacks_its_code(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether prose names a language or runtime that none of the manifests is for."""
    spotted = technology_in("stack", finding.value) if file.prose and project.languages else None
    if not spotted or spotted[0].kind not in ("language", "runtime"):
        return False
    used = {language for languages in project.languages.values() for language in languages}
    return spotted[0].name not in {*used, *(name for u in used for name in _RUNS_ON.get(u, "").split())}


def _framework(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a framework is a leftover, or only prose gives it beside the manifests."""
    if file.prose:
        return _stack(project, file, finding)
    name = finding.value.partition(" ")[0]
    others = {
        f.value.partition(" ")[0] for f in project.readings[file].findings if f.attribute == "framework"
    }
    if name == "Express" and not others.isdisjoint(("React", "Vue", "Svelte", "Angular")):
        own = (said.finding for said in project.said("run") if said.file == file)
        runs = (run.value for run in own if not (run.doubtful or "ssr" in run.value))
        return all(map(_FRONT_END_SERVER.search, runs))  # No script starts it.
    # Vue also runs without files of its own, so alone it is believed.
    is_unsure = name == "Svelte" or (name == "Vue" and not others.isdisjoint(("React", "Svelte")))
    is_unsure |= name == "Vue" and any(
        said.file == file and said.thing.partition(" ")[0] == "vue" for said in project.said("dev-dependency")
    )
    own_files = re.compile(rf".*\.{name.lower()}") if is_unsure else None
    return own_files is not None and project.names(file).holds(os.path.dirname(file.id), own_files) is False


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
        at_top = (*project.said("ci"), *project.said("remote"))
        return "" in project.languages or any(not said.file.component for said in at_top)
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
    "service": _service,
    "ci": _ci,
}

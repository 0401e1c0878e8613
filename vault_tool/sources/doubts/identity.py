"""Tells which descriptions, versions, licences and program names a project's other files outdo."""

import re

from vault_tool.model.facts import Finding
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.doubts.project import JAVASCRIPT, Check, ProjectFindings
from vault_tool.sources.extractors.license import is_restricted
from vault_tool.sources.formats import is_translation

_SLOGAN_WORDS, _SENTENCE_WORDS = 3, 7  # The most and the least.
_FULL_README = 50  # Different words. A shorter one may well leave out those of a true description.
_DEFINITION = re.compile(r"(?i)^(?:an? |一[个款]|基于)|\bis (?:an?|the) |是一")
_SKELETON = re.compile(
    r'"name": *+"(?:laravel/(?:laravel|lumen|[\w-]*starter-kit)|topthink/think|[\w/-]*skeleton)"'
)
_SHOWS_VERSION = re.compile(r"(?:.*[-_])?(?:show|print|get)[-_]?version|version")


def _numbers(version: str) -> tuple[int, ...]:
    found = re.match(r"v?(\d{1,9}(?:\.\d{1,9})+)", version)
    return (*map(int, found[1].split(".")), 0, 0)[:4] if found else ()


def _words(text: str) -> float:
    han = len(re.findall(r"[\u4e00-\u9fff]", text))
    return len(re.findall(r"(?<!['’\w])[^\W\u4e00-\u9fff]+|(?<=[\u4e00-\u9fff])[A-Za-z]+", text)) + han / 2


def _project_name(file: SourceFile) -> str:
    return file.root.rpartition("/")[2].lower()


def _description(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    if file.prose:  # A component's README is often a generator's, or a note to its developers.
        return bool(file.component) and "readme" in project.top_formats
    in_readme = (
        said.finding.value
        for said in project.said("description")
        if said.file.prose and said.file.component == file.component and not is_translation(said.file.id)
    )
    if not file.component and _is_foreign_to_readme(project, finding.value):
        return True
    is_slogan = _words(finding.value) <= _SLOGAN_WORDS
    return is_slogan and any(
        _words(text) >= _SENTENCE_WORDS and _DEFINITION.search(text) for text in in_readme
    )


def _is_foreign_to_readme(project: ProjectFindings, description: str) -> bool:
    """Whether a README with a description of its own has few of a manifest's words, as after a fork."""
    said = [s for s in project.said("description") if s.file.format == "readme" and not s.file.component]
    if re.search(r"[\u4e00-\u9fff]", description):  # Few templates are in Chinese, so it takes more.
        said = [s for s in said if re.search("^一[个款]|是一", s.finding.value)]
    own = [s.file for s in said]
    words, known = _stems(description), _stems(project.text(*own))
    return len(known) > _FULL_README and len(words & known) < len(words) / 2


def _stems(text: str) -> set[str]:
    """The starts of the longer Latin words, and each pair of Chinese characters."""
    latin = (word[:5] for word in re.findall(r"[a-z]{4,}+", text.lower()))
    return {*latin, *re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)}


def _version(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a version lags behind a tag or the changelog, or is only that of the assets."""
    version = _numbers(finding.value)
    if file.component or not version or finding.doubtful:
        return False
    if (
        file.format == "package_json"
        and "" in project.with_asset_tools
        and project.languages.get("", set()) - JAVASCRIPT
    ):
        return True
    is_a_workspace = '"workspaces"' in project.text(file) or "pnpm_workspace" in project.top_formats
    parts = (_numbers(said.finding.value) for said in project.said("version") if said.file.component)
    if is_a_workspace and any(part[:2] == version[:2] and part > version for part in parts):
        return True  # Its members have gone on without it.
    logs = (r.releases for f, r in project.readings.items() if r.releases and not f.component)
    if version < min((_numbers(releases[0].value) for releases in logs), default=()):
        return True
    tags = map(_numbers, project.version_tags)
    return any(tag[:1] == version[:1] and tag > version for tag in tags)


def is_an_old_release(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether only a changelog gives the version, and the tags have gone on without it."""
    if file.format != "changelog" or file.component:
        return False
    if any(not (said.file.component or said.finding.rank) for said in project.said("version")):
        return False  # That one is stated instead, so git need not be asked.
    return any(_numbers(tag) > _numbers(finding.value) for tag in project.version_tags)


def _license(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a generator wrote the licence, or the licence file adds conditions to its short name."""
    files = [f for f in project.readings if (f.component, f.format) == (file.component, "license")]
    if not files and file.format in ("package_json", "composer"):
        return finding.value == "ISC" or bool(_SKELETON.search(project.text(file)))
    return file.format != "license" and is_restricted(project.text(*files))


def _homepage(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether the README does not bear an address out, or gives a page of that site for the project."""
    site = re.sub(r"^https?://(?:www\.)?|/?(?:#.*)?$", "", finding.value.lower())
    if "://" in project.guide_text and site not in project.guide_text.lower():
        return True
    return (
        file.format == "maven" and f"{finding.value.rstrip('/')}/{_project_name(file)}" in project.guide_text
    )


def _command(project: ProjectFindings, file: SourceFile, finding: Finding) -> bool:
    """Whether a program only shows a version, or is a helper beside the one that has the project's name."""
    name = _project_name(file)
    if finding.value.lower() == name:
        return False
    has_namesake = any(said.thing.lower() == name for said in project.said("command"))
    return has_namesake or finding.value == f"{name}-version" or bool(_SHOWS_VERSION.fullmatch(finding.value))


CHECKS: dict[str, Check] = {
    "description": _description,
    "version": _version,
    "license": _license,
    "homepage": _homepage,
    "command": _command,
}

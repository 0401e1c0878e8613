"""Reads pom.xml, with the properties and managed versions of its parents in the project."""

import re
from typing import NamedTuple

from vault_tool.model.facts import Quote
from vault_tool.model.purposes import with_purpose
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_license, add_people, add_text
from vault_tool.sources.extractors.operating import CONVENTIONAL
from vault_tool.sources.registry import extractor
from vault_tool.sources.xml_nodes import Element, parse_xml

_JAVA = ("maven.compiler.release", "java.version", "maven.compiler.source", "maven.compiler.target")
_MANAGED = "dependencyManagement/dependencies/dependency"
_DEEPEST = 8  # Of parents, and of properties that name properties.


class _Pom(NamedTuple):
    document: Document
    project: Element


@extractor(
    "maven",
    files=["pom.xml"],
    manifest=True,
    implies=[
        "mvn package -DskipTests",
        "mvn install -DskipTests",
        "mvn test",
        "./mvnw package -DskipTests",
        "./mvnw install -DskipTests",
        "./mvnw test",
    ],
)
def read(document: Document) -> None:
    """Add a Maven project's metadata, language and dependencies."""
    poms = _with_parents(document)
    project = poms[0].project
    for attribute, tag in (("description", "description"), ("homepage", "url")):
        add_text(document, attribute, project.at(tag).text, project.at(tag).span)
    version, also = _resolved(poms, project.at("version").text)
    document.add("version", version, project.at("version").span, also=also)
    for name in project.all("licenses/license/name"):
        add_license(document, name.text, name.span)
    organization = project.at("organization/name")
    for developer in project.all("developers/developer"):
        if (name := developer.at("name")).text != organization.text:
            is_group = name.text == developer.at("organization").text
            add_people(document, "organization" if is_group else "author", name.text, name.span)
    add_text(document, "organization", organization.text, organization.span)
    _language(poms)
    # A parent from outside and an imported list of versions are depended on like any library.
    outside = project.all("parent") if len(poms) == 1 else []
    imported = [entry for entry in project.all(_MANAGED) if entry.at("scope").text == "import"]
    for dependency in (*outside, *imported, *project.all("dependencies/dependency")):
        _dependency(poms, dependency)
    _add_commands(poms)


def _add_commands(poms: list[_Pom]) -> None:
    """Offer Maven's standard commands."""
    document, project = poms[0]
    tool = "./mvnw" if document.can_run("mvnw") and document.finds(".mvn/wrapper") else "mvn"
    for plugin in project.all("build/plugins/plugin/artifactId"):
        if plugin.text == "spring-boot-maven-plugin" and project.at("packaging").text != "pom":
            groups = {"${project.groupId}", project.at("groupId").text or project.at("parent/groupId").text}
            siblings = any(group.text in groups for group in project.all("dependencies/dependency/groupId"))
            purpose = "after mvn install in the parent folder" if siblings and poms[1:] else ""
            document.add(
                "run", with_purpose(f"{tool} spring-boot:run", purpose), plugin.span, rank=CONVENTIONAL
            )
    if not (poms[1:] or document.stands_alone):
        modules, name = [module.text for module in project.all("modules/module")], project.at("artifactId")
        goal = "install" if modules else "package"
        document.add("build", f"{tool} {goal} -DskipTests", name.span, rank=CONVENTIONAL)
        # A Spring Boot application's tests most often need its database.
        if (
            re.search("junit|testng", document.text)
            and "spring-boot" not in document.text
            and any(document.finds(f"{m}/src/test/java") for m in (".", *modules))
        ):
            document.add("test", f"{tool} test", name.span, rank=CONVENTIONAL)


def _with_parents(document: Document) -> list[_Pom]:
    poms = [_Pom(document, parse_xml(document.text).at("project"))]
    while len(poms) < _DEEPEST and (parent := poms[-1].project.at("parent")).children:
        path = parent.at("relativePath").text if parent.all("relativePath") else ".."
        other = (
            poms[-1].document.beside(path if path.endswith(".xml") else f"{path}/pom.xml") if path else None
        )
        project = parse_xml(other.text).at("project") if other else None
        if not other or not project or project.at("artifactId").text != parent.at("artifactId").text:
            break
        poms.append(_Pom(other, project))
    return poms


def _resolved(poms: list[_Pom], text: str) -> tuple[str, list[Quote]]:
    """A value with its `${properties}` filled in, and their lines. It is empty if one is not known."""
    quotes: list[Quote] = []
    while found := re.search(r"\$\{([^{}]*+)\}", text):
        own = found[1].removeprefix("project.").replace(".", "/")
        paths = [own, f"parent/{own}"] if own in ("version", "groupId", "parent/version") else []
        places = [(poms[0], path) for path in paths] + [(pom, f"properties/{found[1]}") for pom in poms]
        defined = next(
            ((pom, element) for pom, path in places if (element := pom.project.at(path)).text), None
        )
        if defined is None or len(quotes) == _DEEPEST:
            return "", []
        quotes.append(defined[0].document.quote(defined[1].span))
        text = text[: found.start()] + defined[1].text + text[found.end() :]
    return text, quotes


def _language(poms: list[_Pom]) -> None:
    document, project = poms[0]
    settings = [project.at(f"properties/{name}") for name in _JAVA]
    settings += [
        s for tag in ("release", "source") for s in project.all(f"build/plugins/plugin/configuration/{tag}")
    ]
    java = project.at("artifactId")
    for setting in settings:
        version, also = _resolved(poms, setting.text)
        if re.fullmatch(r"[\d.]+", version):
            document.add("runtime", f"Java >={version}", setting.span, also=also)
            java = setting
            break
    plugins = {plugin.text: plugin for plugin in project.all("build/plugins/plugin/artifactId")}
    others = {
        name: plugins[tool]
        for name in ("Kotlin", "Scala")
        if (tool := f"{name.lower()}-maven-plugin") in plugins
    }
    for name, element in (others or {"Java": java}).items():
        document.add("language", name, element.span)


def _dependency(poms: list[_Pom], dependency: Element) -> None:
    group, artifact, version = map(dependency.at, ("groupId", "artifactId", "version"))
    attribute = "dev-dependency" if dependency.at("scope").text == "test" else "dependency"
    if attribute == "dependency" and dependency.at("optional").text == "true":
        attribute = "optional-dependency"
    if not artifact.text or "${" in artifact.text:
        return
    names = [part for part in (group, artifact) if part.text and "${" not in part.text]
    wanted, also = _resolved(poms, version.text) if version.text else _managed(poms, group, artifact)
    quoted = names + ([version] if version.text and wanted else [])
    span = (min(part.span[0] for part in quoted), max(part.span[1] for part in quoted))
    add_dependency(poms[0].document, attribute, ":".join(part.text for part in names), wanted, span, also)


def _managed(poms: list[_Pom], group: Element, artifact: Element) -> tuple[str, list[Quote]]:
    """The version that `dependencyManagement` sets for an artifact."""
    for document, project in poms:
        for entry in project.all(_MANAGED):
            if (entry.at("groupId").text, entry.at("artifactId").text) == (group.text, artifact.text):
                wanted, also = _resolved(poms, entry.at("version").text)
                return wanted, (also or [document.quote(entry.at("version").span)]) if wanted else []
    return "", []

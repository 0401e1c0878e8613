"""Reads pom.xml."""

import re
from collections import defaultdict
from typing import NamedTuple
from xml.parsers import expat

from vault_tool.sources.document import Document, Span
from vault_tool.sources.extractors.common import add_dependency, add_license, add_people, add_text
from vault_tool.sources.registry import extractor

_JAVA = ("maven.compiler.release", "java.version", "maven.compiler.source", "maven.compiler.target")


class _Element(NamedTuple):
    children: dict[str, list["_Element"]]
    parts: list[str]
    bounds: list[int]

    @property
    def text(self) -> str:
        return "".join(self.parts).strip()

    @property
    def span(self) -> Span:
        return self.bounds[0], self.bounds[-1]

    def all(self, path: str) -> list["_Element"]:
        found = [self]
        for tag in path.split("/"):
            found = [child for element in found for child in element.children.get(tag, ())]
        return found

    def at(self, path: str) -> "_Element":
        return next(iter(self.all(path)), _Element({}, [], [0]))


def _parse(text: str) -> _Element:
    """Parse XML into elements with spans. ElementTree does not say where an element stands."""
    content = text.encode()
    parser = expat.ParserCreate("utf-8")
    stack = [_Element(defaultdict(list), [], [0])]
    reached = [0, 0]

    def offset() -> int:
        reached[:] = (
            parser.CurrentByteIndex,
            reached[1] + len(content[reached[0] : parser.CurrentByteIndex].decode()),
        )
        return reached[1]

    def opened(tag: str, _: object) -> None:
        stack.append(_Element(defaultdict(list), [], [offset()]))
        stack[-2].children[tag].append(stack[-1])

    def closed(tag: str) -> None:
        end = offset()
        stack.pop().bounds.append(text.index(">", end) + 1 if text.startswith(f"</{tag}", end) else end)

    def refuse(*_: object) -> None:
        raise ValueError("it declares XML entities, which are not expanded")

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = opened, closed, refuse
    parser.CharacterDataHandler = lambda data: stack[-1].parts.append(data)
    parser.UseForeignDTD(True)  # Maven accepts HTML's entities, such as &oslash;.
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise ValueError(f"it is not valid XML: {error}") from None
    return stack[0].at("project")


@extractor("maven", files=["pom.xml"], manifest=True)
def read(document: Document) -> None:
    """Add a Maven project's metadata, language and dependencies."""
    project = _parse(document.text)
    for attribute, tag in (("description", "description"), ("version", "version"), ("homepage", "url")):
        add_text(document, attribute, project.at(tag).text, project.at(tag).span)
    for name in project.all("licenses/license/name"):
        add_license(document, name.text, name.span)
    for name in project.all("developers/developer/name"):
        add_people(document, "author", name.text, name.span)
    organization = project.at("organization/name")
    if all(finding.value != organization.text for finding in document.findings):
        add_text(document, "organization", organization.text, organization.span)
    _language(document, project)
    for dependency in project.all("dependencies/dependency"):
        _dependency(document, dependency)
    if (parent := project.at("parent/groupId")).text == "org.springframework.boot":
        document.add("framework", "Spring Boot", parent.span)


def _language(document: Document, project: _Element) -> None:
    settings = [project.at(f"properties/{name}") for name in _JAVA]
    settings += [
        s for tag in ("release", "source") for s in project.all(f"build/plugins/plugin/configuration/{tag}")
    ]
    java = next((setting for setting in settings if re.fullmatch(r"[\d.]+", setting.text)), None)
    if java:
        document.add("runtime", f"Java >={java.text}", java.span)
    plugins = {plugin.text: plugin for plugin in project.all("build/plugins/plugin/artifactId")}
    others = {
        name: plugins[tool]
        for name in ("Kotlin", "Scala")
        if (tool := f"{name.lower()}-maven-plugin") in plugins
    }
    for name, element in (others or {"Java": java or project.at("artifactId")}).items():
        document.add("language", name, element.span)


def _dependency(document: Document, dependency: _Element) -> None:
    group, artifact, version = map(dependency.at, ("groupId", "artifactId", "version"))
    attribute = "dev-dependency" if dependency.at("scope").text == "test" else "dependency"
    if attribute == "dependency" and dependency.at("optional").text == "true":
        attribute = "optional-dependency"
    # A `${property}` is defined elsewhere, so no one quote would hold its value.
    names = [part for part in (group, artifact) if part.text and "${" not in part.text]
    quoted = names + ([version] if version.text[:1].isdigit() else [])
    if names and names[-1] is artifact:
        span = (min(part.span[0] for part in quoted), max(part.span[1] for part in quoted))
        wanted = version.text if quoted[-1] is version else ""
        add_dependency(document, attribute, ":".join(part.text for part in names), wanted, span)

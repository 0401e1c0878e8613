"""Reads pyproject.toml, in the standard form and in Poetry's."""

import re

from packaging.utils import canonicalize_name

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_license, add_node, add_people
from vault_tool.sources.extractors.operating import CONVENTIONAL, add_task
from vault_tool.sources.extractors.requirements import add_requirement, is_for_development
from vault_tool.sources.extractors.version_files import version_constant
from vault_tool.sources.positions import Node, parse_toml
from vault_tool.sources.registry import extractor


@extractor("pyproject", files=["pyproject.toml"], manifest=True)
def read(document: Document) -> None:
    """Add a Python project's metadata, commands and dependencies."""
    root = parse_toml(document.text)
    project, poetry = root.at("project"), root.at("tool", "poetry")
    for table in (project, poetry):
        _about(document, table)
    python = (
        project.at("requires-python")
        if project.at("requires-python").text
        else poetry.at("dependencies", "python")
    )
    if python.text.strip("*"):
        document.add("runtime", f"Python {python.text}", python.span)
    if declared := next((n for n in (python, project, poetry, root.at("build-system")) if n.data), None):
        document.add("language", "Python", declared.span)

    lists = [
        ("dependency", project.at("dependencies")),
        ("dev-dependency", root.at("tool", "uv", "dev-dependencies")),
    ]
    for extra, listed in project.at("optional-dependencies").entries():
        lists.append(("dev-dependency" if is_for_development(extra) else "optional-dependency", listed))
    for groups in (root.at("dependency-groups"), root.at("tool", "pdm", "dev-dependencies")):
        lists += [("dev-dependency", listed) for _, listed in groups.entries()]
    itself = canonicalize_name(project.at("name").text)
    for attribute, listed in lists:
        for item in listed.items():
            if canonicalize_name(item.text.partition("[")[0]) != itself:
                add_requirement(document, attribute, item.text, item.span)
    _poetry_dependencies(document, poetry)
    _dynamic_version(document, root.at("tool"))
    for runner, tasks in (
        ("poe", root.at("tool", "poe", "tasks")),
        ("pdm run", root.at("tool", "pdm", "scripts")),
    ):
        for name, task in tasks.entries():
            add_task(
                document, runner, name, task.text or task.at("help").text or task.at("cmd").text, task.span
            )
    document.add("test", "pytest", root.at("tool", "pytest").span, rank=CONVENTIONAL)


def _dynamic_version(document: Document, tool: Node) -> None:
    """Add the version from the module in which Hatch, PDM or setuptools looks for it."""
    attribute = tool.at("setuptools", "dynamic", "version", "attr")
    module = attribute.text.rpartition(".")[0].replace(".", "/")
    places = [
        (node, node.text) for node in (tool.at("hatch", "version", "path"), tool.at("pdm", "version", "path"))
    ]
    places += [
        (attribute, f"{top}{module}{end}")
        for top in ("", "src/")
        for end in (".py", "/__init__.py")
        if module
    ]
    for node, path in places:
        if path and (other := document.beside(path)) and (found := version_constant(other)):
            document.add("version", found[1], node.span, also=[other.quote(found.span())])
            return


def _about(document: Document, table: Node) -> None:
    add_node(document, "description", table.at("description"))
    add_node(document, "version", table.at("version"))
    for node in (table.at("license"), table.at("license", "text")):
        add_license(document, node.text, node.span)
    for attribute in ("author", "maintainer"):
        for person in table.at(f"{attribute}s").items():
            name = person if person.text else person.at("name")
            add_people(document, attribute, name.text, name.span)
    for key, url in (*table.entries(), *table.at("urls").entries()):
        if key.lower() in ("homepage", "home"):
            add_node(document, "homepage", url)
        elif re.fullmatch(r"(?i)repo(?:sitory)?|source(?:[ _-]?code)?|github|gitlab", key) and url.text:
            add_node(document, "repository", url)
    for command, script in (*table.at("scripts").entries(), *table.at("gui-scripts").entries()):
        document.add("command", command, script.span)


def _poetry_dependencies(document: Document, poetry: Node) -> None:
    tables = [("dependency", poetry.at("dependencies")), ("dev-dependency", poetry.at("dev-dependencies"))]
    for name, group in poetry.at("group").entries():
        tables.append(("dependency" if name == "main" else "dev-dependency", group.at("dependencies")))
    for attribute, table in tables:
        for name, entry in table.entries():
            if name != "python":
                add_table_dependency(document, attribute, name, entry)


def add_table_dependency(document: Document, attribute: str, name: str, entry: Node) -> None:
    """Add a dependency written `name = "1.0"` or `name = { version = "1.0" }`, as in Poetry and Pipenv."""
    version = entry if entry.text else entry.at("version")
    if attribute == "dependency" and entry.at("optional").data is True:
        attribute = "optional-dependency"
    span = (entry.span[0], version.span[1]) if version.text else entry.span
    wanted = "" if "://" in document.text[span[0] : span[1]] else version.text
    add_dependency(document, attribute, name, wanted, span)

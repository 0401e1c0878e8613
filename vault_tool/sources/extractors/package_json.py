"""Reads package.json."""

import re

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_license, add_node, add_people
from vault_tool.sources.positions import Node, parse_json
from vault_tool.sources.registry import extractor

_DEPENDENCIES = {
    "dependencies": "dependency",
    "peerDependencies": "dependency",
    "optionalDependencies": "optional-dependency",
    "devDependencies": "dev-dependency",
}
_COMPILES = re.compile(
    r"\b(?:tsc|tsx|ts-node|tsup|tshy|tsdown|unbuild|next|nest|ng|nuxt|vite|vitest|turbo|nx)\b|\.ts\b"
)
_RUNTIMES = {"node": "Node.js", "bun": "Bun", "deno": "Deno"}


@extractor("package_json", files=["package.json"], manifest=True)
def read(document: Document) -> None:
    """Add an npm package's metadata, commands and dependencies."""
    package = parse_json(document.text)
    for key in ("description", "version", "homepage"):
        add_node(document, key, package.at(key))
    for entry in (*package.at("license").items(), *package.at("licenses").items()):
        name = entry if entry.text else entry.at("type")
        add_license(document, name.text, name.span)
    _language(document, package)
    for key, runtime in _RUNTIMES.items():
        if (wanted := package.at("engines", key)).text:
            document.add("runtime", f"{runtime} {wanted.text.strip('*')}", wanted.span)
    for attribute, key in (("author", "author"), ("author", "authors"), ("maintainer", "maintainers")):
        for person in package.at(key).items():
            name = person if person.text else person.at("name")
            add_people(document, attribute, name.text, name.span)
    for command, target in package.at("bin").entries():
        document.add("command", command, target.span)
    if package.at("bin").text:  # A lone path is installed under the package's name.
        document.add("command", package.at("name").text.rpartition("/")[2], package.at("name").span)
    for key, attribute in _DEPENDENCIES.items():
        for dependency, wanted in package.at(key).entries():
            optional = package.at("peerDependenciesMeta", dependency, "optional").data is True
            kind = "optional-dependency" if optional and key == "peerDependencies" else attribute
            add_dependency(document, kind, dependency, wanted.text, wanted.span)


def _language(document: Document, package: Node) -> None:
    tools = {
        name: node for key in ("dependencies", "devDependencies") for name, node in package.at(key).entries()
    }
    if not (package.at("name").text or tools):
        return  # A stub that only points an import at a file.
    scripts = " ".join(
        script.text
        for name, script in package.at("scripts").entries()
        if not re.search("test|check|lint|types", name)
    )
    # Many JavaScript projects install the compiler only to check their type declarations.
    if "typescript" in tools and (not scripts or _COMPILES.search(scripts)):
        document.add("language", "TypeScript", tools["typescript"].span)
        return
    # A package.json with nothing to run or import only holds tools for a project in another language.
    for key in ("main", "module", "type", "bin", "exports", "dependencies"):
        if (node := package.at(key)).data:
            document.add(
                "language", "JavaScript", node.span if node.text else document.narrowed(node.span, key)
            )
            return

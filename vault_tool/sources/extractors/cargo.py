"""Reads Cargo.toml, for a package or a workspace."""

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_license, add_node, add_people
from vault_tool.sources.extractors.pyproject import add_table_dependency
from vault_tool.sources.positions import parse_toml
from vault_tool.sources.registry import extractor

_DEPENDENCIES = {
    "dependencies": "dependency",
    "dev-dependencies": "dev-dependency",
    "build-dependencies": "dev-dependency",
}


@extractor("cargo", files=["Cargo.toml"], manifest=True)
def read(document: Document) -> None:
    """Add a crate's metadata, binaries and dependencies."""
    root = parse_toml(document.text)
    package, workspace = root.at("package"), root.at("workspace")
    document.add("language", "Rust", (package if package.data else workspace).span)
    # What a member inherits is stated once, by the workspace.
    fields = dict(workspace.at("package").entries())
    fields |= {key: node for key, node in package.entries() if not node.at("workspace").data}
    for key, node in fields.items():
        if key in ("description", "version", "homepage", "repository"):
            add_node(document, key, node)
        elif key == "license":
            add_license(document, node.text, node.span)
        elif key == "rust-version":
            document.add("runtime", f"Rust >={node.text}", node.span)
        elif key == "authors":
            for author in node.items():
                add_people(document, "author", author.text, author.span)
    for binary in root.at("bin").items():
        add_node(document, "command", binary.at("name"))
    for holder in (root, workspace, *(target for _, target in root.at("target").entries())):
        for key, attribute in _DEPENDENCIES.items():
            for name, entry in holder.at(key).entries():
                inherited_here = holder is not workspace and workspace.at("dependencies", name).data
                if not (inherited_here and entry.at("workspace").data):
                    add_table_dependency(document, attribute, name, entry)

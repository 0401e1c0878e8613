"""Reads Cargo.toml, for a package or a workspace."""

from vault_tool.sources.document import Document, Span
from vault_tool.sources.extractors.common import add_dependency, add_license, add_node, add_people
from vault_tool.sources.extractors.operating import CONVENTIONAL
from vault_tool.sources.positions import Node, parse_toml
from vault_tool.sources.registry import extractor

_DATABASES = ("sqlite", "postgres", "postgresql", "mysql")
_DEPENDENCIES = {
    "dependencies": "dependency",
    "dev-dependencies": "dev-dependency",
    "build-dependencies": "dev-dependency",
}


@extractor("cargo", files=["Cargo.toml"], manifest=True, implies=["cargo build", "cargo test", "cargo run"])
def read(document: Document) -> None:
    """Add a crate's metadata, binaries and dependencies."""
    root = parse_toml(document.text)
    package, workspace = root.at("package"), root.at("workspace")
    document.add("language", "Rust", (package if package.data else workspace).span)
    if not document.folder and not document.stands_alone:
        _add_commands(document, root, (package if package.data else workspace).span)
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
    top, shared = _workspace(document, root)
    for holder in (root, *(target for _, target in root.at("target").entries())):
        for key, attribute in _DEPENDENCIES.items():
            for name, entry in holder.at(key).entries():
                optional = attribute == "dependency" and entry.at("optional").data is True
                kind = "optional-dependency" if optional else attribute
                inherited = entry.at("workspace").data and shared.at(name).data
                real, wanted, span = _declared(name, shared.at(name) if inherited else entry)
                if inherited:
                    add_dependency(
                        document, kind, real, wanted, entry.span, [top.quote(span)] if wanted else []
                    )
                else:
                    add_dependency(document, kind, real, wanted, span)


def _add_commands(document: Document, root: Node, span: Span) -> None:
    """Offer Cargo's standard commands. They fail where a database must first be chosen among features."""
    features = root.at("features")
    offered = [name for name, _ in features.entries() if name in _DATABASES]
    chosen = " ".join(node.text for node in features.at("default").items())
    doubtful = bool(offered) and not any(name in chosen for name in offered)
    doubtful |= document.has("meson.build")  # That build generates sources first.
    has_others = len(root.at("bin").items()) > 1 or document.finds("src/bin")
    kinds = ("build", "test", "run") if document.has("src/main.rs") and not has_others else ("build", "test")
    for kind in kinds:
        document.add(kind, f"cargo {kind}", span, rank=CONVENTIONAL, doubtful=doubtful)


def _workspace(document: Document, root: Node) -> tuple[Document, Node]:
    """The workspace's manifest, and the dependencies that it defines for its members to take."""
    if "workspace" in document.text and not root.at("workspace").data:
        for other in filter(None, map(document.beside, document.upward("Cargo.toml"))):
            if (workspace := parse_toml(other.text).at("workspace")).data:
                return other, workspace.at("dependencies")
    return document, root.at("workspace", "dependencies")


def _declared(name: str, entry: Node) -> tuple[str, str, Span]:
    """A dependency's real name, which `package` may give, its version, and where they stand."""
    package, version = entry.at("package"), entry if entry.text else entry.at("version")
    end = max((node.span[1] for node in (package, version) if node.text), default=entry.span[1])
    return package.text or name, "" if entry.at("git").text else version.text, (entry.span[0], end)

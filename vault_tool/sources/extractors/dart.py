"""Reads pubspec.yaml."""

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_node
from vault_tool.sources.registry import extractor
from vault_tool.sources.yaml_nodes import parse_yaml


@extractor("pubspec", files=["pubspec.yaml"], manifest=True)
def read(document: Document) -> None:
    """Add a Dart or Flutter package's metadata and dependencies."""
    package = parse_yaml(document.text)
    document.add("language", "Dart", package.at("name").span)
    for key in ("description", "version", "homepage", "repository"):
        add_node(document, key, package.at(key))
    if (sdk := package.at("environment", "sdk")).text:
        document.add("runtime", f"Dart {sdk.text}", sdk.span)
    if (flutter := package.at("environment", "flutter")).text:
        document.add("framework", f"Flutter {flutter.text}", flutter.span)
    for key, attribute in (("dependencies", "dependency"), ("dev_dependencies", "dev-dependency")):
        for name, wanted in package.at(key).entries():
            add_dependency(document, attribute, name, wanted.text, wanted.span)

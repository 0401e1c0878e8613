"""Reads the databases and other services in a Compose file."""

import re

import yaml

from vault_tool.model.technologies import technology_in
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.dockerfile import tag_version
from vault_tool.sources.registry import extractor


def _mapping(node: yaml.Node | None) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    if not isinstance(node, yaml.MappingNode):
        return {}
    return {key.value: (key, value) for key, value in node.value if isinstance(key, yaml.ScalarNode)}


def _child(node: yaml.Node | None, key: str) -> yaml.Node | None:
    return _mapping(node).get(key, (None, None))[1]


@extractor("compose_variant")
def read_variant(document: Document) -> None:
    """Add the services of a secondary Compose file.

    A file for tests or for one deployment may well use another database than the project does.
    """
    _read(document, database="service")


@extractor("compose")
def read(document: Document) -> None:
    """Add the databases and services of the project's main Compose file."""
    _read(document, database="database")


def _read(document: Document, *, database: str) -> None:
    try:
        # Nodes, not values: they know their place, and aliases are not expanded.
        roots = list(yaml.compose_all(document.text, Loader=yaml.SafeLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError("it is not valid YAML" + (f" (at line {mark.line + 1})" if mark else "")) from None
    for root in roots:
        for _, service in _mapping(_child(root, "services") or root).values():
            settings = _mapping(_child(service, "<<")) | _mapping(service)
            if "image" in settings and "build" not in settings:  # What is built here is the project itself.
                key, image = settings["image"]
                if isinstance(image, yaml.ScalarNode):
                    _add(document, image.value, (key.start_mark.index, image.end_mark.index), database)


def _add(document: Document, written: str, span: tuple[int, int], database: str) -> None:
    image = re.sub(r"\$\{\w++:?-([^{}]*+)\}", r"\1", written).partition("@")[0]
    image = re.sub(r"^\$[^/]*+/|:[^:$/]*+\$.*", "", image)
    if spotted := technology_in("base-image", image):
        technology = spotted[0]
        # The tag of `pgvector/pgvector:0.8` is not PostgreSQL's version.
        own_tag = not re.search("pgvector|timescale|cp-kafka", image)
        if technology.kind in ("database", "service"):
            attribute = database if technology.kind == "database" else "service"
            document.add(attribute, f"{technology.name} {tag_version(image) if own_tag else ''}", span)
    elif "$" not in image:
        document.add("service", image, span)

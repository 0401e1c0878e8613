"""Reads a Compose file: its databases and other services, their ports, and the variables that it needs."""

import re

from vault_tool.model.purposes import with_purpose
from vault_tool.model.technologies import technologies_in, technology_in
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.dockerfile import tag_version
from vault_tool.sources.extractors.operating import (
    DECLARED,
    DOCUMENTED,
    INFERRED,
    VARIANT,
    add_port,
    add_variable,
    with_defaults,
)
from vault_tool.sources.positions import Node
from vault_tool.sources.registry import extractor
from vault_tool.sources.yaml_nodes import parse_yaml_documents

_CHOICE = re.compile(r"(?i)\b(?:or|either|supports?|optional(?:ly)?|default)\b|或|支持|可选|默认")
_BARE_SYSTEM = re.compile(r"(?:.*/)?(?:alpine|busybox|debian|ubuntu|bash)(?::.*)?")  # It only runs a script.


@extractor("compose_variant")
def read_variant(document: Document) -> None:
    """Add the services of a secondary Compose file.

    A file for tests or for one deployment may well use another database than the project does.
    """
    _read(document, main=False)


@extractor("compose")
def read(document: Document) -> None:
    """Add the databases and services of the project's main Compose file."""
    _read(document, main=True)


def _read(document: Document, *, main: bool) -> None:
    everyday = main or ".override." in document.name  # Compose reads that one unasked.
    for root in parse_yaml_documents(document.text):
        listed = root.at("services") if root.at("services").data else root
        services = {n: s for n, s in listed.entries() if isinstance(s.data, dict) and not n.startswith("x-")}
        usable = False  # It runs the project, or opens a service to it.
        for name, service in services.items():
            image = with_defaults(service.at("image").text).partition("@")[0]
            image = re.sub(r"^\$[^/]*+/|:[^:$/]*+\$.*", "", image)
            names = [part.partition(":")[0].lower() for part in image.split("/")]
            own = bool(service.at("build").data) or document.project_name.lower() in names
            known = technology_in("base-image", image)
            project = document.project_name.lower()
            own |= not known and len(project) > 3 and names[-1].startswith(project)  # As in `shop-server`.
            usable |= own or bool(service.at("ports").data)
            if image and not service.at("build").data and (known or not own):
                needed = main and not service.at("profiles").data and not _is_an_option(document, image)
                _add_image(document, image, service.at("image"), "database" if needed else "service")
            if everyday:
                _add_ports(document, name, service, DECLARED if own else INFERRED)
            if everyday and (own or not image):
                _add_variables(document, service.at("environment"))
        if usable and listed is not root:
            document.add("stack", "Docker", listed.span, rank=DOCUMENTED)
            if main:
                started = [name for name, service in services.items() if not service.at("profiles").data]
                purpose = ", ".join(started) if len(started) < 8 else ""
                purpose = "; ".join(filter(None, [purpose, document.folder and f"in {document.folder}"]))
                document.add("run", with_purpose("docker compose up", purpose), listed.span, rank=INFERRED)


def _is_an_option(document: Document, image: str) -> bool:
    """Whether the README names an image's database as one choice, in the same sentence as another."""
    spotted, readme = technology_in("base-image", image), document.nearest("README.md")
    if not spotted or spotted[0].kind != "database" or not readme:
        return False
    for sentence in re.split(r"\n|\. |。", readme.text):
        if _CHOICE.search(sentence):
            named = {found.name for found, *_ in technologies_in(sentence) if found.kind == "database"}
            if spotted[0].name in named and len(named) > 1 and named != {"MySQL", "MariaDB"}:
                return True
    return False


def _add_image(document: Document, image: str, node: Node, database: str) -> None:
    if spotted := technology_in("base-image", image):
        technology = spotted[0]
        # The tag of `pgvector/pgvector:0.8` is not PostgreSQL's version.
        own_tag = not re.search("pgvector|timescale|cp-kafka|azure-sql", image)
        if technology.kind in ("database", "service"):
            attribute = database if technology.kind == "database" else "service"
            document.add(attribute, f"{technology.name} {tag_version(image) if own_tag else ''}", node.span)
    elif "$" not in image and not _BARE_SYSTEM.fullmatch(image):
        document.add("service", image, node.span)


def _add_ports(document: Document, name: str, service: Node, rank: int) -> None:
    """Offer the ports that a service opens on the host."""
    for entry in service.at("ports").items():
        node = entry if entry.text else entry.at("published")
        parts = with_defaults(node.text).split(":")
        if len(parts) > 1 or node is not entry:
            add_port(document, parts[-2:][0], f"{name} (compose)", node.span, rank)


def _add_variables(document: Document, environment: Node) -> None:
    listed = [(item.text.partition("=")[0], item) for item in environment.items()]
    for name, node in (*environment.entries(), *listed):
        add_variable(document, name, "", node.span, VARIANT - 1)

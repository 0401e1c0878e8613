"""Reads a Compose file: its databases and other services, their ports, and the variables that it needs."""

import re

from vault_tool.model.purposes import CORE_VARIABLE, OTHERS_IMAGES, PUBLISHED_IMAGE, with_purpose
from vault_tool.model.technologies import technologies_in, technology_in
from vault_tool.model.versions import tag_version
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.compose_checks import needs_preparing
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
_SQL_SERVERS = ("PostgreSQL", "MySQL", "MariaDB", "SQL Server")
_TEST_DATA = re.compile(r"\./(?:tests?|test-?data|e2e|fixtures)/")
_DEVELOPERS_TOOL = re.compile(
    r"(?i)adminer|pgadmin|phpmyadmin|mongo-express|redis-?(?:commander|insight)|mail(?:hog|pit|catcher|dev)|smtp4dev"
)
_WEB_SERVER = re.compile(r"nginx|caddy|httpd|openresty|traefik")
_STORE = re.compile(r"minio|localstack|azurite|keycloak")
_FOR_TESTS = re.compile(r"selenium|playwright|cypress")
_CHECKOUT = re.compile(r"(?:\.\.?|\$\{?PWD\}?)(?:/(?:src|app))?/?")
_BLANK = re.compile(r"""|""|''|\$\{\w++:?-\}""")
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
        spare = _spare(services)
        usable = False  # It runs the project, or opens a service to it.
        only_backing, own_images = True, []
        for name, service in services.items():
            image = with_defaults(service.at("image").text).partition("@")[0]
            image = re.sub(r"^\$[^/]*+/|:[^:$/]*+\$.*", "", image)
            names = [_bare_name(part.partition(":")[0]) for part in image.split("/")]
            project = _bare_name(document.project_name)
            own = bool(service.at("build").data) or project in names
            known = technology_in("base-image", image)
            own |= not known and len(project) > 3 and names[-1].startswith(project)  # As in `shop-server`.
            supports = (known and known[0].kind in ("database", "service")) or _DEVELOPERS_TOOL.search(image)
            only_backing &= not own and bool(
                supports or _BARE_SYSTEM.fullmatch(image) or _STORE.search(image)
            )
            # A web server with the project's files mounted may be all there is to run.
            only_backing &= not (_WEB_SERVER.search(image) and service.at("volumes").data)
            own_images += [image] if own else []
            usable |= own or bool(service.at("ports").data)
            if image and not service.at("build").data and (known or not own):
                needed = main and not service.at("profiles").data and not _is_an_option(document, image)
                attribute = "database" if needed else "service"
                is_spare = name in spare or bool(service.at("profiles").data)
                _add_image(document, image, service.at("image"), attribute, doubtful=is_spare)
            if everyday:
                backing = not own and _serves_another(image, services, is_known=bool(supports))
                rank = DECLARED if own else INFERRED
                _add_ports(document, name, service, rank, doubtful=backing or name in spare)
            if everyday and (own or not image):
                _add_variables(document, service.at("environment"))
        if usable and listed is not root:
            document.add("stack", "Docker", listed.span, rank=DOCUMENTED)
            if main:
                _add_run(document, root, services, own_images, only_backing=only_backing)


def _add_run(
    document: Document, root: Node, services: dict[str, Node], own_images: list[str], *, only_backing: bool
) -> None:
    """Offer `docker compose up`, with the services that it starts."""
    started = {name: service for name, service in services.items() if not service.at("profiles").data}
    builds = any(service.at("build").data for service in started.values())
    is_published = bool(own_images) and not builds
    # An image with no namespace must be built by hand, and one with a version falls behind.
    doubtful = only_backing or (
        is_published and any(re.search(r"^[^/]*$|:v?\d+\.", image) for image in own_images)
    )
    doubtful |= bool(own_images) and not any(_is_built_or_among(s, own_images) for s in started.values())
    doubtful |= needs_preparing(document, root, started)
    doubtful |= any(_FOR_TESTS.search(service.at("image").text) for service in started.values())
    names = ", ".join(started) if len(started) < 8 else f"{len(started)} services"
    is_foreign = not own_images and all(s.at("image").text and not _mounts_code(s) for s in started.values())
    origin = PUBLISHED_IMAGE if is_published else OTHERS_IMAGES * is_foreign
    place = document.folder and f"in {document.folder}"
    # Well-known backing services speak for themselves.
    parts = (names, place) if only_backing else (names and f"starts {names}", place, origin)
    value = with_purpose("docker compose up", "; ".join(filter(None, parts)))
    document.add("run", value, root.at("services").span, rank=INFERRED, doubtful=doubtful)


def _mounts_code(service: Node) -> bool:
    """Whether a language's or a web server's image is given a folder of the checkout to run."""
    image = with_defaults(service.at("image").text)
    known = technology_in("base-image", image)
    can_run = _WEB_SERVER.search(image) or (known and known[0].kind in ("language", "runtime"))
    sources = (v.text.partition(":")[0] or v.at("source").text for v in service.at("volumes").items())
    return any(_CHECKOUT.fullmatch(source) or (can_run and source.startswith(".")) for source in sources)


def _is_built_or_among(service: Node, images: list[str]) -> bool:
    image = with_defaults(service.at("image").text)
    return bool(service.at("build").data) or any(own and own in image for own in images)


def _serves_another(image: str, services: dict[str, Node], *, is_known: bool) -> bool:
    """Whether a service only backs the project. A proxy does not, where the project opens no port itself."""
    if not _WEB_SERVER.search(image):
        return is_known or any(service.at("build").data for service in services.values())
    opening = (with_defaults(s.at("image").text) for s in services.values() if s.at("ports").data)
    return any(not (technology_in("base-image", other) or _WEB_SERVER.search(other)) for other in opening)


def _bare_name(name: str) -> str:
    """One spelling for a project and its image, as for `TeaShop.app` and `tea_shop`."""
    return re.sub(r"[-_]|\.app$", "", name.lower())


def _spare(services: dict[str, Node]) -> set[str]:
    """The services that are there to try things with: other databases, tools, and those with test data."""
    spotted = {
        name: technology_in("base-image", with_defaults(s.at("image").text)) for name, s in services.items()
    }
    servers = {
        name: found[0].name for name, found in spotted.items() if found and found[0].name in _SQL_SERVERS
    }
    spare = set(servers) if len(set(servers.values())) > 1 else set()
    for name, service in services.items():
        has_test_data = any(_TEST_DATA.match(v.text) for v in service.at("volumes").items())
        is_tool = len(services) > 1 and _DEVELOPERS_TOOL.search(service.at("image").text)
        if not service.at("build").data and (has_test_data or is_tool):
            spare.add(name)
    return spare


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


def _add_image(document: Document, image: str, node: Node, database: str, *, doubtful: bool) -> None:
    if spotted := technology_in("base-image", image):
        technology = spotted[0]
        # The tag of `pgvector/pgvector:0.8` is not PostgreSQL's version.
        own_tag = not re.search("pgvector|timescale|cp-kafka|azure-sql", image)
        if technology.kind in ("database", "service"):
            attribute = database if technology.kind == "database" else "service"
            value = f"{technology.name} {tag_version(image) if own_tag else ''}"
            document.add(attribute, value, node.span, doubtful=doubtful and attribute == "service")
    elif "$" not in image and not _BARE_SYSTEM.fullmatch(image):
        document.add("service", image, node.span, doubtful=True)


def _add_ports(document: Document, name: str, service: Node, rank: int, *, doubtful: bool) -> None:
    """Offer the ports that a service opens on the host."""
    readme = document.nearest("README.md")
    for place, entry in enumerate(service.at("ports").items()):
        node = entry if entry.text else entry.at("published")
        parts = with_defaults(node.text).split(":")
        if len(parts) > 1 or node is not entry:
            port = parts[-2:][0]
            # Nothing says what a further port is for, unless the README names it.
            is_unnamed = place > 0 and not (readme and re.search(rf"\b{re.escape(port)}\b", readme.text))
            add_port(document, port, f"{name} (compose)", node.span, rank, doubtful=doubtful or is_unnamed)


def _add_variables(document: Document, environment: Node) -> None:
    """Offer a service's variables. It starts without one that is left blank."""
    mapped = [(name, ":", node.text, node) for name, node in environment.entries()]
    listed = [(*item.text.partition("="), item) for item in environment.items()]
    for name, is_set, value, node in (*mapped, *listed):
        is_blank = bool(is_set and _BLANK.fullmatch(value)) and not CORE_VARIABLE.fullmatch(name)
        add_variable(document, name, "", node.span, VARIANT - 1, doubtful=is_blank)

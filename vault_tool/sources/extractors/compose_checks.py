"""Tells whether `docker compose up` can start a file's services in the checkout, with nothing filled in."""

import posixpath
import re
from collections.abc import Mapping

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.operating import with_defaults
from vault_tool.sources.positions import Node

_PRIVATE_ADDRESS = re.compile(r"\b(?:192\.168|10\.\d++)\.\d++\.\d++\b(?!/)")
_UNOPENED = re.compile(r"#\s*+ports:")
_DEMANDED = re.compile(r"\$\{\w++:?\?")
_UNSET = re.compile(r"(?<!\$)\$\{?(?!PWD\b|HOME\b)[A-Za-z]")
_COPY = re.compile(r"(?im)^(?:COPY|ADD)(?!.*--from)(?: --\S++)*+ ++(\S++) ")
_BUILT = re.compile(r"\.[jw]ar$|(?:^|/)(?:target|dist|build)(?:/|$)")
_LANGUAGE_IMAGE = re.compile(r"(?im)^FROM (?:node|python|ruby|golang|rust|openjdk)\b")


def needs_preparing(document: Document, root: Node, services: Mapping[str, Node]) -> bool:
    """Whether a service lacks a file, a variable, a volume or a host, or starts no program."""
    volumes = {name for name, _ in root.at("volumes").entries()}
    shared = (node for key in ("networks", "volumes") for _, node in root.at(key).entries())
    if any(node.at("external").text == "true" for node in shared):
        return True
    if _UNOPENED.search(document.text) and not any(s.at("ports").data for s in services.values()):
        return True
    return any(
        _lacks_settings(document, service)
        or _only_waits(service)
        or _lacks_mount(document, service, volumes)
        or _cannot_build(document, service)
        for service in services.values()
    )


def _only_waits(service: Node) -> bool:
    """Whether a container is only there to type commands in."""
    command = " ".join(word.text for word in service.at("command").items())
    return bool(re.search(r"sleep infinity|tail -f /dev/null", command))


def _lacks_settings(document: Document, service: Node) -> bool:
    for entry in service.at("env_file").items():
        if entry.at("required").text != "false" and not document.finds(entry.text or entry.at("path").text):
            return True
    environment = service.at("environment")
    values = " ".join(node.text for node in (*environment.items(), *dict(environment.entries()).values()))
    if _PRIVATE_ADDRESS.search(values) or service.at("user").text.lower() == "uid:gid":
        return True
    needed = (service.at("image"), *service.at("ports").items(), *service.at("volumes").items())
    unset = _DEMANDED.search(values) or any(_UNSET.search(with_defaults(node.text)) for node in needed)
    return bool(unset) and not document.finds(".env")


def _lacks_mount(document: Document, service: Node, volumes: set[str]) -> bool:
    """Docker makes a missing folder for the short syntax, but not a missing file."""
    for entry in service.at("volumes").items():
        source, is_mounted, _ = with_defaults(entry.text).partition(":")
        if entry.at("type").text == "bind":
            source = entry.at("source").text
            if source.startswith(".") and not document.finds(source):
                return True
        elif is_mounted and re.fullmatch(r"\w[\w.-]++", source):
            if source not in volumes:
                return True
        elif re.match(r"\.\.?/.*\w\.[a-z]{2,6}$", source) and not document.finds(source):
            return True
    return False


def _cannot_build(document: Document, service: Node) -> bool:
    """Whether the image copies what another build must make first, or does not start the checkout."""
    build = service.at("build")
    context = build.text or build.at("context").text or "."
    if not build.data or re.search(r"://|\$|^git@", context) or build.at("dockerfile_inline").data:
        return False
    path = posixpath.join(context, build.at("dockerfile").text or "Dockerfile")
    if (dockerfile := document.beside(path)) is None:
        return not document.finds(path)
    copies = re.search(r"(?im)^(?:COPY|ADD) |--mount=.*type=bind", dockerfile.text)
    if not (copies or any(re.match(r"\./?:", v.text) for v in service.at("volumes").items())):
        return True  # It installs a release.
    built = (source for source in _COPY.findall(dockerfile.text) if _BUILT.search(source))
    if any(not document.finds(posixpath.join(context, source)) for source in built):
        return True
    starts = re.search(r"(?im)^(?:CMD|ENTRYPOINT)\b", dockerfile.text) or service.at("command").data
    return not (starts or service.at("entrypoint").data) and bool(_LANGUAGE_IMAGE.search(dockerfile.text))

"""Reads the images that a Dockerfile builds on."""

import re

from vault_tool.model.technologies import technology_in
from vault_tool.sources.document import Document
from vault_tool.sources.registry import extractor

_FROM = re.compile(
    r"^[ \t]*+FROM[ \t]++(?:--\S++[ \t]++)*+([^\s@]++)\S*+(?:[ \t]++AS[ \t]++(\S++))?", re.I | re.M
)


def tag_version(image: str) -> str:
    """Return the version in an image's tag: the `16` of `postgres:16-alpine`."""
    version = re.search(r":v?(\d++(?:\.\d++)*+)(?:[-_][^/:]*+)?$", image)
    return version[1] if version else ""


@extractor("dockerfile_variant")
def read_variant(document: Document) -> None:
    """Add the images of a secondary Dockerfile."""
    _read(document, main=False)


@extractor("dockerfile")
def read(document: Document) -> None:
    """Add the images of the project's main Dockerfile."""
    _read(document, main=True)


def _read(document: Document, *, main: bool) -> None:
    bases: dict[str, re.Match[str]] = {}
    last = None
    for stage in _FROM.finditer(document.text):
        last = bases.get(stage[1].lower(), stage)
        bases[(stage[2] or "").lower()] = last
        image = re.sub(r":[^:$/]*+\$.*", "", stage[1])  # The tag is a build argument.
        if last is stage and image != "scratch" and "$" not in image:
            document.add("base-image", image, (stage.start(), stage.end(1)))
    # Earlier stages only build. The last one is what runs.
    spotted = technology_in("base-image", last[1]) if main and last else None
    if last and spotted and spotted[0].kind in ("language", "runtime"):
        document.add("runtime", f"{spotted[0].name} {tag_version(last[1])}", (last.start(), last.end(1)))

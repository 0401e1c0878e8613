"""Reads the files that hold only a project's version, or the version of its runtime."""

import re

from vault_tool.model.technologies import technology_named
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.operating import DECLARED, INFERRED
from vault_tool.sources.positions import parse_json
from vault_tool.sources.registry import extractor

_NUMBER = r"v?(?!0\.0\.0)\d++\.\d++[\w.+-]*+"
_CONSTANT = re.compile(
    rf"""^[ \t]*+(?:(?:var|const) )?(?:__version__|version)(?: string|: str)? *+= *+["']({_NUMBER})["']""",
    re.MULTILINE | re.IGNORECASE,
)


def version_constant(document: Document) -> re.Match[str] | None:
    """Find a module's `__version__ = "1.2"`, in Python, Ruby or Go."""
    return _CONSTANT.search(document.text)


@extractor("version_file")
def read_plain(document: Document) -> None:
    """Offer the version in a `VERSION` or `version.txt`."""
    if found := re.fullmatch(rf"\s*+({_NUMBER})\s*+", document.text):
        document.add("version", found[1], found.span(1), rank=DECLARED)


@extractor("version_code")
def read_code(document: Document) -> None:
    """Offer the version in a `version.rb`, `version.go` or `_version.py`."""
    if found := version_constant(document):
        document.add("version", found[1], found.span(), rank=INFERRED)


@extractor("lerna", files=["lerna.json"])
def read_lerna(document: Document) -> None:
    """Offer the version that a monorepo's packages share."""
    version = parse_json(document.text, comments=True).at("version")
    if re.fullmatch(_NUMBER, version.text):
        document.add("version", version.text, version.span, rank=DECLARED)


@extractor("runtime_pin")
def read_pin(document: Document) -> None:
    """Offer the runtime in `.nvmrc`, `.python-version`, `.tool-versions` and their kin."""
    own = "node" if document.name == ".nvmrc" else document.name[1:].partition("-")[0]
    for found in re.finditer(r"(?m)^(?:([a-z]++)[ -]++)?v?(\d++(?:\.\d++)*+)", document.text):
        technology = technology_named(found[1] or own)
        if technology and technology.kind in ("language", "runtime"):
            document.add("runtime", f"{technology.name} {found[2]}", found.span(), rank=INFERRED)

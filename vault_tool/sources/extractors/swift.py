"""Reads the literal declarations in Package.swift."""

import re

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency
from vault_tool.sources.extractors.scripts import without_comments
from vault_tool.sources.registry import extractor

_PACKAGE = re.compile(
    r"""\.package\(\s*+(?:name:\s*+"[^"]*+",\s*+)?url:\s*+"https://(?P<name>[\w./-]+?)(?:\.git)?/?\""""
    r"""(?:,\s*+(?:from:|exact:|\.exact\(|\.upToNext(?:Major|Minor)\(from:)\s*+"(?P<version>[^"]++)")?"""
)


@extractor("swift_package", files=["Package.swift"], manifest=True)
def read(document: Document) -> None:
    """Add the Swift version, the executables and the packages."""
    if tools := re.search(r"swift-tools-version: *+(\d[\d.]*+)", document.text):
        document.add("language", "Swift", tools.span())
        document.add("runtime", f"Swift >={tools[1]}", tools.span())
    code = without_comments(document.text, "//")
    for found in re.finditer(r'\.executable\(\s*+name:\s*+"([\w-]++)"', code):
        document.add("command", found[1], found.span())
    for found in _PACKAGE.finditer(code):
        add_dependency(document, "dependency", found["name"], found["version"] or "", found.span())
    document.complete = code.count("(") == code.count(")")

"""Finds the manifests that only install a manual's generator or linters, beside the project's own."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace

from vault_tool.model.facts import Reading
from vault_tool.sources.discover import SourceFile
from vault_tool.sources.formats import is_manifest_format
from vault_tool.sources.reader import SourceReader

PYTHON_TOOL = re.compile(
    r"(?i)mkdocs|zensical|sphinx|pre-commit|codespell|yamllint|pygments|pymdown|furo|myst|mike\b"
)
_TOOLS = {
    "pyproject": PYTHON_TOOL,
    "package_json": re.compile(
        r"@?(?:vitepress|vuepress|docusaurus|docsify|antora|markdownlint|prettier|husky|lint-staged"
        r"|commitlint|cspell|semantic-release)"
    ),
    "gemfile": re.compile(r"jekyll|github-pages|just-the-docs|webrick|asciidoctor|fastlane|cocoapods|danger"),
}
_OF_ONE_LANGUAGE = {
    "pyproject": ("requirements", "setup_py", "setup_cfg", "pipfile", "conda"),
    "gemfile": ("gemspec",),
}
# A plugin for one of these tools depends on it too, but is a package that others install.
_IS_A_PACKAGE = re.compile(
    r'(?m)^(?:\[build-system\]|\[project\.(?:scripts|entry-points)|gemspec\b)|"(?:bin|exports|files|workspaces)"\s*+:'
)
_NAMED_FOR_TOOLS = re.compile(r"""(?m)^name *+= *+["'](?:[\w.-]+[-_])?(?:docs?|documentation|tooling)["']""")


def without_tooling(
    readings: Mapping[SourceFile, Reading], reader: SourceReader
) -> dict[SourceFile, Reading]:
    """The readings, with only the packages of such a manifest: the rest of it is not about the project."""
    manifests: dict[str, list[SourceFile]] = {}
    for file in readings:
        if is_manifest_format(file.format):
            manifests.setdefault(os.path.dirname(file.id), []).append(file)
    kept = dict(readings)
    for files in (files for files in manifests.values() if len(files) > 1):
        tools = [file for file in files if _serves_tools(file, readings[file], reader)]
        own = {file.format for file in files if file not in tools}
        for file in tools:
            if own and own.isdisjoint(_OF_ONE_LANGUAGE.get(file.format, ())):
                packages = (f for f in readings[file].findings if f.attribute.endswith("dependency"))
                kept[file] = replace(readings[file], findings=tuple(packages))
    return kept


def _serves_tools(file: SourceFile, reading: Reading, reader: SourceReader) -> bool:
    if file.format not in _TOOLS:
        return False
    packages = [f.value for f in reading.findings if f.attribute.endswith("dependency")]
    text = reader.text(file.id) or ""
    if packages and all(map(_TOOLS[file.format].match, packages)):
        return not _IS_A_PACKAGE.search(text)
    has_a_tool = file.format == "pyproject" and any(map(PYTHON_TOOL.match, packages))
    return has_a_tool and bool(_NAMED_FOR_TOOLS.search(text)) and not _IS_A_PACKAGE.search(text)

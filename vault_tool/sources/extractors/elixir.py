"""Reads the literal declarations in mix.exs."""

import re

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_license, add_text
from vault_tool.sources.extractors.scripts import without_comments
from vault_tool.sources.registry import extractor

_DEPENDENCY = re.compile(
    r'(\{:(\w++),\s*+(?:"([<>=~ ]*+\d[^"\n]*+)"|(?=github:|git:|path:|in_umbrella:)))([^{}]*+)\}'
)


@extractor("mix", files=["mix.exs"], manifest=True)
def read(document: Document) -> None:
    """Add a Mix project's metadata and dependencies."""
    code = without_comments(document.text, "#")
    if module := re.search(r"defmodule [\w.]++", code):
        document.add("language", "Elixir", module.span())
    for key in ("version", "description"):
        # The value often stands in a module attribute: `version: @version`.
        field = re.search(rf'(?<![\w@]){key}: *+(?:"([^"\n]*+)"|(@\w++))', code)
        if field and field[2]:
            field = re.search(rf'{field[2]} ++"([^"\n]++)"', code)
        if field and "#{" not in field[1]:
            add_text(document, key, field[1], field.span())
    if elixir := re.search(r'\belixir: *+"([^"\n]++)"', code):
        document.add("runtime", f"Elixir {elixir[1]}", elixir.span())
    if license := re.search(r'\blicenses: *+\["([^"\n]++)"\]', code):
        add_license(document, license[1], license.span())
    for found in _DEPENDENCY.finditer(code):
        attribute = "optional-dependency" if "optional: true" in found[4] else "dependency"
        if "only:" in found[4] and "prod" not in found[4]:
            attribute = "dev-dependency"
        add_dependency(document, attribute, found[2], found[3] or "", found.span(1))
    document.complete = code.rstrip().endswith("end")

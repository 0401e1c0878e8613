"""Reads deno.json."""

import re

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_license, add_node
from vault_tool.sources.extractors.operating import INFERRED, add_task
from vault_tool.sources.positions import parse_json
from vault_tool.sources.registry import extractor


@extractor("deno", files=["deno.json", "deno.jsonc"], manifest=True)
def read(document: Document) -> None:
    """Add a Deno project's version, tasks and imports."""
    root = parse_json(document.text, comments=True)
    for key, node in list(root.entries())[:1]:
        document.add("runtime", "Deno", document.narrowed(node.span, key), rank=INFERRED)
    for key in ("description", "version"):
        add_node(document, key, root.at(key))
    add_license(document, root.at("license").text, root.at("license").span)
    for name, task in root.at("tasks").entries():
        purpose = task.at("description").text or task.at("command").text or task.text
        add_task(document, "deno task", name, purpose, task.span, task.at("command").text)
    for _, target in root.at("imports").entries():
        found = re.match(
            r"(?:(?:npm|jsr):/?|https://deno\.land/x/)((?:@[\w.-]++/)?[\w.-]++)@?([^/]*+)", target.text
        )
        if found:
            add_dependency(document, "dependency", found[1], found[2], target.span)

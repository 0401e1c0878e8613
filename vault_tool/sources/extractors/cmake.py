"""Reads the literal declarations in a project's top CMakeLists.txt."""

import re

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_text
from vault_tool.sources.extractors.scripts import without_comments
from vault_tool.sources.registry import extractor

_COMMAND = re.compile(
    r'^[ \t]*+(project|find_package|if|endif)[ \t]*+\(((?:[^()"]|"[^"]*+")*+)\)?', re.MULTILINE | re.I
)
_FIELDS = {"VERSION": "version", "DESCRIPTION": "description", "HOMEPAGE_URL": "homepage"}
_LANGUAGES = {"C": "C", "CXX": "C++", "Swift": "Swift", "CSharp": "C#"}


@extractor("cmake", files=["CMakeLists.txt"], manifest=True)
def read(document: Document) -> None:
    """Add what `project()` declares, and the packages that the build looks for."""
    code = without_comments(document.text, "#")
    depth = 0
    for command in _COMMAND.finditer(code):
        name, *words = [word.strip('"') for word in re.findall(r'"[^"]*+"|\S++', command[2])] or [""]
        if command[1].lower() in ("if", "endif"):
            depth += 1 if command[1].lower() == "if" else -1
        elif command[1].lower() == "project":
            for word, following in zip(words, [*words[1:], ""], strict=False):
                if word in _FIELDS:
                    add_text(document, _FIELDS[word], following, command.span())
                elif word in _LANGUAGES:
                    document.add("language", _LANGUAGES[word], command.span())
        elif "$" not in name:
            # One that is looked for inside an `if` is needed only with some option.
            attribute = "dependency" if "REQUIRED" in words and not depth else "optional-dependency"
            add_dependency(document, attribute, name, "".join(words[:1]), command.span())
    document.complete = code.count("(") == code.count(")")

"""Reads the literal declarations in build.sbt."""

import re

from vault_tool.model.facts import Quote
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_text
from vault_tool.sources.extractors.scripts import without_comments
from vault_tool.sources.registry import extractor

_VALUE = r'("[^"\n]*+"|[\w.]++)'
_DEPENDENCY = re.compile(
    rf'"([\w.-]++)"\s*+%{{1,3}}+\s*+"([\w.-]++)"\s*+%\s*+{_VALUE}(\)?\s*+%\s*+"?(?i:test|it)\b)?'
)


@extractor("sbt", files=["build.sbt"], manifest=True)
def read(document: Document) -> None:
    """Add the Scala version, the metadata and the libraries."""
    code = without_comments(document.text, "//")
    constants = {found[1]: found for found in re.finditer(r'\bval (\w++) *+= *+"([^"\n]++)"(?! *\+)', code)}

    def resolved(written: str) -> tuple[str, list[Quote]]:
        if written.startswith('"'):
            return written.strip('"'), []
        found = constants.get(written)
        return (found[2], [document.quote(found.span())]) if found else ("", [])

    if scala := re.search(rf"\bscalaVersion *+:= *+{_VALUE}", code):
        version, also = resolved(scala[1])
        document.add("language", "Scala", scala.span())
        document.add("runtime", version and f"Scala {version}", scala.span(), also=also)
    for key in ("version", "description"):
        # Several belong to subprojects.
        fields = list(re.finditer(rf'(?<!\w){key} *+:= *+"([^"\n]++)"(?! *\+)', code))
        if len(fields) == 1:
            add_text(document, key, fields[0][1], fields[0].span())
    for found in _DEPENDENCY.finditer(code):
        wanted, also = resolved(found[3])
        attribute = "dev-dependency" if found[4] else "dependency"
        add_dependency(
            document, attribute, f"{found[1]}:{found[2]}", wanted, (found.start(), found.end(3)), also
        )
    document.complete = code.count("(") == code.count(")")

"""Reads pip's requirements files, and the requirement strings in Python manifests."""

import re

from packaging.requirements import InvalidRequirement, Requirement

from vault_tool.sources.document import Document, Span
from vault_tool.sources.extractors.common import add_dependency
from vault_tool.sources.extractors.operating import INFERRED
from vault_tool.sources.registry import extractor

_DEVELOPMENT = re.compile(
    r"(?<![a-z])(?:dev(?:el(?:op(?:ment|er)?)?|tools)?|(?:py|unit)?test(?:s|ing)?|doc(?:s|umentation)?"
    r"|lint(?:ers?|ing)?|typ(?:es?|ing|echeck(?:ing)?)|mypy|style|format(?:ting)?|bench(?:marks?)?|build"
    r"|release"
    r"|checks?|cov(?:erage)?|ci|qa|quality)(?![a-z])"
)
_MAIN = re.compile(r"base|default|main|prod|common|core|runtime|app|requirements")
_ENTRY = re.compile(
    r"^[ \t]*+([A-Za-z0-9][^\n#\\]*+)((?:\\\n[^\n\\]*+|#[^\n]*+|\n[ \t]++#[^\n]*+)*+)", re.MULTILINE
)


def is_for_development(group: str) -> bool:
    """Tell whether a dependency group's name marks it as for development."""
    return bool(_DEVELOPMENT.search(group.lower()))


def add_requirement(document: Document, attribute: str, written: str, span: Span) -> bool:
    """Add a requirement string as a dependency. Return False if the text is not one."""
    try:
        requirement = Requirement(written.strip())
    except InvalidRequirement:
        return False
    # In the author's order, which `packaging` does not keep.
    wanted = re.search(r"[<>=!~][^;)]*", written.partition(";")[0]) if requirement.specifier else None
    add_dependency(document, attribute, requirement.name, "".join(wanted[0].split()) if wanted else "", span)
    return True


@extractor("requirements", files=["requirements.txt"], manifest=True)
def read(document: Document) -> None:
    """Add each requirement as a dependency."""
    *folders, name = document.id.split("/")[1:] or [document.name]
    in_docs = folders[-1:] in (["doc"], ["docs"])
    for_development = in_docs or is_for_development(name) or "local" in name
    attribute = "dev-dependency" if for_development else "dependency"
    if attribute == "dependency" and folders[-1:] == ["requirements"] and not _MAIN.match(name):
        attribute = "optional-dependency"
    for entry in _ENTRY.finditer(document.text):
        via = entry[2].partition("# via")[2]
        if via and not re.search(r"-r |\(\S+\.(?:toml|py|cfg)\)", via):
            continue  # A compiled file lists what the dependencies depend on, too.
        written = entry[1].partition(" --")[0].rstrip()
        is_location = "/" in written and "@ " not in written
        span = (entry.start(1), entry.start(1) + len(written))
        if add_requirement(document, attribute, written, span):
            document.add("language", "Python" * (attribute == "dependency"), span, rank=INFERRED)
        elif not is_location:
            document.complete = False

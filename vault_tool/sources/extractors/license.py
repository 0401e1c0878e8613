"""Identifies the licence in a LICENSE or COPYING file, by its title or its opening words."""

import re

from vault_tool.model.licenses import licenses_in
from vault_tool.sources.document import Document, Span
from vault_tool.sources.registry import extractor

_TITLE = re.compile(
    r"(?:GNU\s++(?:(?:AFFERO|LESSER|LIBRARY)\s++)?GENERAL\s++PUBLIC|Apache|(?:Mozilla|Eclipse)\s++Public"
    r"|(?:Boost|Python)\s++Software(?:\s++Foundation)?|Business\s++Source)\s++Licen[sc]e"
    r"(?:[\s,=-]++(?:Version|v\.?)?\s*+\d(?:\.\d)?\b)?"
    r"|\b(?:MIT|ISC|zlib|(?:BSD[ -])?[023]-Clause(?:\sBSD)?)\s++Licen[sc]e|木兰宽松许可证[， ,]*+第\d版"
    r"|\bCC0\s1\.0|\bCC[ -]BY(?:-NC)?(?:-SA)?[ -]\d\.0|\bWTFPL"
    r"|SPDX-License-Identifier:[^\n]++|free\s++and\s++unencumbered\s++software"
    r"|Permission\s++is\s++hereby\s++granted,\s++free\s++of\s++charge,\s++to\s++any\s++person\s++obtaining"
    r"|Permission\s++to\s++use,\s++copy,\s++modify,\s++and/or\s++distribute\s++this\s++software\s++for\s++any"
    r"|Redistribution\s++and\s++use\s++in\s++source\s++and\s++binary",
    re.IGNORECASE,
)
_OPENING = 3000  # Further down, a licence names other licences.


def identify(text: str) -> tuple[str, Span] | None:
    """Return the licence that a text is, and the span that shows it."""
    for title in _TITLE.finditer(text[:_OPENING]):
        if named := licenses_in(title[0]):
            return " OR ".join(map(str, named)), title.span()
    return None


@extractor("license")
def read(document: Document) -> None:
    """Add the project's licence."""
    # A file that explains several licences cannot be held to the first that it names.
    several = re.search(r"(?i)dual[- ]licen|either\s+of|portions\s+of\s+this", document.text[:500])
    if found := identify(document.text):
        document.add("license-text" if several else "license", *found)


@extractor("license_text")
def read_one_of_several(document: Document) -> None:
    """Add a licence as one of several.

    LICENSE-MIT beside LICENSE-APACHE is a choice, not a disagreement.
    """
    if found := identify(document.text):
        document.add("license-text", *found)

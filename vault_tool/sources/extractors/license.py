"""Identifies the licence in a LICENSE or COPYING file, by its title or its opening words."""

import re
from functools import lru_cache

from vault_tool.model.licenses import licenses_in
from vault_tool.sources.document import Document, Span
from vault_tool.sources.registry import extractor

_TITLE = re.compile(
    r"(?:GNU\s++(?:(?:AFFERO|LESSER|LIBRARY)\s++)?GENERAL\s++PUBLIC|Apache|(?:Mozilla|Eclipse)\s++Public"
    r"|(?:Boost|Python)\s++Software(?:\s++Foundation)?|Business\s++Source)\s++Licen[sc]e"
    r"(?:[\s,=-]++(?:Version|v\.?)?\s*+\d(?:\.\d)?\b)?"
    r"|\b(?:MIT|ISC|zlib(?:/libpng)?|(?:BSD[ -])?[023]-Clause(?:\sBSD)?)\s++Licen[sc]e"
    r"|木兰宽松许可证[， ,]*+第\d版"
    r"|\bCC0\s1\.0|\bCC[ -]BY(?:-NC)?(?:-SA)?[ -]\d\.0|\bWTFPL"
    r"|SPDX-License-Identifier:[^\n]++|free\s++and\s++unencumbered\s++software"
    r"|Permission\s++is\s++hereby\s++granted,\s++free\s++of\s++charge,\s++to\s++any\s++person\s++obtaining"
    r"|Permission\s++to\s++use,\s++copy,\s++modify,\s++and/or\s++distribute\s++this\s++software\s++for\s++any"
    r"|Redistribution\s++and\s++use\s++in\s++source\s++and\s++binary",
    re.IGNORECASE,
)
_OPENING = 3000  # Further down, a licence names other licences.
_RESTRICTED = re.compile(
    r"commons\s++clause|(?:functional|fair)\s++source\s++licen[sc]e|\bFSL-1"
    r"|elastic\s++licen[sc]e|server\s++side\s++public\s++licen[sc]e|polyform|sustainable\s++use\s++licen[sc]e"
    r"|modified\s++(?:version\s++of\s++(?:the\s++)?)?(?:apache|MIT)|(?:apache|MIT)[^.\n]{0,30}\(modified\)"
    r"|(?:following|with|these|to)\s++additional\s++(?:conditions|restrictions)"
    r"|(?m:^\W*+additional\s++conditions)"
    r"|\bnot\s++(?:released|licen[sc]ed|distributed|available)\s++under|(?m:\A\W*+proprietary\b)"
    r"|non-?commercial\s++(?:use|purposes?)\s++only|(?:only|solely)\s++for\s++non-?commercial"
    r"|(?:may|shall|must)\s++not\s++be\s++(?:used\s++(?:for\s++)?commercial|sold)|for\s++good,\s++not\s++evil"
    r"|commercial\s++use\s++(?:is\s++(?:strictly\s++)?(?:prohibited|not)|requires)|anti[\s-]?996"
    r"|(?:禁止|不得|不可|严禁)(?:用于)?(?:任何)?商[业用]|附加条[件款]",
    re.IGNORECASE,
)
_OWN_TITLE = re.compile(
    r"[\s#*=]*+([^\n]{0,60}?(?:licen[sc]e|proprietary|许可|协议)[^\n.]{0,40}(?:\.\d[^\n.]{0,40})*+)", re.I
)


@lru_cache(maxsize=64)  # It is asked when the licence is read, and again when its fact is placed.
def is_restricted(text: str) -> bool:
    """Tell whether a text adds conditions to the standard licence that it names, or denies it."""
    # An appendix may follow the whole standard text.
    return bool(_RESTRICTED.search(text[:_OPENING]) or _RESTRICTED.search(text, max(len(text) - _OPENING, 0)))


def identify(text: str) -> tuple[str, Span] | None:
    """Return the licence that a text is, and the span that shows it. A changed one is not known."""
    for title in () if is_restricted(text) else _TITLE.finditer(text[:_OPENING]):
        if named := licenses_in(title[0]):
            return " OR ".join(map(str, named)), title.span()
    return None


@extractor("license")
def read(document: Document) -> None:
    """Add the project's licence."""
    # A file that explains several licences cannot be held to the first that it names.
    several = re.search(
        r"(?i)dual[- ]licen|either\s+of|portions\s+of\s+this|also\s+include[ds]|third[- ]party"
        r"|modified\s+version\s+of|contains\s+a\s+copy\s+of",
        document.text[:500],
    )
    # Debian's form lists the bundled files' licences too, and `*` stands for the project's own.
    listed = re.search(r"(?m)^Files: \*\n(?:[^\n]++\n)*?(License: ([^\n]++))", document.text[:_OPENING])
    if listed:
        document.add("license", " OR ".join(map(str, licenses_in(listed[2]))), listed.span(1))
    elif found := identify(document.text):
        document.add("license-text" if several else "license", *found)
    elif is_restricted(document.text) and (title := _OWN_TITLE.match(document.text)):
        # Its own title says more than nothing, unless that is the standard licence's.
        is_own = is_restricted(title[1]) or not licenses_in(title[1])
        document.add("license-text", title[1].strip(" *#") if is_own else "", title.span(1))


@extractor("license_text")
def read_one_of_several(document: Document) -> None:
    """Add a licence as one of several.

    LICENSE-MIT beside LICENSE-APACHE is a choice, not a disagreement.
    """
    if found := identify(document.text):
        document.add("license-text", *found)

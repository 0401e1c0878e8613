"""Recognising and comparing licence names, however they are spelled."""

import re
from functools import cache
from typing import NamedTuple

# Longer names come first, so that the LGPL is not read as the GPL.
_FAMILIES = {
    "AGPL": r"agpl|affero general public licen[sc]e|affero gpl",
    "LGPL": r"lgpl|(?:lesser|library) general public licen[sc]e|lesser gpl",
    "GPL": r"gpl|general public licen[sc]e",
    "Apache": r"apache|asl(?= ?2)",
    "MIT": r"mit|expat|permission is hereby granted, free of charge, to any person obtaining",
    "BSD": (
        r"(?:[0234][- ]clause |new |simplified |modified |0)?bsd"
        r"|redistribution and use in source and binary"
    ),
    "ISC": r"isc|permission to use, copy, modify, and/or distribute this software for any",
    "MPL": r"mpl|mozilla public licen[sc]e",
    "EPL": r"epl|eclipse public licen[sc]e",
    "EUPL": r"eupl|european union public licen[sc]e",
    "Unlicense": r"unlicense|free and unencumbered software",
    "CC0": r"cc0",
    "CC-BY-NC-SA": r"cc[- ]by[- ]nc[- ]sa",
    "CC-BY-NC": r"cc[- ]by[- ]nc",
    "CC-BY-SA": r"cc[- ]by[- ]sa",
    "CC-BY": r"cc[- ]by",
    "BSL": r"bsl|boost software licen[sc]e",
    "BUSL": r"busl|business source licen[sc]e",
    "MulanPSL": r"mulan ?psl|mulan permissive software license|木兰宽松许可证",
    "PSF": r"psfl?|python software foundation licen[sc]e",
    "Zlib": r"zlib",
    "WTFPL": r"wtfpl",
    "Proprietary": r"proprietary|unlicensed|专有|闭源",
}
_UNVERSIONED = {"MIT", "ISC", "Unlicense", "Zlib", "WTFPL", "Proprietary"}
_BSD_KINDS = {"new": "3", "modified": "3", "simplified": "2"}
_VERSION = re.compile(
    r"(?:[ ,(-]|software|licen[sc]e|version|v\.?|第){0,9}+(\d(?:\.\d)?)(?!\d)(\+|[ -]or[ -]later)?",
    re.IGNORECASE,
)


class License(NamedTuple):
    family: str
    version: str = ""  # For BSD, the number of clauses.
    or_later: bool = False

    def __str__(self) -> str:
        if not self.version:
            return self.family
        if self.family == "BSD":
            return "0BSD" if self.version == "0" else f"BSD-{self.version}-Clause"
        return f"{self.family}-{self.version}{'-or-later' if self.or_later else ''}"

    def allows(self, other: "License") -> bool:
        """Whether both can be true: one family, and equal, unspecified or "or later" versions."""
        first, second = sorted((self, other))
        return first.family == second.family and (first.version in ("", second.version) or first.or_later)


@cache
def _names() -> re.Pattern[str]:
    groups = "|".join(f"({names.replace(' ', '[ ]')})" for names in _FAMILIES.values())
    return re.compile(rf"(?<![a-z0-9])(?:{groups})(?![a-uw-z])(?!v[a-z])", re.IGNORECASE)


def licenses_in(text: str) -> list[License]:
    """The licences that a short text names, each once."""
    text = " ".join(text.split())
    found: dict[str, list[License]] = {}
    for match in _names().finditer(text):
        family = list(_FAMILIES)[(match.lastindex or 1) - 1]
        after = None if family in _UNVERSIONED else _VERSION.match(text, match.end())
        version = after[1] if after else ""
        if family == "BSD":
            kind = match[0].lower().split()[0]
            version = kind[0] if kind[0].isdigit() else _BSD_KINDS.get(kind, version[:1])
        elif version and "." not in version:
            version += ".0"
        found.setdefault(family, []).append(License(family, version, bool(after and after[2])))
    # "GNU General Public License (GPL-3.0)" names one licence.
    return [x for same in found.values() for x in dict.fromkeys([x for x in same if x.version] or same)]

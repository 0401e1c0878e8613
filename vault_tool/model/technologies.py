"""Recognising the technologies that get a page of their own."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from vault_tool.model.attributes import canonical
from vault_tool.model.catalogue import TECHNOLOGIES, Technology

__all__ = ["Technology", "is_image", "technologies_in", "technology_in", "technology_named"]

Spotted = tuple[Technology, int, int]

# The attributes whose values name technologies in ordinary words.
NAMING = frozenset({"language", "runtime", "framework", "database", "cache", "service", "stack"})
_BY_NAME = {name.casefold(): t for t in TECHNOLOGIES for name in (t.name, *t.aliases, *t.spellings)}
_BY_PACKAGE = {package: t for t in TECHNOLOGIES for package in t.packages}


def technology_named(name: str) -> Technology | None:
    return _BY_NAME.get(" ".join(unicodedata.normalize("NFKC", name).casefold().split()))


@cache
def _names() -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(_BY_NAME, key=len, reverse=True)))
    # A version may touch the name, as in `python3.11` and `Vue3`.
    return re.compile(rf"(?<![a-z0-9])(?:{names})(?![a-z+#])", re.IGNORECASE | re.ASCII)


def technologies_in(text: str) -> Iterator[Spotted]:
    """Every technology that a short text names, with its span."""
    narrow = "".join(chr(ord(c) - 0xFEE0) if "！" <= c <= "～" else c for c in text)
    for match in _names().finditer(narrow):
        yield _BY_NAME[match[0].lower()], match.start(), match.end()


def is_image(attribute: str, value: str) -> bool:
    """Whether a value is a container image's name, and not ordinary words."""
    if attribute == "service":
        return bool(re.fullmatch(r"[a-z0-9_./:@-]+", value))
    return attribute == "base-image"


def _in_image(image: str) -> Spotted | None:
    for match in reversed(list(re.finditer(r"(?:^|/)([\w.-]++)(?=/|:[^/]*+$|@|$)", image))):
        if technology := technology_named(match[1]):
            return technology, *match.span(1)
        if match[1] not in ("server", "sdk", "runtime", "aspnet"):  # As in `mssql/server` and `dotnet/sdk`.
            break
    return None


def _in_dependency(value: str) -> Spotted | None:
    name = re.split(r"[\s\[<>=~!^]", value, maxsplit=1)[0]
    plain = re.sub(r"/v\d+$", "", name.casefold())
    plain = re.sub(r"^@[^/]++/(?=(?:better-)?sqlite3$)", "", plain)  # Forks with prebuilt binaries abound.
    group, start = plain.partition(":")[0] + ":", plain.partition(".")[0] + "*"
    technology = _BY_PACKAGE.get(plain) or _BY_PACKAGE.get(group) or _BY_PACKAGE.get(start)
    return (technology, 0, len(name)) if technology else None


@lru_cache(maxsize=8192)
def technology_in(attribute: str, value: str) -> Spotted | None:
    """The technology that a fact is about, and the span of the value that names it."""
    attribute = canonical(attribute)
    if attribute == "dependency":
        return _in_dependency(value)
    if is_image(attribute, value):
        return _in_image(value)
    return next(technologies_in(value), None) if attribute in NAMING else None

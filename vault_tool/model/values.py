"""Comparing facts' values with each other and with their quotes."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from vault_tool.model import purposes
from vault_tool.model.attributes import canonical, holds_many
from vault_tool.model.days import find_date, same_quantity
from vault_tool.model.licenses import licenses_in
from vault_tool.model.spelling import fold, iso_dates, tokens, unescaped, unmarked
from vault_tool.model.splice import splice
from vault_tool.model.technologies import NAMING, technologies_in, technology_in
from vault_tool.model.versions import overlap

_DEPENDENCIES = ("dependency", "optional-dependency", "dev-dependency")
_ADDRESSES = ("remote", "repository", "homepage")
_LICENSES = ("license", "license-text")
_STAGES = {"alpha": "a", "beta": "b", "pre": "rc", "preview": "rc", "snapshot": "dev"}
_STATUSES = {
    "accepted": ("已接受", "已采纳", "已通过", "接受", "采纳"),
    "proposed": ("提议", "提议中", "已提议"),
    "rejected": ("已拒绝", "已否决"),
    "deprecated": ("已废弃", "已弃用"),
    "active": ("活跃", "维护中", "maintained"),
    "archived": ("已归档",),
}
_STATUS_OF = {spelling: status for status, spellings in _STATUSES.items() for spelling in spellings}


def _version_words(value: str) -> list[str]:
    words = re.findall(r"\d+|[^\W\d_]+", fold(value).removeprefix("v"))
    return [_STAGES.get(word, word.lstrip("0") or "0") for word in words]


def _version_key(value: str) -> str:
    words = _version_words(value)
    end = next((place for place, word in enumerate(words) if not word.isdigit()), len(words))
    while end > 1 and words[end - 1] == "0":
        end -= 1
        del words[end]
    return ".".join(words)


def _address(value: str) -> str:
    address = fold(value).rpartition("://")[2]
    host, slash, path = address.partition("/")
    address = re.sub(r":(?!\d+$)", "/", host.rpartition("@")[2]) + slash + path
    return address.removeprefix("www.").rstrip("/").removesuffix(".git")


def _with_proper_names(text: str) -> str:
    """Spell technologies by their usual names: `postgres:16` becomes `postgresql 16`."""
    text = fold(text)
    names = ((start, end, f" {found.name.casefold()} ") for found, start, end in technologies_in(text))
    text = re.sub(r"(?<![a-z])v(?:ersion ?)?(?=\d)|:(?=v?\d)", " ", splice(text, names))
    return re.sub(r"(java[ >=]++)1\.(?=[5-8](?!\d))", r"\1", text).strip()  # Java 1.8 is Java 8.


def _package(value: str) -> tuple[str, str]:
    name, *rest = re.split(r"(?=[\s\[<>=~!^])", fold(value), maxsplit=1)
    return re.sub(r"[-_]+", "-", name), "".join(rest).replace(" ", "")


@lru_cache(maxsize=65536)
def value_key(attribute: str, value: str) -> str:
    """Return a key that is equal for all spellings of one value."""
    attribute = canonical(attribute)
    value = purposes.without_caveat(attribute, value)
    if attribute in purposes.REWORDABLE:
        value = purposes.command_key(purposes.split_purpose(value)[0])
    if attribute in _DEPENDENCIES:
        name, wanted = _package(value)
        return f"{name} {','.join(sorted(wanted.split(',')))}".strip()
    if attribute == "version":
        return _version_key(value) or fold(value)
    if attribute in _ADDRESSES:
        return _address(value)
    if attribute in _LICENSES and (found := licenses_in(fold(value))):
        joint = " and " if " and " in fold(value) else " or "
        exception = re.search(r" with \S+ ?exception| with \S+", fold(value))
        return joint.join(sorted(map(str, found))).casefold() + (exception[0] if exception else "")
    if attribute in NAMING:
        return re.sub(r"(?<![a-z\d]) | (?![a-z\d])", "", fold(_with_proper_names(value))).rstrip(".。")
    plain = iso_dates(fold(value)).rstrip(".。") or fold(value)
    plain = re.sub(r"^([\d.,]+) ?([万亿])元?$", r"\1\2", plain)
    if attribute == "release":
        return re.sub(r"^v(?=\d)", "", plain)
    return _STATUS_OF.get(plain, plain) if attribute == "status" else plain


def subject(attribute: str, value: str) -> str:
    """What a value is about, without its version."""
    attribute = canonical(attribute)
    if attribute in _DEPENDENCIES:
        return _package(value)[0]
    if attribute == "release":
        return value_key(attribute, value).partition(" ")[0]
    if attribute in NAMING and (spotted := technology_in(attribute, value)):
        return spotted[0].name.casefold()
    if attribute in ("base-image", "service"):
        return re.sub(r":[^:/]*+$", "", fold(value).partition("@")[0])
    return value_key(attribute, value)


def _versions_by_technology(values: Collection[str]) -> list[tuple[str, str]]:
    """Each technology in the values, with the text that follows it. An unknown one goes by its words."""
    pairs = []
    for value in map(_with_proper_names, values):
        spotted = list(technologies_in(value))
        ends = [start for _, start, _ in spotted[1:]] + [len(value)]
        pairs += [(t.name, value[end:stop]) for (t, _, end), stop in zip(spotted, ends, strict=False)]
        if not spotted:
            pairs.append((" ".join(word for word in tokens(value) if word.isalpha()), value))
    return pairs


def _contains(words: list[str], part: list[str]) -> bool:
    return bool(part) and "\0{}\0".format("\0".join(part)) in "\0{}\0".format("\0".join(words))


def _compatible(attribute: str, first: str, second: str) -> bool:
    if value_key(attribute, first) == value_key(attribute, second):
        return True
    if attribute != "version" and (same := same_quantity(first, second)) is not None:
        return same
    if attribute == "license":
        return any(a.allows(b) for a in licenses_in(fold(first)) for b in licenses_in(fold(second)))
    if attribute == "version":
        if re.search(r"[<>^~*]|\.x|\+$", first + second):
            return overlap(fold(first), fold(second))
        short, long = sorted((_version_words(first), _version_words(second)), key=len)
    else:
        short, long = sorted((tokens(value_key(attribute, value)) for value in (first, second)), key=len)
        if "".join(short).isalpha() and not "".join(short).isascii():
            return False  # Chinese has no spaces to show that the shorter value ends at a word.
    return bool(short) and long[: len(short)] == short


def agree(attribute: str, values_a: Collection[str], values_b: Collection[str]) -> bool:
    """Whether what two sources say can both be true."""
    attribute = canonical(attribute)
    if holds_many(attribute) or not values_a or not values_b:
        return True
    if attribute not in NAMING:
        return any(_compatible(attribute, a, b) for a in values_a for b in values_b)
    pairs_a, pairs_b = (
        _versions_by_technology([purposes.without_caveat(attribute, value) for value in values])
        for values in (values_a, values_b)
    )
    shared = [(a, b) for name_a, a in pairs_a for name_b, b in pairs_b if name_a == name_b]
    # One project may well run on both Python and Node.js.
    return any(overlap(a, b) for a, b in shared) if shared else attribute == "runtime"


def _in_order(words: list[str], part: list[str]) -> bool:
    rest = iter(words)
    return all(word in rest for word in part if word[0].isalnum())


def _names_package(quote: str, packages: Collection[str]) -> bool:
    """Whether the quote has one of the packages. Maven writes a group and its artifact apart."""
    return any(all(part in quote for part in package.rstrip("*").split(":")) for package in packages)


def _implies(attribute: str, value: str, quote: str, *, any_order: bool = False) -> bool:
    """Whether the quote has the value's words in order, given what the file's format supplies."""
    if attribute == "date" and (date := find_date(quote)) and value[:4].isdigit():
        return date.iso(int(value[:4])) == value or _in_order(
            tokens(quote), tokens(value)
        )  # Its year may be in its path.
    if attribute in purposes.ATTRIBUTES:
        value = purposes.split_purpose(value)[0]
        if attribute == "ci" and value in purposes.CI_SERVICES:
            return True
        if attribute in purposes.COMMANDS:
            return any(_has_words(quote, part, any_order) for part in purposes.spelled_parts(value))
    spotted = technology_in(attribute, value) if attribute in NAMING else None
    if spotted and (
        attribute in ("language", "runtime")
        or spotted[0].kind == "tool"
        or _names_package(fold(quote), spotted[0].packages)
    ):
        value = value[spotted[2] :]  # The format or a package names it. The version must still be there.
    if attribute in NAMING:
        value, quote = _with_proper_names(value), _with_proper_names(quote)
    if figure := re.fullmatch(r"([\d.,]+)(?: \([^()]{1,8}\)|[万亿]元?|元)", value):
        # A table's head gives the unit, unless the quote has one of its own.
        unit = re.search(rf"{re.escape(figure[1])} ?([万亿元])", quote)
        value = figure[1] if not unit or value.startswith(figure[1] + unit[1]) else value
    if not any_order and (attribute == "release" or attribute in _DEPENDENCIES):
        words = tokens(quote)
        return all(_in_order(words, tokens(part)) for part in re.split("[ :,]", value))
    return _has_words(quote, value, any_order)


def _has_words(quote: str, value: str, any_order: bool) -> bool:
    words = tokens(quote)
    if any_order:
        return all(_in_order(words, [word]) for word in tokens(value))
    return _in_order(words, tokens(value))


def _holds(attribute: str, value: str, quote: str) -> bool:
    if attribute in _LICENSES and (named := licenses_in(fold(value))):
        quoted = licenses_in(fold(quote))
        return all(any(a.family == b.family and a.version in ("", b.version) for b in quoted) for a in named)
    if attribute in _ADDRESSES:
        value = _address(value)
    elif attribute in NAMING:
        value, quote = _with_proper_names(value), _with_proper_names(quote)
    elif attribute == "version":
        written = re.findall(r"(?<![\d.])\d[\w.+-]*+", fold(quote))
        if value_key(attribute, value) in map(_version_key, written):
            return True
    return _contains(tokens(quote), tokens(value))


def _readings(quote: str) -> Iterator[str]:
    yield quote
    if (decoded := unescaped(quote)) != quote:
        yield decoded
    if (bare := unescaped(unmarked(quote))) != decoded:
        yield bare


def quote_holds(attribute: str, value: str, quote: str, *, implied: bool = False) -> bool:
    """Whether the quote contains the value, as whole words.

    With `implied`, the file's format supplies the rest: markup may stand between the value's words,
    a manifest need not name its language, and a caveat rests on the project's other files.
    """
    attribute = canonical(attribute)
    value = purposes.without_caveat(attribute, value) if implied else value
    return _any_reading_holds(attribute, value, quote, implied)


@lru_cache(maxsize=16384)  # A fact is checked when it is extracted, and again when it is verified.
def _any_reading_holds(attribute: str, value: str, quote: str, implied: bool) -> bool:
    if not quote.strip() or not value.strip():
        return False
    for text in _readings(quote):
        if _holds(attribute, value, text):
            return True
        if implied and attribute not in _LICENSES and _implies(attribute, value, text):
            return True
    return False


def supporting(attribute: str, value: str, quotes: Sequence[str]) -> list[bool]:
    """For each of a fact's quotes, whether it speaks for the value.

    A value that a build resolves stands in no one line, and its quotes then hold it together.
    """
    alone = [quote_holds(attribute, value, quote, implied=True) for quote in quotes]
    if len(quotes) < 2 or all(alone):
        return alone
    texts = _readings("\n".join(quotes))
    attribute = canonical(attribute)
    value = purposes.without_caveat(attribute, value)
    together = any(_implies(attribute, value, text, any_order=True) for text in texts)
    return [True] * len(quotes) if together else alone

"""Parsing and comparing version ranges as pip, npm, Cargo, Maven and people write them."""

import re

Version = tuple[int, ...]
Range = tuple[Version, Version]  # From the first, up to but without the second.

_ANY: Range = ((), (10**9,))
_BOUND = re.compile(
    r"(?P<sign>>=|<=|==|!=|~=|[<>^~=≥≤])? ?v?(?<![\d.])(?P<number>\d{1,8}+(?:\.\d{1,8}+){0,5}+)(?:\.[x*])*+"
    r"(?P<open> ?(?:\+|(?:or|and) (?:later|newer|higher|above|up)|[及或]?(?:以上|更高)))?"
)
_SPAN = re.compile(r"(?<=\d) ?(?:[-–~]|to|至|到) ?(?=\d)")
# The numbers in `-beta.3` and `-alpine3.20` are no versions of the thing itself.
_SUFFIX = re.compile(r"(?i)(?<=\d)[-+_.]?(?!x\b|v\d|to\d|or\b|and\b)[a-z][a-z\d_.+-]*+")


def _trimmed(version: Version) -> Version:
    while version and version[-1] == 0:
        version = version[:-1]
    return version


def _after(version: Version) -> Version:
    return (*version[:-1], version[-1] + 1)


def _range(sign: str, version: Version) -> Range:
    start = _trimmed(version)
    if sign in (">=", "≥", ">"):  # People write `>3.8` for "3.8 or later", and 3.8.1 is past 3.8 anyway.
        return start, _ANY[1]
    if sign == "<":
        return (), start
    if sign in ("<=", "≤"):
        return (), _after(version)
    kept = {"^": 1 if version[0] else 2, "~": 2, "~=": max(len(version) - 1, 1)}.get(sign, len(version))
    return start, _after(version[:kept])


def ranges_in(text: str) -> list[Range]:
    """The versions that a text allows. A text without a version allows all."""
    ranges: list[Range] = []
    for choice in _SPAN.sub("<=", _SUFFIX.sub("", text).replace("~>", "~=")).split("|"):
        for place, bound in enumerate(b for b in _BOUND.finditer(choice) if b["sign"] != "!="):
            sign = ">=" if bound["open"] else bound["sign"] or ""
            start, end = _range(sign, tuple(map(int, bound["number"].split("."))))
            if place and sign in ("<", "<=", "≤"):
                ranges[-1] = (ranges[-1][0], end)
            elif place and sign in (">", ">=", "≥") and not ranges[-1][0]:
                ranges[-1] = (start, ranges[-1][1])
            else:
                ranges.append((start, end))
    return ranges or [_ANY]


def tag_version(image: str) -> str:
    """Return the version in an image's tag: the `16` of `postgres:16-alpine`."""
    version = re.search(r":v?(\d++(?:\.\d++)*+)(?:[-_][^/:]*+)?$", image.partition("@")[0])
    return version[1] if version else ""


def overlap(first: str, second: str) -> bool:
    """Whether some version satisfies both texts."""
    return any(max(a[0], b[0]) < min(a[1], b[1]) for a in ranges_in(first) for b in ranges_in(second))

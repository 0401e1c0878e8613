"""Secrets that open an account without a password: session cookies, recovery phrases and codes, and PINs."""

import re
from collections.abc import Iterator

from vault_tool.privacy.values import Span, is_long_token, pattern

_HEADERS = {
    "cookie": r"""cookies?["']?(?: ?[:=]|(?<!["']) (?=["']))([^\n]{16,4000})""",
    " -b ": r"""-b (?<= -b )(["'][^\n"']{16,4000})""",  # curl's option.
}
_COOKIE = r"""[\w.-]=["']?([\w%.:+/=|*~-]{16,}+)"""
_SESSION = r"""sess(?:ion)?(?:[_-]?(?:id|data|ss))?["']?(?:=|: ?)["']?([\w%.:+/=*-]{16,}+)"""
# Hardware has pins too, but with short numbers.
_PIN = (
    r"PIN(?<![A-Za-z_]PIN)(?:码| code)?\*{0,2} ?(?:[:：]|is |是)[*` ]{0,4}([0-9]{4,8})(?![0-9A-Za-z]|[.-]\w)"
)
_CODE = r"(?=[a-z-]{0,12}[0-9])[a-z0-9]{4,12}(?:-[a-z0-9]{4,6}){0,5}(?<=[\w-]{8})\b"
_CODES = rf"\*{{0,2}}[:：][*`\s-]{{0,8}}({_CODE}(?:[`,\s-]{{1,8}}{_CODE}){{0,20}})"
_WORDS = r"""[*"']{0,2} ?[:：=][*"'`\s]{0,8}((?:[a-z]{3,8} ){11,23}[a-z]{3,8})(?![a-z ,])"""
_PHRASE_LABELS = (" phrase", "mnemonic", "助记词")
_CODE_LABELS = ("recovery code", "backup code", "恢复码")
CLUES = [*_HEADERS, "sess", "pin", *_PHRASE_LABELS, *_CODE_LABELS]


def cookies(text: str, lowered: str, clues: set[str]) -> Iterator[Span]:
    """Yield the generated values in each Cookie header, and those of cookies named as a session's."""
    sources = [source for clue, source in _HEADERS.items() if clue in clues]
    for header in (found for source in sources for found in pattern(source).finditer(lowered)):
        for found in pattern(_COOKIE, re.A).finditer(text, *header.span(1)):
            if is_long_token(found[1]):
                yield "cookie", *found.span(1)
    for found in pattern(_SESSION, re.A).finditer(lowered) if "sess" in clues else ():
        value = text[found.start(1) : found.end(1)]
        # Agents and logs name their conversations by a UUID, which opens nothing.
        if is_long_token(value) and not pattern("[0-9a-f-]{36}").fullmatch(value):
            yield "cookie", *found.span(1)


def recovery_phrases(text: str, lowered: str, clues: set[str]) -> Iterator[Span]:
    """Yield the twelve or more words after a label such as `seed phrase`."""
    for label in _PHRASE_LABELS:
        searched = lowered if label.isascii() else text
        for found in pattern(label + _WORDS).finditer(searched) if label in clues else ():
            if not {"the", "and", "for", "with", "are", "was"} & set(found[1].split()):
                yield "private-key", *found.span(1)


def codes(text: str, lowered: str, clues: set[str]) -> Iterator[Span]:
    """Yield each labelled PIN, and the recovery codes after their label."""
    for found in pattern(_PIN).finditer(text) if "pin" in clues else ():
        yield "password", *found.span(1)
    if clues.isdisjoint(_CODE_LABELS):
        return
    for searched, label in ((lowered, "code(?:(?<=recovery code)|(?<=backup code))s?"), (text, "恢复码")):
        for found in pattern(label + _CODES).finditer(searched):
            yield "password", *found.span(1)

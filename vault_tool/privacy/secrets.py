"""The privacy gate: finds secrets in text, and hides them."""

import os
import re
import string
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

from vault_tool.model.digests import digest
from vault_tool.model.splice import splice
from vault_tool.privacy import addresses, arguments, commands, labels, numbers, rules, sessions
from vault_tool.privacy.columns import secrets_below
from vault_tool.privacy.contacts import contacts
from vault_tool.privacy.values import Span, is_tutorial_value, pattern

# Short on purpose: hundreds of phone numbers share each fingerprint, so it does not give one away.
FINGERPRINT_LENGTH = 6

_WIDE = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()} | {0xFF0D: "-"}
_WIDE_IN_UTF8 = re.compile(rb"\xef(?:\xbc[\x90-\x99\xa1-\xba]|\xbd[\x81-\x9a])")  # ０-９, Ａ-Ｚ and ａ-ｚ.
_KEY_CHARACTERS = (string.ascii_letters + string.digits + "_-").encode()
_RUNS = bytes(ord("a" if byte in _KEY_CHARACTERS else " ") for byte in range(256))
_PLAIN = (string.ascii_lowercase + string.punctuation + string.whitespace).encode()
_FEWEST_CAPITALS_AND_DIGITS = 4  # With fewer, a long word is a name and not a key.
_ESCAPE = r"\\[!-/:-@\[-`{-~]"
_DIGITS = bytes.maketrans(b"123456789", b"000000000")
# Too short for a key, and with no digit for a number nor a sign or space to follow a label.
_PLAIN_NAME = r"[A-Za-z._-]{1,19}"
_DIGIT_RUN = re.compile(rb"000[0 -]{8,}")
# The fixed words, in lower case, without which a rule finds nothing.
_CLUES = sorted(
    {"private key", *addresses.CLUES, *labels.CLUES, *commands.CLUES, *arguments.CLUES, *sessions.CLUES}
)


class Secret(NamedTuple):
    """The position and rule of a secret. It never holds the value, so it is safe to print."""

    rule: str
    line: int
    start: int
    end: int
    fingerprint: str
    tutorial: bool = False  # A password that tutorials use, such as 123456.


def find_secrets(text: str, allowed: Collection[str] = ()) -> list[Secret]:
    """The secrets in order, without those whose fingerprint the owner has allowed."""
    return [secret for secret in _find(text, _secrets) if secret.fingerprint not in allowed]


def find_contacts(text: str) -> list[Secret]:
    """E-mail addresses, and labelled phone numbers and home addresses."""
    return _find(text, contacts)


def redact(text: str, allowed: Collection[str] = ()) -> str:
    """The text with each secret replaced by the name of its rule. Every line keeps its number."""
    edits = []
    for secret in find_secrets(text, allowed):
        breaks = "".join(re.findall(r"\r?\n", text[secret.start : secret.end]))
        edits.append((secret.start, secret.end, f"‹redacted {secret.rule}›{breaks}"))
    return splice(text, edits) if edits else text  # The same object: a message stays translatable.


def redact_path(path: str, allowed: Collection[str] = ()) -> str:
    """Redact the secrets in a path.

    Each name is read alone and without its extension, which would make a password look like code.
    """
    if pattern(_PLAIN_NAME).fullmatch(path):
        return path
    names = map(os.path.splitext, redact(path, allowed).split("/"))
    return "/".join(redact(stem, allowed) + extension for stem, extension in names)


def _find(text: str, scan: Callable[[str], Iterable[Span]]) -> list[Secret]:
    view, dropped = _as_read(text)
    found = []
    line, counted, reached = 1, 0, 0
    for rule, first, last in sorted(scan(view), key=lambda span: (span[1], -span[2])):
        if last <= reached:
            continue
        # A fingerprint ignores escapes and line ends, so one allowance covers a source and its quote.
        value = re.sub(r"[\\\s]|&#1[03];", "", view[first:last])
        first, reached = max(first, reached), last
        start, end = (at + bisect_left(dropped, at) for at in (first, last))
        line += text.count("\n", counted, start)
        counted = start
        fingerprint = digest("secret", value, length=FINGERPRINT_LENGTH)
        found.append(
            Secret(rule, line, start, end, fingerprint, "password" in rule and is_tutorial_value(value))
        )
    return found


def _as_read(text: str) -> tuple[str, list[int]]:
    """The text without Markdown escapes or full-width digits, and where characters were dropped from it."""
    if not text.isascii() and 0xEF in (data := text.encode(errors="replace")) and _WIDE_IN_UTF8.search(data):
        text = text.translate(_WIDE)
    if "\\" not in text and ("&" not in text or "&lt;" not in text):
        return text, []
    edits = []
    dropped: list[int] = []
    # With one first character, the search skips from one of those to the next.
    for escape in pattern(f"{_ESCAPE}|&lt;" if "&lt;" in text else _ESCAPE).finditer(text):
        start, end = escape.span()
        edits.append((start, end, "<" if escape[0] == "&lt;" else escape[0][1]))
        dropped += [start - len(dropped)] * (end - start - 1)
    return splice(text, edits), dropped


def _secrets(text: str) -> Iterator[Span]:
    """Run every rule over a text.

    Every note passes through here, so each rule runs only where a byte search finds its clue.
    """
    ascii_text = text.encode("ascii", "replace")
    in_lower_case = ascii_text.lower()
    clues = _clues_in(in_lower_case if text.isascii() else text.encode(errors="replace").lower())
    if "private key" in clues:
        yield from rules.private_keys(text)
    for start, end in _words_with(ascii_text, ascii_text.translate(_RUNS), b"a" * rules.RUN):
        if len(ascii_text[start:end].translate(None, _PLAIN)) >= _FEWEST_CAPITALS_AND_DIGITS:
            yield from rules.known_keys(text, start, end)
    if "@" in text and not clues.isdisjoint(addresses.LOGIN_CLUES):
        yield from addresses.url_passwords(text, clues)
    if "://" in clues and not clues.isdisjoint(addresses.SECRET_CLUES):
        yield from addresses.url_secrets(text)
    for run in _DIGIT_RUN.finditer(ascii_text.translate(_DIGITS)):
        if run[0].count(b"0") >= numbers.SHORTEST:
            yield from numbers.personal_numbers(text, max(run.start() - 4, 0), run.end() + 3)
    if not clues:  # As in most names and quotes.
        return
    lowered = in_lower_case.decode()
    yield from _labelled(text, lowered, clues)
    yield from commands.command_passwords(text, lowered, clues)
    if not clues.isdisjoint(sessions.CLUES):
        yield from sessions.cookies(text, lowered, clues)
        yield from sessions.recovery_phrases(text, lowered, clues)
        yield from sessions.codes(text, lowered, clues)


def _clues_in(lowered: bytes) -> set[str]:
    """The clues that a text in lower case holds, all found in one pass."""
    found = _clue_search().find_matches_as_indexes(lowered, overlapping=True)
    return {_CLUES[number] for number, _, _ in found}


@cache
def _clue_search() -> BytesAhoCorasick:
    return BytesAhoCorasick([clue.encode() for clue in _CLUES], implementation=Implementation.DFA)


def _labelled(text: str, lowered: str, clues: set[str]) -> Iterator[Span]:
    """The secrets that follow a label, or stand in a column below it."""
    last = ("", 0, 0)
    for label, start, end in labels.labels_in(text, lowered, clues):
        if last[1] <= start < last[2]:
            continue
        if span := labels.secret_after(text, label, start, end):
            yield (last := span)
        yield from secrets_below(text, label, start, end)


def _words_with(ascii_text: bytes, shape: bytes, clue: bytes) -> Iterator[tuple[int, int]]:
    """The space-separated words in whose shape the clue occurs."""
    end = 0
    while (at := shape.find(clue, end)) >= 0:
        start = max(ascii_text.rfind(b" ", end, at), end)
        end = ascii_text.find(b" ", at)
        end = len(ascii_text) if end < 0 else end
        yield start, end

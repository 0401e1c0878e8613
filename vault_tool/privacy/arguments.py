"""Passwords among the arguments of a command or call that is known to take one: `openssl passwd -6 X`.

Their place varies with the options, so each argument is judged by its looks.
"""

import re
from collections.abc import Iterator

from vault_tool.privacy.values import Span, is_evident_password, pattern

_SOME_OPTIONS = r"(?:[^\n|;&]{0,200}? )?"
# A fixed clue in lower case, and what follows it before the arguments.
_COMMANDS = (
    (
        "passwd ",
        r"(?<=openssl passwd )|(?<=mkpasswd )|(?<=slappasswd )|(?<=smbpasswd )-w "
        r"|(?<=mosquitto_passwd )(?:-c )?-b (?:-c )?\S+ \S+ ",
    ),
    ("-password ", r"(?<=hash-password )"),
    ("wpa_passphrase ", r"""(?:"[^"\n]+"|'[^'\n]+'|\S+) """),
    ("openssl ", rf"(?:enc|aes|des)\S* {_SOME_OPTIONS}-k "),
    ("samba-tool user ", r"(?:create|add) \S+ "),
    ("mc ", r"(?:alias set|config host add) \S+ \S+ \S+ |admin user add \S+ \S+ "),
    ("redis-cli ", rf"{_SOME_OPTIONS}auth "),
    (" secret ", rf"(?<=enable secret )|set \S+ {_SOME_OPTIONS}(?:--body[ =]|-b ?)"),
)
_ARGUMENT = r""""([^"\n]{1,100})"|'([^'\n]{1,100})'|([!#-&(-_a-~]++)"""
# The options whose value is a name or a file, and the ends of a command.
_OTHER_OPTION = r"-(?:salt|in|out|[SmhuR]|-(?:salt|method|algorithm|repo|env))"
_END = r"\n|`|[|;<>#] |&&| [|<>]|[，。；（]"
# `smtp.login("me", "X")`: a string with a digit or a sign, which follows another argument of such a call.
_STRING = r""", ?(?=["'][A-Za-z_]*+[\d!@#$%^&*+])(?:"([^"\s]{6,100})"|'([^'\s]{6,100})')(?= ?[,)])"""
_CALLS = ("login(", "connect(", "authenticate(", "authentication(", "credential(", "credentials(", "bind_s(")
_OPEN_CALL = rf"""(?:{"|".join(map(re.escape, _CALLS))})(?:"[^"\n]*"|'[^'\n]*'|[^()\n"'])*+\Z"""
# `creds: me:X`, `BASIC_AUTH=me:X`.
_ACCOUNTS = ("cred", "login", "superuser", "auth", "账号")
_PAIR = (
    r"""(?:s|entials)?["'*]{0,2} ?[:=：][*]{0,2} ?["'`]?"""
    r"[A-Za-z][\w.@+-]{1,60}(?::| / )([!#-&(-_a-~]{6,64}+)"
)
_PGPASS = r":(?:[56]43\d|\*):[\w*-]{1,63}:[\w*.-]{1,63}:([!#-&(-9;-_a-~]{6,100}+)(?!:)"
_PGPASS_PORTS = (":543", ":643", ":*:")
# An algorithm, a character set, a host, a file or an address with a port.
_NAME = r"(?i:(?:sha|md|aes|des|utf|latin|argon|apr)[\w-]*)|[\w-]+(?:\.[A-Za-z][\w-]*)+|[\w.-]+:\d+\S*|-.*"
CLUES = [*(clue for clue, _ in _COMMANDS), *_ACCOUNTS, *_CALLS, *_PGPASS_PORTS]


def argument_passwords(text: str, lowered: str, clues: set[str]) -> Iterator[Span]:
    """Yield the span of each such password. `lowered` is the text in lower case."""
    for clue, lead in _COMMANDS:
        for end in _ends_of(clue, lowered) if clue in clues else ():
            if found := pattern(lead, re.I).match(text, end):
                yield from _among_arguments(text, found.end())
    for string in pattern(_STRING).finditer(text) if not clues.isdisjoint(_CALLS) else ():
        if pattern(_OPEN_CALL).search(lowered, max(string.start() - 200, 0), string.start()):
            yield from _password(string, strict=True)
    for label in _ACCOUNTS:
        for end in _ends_of(label, lowered if label.isascii() else text) if label in clues else ():
            if found := pattern(_PAIR).match(text, end):
                yield from _password(found, strict=True)
    for found in pattern(_PGPASS).finditer(text) if not clues.isdisjoint(_PGPASS_PORTS) else ():
        yield from _password(found)


def _ends_of(clue: str, text: str) -> Iterator[int]:
    at = text.find(clue)
    while at >= 0:
        yield at + len(clue)
        at = text.find(clue, at + 1)


def _among_arguments(text: str, start: int) -> Iterator[Span]:
    """The first argument of the command at `start` that looks like a password."""
    stop = pattern(_END).search(text, start, start + 200)
    before = ""
    for found in pattern(_ARGUMENT).finditer(text, start, stop.start() if stop else start + 200):
        if not pattern(_OTHER_OPTION).fullmatch(before) and (spans := list(_password(found))):
            yield from spans
            return
        before = found[0]


def _password(found: re.Match[str], *, strict: bool = False) -> Iterator[Span]:
    """With `strict` the place is in doubt too, so a name with a number, such as `shop2`, does not count."""
    group = found.lastindex or 0
    quoted = found[0].endswith(("'", '"'))
    value = found[group] if quoted else found[group].rstrip(".,;)\\")
    if pattern(_NAME).fullmatch(value) or (strict and pattern(r"[a-z_:/-]*\d*[a-z]?|\d+").fullmatch(value)):
        return
    if is_evident_password(value, quoted=quoted):
        yield "password", found.start(group), found.start(group) + len(value)

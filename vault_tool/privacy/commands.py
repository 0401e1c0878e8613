"""Passwords given to a command or a statement by position or by a one-letter option: `mysql -pX`."""

import re
from collections.abc import Iterator

from vault_tool.privacy.arguments import argument_passwords
from vault_tool.privacy.values import Span, is_evident_password, is_password, pattern

_VALUE = r"""(?:"(?P<double>[^"\n]{1,100})"|'(?P<single>[^'\n]{1,100})'|(?P<bare>[!#-&(-_a-~]{1,100}+))"""
_USER = r"""[ =]?["']?[\w.@\\/-]{1,60}"""
# A search that starts or ends with a space is slow in indented text, so the patterns look behind for it.
_OPTION = r"-(?<= -)(?:[pPaUuwNcAX]|-(?:user|proxy-user|auth)\b)(?= ?[^\s-]\S{3}| \S*:)"
_OPTION_CLUES = (*(f" -{letter}" for letter in "pauwncx"), " --user", " --proxy-user", " --auth")
# The programs, and what stands before the password. In other programs these options mean something else.
_OPTIONS = (
    (r"mysql\w*|mariadb[\w-]*|7za?|(?:un)?rar", "-p"),
    (r"sshpass", r"(?<=sshpass )-p ?"),
    (r"mongo\w*|(?:docker|podman|helm registry|az|oc|cf) login|(?:crack|net)\w*exec", "-p "),
    (r"sqlcmd|[io]sql|bcp|(?:un)?zip|mosquitto_\w+|ipmitool", "-P ?"),
    (r"redis-cli|valkey-cli", "-a "),
    (r"ldap\w+", "-w "),
    (r"useradd|usermod", "-p "),
    (r"ssh-keygen", "-[NP] "),
    (r"snmp\w+", "-[cAX] "),
    (r"curl|https?|xh|lftp|etcdctl", rf"(?:-[uUa]|--(?:proxy-)?user|--auth){_USER}[:,]"),
    (r"smbclient|rpcclient", rf"-U{_USER}%"),
)
# A fixed clue in lower case, and what stands between it and the password.
_PHRASES = (
    ("identified ", r"(?:with \w+ )?by "),
    ("securestring ", r"(?:-string )?"),
    ("htpasswd -", r"[a-z]*b[a-z]* (?:-\w+ ){0,3}(?:(?=\w*[/.])\S{1,200} )?\w+ "),
    ("sqlplus ", r"(?:-\w+ )?\w+/(?=[^\s@]+(?:@|\s|\Z))"),
    ("auth", r"""(?: ?= ?)?\(["'][\w.@-]+["'], ?(?=["'])"""),
    ("getconnection(", r"""[^\n,]{1,200}, ?["']\w+["'], ?(?=["'])"""),
    ("rabbitmqctl ", r"(?:add_user|change_password) \S{1,60} "),
    ("net user ", r"\S{1,60} "),
    (" /user:", r"\S{1,60} "),
    (" /p:", r"(?![\w.-]+=)"),
    ("wifi:", r"(?:[a-z]:[^;\n]{0,64};){0,3}p:(?=[^;\n]{1,64};)"),
)
_PIPED = (
    r"""echo (?:-n )?["']?(?:\w+:)?([^\s"'|]{4,100})["']? ?\| ?"""
    r"(?:sudo -S|base64(?! -+[dD])|.{0,80}(?:passwd|-stdin))"
)
# An account and its password, with no label: `admin / X`.
_LOGIN = r"/ (?:(?<=\badmin / )|(?<=\broot / ))([!#-&*-;=@-_a-z]{6,64})(?![\w(])(?<![.,;:])"
CLUES = [*(clue for clue, _ in _PHRASES), *_OPTION_CLUES, "echo ", " / "]


def command_passwords(text: str, lowered: str, clues: set[str]) -> Iterator[Span]:
    """Yield the span of each password in a command line or an SQL statement."""
    for option in pattern(_OPTION).finditer(text) if not clues.isdisjoint(_OPTION_CLUES) else ():
        command = _command_before(text, option.start() - 1)
        for programs, lead in _OPTIONS:
            if pattern(rf"(?<![\w-])(?:{programs})(?:\.exe)? ").search(command) and (
                found := pattern(lead + _VALUE).match(text, option.start())
            ):
                yield from _password(found, "`")
    for clue, lead in _PHRASES:
        at = lowered.find(clue) if clue in clues else -1
        while at >= 0:
            if found := pattern(lead + _VALUE, re.I).match(text, at + len(clue)):
                yield from _password(found, {"sqlplus ": "@", "wifi:": ";"}.get(clue, "`"))
            at = lowered.find(clue, at + 1)
    yield from argument_passwords(text, lowered, clues)
    for clue, searched, source in (("echo ", text, _PIPED), (" / ", lowered, _LOGIN)):
        for found in pattern(source).finditer(searched) if clue in clues else ():
            if is_evident_password(text[found.start(1) : found.end(1)]):
                yield "password", *found.span(1)


def _command_before(text: str, end: int) -> str:
    """The command that an option belongs to, with its continued lines."""
    before = pattern(r"\\\r?\n").sub(" ", text[max(end - 300, 0) : end + 1])
    return pattern(r"\n|&&|[|;] ").split(before)[-1]


def _password(found: re.Match[str], stop: str) -> Iterator[Span]:
    group = found.lastgroup or ""
    value, start = found[group], found.start(group)
    if group == "bare":
        value = value.partition(stop)[0].rstrip(".,;)\\")
        # A port, a further option, or the next word of a sentence.
        if pattern(r"-.*|[\d.]{1,15}:[\d:]+|\d{1,5}|[A-Za-z-]+").fullmatch(value):
            return
    if is_password(value, quoted=group != "bare", alone=True):
        yield "password", start, start + len(value)

"""Secrets known by the word before them: `password: …`, `"api_key": "…"`, `密码：…`, `Bearer …`."""

import re
from collections.abc import Iterator

from vault_tool.privacy.values import Span, is_password, is_token, is_word, pattern

# A lookbehind has one width, so these are the ends of api, app, secret, access, private and account.
_KEY_KINDS = "(?:api|app|ret|ess|ate|unt)"
# Rule, the fixed letters that make a label quick to find, and the rest of the label.
LABELS = (
    ("password", "pass", r"(?:word|wd|phrase|code|(?<=_pass)|(?<=requirepass))"),
    ("password", "pwd", ""),
    ("password", "密", "[码碼]"),
    ("password", "口令", ""),
    ("token", "secret", ""),
    ("token", "token", ""),
    ("token", "key", f"(?:(?<={_KEY_KINDS}key)|(?<={_KEY_KINDS}.key))"),
    ("token", "密", "[钥鑰]"),
    ("token", "秘钥", ""),
    ("token", "令牌", ""),
    ("token", "bearer", ""),
    ("token", "authorization: basic", ""),
)

_LONGEST = 200
_BARE = "[!#-&(-_a-{}~]"
_ASSIGNMENT = (
    r"""[*_`"'”\]]{0,4}+(?P<gap>[ \t\xa0]{0,40}+)"""
    r"(?:(?P<sign>::?|：|:=|=>|=|＝)(?![=:])|(?P<mark>\||>|is:?(?= )|[是为][:：]?)|(?<=[ \t码碼令钥鑰牌]))"
    r"""(?=(?:\*\*|\*(?= ))?+[ \t\xa0\u3000]{0,40}+(?:\*\*)?+"""
    rf"""(?:(?P<open>["'`“「])(?P<quoted>(?:(?!(?P=open))[^”」\n]){{1,{_LONGEST}}}+)(?:(?P=open)|[”」])"""
    rf"""|["'`“]?(?P<bare>{_BARE}{{1,{_LONGEST}}}+)))"""
)
_ENDS = r"""[*`"'”]{0,2}[ \t\r]{0,40}(?:\n|\Z|\[\^|#|&#1[03];|[，。；）])"""


def labelled(text: str) -> Iterator[Span]:
    """Yield the span of each secret that follows a label."""
    # İ is the one letter whose lower case is longer, which would shift the offsets.
    lowered = text.replace("İ", "I").lower()
    for rule, clue, rest in LABELS:
        if clue[0] not in lowered or clue not in lowered:  # One character is much quicker to miss.
            continue
        reached = 0
        for found in pattern(clue + rest + _ASSIGNMENT).finditer(lowered):
            if found.start() >= reached and (span := _secret_after(text, found, rule)):
                reached = span[1]
                yield rule, *span


def _secret_after(text: str, found: re.Match[str], rule: str) -> tuple[int, int] | None:
    quoted = bool(found["quoted"])
    start, end = found.span("quoted" if quoted else "bare")
    value = text[start:end] if quoted else _trimmed(text[start:end])
    end = start + len(value)
    before = found.string[max(found.start() - 12, 0) : found.start()]
    # A status badge's token is published on purpose.
    if before.endswith(".svg?") or (
        not found["sign"] and not _is_secret_in_prose(value, found, before, rule)
    ):
        return None
    if rule == "token":
        secret = is_token(value)
    else:
        secret = is_password(value, quoted=quoted, alone=bool(pattern(_ENDS).match(text, end)))
    if len(value) == _LONGEST and secret and (rest := pattern(f"{_BARE}+").match(text, end)):
        end = rest.end()
    return (start, end) if secret else None


def _trimmed(value: str) -> str:
    return re.split(r"&#1[03];|[&;,](?=[A-Za-z_ ]{1,30}=)|</|<br|\\n", value)[0].rstrip(".,;:)]}*\\")


def _is_secret_in_prose(value: str, found: re.Match[str], before: str, rule: str) -> bool:
    """Whether a value is a secret although no `:` or `=` follows its label.

    With no `:` or `=` the label is mostly a word in a sentence, so the value has to prove more.
    """
    if len(value) < 6 or is_word(value) or not pattern("[0-9]").search(value):
        return False
    if found["mark"] == "|":
        cell = pattern(r"[`*\"']{0,2} {0,80}\|")
        return not before.endswith("-") and bool(
            cell.match(found.string, max(found.end("bare"), found.end("quoted")))
        )
    if found["mark"] or not found[0].isascii():
        return True
    if rule == "token":
        return len(value) >= 16 and (found[0].startswith(("bearer", "auth")) or before.endswith(("-", "_")))
    return before.endswith(("--", "_", "require")) or bool(
        pattern("[A-Za-z][0-9]|[0-9][A-Za-z]").search(value)
    )

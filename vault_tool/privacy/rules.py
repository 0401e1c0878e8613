"""The table of secret rules, and what tells a real value from an example."""

import re
from collections.abc import Callable, Iterator
from functools import cache

Span = tuple[str, int, int]

# Keys that announce themselves. Each holds an unbroken run of at least RUN letters, digits, `_` or `-`.
RUN = 20
KEY_SHAPES = {
    "provider-key": (
        r"sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}+",
        r"sk-[\w-]{20,}+",
        r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}+",
        r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])",
        r"AIza[\w-]{35}",
        r"GOCSPX-[\w-]{24,}+",
        r"(?:LTAI[A-Za-z0-9]{16,20}|AKID[A-Za-z0-9]{32})(?![A-Za-z0-9])",
        r"(?:gsk_|xai-|pplx-|r8_|whsec_)[A-Za-z0-9]{30,}+",
        r"SG\.[\w-]{22}\.[\w-]{43}",
    ),
    "token": (
        r"gh[pousr]_[A-Za-z0-9]{30,}+",
        r"github_pat_\w{30,}+",
        r"glpat-[\w-]{20,}+",
        r"xox[abeprs]-[A-Za-z0-9-]{16,}+",
        r"(?:hf_|npm_|ntn_|dop_v1_|shpat_|lin_api_)[A-Za-z0-9]{30,}+",
        r"pypi-AgE[\w-]{40,}+",
        r"ya29\.[\w-]{30,}+",
        r"eyJ[\w-]{10,}+\.eyJ[\w-]{6,}+\.[\w-]{16,}+",
        r"[0-9]{8,10}:AA[\w-]{33}",
        r"hooks\.slack\.com/services/T\w++/B\w++/\w{20,}+",
    ),
}

_TAIL = r"""[*_`"'”\]]{0,4}+[ \t]{0,40}+"""
_SIGN = r"(?:::?|：|:=|=>|=|＝|\|)(?![=:])"
_VALUE = (
    r"""[*_]{0,2}+[ \t\u3000]{0,40}+(?:\*\*)?(?:["'`“「](?P<quoted>[^"'`”」\n]{1,200}+)["'`”」]"""
    r"""|["'`“]?(?P<bare>[!#-&(-_a-{}~]{1,200}+))"""
)
# Each label starts with fixed letters, which the regular expression engine finds at memory speed.
LABELS = (
    ("password", "pass", r"(?:word|wd|phrase|code|(?<=_pass))"),
    ("password", "pwd", ""),
    ("password", "密", "[码碼]"),
    ("password", "口令", ""),
    ("token", "secret", ""),
    ("token", "token", ""),
    ("token", "key", r"(?:(?<=api.key)|(?<=apikey)|(?<=app.key)|(?<=appkey)|(?<=(?:cret|cess|vate|ount).key)"
     r"|(?<=(?:cret|cess|vate|ount)key))"),
    ("token", "密", "[钥鑰]"),
    ("token", "秘钥", ""),
    ("token", "令牌", ""),
)  # fmt: skip

_EXAMPLE = (
    r"your|example|sample|placeholder|redacted|change.?(?:me|this|it)|replace|dummy|fake|xxx|\*\*\*|\.\.\.|…"
    r"|(?:^|[_-])(?:here|todo|insert|enter)(?:$|[_-])|^[<{\[(%]|^\$[{(]|^\$[a-z_]+$|^\$(?-i:[A-Z_0-9]+)$"
)
_CODE = r"^[\w.]+[(\[<]|^[A-Za-z_]\w*(?:\.[A-Za-z_]+)+$|^(?:~|\.{0,2})/|://|^[A-Z]+(?:_[A-Z0-9]+)+$|^--?[a-z]"
_ABOUT_SECRETS = r"pass|pwd|secret|token|key|cred|auth|hash|user"
_WORDS = frozenset(
    """string text bytes none null true false empty blank optional required default hidden masked unset
    undefined unknown varchar char boolean bool number integer object value same above below reset changed
    forgotten encrypted disabled enabled prompt login input field test demo foobar admin root guest postgres
    mysql redis bcrypt argon2 argon2id scrypt pbkdf2 sha256 sha512 bitwarden keychain vault""".split()  # noqa: SIM905
)


@cache
def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Compiled on first use: most commands, and most texts, need few of the rules."""
    return re.compile(source, flags)


def is_example(value: str) -> bool:
    return bool(pattern(_EXAMPLE, re.I).search(value)) or not pattern("[A-Za-z0-9]").search(value)


def _is_random(value: str) -> bool:
    """Whether letters, digits and cases alternate as they do in a generated key, but not in words."""
    if pattern("abcdefgh|12345678|0{12}", re.I).search(value) and len(set(value)) < 8:
        return False
    pieces = pattern("[A-Z]?[a-z]+|[A-Z]+|[0-9]+")
    return any(len(word) >= 8 and len(pieces.findall(word)) >= 3 for word in re.split("[-_./]", value))


def known_keys(text: str, start: int, end: int) -> Iterator[Span]:
    shapes = "|".join(f"({'|'.join(shapes)})" for shapes in KEY_SHAPES.values())
    for found in pattern(rf"(?<![A-Za-z0-9])(?:{shapes})|(?:eyJ|sk-)[\w-]*+", re.A).finditer(
        text, start, end
    ):
        key = found[0]
        if not found.lastindex or pattern("x{6}|your|example|placeholder|0{12}", re.I).search(key):
            continue
        # `sk-` also starts ordinary names, such as sk-learn-pipeline-for-beginners.
        if not key.startswith("sk-") or pattern("[A-Za-z0-9]{16}").search(key) or _is_random(key):
            yield list(KEY_SHAPES)[found.lastindex - 1], *found.span()


def private_keys(text: str) -> Iterator[Span]:
    """A key's whole block. The BEGIN line alone, as manuals show it, is no secret."""
    gap = r"(?:[\s>\"',+]|\\[rn]|&#1[03];)"
    block = pattern(
        rf"-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----{gap}*+"
        rf"(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n]{{0,80}}+{gap}*+)*+[A-Za-z0-9+/=]{{16,}}+"
        rf"(?:(?:[A-Za-z0-9+/=]|{gap})*+-----END [A-Z0-9 ]{{1,40}}-----|(?:{gap}++[A-Za-z0-9+/=]{{16,}}+)*+)"
    )
    return (("private-key", *found.span()) for found in block.finditer(text))


def url_passwords(text: str) -> Iterator[Span]:
    for found in pattern(r"://([^\s/:@]{0,100}+):([^\s/]{1,200})@(?=[\w\[])").finditer(text):
        value = found[2]
        stock = value.lower() in _WORDS or value == found[1] or value in ("pw", "p", "bar", "x-oauth-basic")
        port = pattern(r"\d+[?#,;\"')]").match(value)
        if not (stock or port or is_example(value) or _names_a_secret(value) or not value.isascii()):
            yield "url-password", *found.span(2)


def bearer_tokens(text: str, lowered: str) -> Iterator[Span]:
    for scheme in ("bearer ", "authorization: basic "):
        for found in pattern(scheme + r"([a-z0-9._~+/=-]{16,}+)").finditer(lowered):
            if _is_token(text[found.start(1) : found.end(1)], True):
                yield "token", *found.span(1)


def labelled(text: str, lowered: str) -> Iterator[Span]:
    for rule, clue, rest in LABELS:
        if clue not in lowered:
            continue
        label = pattern(
            rf"{clue}{rest}{_TAIL}(?:{_SIGN}|(?P<verb>is:?(?= )|[是为][:：]?)|(?<=[码令]))(?={_VALUE})"
        )
        for found in label.finditer(lowered):
            start, end = found.span("quoted" if found["quoted"] else "bare")
            value = text[start:end] if found["quoted"] else _trimmed(text[start:end])
            sign = found[0][-1]
            spoken = bool(found["verb"]) or sign not in ":：=＝>"
            alone = bool(found["quoted"]) or bool(pattern(_ENDS).match(text, start + len(value)))
            if _JUDGES[rule](value, alone and not spoken) and not (spoken and _is_word(value)):
                yield rule, start, start + len(value)


_ENDS = r"""[*`"'”]{0,2}[ \t\r]{0,40}(?:\n|\Z|\[\^|#|&#1[03];|[，。；）])"""


def _trimmed(value: str) -> str:
    return re.split(r"&#1[03];|[&;,](?=[A-Za-z_ ]+=)|</|<br", value)[0].rstrip(".,;:)]}*\\")


def _is_word(value: str) -> bool:
    return bool(pattern(r"[A-Za-z][A-Za-z' /-]*[?!]?|\d{1,4}(?:[-~]\w+)?").fullmatch(value))


def _names_a_secret(value: str) -> bool:
    return bool(pattern(r"[A-Za-z_ .-]+").fullmatch(value) and pattern(_ABOUT_SECRETS, re.I).search(value))


def _is_password(value: str, alone: bool) -> bool:
    if len(value) < 4 or value.lower() in _WORDS or is_example(value) or _names_a_secret(value):
        return False
    if pattern(_CODE).search(value) or not value.isascii() or value.lower() == "1password":
        return False
    if _is_word(value) or pattern("[a-z_]+").fullmatch(value):
        # A word is a password only when nothing follows it; otherwise it starts a sentence.
        return alone and "_" not in value and (len(value) >= 6 or value.isdigit())
    return not pattern(r"v?\d+(?:\.\d+)+|[\^~<>=]+\d[\w.,<>= *]*").fullmatch(value)


def _is_token(value: str, alone: bool) -> bool:
    if len(value) < 8 or is_example(value) or pattern(_CODE).search(value):
        return False
    if pattern("[0-9a-f]{6,16}").fullmatch(value) or not pattern(r"[!-~]+").fullmatch(value):
        return False
    return _is_random(value) and (len(value) >= 24 or bool(pattern("[0-9]").search(value)))


_JUDGES: dict[str, Callable[[str, bool], bool]] = {"password": _is_password, "token": _is_token}

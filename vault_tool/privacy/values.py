"""Tell a real password or token from a placeholder, a variable, a type or the start of a sentence."""

import re
from functools import cache

# A rule's name, and the offsets of what it found.
Span = tuple[str, int, int]


@cache
def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Compile a pattern on first use: most commands, and most texts, need few of the rules."""
    return re.compile(source, flags)


_PLACEHOLDER = (
    r"your|example|sample|placeholder|redacted|change.?(?:me|this|it)|replace|dummy|xxxx|\*\*\*|\.\.\.|…"
    r"|(?:^|[^a-z0-9])(?:here|todo|insert|enter|fake|xxx)(?:$|[^a-z0-9])"
    r"|^(?:<.*>|\{.*\}|\[.*\]|%.*%|@.*@)$|^(?:[<{\[(]|%[({]|[$#][{(])[{\[^$]?[ .]?[a-z_ .:!-]*(?:$|[>})\]|])"
    r"|^\$\{|^\{\{|^\[[\[^]|^\$(?:env:)?[a-z_]+$|^\$(?-i:[A-Z_0-9]+)$|^[a-z]+://"
)
_CODE = (
    r"^[!&*]?[A-Za-z_][\w.:?]*[(\[<][^#@!%^]*$"
    r"|^[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]+)+$|^(?:~|\.{0,2})/"
    r"|^[A-Z]+(?:_[A-Z0-9]+)+$|^--?[a-z]|^_?[a-z]+(?:_[a-z]+)+$|^[!&*:(\[{][A-Za-z_.]*$|^![A-Za-z]+ "
)
_SECRET_WORD = r"pass(?:word|wd|phrase)?|pwd?|secret|token|key|credentials?|auth|hash(?:ed)?"
# Stand-ins such as `mysecretpassword` and `db-pass`.
_STAND_IN = (
    rf"(?:(?:{_SECRET_WORD}|my|the|an?|some|new|old|db|user|test|app|api|root|admin|proxy|str|word)"
    r"[ _-]?){1,5}"
)
_TERM = r"(?:aes|sha|rsa|sm|md|base|utf|pbkdf|argon|oauth|pkcs)[-#]?\d+(?:id|-\w+)?|1password|v?\d+(?:\.\d+)+"
_STOCK = frozenset(
    """string text bytes none null true false empty blank optional required default hidden masked unset
    undefined unknown varchar char boolean bool number integer object value same above below reset changed
    forgotten encrypted disabled enabled prompt login input field test demo foo bar foobar guest postgres
    mysql redis bcrypt scrypt bitwarden keepass keychain vault x-oauth-basic""".split()  # noqa: SIM905
)


def is_placeholder(value: str) -> bool:
    return bool(pattern(_PLACEHOLDER, re.I).search(value)) or not pattern("[A-Za-z0-9]").search(value)


def is_stock(value: str) -> bool:
    """Whether a value is a placeholder or a common example, and so no secret."""
    generic = value.lower() in _STOCK or pattern(f"{_STAND_IN}|{_TERM}", re.I).fullmatch(value)
    return bool(generic) or is_placeholder(value) or not value.isascii()


def is_word(value: str) -> bool:
    return bool(pattern(r"[A-Za-z][A-Za-z' /-]*[?!.:]?|\d{1,5}(?:[-~][a-z\d]+)?").fullmatch(value))


def is_random(value: str) -> bool:
    """Whether letters, digits and cases alternate as they do in a generated key, but not in a name."""
    pieces = pattern("[A-Z]?[a-z]+|[A-Z]+|[0-9]+")
    if pattern(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}").fullmatch(value):
        return True
    for word in re.split("[-_.]", value):
        found = pieces.findall(word)
        named = pattern(r"(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+)++(?:\d{1,3}(?:[A-Z][a-z]{2,}+)*+)?").fullmatch(word)
        if len(word) >= 8 and not named and (len(found) >= 3 or (len(word) >= 16 and len(found) == 2)):
            return True
    return False


def is_password(value: str, *, quoted: bool, alone: bool) -> bool:
    """Whether a labelled value looks like a password. `alone` says that it ends its line or clause."""
    if len(value) < 4 or is_stock(value) or (not quoted and pattern(_CODE).search(value)):
        return False
    if is_word(value):
        variable = not quoted and pattern("[a-z]+(?:[A-Z][a-z]+)+").fullmatch(value)
        caption = " " in value and (value[0].isupper() or pattern(_SECRET_WORD, re.I).search(value))
        return (quoted or alone) and not variable and not caption and (len(value) >= 6 or value.isdigit())
    return not pattern(r"[\^~<>=]+\d[\w.,<>= *]*|[A-Z]+(?:_[A-Z]+)+").fullmatch(value)


def is_token(value: str) -> bool:
    if len(value) < 8 or is_placeholder(value) or pattern(_CODE).search(value):
        return False
    # Short hexadecimal is what ids and digests look like, ours among them.
    if pattern("[0-9a-f]{6,16}").fullmatch(value) or not pattern(r"[\w.~+/=:!@#$%^&*-]+", re.A).fullmatch(
        value
    ):
        return False
    return is_random(value) and (len(value) >= 24 or bool(pattern("[0-9]").search(value)))

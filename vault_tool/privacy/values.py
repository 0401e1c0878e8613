"""Tell a real password or token from a placeholder, a variable, a caption or the start of a sentence."""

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
    r"|(?:^|[^a-z0-9])(?:here|todo|insert|enter|fake|xxx)(?:$|[^a-z0-9])|goes.?here"
    r"|^(?:<.*>|\{.*\}|\[.*\]|%.*%|@.*@)$|^(?:[<{\[(]|%[({]|[$#][{(])[{\[^$]?[ .]?[a-z_ .:!-]*(?:$|[>})\]|])"
    r"|\$\{|^\$\(|\{\{|^<[%?]|^\[[\[^]|^\$(?:env:)?[a-z_]+$|^\$(?-i:[A-Z_0-9]+)$|^%[sdvq]\b"
)
# Where a secret is kept, in place of the secret: an address, a path, a resource name or a sealed value.
_REFERENCE = (
    r"[a-z][a-z0-9+]*://|(?:arn|vault|ssm|env|file|classpath|keyring|secretsmanager):|ENC[(\[]"
    r"|[A-Za-z]:[\\/]\w|projects/[\w-]+/secrets/|(?:~|\.{1,2}|\$\w+)/"
    r"|/(?:[A-Z]?[a-z_.-]+\d{0,4}/)+[\w.-]*$|[a-z_.-]*(?:/[a-z_.-]+)+$"
    r"|[\w-]+\.(?:txt|json|ya?ml|pem|key|md|html?|php|png|jpe?g|svg|vue|[jt]sx?|py|java|conf)$"
)
_CODE = (
    r"^[!&*@]?[A-Za-z_][\w.:?]*[(\[<{][^#@!%^]*$|^/|^\$[A-Za-z_]+(?:\[|->|\.[a-z]|\))|^[a-z]+::\$|=>|^\([a-z]+\)"
    r"|^[@$]?[A-Za-z_]\w*(?:(?:[?!]?\.|::|->)[A-Za-z_]+)+[!?]?$|^[a-z]+\.[a-z_]+\d?$|^\w+=$|^@[a-z_]+$"
    r"|^[A-Z]+(?:_[A-Z0-9]+)+$|^--?[a-z]|^_?[a-z]+(?:_[a-z]+)+\d?$|^[!&*:(\[{][A-Za-z_.]*$|^![A-Za-z]+ "
    r"|^[A-Za-z]+(?:\?|\|[A-Za-z_|:]+\d*)$"
)
_SECRET_WORD = r"pass(?:word|wd|phrase)?|pwd?|secret|token|key|credentials?|auth|hash(?:ed)?"
# The word itself in other languages, as translation files hold it.
_TRANSLATED = (
    r"passwor[dt]|kennwort|wachtwoord|de passe|contrase|senha|palavra.passe|parol[ae]|salasana|passord"
    r"|adgangskode|heslo|geslo|lozinka|sandi|kata.laluan|contrasenya|pasahitza|wagwoord|nenosiri"
)
# Stand-ins such as `mysecretpassword` and `db-pass`.
_STAND_IN = (
    rf"(?:(?:{_SECRET_WORD}|my|the|an?|some|new|old|db|user|test|app|api|root|admin|proxy|str|bytes|word)"
    r"[ _-]?){1,5}"
)
_TERM = (
    r"(?:aes|sha|rsa|sm|md|base|utf|pbkdf|argon|oauth|pkcs|[ehr]s|u?int|ed|x|fido|wpa)[-#]?\d+(?:id|-\w+)?"
    r"|1password|v?\d+(?:\.\d+)+|\d{4}-\d\d-\d\d(?:T[\d:.+Z]+)?|\d+-?(?:bits?|chars?|digits?|days?|px)"
)
_STOCK = frozenset(
    """string text bytes none null true false empty blank optional required default hidden masked unset
    undefined unknown varchar char boolean bool number integer object value same above below reset changed
    forgotten encrypted disabled enabled prompt login input field test demo foo bar foobar guest postgres
    mysql redis bcrypt scrypt bitwarden keepass keepassxc lastpass keychain vault x-oauth-basic settings
    invalid incorrect correct wrong missing pending strong medium random manual mandatory present absent
    secure plaintext always never""".split()  # noqa: SIM905
)
_TUTORIAL_WORD = (
    r"p[a@4][s$5]{2}(?:w[o0]r?d)?|p[a@4][s$5]{2}|pwd?|secret|admin|root|test(?:ing)?|user|demo|guest|my|new|old"
    r"|bad|wrong|super|top|db|dev|default|abc(?:d(?:ef?)?)?|qwe(?:rty)?|asdf?|letmein|welcome|hello|foo|bar"
    r"|mysql|redis|postgres|oracle|mongo|minio|tiger|toor|word"
)
_TUTORIAL_DIGITS = r"0?1(?:2(?:3(?:4(?:5(?:6(?:7(?:8(?:90?)?)?)?)?)?)?)?)?|654321|321|(\d)\1{2,7}|\d"


def is_placeholder(value: str) -> bool:
    if pattern(_PLACEHOLDER, re.I).search(value) or not pattern("[A-Za-z0-9]").search(value):
        return True
    return bool(pattern(_REFERENCE).match(value)) and not ("/" in value[:12] and _is_base64(value))


def is_stock(value: str) -> bool:
    """Whether a value is a placeholder or a common example, and so no secret."""
    generic = value.lower() in _STOCK or pattern(f"{_STAND_IN}|{_TERM}", re.I).fullmatch(value)
    # With other letters than English ones it is a phrase, unless it has a digit and no space.
    phrase = not value.isascii() and not pattern(r"(?=.*[0-9])[!-~À-ɏͰ-ӿ£§€]+").fullmatch(value)
    return bool(generic) or phrase or is_placeholder(value)


def is_tutorial_value(value: str) -> bool:
    """Whether a password is one that tutorials use, such as `123456` or `Password1`."""
    pieces = rf"(?:(?:{_TUTORIAL_WORD}|{_TUTORIAL_DIGITS})[ _@!./-]{{0,3}}){{1,4}}"
    return len(value) <= 24 and bool(pattern(pieces, re.I).fullmatch(value))


def is_word(value: str) -> bool:
    return bool(pattern(r"[A-Za-z][A-Za-z' /-]*[?!.:]?|\d{1,5}(?:[-~][a-z\d]+)?").fullmatch(value))


def _pieces(value: str) -> list[str]:
    return pattern("[A-Z]?[a-z]+|[A-Z]+|[0-9]+").findall(value)


def _is_base64(value: str) -> bool:
    return bool(pattern("[A-Za-z0-9+/]{32,}=*").fullmatch(value)) and _is_scrambled(value)


def _is_scrambled(value: str) -> bool:
    """Whether letters and digits change so often that no name or expression would be written so."""
    pieces = _pieces(value)
    mixed = pattern("[A-Za-z][0-9]+[A-Za-z]|[0-9].*[0-9].*[0-9]").search(value)
    return bool(mixed) and len(pieces) >= 5 and sum(map(len, pieces)) < 3 * len(pieces)


def _is_code(value: str) -> bool:
    return bool(pattern(_CODE).search(value)) and not _is_scrambled(value)


def is_random(value: str) -> bool:
    """Whether letters, digits and cases alternate as they do in a generated key, but not in a name."""
    if pattern(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}").fullmatch(value):
        return True
    for word in re.split("[-_.]", value):
        found = _pieces(word)
        named = pattern(r"(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+)++(?:\d{1,3}(?:[A-Z][a-z]{2,}+)*+)?").fullmatch(word)
        if len(word) >= 8 and not named and (len(found) >= 3 or (len(word) >= 16 and len(found) == 2)):
            return True
    return False


def is_password(value: str, *, quoted: bool, alone: bool) -> bool:
    """Whether a labelled value looks like a password. `alone` says that it ends its line or clause."""
    if len(value) < 4 or is_stock(value) or (not quoted and _is_code(value)):
        return False
    if pattern(r"[a-z_.]+\([a-z_.,' ]*\)").fullmatch(value):  # As a manual shows a call.
        return False
    # A caption, a message or the name of a setting repeats the word, and has no digit joined to it.
    if pattern(_TRANSLATED, re.I).search(value) and pattern(r"[A-Za-z_.:-]+|\S+ \S+ .*").fullmatch(value):
        return False
    if is_word(value):
        variable = not quoted and pattern("[a-z]+(?:[A-Z][a-z]+)+").fullmatch(value)
        caption = " " in value and (value[0].isupper() or pattern(_SECRET_WORD, re.I).search(value))
        state = pattern("[A-Za-z-]{3,}(?:[^e]ed|tion|able|less|ally)").fullmatch(value)
        long_enough = len(value) >= 6 or value.isdigit()
        return (quoted or alone) and not (variable or caption or state) and long_enough
    sentence = r"[A-Z][a-z]+(?: \S+){2,}"
    validation = r"(?:required|nullable|sometimes)\|.*"
    return not pattern(rf"[\^~<>=]+\d[\w.,<>= *]*|[A-Z]+(?:_[A-Z]+)+|{sentence}|{validation}").fullmatch(
        value
    )


def is_evident_password(value: str, *, quoted: bool = False) -> bool:
    """Whether a value looks like a password by itself, as it must where its label is in doubt."""
    mixed = r"(?=.*[A-Za-z])(?=.*(?:[0-9]|[!@#$%^&*+].))\S{6,}|[0-9]{6,}"
    address = r"[\w.+-]+@[\w-]+(?:\.[a-z]+)+|#[0-9A-Fa-f]{6,8}|\^.*|[a-z]+(?:[-_][a-z]+)+[-_]?\d?"
    return (
        bool(pattern(mixed).fullmatch(value))
        and not pattern(address).fullmatch(value)
        and is_password(value, quoted=quoted, alone=True)
    )


def is_token(value: str) -> bool:
    # Short hexadecimal is what ids and digests look like, ours among them.
    if len(value) < 8 or pattern("(?:_?0x)?[0-9a-f]{6,16}").fullmatch(value) or is_placeholder(value):
        return False
    if pattern(r"\A[A-Z]\w+(?:Key|Token|Schema)(?:\$\d|\|.*)?\Z|\.\w+\(").search(value):  # A type or a call.
        return False
    if not pattern(r"[\w.~+/=:!@#$%^&*-]+", re.A).fullmatch(value):
        return len(value) >= 12 and _is_scrambled(value) and bool(pattern("[!-~]+").fullmatch(value))
    if _is_code(value) or not is_random(value):
        return False
    return len(value) >= 24 or len(_pieces(value)) >= 9 or bool(pattern("[0-9]").search(value))


def is_long_token(value: str) -> bool:
    """Whether a value looks like a generated key by itself, as it must where its label is in doubt."""
    if len(value) < 16 or not is_token(value):
        return False
    if pattern("[0-9a-f]{24,}|[0-9A-F]{24,}").fullmatch(value):
        return True
    # The longer a random value is, the likelier it is to have a stretch that reads like a name.
    unbroken = max(pattern("[^A-Za-z0-9]").split(value), key=len)
    return _is_scrambled(value) or (
        len(unbroken) >= 20 and is_random(unbroken) and len(_pieces(unbroken)) >= 8
    )

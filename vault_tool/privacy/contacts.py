"""Finding e-mail addresses, phone numbers and home addresses. Notes may hold them; facts may not."""

import re
from collections.abc import Iterator

from vault_tool.privacy.values import Span, pattern

_EMAIL = r"(?<![\w.%+-])([\w.%+-]++)@(?!v?\d+\.\d)(?:[A-Za-z0-9-]++\.){1,8}([A-Za-z]{2,}+)(?![\w-]|:[\w~/])"
_NOT_A_DOMAIN = ("png", "jpg", "jpeg", "gif", "svg", "webp", "js", "ts", "css", "json", "service")
_SIGN = r"""[*_"']{0,3} {0,4}(?:::?|[：=|是为]|is )[*_"' ]{0,6}"""
_PHONE = (
    r"(?=[tcpmfw电手座传联])"  # Passes quickly over the places where no label starts.
    r"(?:(?<![a-z])(?:(?:tele|cell ?)?phone|mobile|tel|cell|fax|whatsapp)(?:[ _]number)?"
    r"|电话|手机|座机|传真|联系方式)"
    rf"(?:号码?)?(?:{_SIGN}|\.? ?)(\+?\(?[0-9](?:[ ().-]{{0,2}}[0-9]){{6,14}})"
)
_HOME = (
    r"(?:(?:home|postal|mailing|residential|street|shipping)[ _-]address"
    r"|住址|(?:家庭|收货|居住|通讯|联系)地址)"
    rf"{_SIGN}([^\n]{{4,200}})"
)
_STREET = (
    rf"(?:address{_SIGN}|lives at )([0-9]{{1,5}} [\w .]{{1,40}} "
    r"(?:street|st|road|rd|avenue|ave|lane|drive)\b[^\n]{0,100})"
    rf"|(?:地址{_SIGN}|住在)([^\s]{{1,30}}[路街巷弄道][0-9]{{1,5}}号[^\s]{{0,40}})"
)
# A rule runs only on a text with one of its clues. None has an i, which the patterns also match as ı and İ.
_LABELLED = (
    (
        "phone-number",
        _PHONE,
        ("phone", "mob", "tel", "cell", "fax", "whatsapp", "电话", "机", "传真", "联系"),
    ),
    ("home-address", _HOME, ("address", "址")),
    ("home-address", _STREET, ("address", "ves at ", "址", "住在")),
)


def contacts(text: str) -> Iterator[Span]:
    for found in pattern(_EMAIL, re.A).finditer(text) if "@" in text else ():
        in_url = pattern(r"://[^\s/]*\Z").search(text[max(found.start() - 60, 0) : found.start()])
        if found[1] != "git" and found[2].lower() not in _NOT_A_DOMAIN and not in_url:
            yield "email", *found.span()
    folded = text.casefold()
    for rule, source, clues in _LABELLED:
        for found in pattern(source, re.I).finditer(text) if any(map(folded.__contains__, clues)) else ():
            if not pattern(r"\d{4}-\d\d-\d\d|\d+(?:\.\d\d?){2,}").fullmatch(found[found.lastindex or 0]):
                yield rule, *found.span(found.lastindex or 0)

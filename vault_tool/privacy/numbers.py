"""Card, Chinese identity and mobile numbers, told from ids by check digits, grouping and nearby words."""

import re
from collections.abc import Iterator

from vault_tool.privacy.values import Span, pattern

SHORTEST = 11

_NUMBER = (
    r"(?<![0-9A-Za-z_^#%+])(?<![0-9A-Za-z][.-])(?<![A-Za-z]/)(?:"
    r"(?P<identity>[1-8][0-9]{5} ?(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9] ?[0-9]{3}[0-9Xx])"
    r"|(?P<mobile>(?:(?:\+|00)86[ -]?|86[ -])?1[3-9][0-9](?:[0-9]{8}|[ -][0-9]{4}[ -][0-9]{4}))"
    r"|(?P<card>[0-9]{15,19}|(?<![0-9] )[0-9]{4}(?P<gap>[ -])"
    r"(?:[0-9]{6}(?P=gap)[0-9]{5}|[0-9]{4}(?P=gap)[0-9]{4}(?P=gap)[0-9]{4}(?:(?P=gap)[0-9]{3}(?![0-9]))?))"
    r")(?![0-9A-Za-z_]|[.-][0-9A-Za-z])"
)
_ISSUER = r"4\d{15}|(?:5[1-5]|2[2-7]|35|6[045])\d{14}|3[47]\d{13}|62\d{14,17}"
_CARD_WORD = (
    r"(?<![a-z])(?:cards?|card(?:no|number)|visa|mastercard|amex|unionpay|credit|debit|bank|pay(?:ment)?|paid"
    r"|charged?|cc)(?![a-z])|卡|银行|银联|付款|转账|账号"
)
_PHONE_WORD = (
    r"phone|mobile|(?<![a-z])(?:tel|cell|call|contact|sms|reach)(?![a-z])|wechat|whatsapp|手机|电话|联系|微信"
)
_ID_WORD = (
    r"(?:(?<![a-z])(?:id|qq|run|version|hash|digest|fingerprint)"
    r"|单号|编号|群号?|版本|指纹|条目|运行)\W{0,4}\Z"
)
_IDENTITY_WEIGHTS = (7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2)


def personal_numbers(text: str, first: int, last: int) -> Iterator[Span]:
    for found in pattern(_NUMBER).finditer(text, first, last):
        start, end = found.span()
        digits = re.sub("[ +-]", "", found[0])
        before = text[max(start - 32, 0) : start].rpartition("\n")[2]
        after = text[end : end + 12].partition("\n")[0]
        if found["identity"] and (_identity_checks(digits) or "身份证" in before):
            yield "identity-number", start, end
        elif found["mobile"]:
            if not digits.endswith("0" * 7) and _is_mobile(found[0], before, after):
                yield "mobile-number", start, end
        elif _is_card(digits, bool(found["gap"]), before, after):
            yield "card-number", start, end


def _identity_checks(digits: str) -> bool:
    total = sum(int(digit) * weight for digit, weight in zip(digits, _IDENTITY_WEIGHTS, strict=False))
    return "10X98765432"[total % 11] == digits[-1].upper()


def _named(words: str, before: str, after: str) -> bool:
    near = pattern(words, re.I).search(f"{before} {after}")
    return bool(near) and not pattern(_ID_WORD, re.I).search(before)


def _is_mobile(written: str, before: str, after: str) -> bool:
    """Whether a number is a Chinese mobile number.

    Eleven bare digits may be any id, so they count only beside a keyword or Chinese text.
    """
    return (
        not written.isdigit()
        or _named(_PHONE_WORD, before, after)
        or _named("[一-鿿]", before[-4:], after[:2])
    )


def _is_card(digits: str, grouped: bool, before: str, after: str) -> bool:
    """Whether a number has a card issuer's prefix and passes the Luhn check.

    Sixteen bare digits may be a digest, so they count only beside a keyword.
    """
    if not pattern(_ISSUER).fullmatch(digits):
        return False
    luhn = sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return luhn % 10 == 0 and (grouped or _named(_CARD_WORD, before, after))

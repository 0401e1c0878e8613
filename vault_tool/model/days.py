"""Finding dates and amounts in text, and comparing those that are written differently."""

import re
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from vault_tool.model.spelling import fold

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?<![a-z])(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_DAY, _YEAR = r"(?P<d>\d\d?)(?:st|nd|rd|th)?(?![\d:])", r"(?P<y>(?:19|20)\d\d)(?!\d)"
_HAN = "[一二三四五六七八九十]{1,3}"
# The fuller forms come first. 01/02/2024 is not read: nothing says which number is the month.
_FORMS = (
    rf"(?<![\d.]){_YEAR}(?P<s>[-/._])(?P<m>\d\d?)(?P=s)(?P<d>\d\d?)(?!\d)",
    r"(?<![\d.#])(?P<y>20\d\d)(?P<m>[01]\d)(?P<d>[0-3]\d)(?!\d)",
    rf"(?<!\d)(?:{_YEAR} ?年 ?)?(?P<m>\d\d?) ?月 ?(?P<d>\d\d?)(?!\d)(?: ?[日号])?",
    rf"(?:(?P<y>二[〇○零][〇○零一二三四五六七八九]{{2}})年)?(?P<m>{_HAN})月(?P<d>{_HAN})[日号]",
    rf"(?<![\d.]){_YEAR}[ -]{_MONTH}[ -]{_DAY}",
    rf"(?<![\d.:]){_DAY}(?: of |[ -]){_MONTH},?[ -]{_YEAR}",
    rf"{_MONTH}[ -]{_DAY}(?:(?:[,.] ?|[ -]){_YEAR})?",
    rf"(?<![\d.])(?P<m>0?[1-9]|1[012])[/.-](?P<d>1[3-9]|[23]\d)[/.-]{_YEAR}",
    rf"(?<![\d.])(?P<d>1[3-9]|[23]\d)[/.-](?P<m>0?[1-9]|1[012])[/.-]{_YEAR}",
    rf"(?<![\d.])(?P<d>\d\d)\.(?P<m>\d\d)\.{_YEAR}",  # With dots, the day comes first everywhere.
    rf"(?<![\d.:]){_DAY}(?: of)? {_MONTH}",
    rf"(?<!\d){_YEAR} ?年 ?(?P<m>\d\d?) ?月",
    rf"{_MONTH},? {_YEAR}",
)
AMOUNT = (
    r"(?:[$€£¥￥]|(?:usd|eur|gbp|rmb|cny|人民币) ?)?(?P<number>\d[\d,]{0,20}(?:\.\d{1,6})?)"
    r"(?: ?\(?(?P<scale>万|亿|千|(?:k|m|million|thousand)(?![a-z])))?"
    r"(?: ?\(?(?:元|美元|欧元|usd|eur|gbp|rmb|cny|dollars|euros|pounds))?\)?"
)
_SCALES = {"千": 3, "k": 3, "thousand": 3, "万": 4, "m": 6, "million": 6, "亿": 8}
_CURRENCIES = (r"\$|usd|dollars|美元", "€|eur|欧元", "£|gbp|pounds", "¥|rmb|cny|(?<![美欧])元")


class Date(NamedTuple):
    """A date as it stands in a text. A part that was left out is 0."""

    year: int
    month: int
    day: int
    start: int
    end: int

    def iso(self, year: int = 0) -> str:
        """The day as YYYY-MM-DD, in `year` if it names none. Empty if it is not a whole, real date."""
        try:
            return date(self.year or year, self.month, self.day).isoformat()
        except ValueError:
            return ""


def _number(text: str | None) -> int:
    if not text or text.isdigit():
        return int(text or 0)
    if text.isascii():
        return _MONTHS.index(text[:3].lower()) + 1
    digits = text.translate(str.maketrans("〇○零一二三四五六七八九", "000123456789"))
    tens, ten, ones = digits.replace("十十", "十").partition("十")
    return int(tens or 1) * 10 + int(ones.strip("十") or 0) if ten else int(digits)


def find_date(text: str) -> Date | None:
    """The first date in a text, which may lack its year or its day."""
    found = []
    for form in _FORMS if re.search(r"\d|月", text) else ():
        if match := re.search(form, text, re.IGNORECASE):
            year, month, day = (_number(match.groupdict().get(part)) for part in "ymd")
            if 1 <= month <= 12 and day <= 31:
                found.append(Date(year, month, day, *match.span()))
    return min(found, key=lambda d: (not (d.year and d.day), d.start), default=None)


def amount_of(text: str, *, whole: bool = False) -> Decimal | None:
    """The number that a folded text starts with, or is: 800000 for `80万元`. None for a date."""
    found = (re.fullmatch if whole else re.match)(f"(?P<minus>-)?{AMOUNT}", text)
    if not found or ((day := find_date(text)) and not day.start):
        return None
    number = Decimal((found["minus"] or "") + found["number"].replace(",", ""))
    return number.scaleb(_SCALES.get(found["scale"], 0))


def same_quantity(first: str, second: str) -> bool | None:
    """Whether two dates, or two amounts, can be the same. None if the values are not both of one kind."""
    first, second = fold(first), fold(second)
    a, b = find_date(first), find_date(second)
    if a and b and not a.start and not b.start:
        return all(x == y or not x or not y for x, y in zip(a[:3], b[:3], strict=True))
    amounts = [found for text in (first, second) if (found := re.fullmatch(AMOUNT, text))]
    if len(amounts) < 2 or not any(found["scale"] or "," in found[0] for found in amounts):
        return None
    sizes = {Decimal(m["number"].replace(",", "")).scaleb(_SCALES.get(m["scale"], 0)) for m in amounts}
    return len(sizes) == 1 and sum(bool(re.search(c, f"{first} {second}")) for c in _CURRENCIES) < 2

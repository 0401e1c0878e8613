"""The day or the span of days that a text names: 7月15日, April 2026, last week."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from vault_tool.model.days import find_date

Day = tuple[int, int, int]  # A year of 0 stands for any year.

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AGO = {"today": 0, "yesterday": 1, "今天": 0, "今日": 0, "昨天": 1, "昨日": 1, "前天": 2}
_MONTH_NAMES = "january|february|march|april|may|june|july|august|september|october|november|december"
_RELATIVE = (
    r"(?P<ago>\btoday\b|\byesterday\b|[今昨][天日]|(?<![之以提目])前天)"
    r"|(?:\b(?:last|past) |最近|过去|近)(?P<count>\d{1,4}) ?(?:days\b|天)"
    rf"|\blast (?P<weekday>{'|'.join(_WEEKDAYS)})\b"
    r"|(?P<which>\bthis |\blast |(?<![版成基脚文样])本|这个?|(?<![线加以晚早马网])上个?)"
    r"(?:(?P<week>week\b|周|星期|礼拜)(?P<number>[一二三四五六日天])?|month\b|月)"
)
_MONTH_ALONE = (
    r"(?<![\d.-])(?P<year>20\d\d)-(?P<month>0[1-9]|1[012])(?![\d.-])"
    rf"|(?<![\d.])(?P<han>1[012]|[1-9]) ?月份?|(?<=\bin )(?P<name>{_MONTH_NAMES})\b"
)


class Period(NamedTuple):
    """A span of days, with the place in the text that names it."""

    first: Day
    last: Day
    start: int
    end: int

    def order(self, other: "Period") -> int | None:
        """Whether `other` lies before (-1), within (0) or after (1) it. None if it only overlaps."""
        skip = 0 if self.first[0] and other.first[0] else 1
        first, last, begins, ends = (day[skip:] for day in (*self[:2], *other[:2]))
        if skip and first > last:  # It spans New Year.
            return 0 if begins >= first or ends <= last else None
        return -1 if ends < first else 1 if begins > last else 0 if first <= begins <= ends <= last else None

    def holds(self, day: str) -> bool:
        found = find_period(day)
        return found is not None and self.order(found) == 0

    def is_named_in(self, text: str) -> bool:
        """Whether a text has a date within it, in any spelling."""
        return any(map(self.holds, re.split(r"[\n。；，|]|(?<=\d)[到至~]|(?<=日)| to |[;.] ", text)))


def find_period(text: str, today: date | None = None) -> Period | None:
    """The first date or month in a text. Given `today`, also words such as "yesterday" and 上周."""
    if found := find_date(text):
        year, month, day, start, end = found
        return Period((year, month, day or 1), (year, month, day or 31), start, end)
    if alone := re.search(_MONTH_ALONE, text, re.IGNORECASE | re.ASCII):
        year, name = int(alone["year"] or 0), (alone["name"] or "").lower()
        month = _MONTH_NAMES.split("|").index(name) + 1 if name else int(alone["month"] or alone["han"])
        return Period((year, month, 1), (year, month, 31), *alone.span())
    if today and (words := re.search(_RELATIVE, text, re.IGNORECASE | re.ASCII)):
        first, last = _relative(words, today)
        return Period((first.year, first.month, first.day), (last.year, last.month, last.day), *words.span())
    return None


def _relative(words: re.Match[str], today: date) -> tuple[date, date]:
    if words["count"]:
        return today - timedelta(int(words["count"])), today
    if words["ago"]:
        return (day := today - timedelta(_DAYS_AGO[words["ago"].lower()])), day
    if words["weekday"]:
        back = (today.weekday() - _WEEKDAYS.index(words["weekday"].lower())) % 7 or 7
        return (day := today - timedelta(back)), day
    before = words["which"].lower().startswith(("last", "上"))
    if words["week"]:
        monday = today - timedelta(today.weekday() + 7 * before)
        if words["number"]:
            return (day := monday + timedelta(min("一二三四五六日天".index(words["number"]), 6))), day
        return monday, monday + timedelta(6)
    first = (today.replace(day=1) - timedelta(before)).replace(day=1)
    return first, (first + timedelta(31)).replace(day=1) - timedelta(1)

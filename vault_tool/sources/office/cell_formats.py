"""Shows a cell's value as its Excel number format does."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|上午/下午|a/p|e[+-]0+|y+|m+|d+|h+|s+|a{3,4}|.', re.I | re.S
)
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_HALF_DAY = ("am/pm", "a/p", "上午/下午")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_EPOCH = datetime(1899, 12, 30)

# Built-in formats that follow the reader's region, or that only East Asian versions have. A date whose
# order would depend on the reader is shown in ISO form.
REGIONAL = {
    14: "yyyy-mm-dd", 22: "yyyy-mm-dd h:mm", 30: "yyyy-mm-dd", 31: 'yyyy"年"m"月"d"日"',
    **dict.fromkeys((27, 36, 50, 52, 57), 'yyyy"年"m"月"'),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), 'm"月"d"日"'),
    **dict.fromkeys((32, 34, 55), 'h"时"mm"分"'),
    **dict.fromkeys((33, 35, 56), 'h"时"mm"分"ss"秒"'),
}  # fmt: skip


def shown(value: object, code: str, epoch: datetime = _EPOCH) -> str:
    """A value as text. Fractions and formats with conditions give the plain number."""
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float | date | time | timedelta):
        return "" if value is None else str(value)
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(re.sub(r"(?i)(s\]?)\.0+", r"\1", code)):  # Whole seconds only.
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    is_date = any(re.fullmatch(r"(?i)\[?(y+|m+|d+|h+|s+|aaa+)\]?", token) for token in sections[0])
    if not isinstance(value, int | float):
        return _date(_moment(value, epoch), sections[0], epoch) if is_date else str(value)
    if is_date and 0 <= value < 2_900_000:
        return _date(epoch + timedelta(days=value), sections[0], epoch)
    if is_date or "/" in sections[0] or re.search(r"\[[<>=]", code) or not Decimal(value).is_finite():
        return _general(value)
    if value < 0 and len(sections) > 1:
        # Red alone may mark a loss, and colour is lost here.
        text = _number(-value, sections[1])
        return f"-{text}" if text and text == _number(-value, sections[0]) else text
    tokens = sections[2] if value == 0 and len(sections) > 2 else sections[0]
    return "-" * (value < 0) + _number(abs(value), tokens)


def _general(number: float) -> str:
    return str(number) if isinstance(number, int) else f"{number:.15g}".upper()


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    if len(token) > 1 and token[0] in '"\\_*':
        return token.strip('"') if token[0] == '"' else token[1] if token[0] == "\\" else ""
    return token


def _number(number: float, tokens: list[str]) -> str:
    slots = [n for n, token in enumerate(tokens) if token in ("0", "#", "?")]
    if not slots:
        plain = (_general(number) if t.lower() in ("general", "@") else _literal(t) for t in tokens)
        return "".join(plain).strip()
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, decimals = [n for n in slots if n < point], [n for n in slots if n > point]
    if any(re.fullmatch(r"[eE][+-]0+", token) for token in tokens):
        return f"{number:.{len(decimals)}E}"
    commas = [n for n, token in enumerate(tokens) if token == ","]
    thousands = sum(1 for n in commas if n > slots[-1] or (whole and whole[-1] < n < point))
    exact = Decimal(_general(number)).scaleb(2 * tokens.count("%") - 3 * thousands)
    digits, _, fraction = f"{_EXACT.quantize(exact, Decimal(1).scaleb(-len(decimals))):f}".partition(".")
    digits = digits.lstrip("0").zfill(sum(tokens[n] == "0" for n in whole))
    fraction = fraction.rstrip("0").ljust(sum(tokens[n] == "0" for n in decimals), "0")
    parts = ["" if n in slots or n in commas else _literal(token) for n, token in enumerate(tokens)]
    if len(commas) > thousands:
        digits = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", digits)
    for n in reversed(whole[1:]):  # Filled from the right, since text may stand between the digits.
        parts[n], digits = digits[-1:], digits[:-1]
    for n, digit in zip(decimals, fraction, strict=False):
        parts[n] = digit
    if point < len(tokens) and not fraction:
        parts[point] = ""
    first = whole[0] if whole else point
    parts[first] = digits + parts[first]
    return "".join(parts).strip()


def _moment(value: date | time | timedelta, epoch: datetime) -> datetime:
    if isinstance(value, timedelta):
        return epoch + value
    if isinstance(value, time):
        return datetime.combine(epoch, value)
    return value if isinstance(value, datetime) else datetime.combine(value, time())


def _date(moment: datetime, tokens: list[str], epoch: datetime) -> str:
    moment = (moment + timedelta(milliseconds=500)).replace(microsecond=0)
    codes = [token.lower() for token in tokens]
    hour = (moment.hour - 1) % 12 + 1 if set(codes) & set(_HALF_DAY) else moment.hour
    day, month, weekday = (
        _DAYS[moment.weekday()],
        _MONTHS[moment.month - 1],
        "一二三四五六日"[moment.weekday()],
    )
    seconds, late = int((moment - epoch).total_seconds()), moment.hour >= 12
    numbers = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    words = {
        "y": f"{moment:%y}", "yy": f"{moment:%y}", "yyy": str(moment.year), "yyyy": str(moment.year),
        "e": str(moment.year), "mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": day[:3],
        "dddd": day, "aaa": weekday, "aaaa": f"星期{weekday}", "am/pm": "PM" if late else "AM",
        "a/p": "P" if late else "A", "上午/下午": "下午" if late else "上午",
    }  # fmt: skip
    units = [
        (n, found[1]) for n, code in enumerate(codes) if (found := re.match(r"\[?([ymdhs])\1*\]?$", code))
    ]
    parts = [words.get(code, _literal(token)) for code, token in zip(codes, tokens, strict=True)]
    for at, (n, unit) in enumerate(units):
        if codes[n][0] == "[":
            parts[n] = str(seconds // {"h": 3600, "m": 60}.get(unit, 1)).zfill(len(codes[n]) - 2)
        elif codes[n] not in words and unit in numbers:
            before, after = units[at - 1][1] if at else "", units[at + 1][1] if at + 1 < len(units) else ""
            is_minute = unit == "m" and (before == "h" or after == "s")
            parts[n] = str(moment.minute if is_minute else numbers[unit]).zfill(min(len(codes[n]), 2))
    return "".join(parts).strip()

"""Normalising case, dates, escapes and markup, so that texts can be compared."""

import re
import unicodedata
from functools import lru_cache

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_MONTH_NAME = "|".join(_MONTHS)
# 01/02/2024 is left as it is: nothing says which number is the month.
_DATES = (
    r"(?<![\d.])(?P<y>(?:19|20)\d\d)(?P<s>[-/.])(?P<m>\d\d?)(?P=s)(?P<d>\d\d?)(?!\d)",
    r"(?<!\d)(?P<y>\d{4}) ?年 ?(?P<m>\d\d?) ?月 ?(?P<d>\d\d?) ?[日号]?",
    rf"\b{_MONTH} {_DAY},? (?P<y>\d{{4}})(?!\d)",
    rf"(?<![\d.]){_DAY}[ -]{_MONTH},?[ -](?P<y>\d{{4}})(?!\d)",
    rf"(?<![\d.])(?P<y>\d{{4}})[ -]{_MONTH}[ -]{_DAY}(?!\d)",
)
_TOKEN = re.compile(
    r"(?:[<>=!~]=|[<>^~])(?= ?\d)|\d+(?:\.\d+)*|[^\W\d_\u3040-\u9fff]+(?:\+\+|#(?!\w))?|[^\W_]"
)


def fold(text: str) -> str:
    """Normalise a text's case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _iso(match: re.Match[str]) -> str:
    month = int(match["m"]) if match["m"].isdigit() else _MONTHS.index(match["m"][:3].lower()) + 1
    day = int(match["d"])
    return f"{match['y']}-{month:02}-{day:02}" if 1 <= month <= 12 and 1 <= day <= 31 else match[0]


@lru_cache(maxsize=4096)  # A quote is compared with each of its values, and again when it is verified.
def iso_dates(text: str) -> str:
    """The text with each unambiguous date as YYYY-MM-DD."""
    if re.search(r"(?:19|20)\d\d", text):
        for pattern in _DATES if re.search(_MONTH_NAME, text.lower()) else _DATES[:2]:
            text = re.sub(pattern, _iso, text, flags=re.IGNORECASE | re.ASCII)
    return text


def tokens(text: str) -> list[str]:
    """Split a text into words, whole versions, range signs and single Chinese characters."""
    return list(_tokens(text))


@lru_cache(maxsize=256)  # A quote is split for each way in which it may hold each of its values.
def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(iso_dates(fold(text))))


def unescaped(text: str) -> str:
    """Decode JSON, TOML, XML and HTML escapes."""
    if "\\" in text:
        text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), text)
        text = re.sub(r"\\[nrt]", " ", text)
    if "&" in text:
        import html

        text = html.unescape(text)
    return text


def unmarked(text: str) -> str:
    """Strip images, tags, link targets and emphasis from Markdown, reStructuredText or HTML."""
    if "[" in text:
        target = r"(?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\])"
        text = re.sub(rf"!\[[^\[\]]*+\]{target}?|\[\^[^\[\]]*+\]", "", text)
        text = re.sub(rf"\[([^\[\]]*+)\]{target}", lambda match: match[1], text)
    if "`" in text:
        code = r"(?=[:`])(?::[a-z]{1,12}:)?`([^`<]*+)(?:<[^<>`]*+>)?`_{0,2}"
        text = re.sub(code, lambda match: match[1].strip(), text)
    if "<" in text:
        text = re.sub(r"<(https?://[^<>\s]*+)>", r"\1", text)
        text = re.sub(r"<(?:br|/?p|/?div|/?h\d|/?td)\b[^<>]*+>", " ", text, flags=re.IGNORECASE)
        text = re.sub(r"</?[a-zA-Z][a-zA-Z0-9]*+(?:[\s/][^<>]*+)?>", "", text)
    if "*" in text or "_" in text or "`" in text:
        emphasis = r"\*\*|`|(?<![\w*])[*_]{1,2}(?=[^\s*_])|(?<=[^\s*_.])[*_]{1,2}(?![\w*])|(?<=\.)[*_]$"
        text = re.sub(rf"(?=[*_`])(?:{emphasis})", "", text)
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text) if "\\" in text else text

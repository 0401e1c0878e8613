"""Rejoining words and phrases that layout or markup has split, before they are tokenised.

Each pattern starts with a literal or runs only on Chinese text, since every source file passes through here.
"""

import re
from functools import cache

# Han and kana, in which a space or a line end divides nothing. As bytes, they are quick to compile and find.
_LETTER_IN_UTF8 = (0xE3, re.compile(rb"\xe3[\x81-\x83\x90-\xbf]"))
_LAST_HAN_LEAD = 0xE9  # The first byte of the last common Han characters.
_LETTER = r"[^\W\x00-\xff]"  # Only roughly, since their ranges would be a fiftieth of a search to compile.
_MARK = r"[*_=~`\[\]]"
# One space or one wrap, within marks of emphasis. A blank line, a bullet or a very short line does divide.
_BREAK = r"(?:(?<=.{5})[ \t]*+\r?\n[ \t>]*+|[ \u3000])?"
# What may stand between two letters of one run, and the characters that it is made of.
GAP_PATTERN = rf"{_MARK}{{0,6}}+{_BREAK}{_MARK}{{0,6}}+"
GAP_CHARACTERS = " \t\r\n\u3000>*_=~`[]"
# A break with its first character already matched, which lets the search skip from one of those to the next.
_REST_OF_BREAK = r"(?:(?<=.{5}[ \t])[ \t]*+\r?\n|(?<=.{5}\r)\n|(?<=.{5}\n))[ \t>]*+|(?<=[ \u3000])"
_BETWEEN_LETTERS = (
    rf"[ \t\r\n\u3000*_=~`\[\]](?<={_LETTER}(?s:.))"
    rf"(?:(?<={_MARK}){_MARK}{{0,5}}+{_BREAK}|{_REST_OF_BREAK}){_MARK}{{0,6}}+(?={_LETTER})"
)
_HEADING = re.compile(r"#(?<![^\n]#)#* .*")
_ADDRESS = re.compile(r"\]\(([^()\s]+)\)")
_INLINE_TAG = r"</?(?:[bisu]|em|strong|mark|del|ins|su[bp])>|</(?:span|font)>|<(?:span|font) [^<>\n]*>"
_LINE_END_HYPHEN = r"-(?<=[^\W\d_]{2}-) ?\r?\n[ \t>]*(?=[a-zß-ÿа-я]{2})"
_INNER_EMPHASIS = r"\*(?<!\*\*)(\*{0,2})([^\W\d_]{1,40})\*\1(?!\*)"
_LAST_WORD = re.compile(r"[^\W\d_]*\Z")
_FIRST_WORD = re.compile(r"[^\W\d_]{0,40}")
_compiled = cache(re.compile)  # The longer patterns wait for the first text that needs them.


def rejoin(text: str) -> tuple[str, str]:
    """Return the text as a reader takes it, and what was taken out of it and must still be found.

    That is the addresses of links, and the pieces of each joined word: `well-` and `known` may be two words.
    """
    text, removed = rejoin_words(text)
    return close_gaps(end_headings(text)) if has_letter(text) else text, removed


def rejoin_words(text: str) -> tuple[str, str]:
    """Do as `rejoin` does, but leave the gaps in Chinese and Japanese."""
    aside: list[str] = []

    def address(found: re.Match[str]) -> str:
        aside.append(found[1])
        return "]"

    def pieces(found: re.Match[str], inner: str) -> str:
        text, (start, end) = found.string, found.span()
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()) or has_letter(inner):
            return found[0]
        before = _LAST_WORD.findall(text[max(start - 40, 0) : start])[0]
        after = _FIRST_WORD.findall(text, end, end + 40)[0]
        if not (before or after) or has_letter(before + after):
            return found[0]
        aside.append(f"{before} {inner} {after}")
        return inner

    if "]" in text and "](" in text:
        text = _ADDRESS.sub(address, text)
    if "<" in text and "</" in text:
        aside += [tag for tag in _compiled(_INLINE_TAG).findall(text) if " " in tag]
        text = _compiled(_INLINE_TAG).sub("", text)
    if "-" in text and "\n" in text:
        text = _compiled(_LINE_END_HYPHEN).sub(lambda found: pieces(found, ""), text)
    if "*" in text:
        text = _compiled(_INNER_EMPHASIS).sub(lambda found: pieces(found, found[2]), text)
    if "\xad" in text:
        text = text.replace("\xad\n", "")
    return text, ". ".join(aside)


def end_headings(text: str) -> str:
    """Put a stop after each heading, so that its line end is no gap."""
    return _HEADING.sub(lambda heading: f"{heading[0]}.", text) if "#" in text else text


def close_gaps(text: str) -> str:
    """Take out the spaces, wraps and marks between Han or kana."""
    gaps: re.Pattern[str] = _compiled(_BETWEEN_LETTERS)
    return gaps.sub(_unless_unspaced, text)


def _unless_unspaced(gap: re.Match[str]) -> str:
    """A gap between two letters, or nothing if both are Han or kana."""
    before, after = gap.string[gap.start() - 1], gap.string[gap.end()]
    for letter in (before, after):
        if not ("\u3400" <= letter <= "\u9fff" or "\u3041" <= letter <= "\u30fa"):
            return gap[0]
    return ""


def has_letter(text: str) -> bool:
    """Whether a text has Han or kana."""
    return not text.isascii() and has_from(text, *_LETTER_IN_UTF8)


def has_from(text: str, lead: int, first: re.Pattern[bytes]) -> bool:
    """Whether a text has a character in a range that ends with Han.

    `lead` is the first byte of its first characters in UTF-8, and `first` matches those characters.
    """
    data = text.encode(errors="replace")  # One byte is found many times faster than a pattern.
    later = range(lead + 1, _LAST_HAN_LEAD + 1)
    return any(map(data.__contains__, later)) or (lead in data and first.search(data) is not None)

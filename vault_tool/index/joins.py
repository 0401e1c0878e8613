"""Rejoining words and phrases that layout or markup has split, before they are tokenised.

Each pattern starts with a literal or runs only on Chinese text, since every source file passes through here.
"""

import re
from functools import cache

# Han and kana, in which a space or a line end divides nothing. As bytes, they are quick to compile and find.
_LETTER_IN_UTF8 = re.compile(rb"[\xe3-\xe9](?:(?<!\xe3)|[\x81-\x83\x90-\xbf])")
_ASCII = bytes(range(128))
_LETTER = r"[^\W\x00-\xff]"  # Only roughly, since their ranges would be a fiftieth of a search to compile.
_MARK = r"[*_=~`\[\]]"
# One space or one wrap, within marks of emphasis. A blank line, a bullet or a very short line does divide.
_BREAK = r"(?:(?<=.{5})[ \t]*+\r?\n[ \t>]*+|[ \u3000])?"
# The same with its first character already matched, which lets the search skip from one of those to the next.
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
    aside: list[str] = []

    def address(found: re.Match[str]) -> str:
        aside.append(found[1])
        return "]"

    def pieces(found: re.Match[str], inner: str) -> str:
        text, (start, end) = found.string, found.span()
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()) or _has_letter(inner):
            return found[0]
        before = _LAST_WORD.findall(text[max(start - 40, 0) : start])[0]
        after = _FIRST_WORD.findall(text, end, end + 40)[0]
        if not (before or after) or _has_letter(before + after):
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
    if _has_letter(text):
        text = _HEADING.sub(r"\g<0>.", text) if "#" in text else text
        text = _compiled(_BETWEEN_LETTERS).sub(_unless_unspaced, text)
    return text, ". ".join(aside)


def _unless_unspaced(gap: re.Match[str]) -> str:
    """A gap between two letters, or nothing if both are Han or kana."""
    before, after = gap.string[gap.start() - 1], gap.string[gap.end()]
    for letter in (before, after):
        if not ("\u3400" <= letter <= "\u9fff" or "\u3041" <= letter <= "\u30fa"):
            return gap[0]
    return ""


def beyond_ascii(text: str) -> bytes:
    """A text's other characters, in UTF-8. Dropping the rest is far quicker than searching through it."""
    return text.encode(errors="replace").translate(None, _ASCII)


def _has_letter(text: str) -> bool:
    return not text.isascii() and _LETTER_IN_UTF8.search(beyond_ascii(text)) is not None

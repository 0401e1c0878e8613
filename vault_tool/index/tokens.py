"""Text as the index holds it: folded, stemmed tokens with one space between them.

Scripts that are written without spaces get a token for each character, and `GAP` after each run. Their
words are then searched as phrases, which needs no dictionary and half the index that pairs would.
Notes and queries go through the same function. Its main loops run in C, over tables that fill with use.
"""

import re
import threading
import unicodedata
from bisect import bisect_right
from functools import lru_cache

import Stemmer

from vault_tool.index.hanzi import simplified
from vault_tool.index.joins import close_gaps, end_headings, has_from, has_letter, rejoin, rejoin_words

GAP = "_"
NAME_END = "|"
TOKEN_CHARACTERS = "_+#"  # Beside letters and digits, for SQLite's `ascii` tokenizer.
_OPEN, _CLOSE, _ASIDE = "\x01", "\x02", "\x03"
_MAX_CACHED = 100_000
_LONGEST_CACHED = 40  # Bytes. What is longer is seldom met again.
_LONGEST_STEMMED = 64
_LONGEST_BY_SENTENCES = 1200  # Characters: more than a query or a passage has.

# Where ranges start and stop: Thai and Lao, Burmese, Khmer, kana, Han, Hangul (whose particles are joined to
# the word), and rarer Han.
_UNSPACED = (
    0xE00, 0xF00, 0x1000, 0x10A0, 0x1780, 0x1800, 0x3005, 0x3100, 0x3400, 0xA000, 0xAC00, 0xD7A4,
    0xF900, 0xFB00, 0x20000, 0x323B0,
)  # fmt: skip

# Letters that Unicode does not take apart, as they are typed on a keyboard that lacks them.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øłđðħŧıØŁĐÐĦŦىیکةٱ", "olddhtiOLDDHTييكها", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th", "Æ": "Ae", "Œ": "Oe", "Þ": "Th", "ـ": ""}
)
# Marks that writers may leave out: accents, the vowels of Hebrew, Arabic and Syriac, and variation selectors.
# The vowel signs of Indian scripts and Thai are letters, and stay.
_OPTIONAL_MARK = (
    r"[\u0300-\u074a\u08d3-\u08ff\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe2f\U000e0100-\U000e01ef]"
)
_HAN_IN_UTF8 = (0xE4, re.compile(rb"\xe4[\xb8-\xbf]"))  # As characters, it is slow to compile.
_WORD = re.compile(r"[A-Za-z](?:\+\+|#)(?![A-Za-z])|\A[vV](?=[0-9]+\Z)|[^+#]+")
_CAMEL_CASE = re.compile(
    r"(?=[A-Z0-9])(?:(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{2})(?=[0-9]))"
)
_HASH = re.compile(r"[0-9a-f]{7,}")  # Its letters are no words: a commit db7a053 is not about a `db`.
_SCHEME = rb"https?://(?=\w)"  # Every link has one, which would bury the texts that speak of HTTPS.
_PUNCTUATION = bytes(
    code if code > 127 or chr(code).isalnum() or chr(code) in "+#" else 32 for code in range(256)
)


def is_unspaced(token: str) -> bool:
    return len(token) == 1 and bisect_right(_UNSPACED, ord(token)) % 2 == 1


def has_chinese(text: str) -> bool:
    return not text.isascii() and has_from(text, *_HAN_IN_UTF8)


def is_symbol(token: str) -> bool:
    """Whether a token is a sign or an emoji. Those of ASCII and those that draw boxes are punctuation."""
    return (
        len(token) == 1
        and (unicodedata.category(token) in ("So", "Sc", "Sm") or token in "§¶†‡※‰‼⁉")
        and not (token.isascii() or "\u2500" <= token <= "\u259f" or token in "＋＜＝＞｜～＄\ufffc\ufffd")
    )


def _fold(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":  # Invisible, like a soft hyphen or a joiner.
        return ""
    if category[0] not in "LNM":
        return character if character in "+#" else " "
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if is_unspaced(character):
        return f"{_OPEN}{simplified(character)}{_CLOSE}"
    parts = unicodedata.normalize("NFD", character)
    kept = (
        part for part in parts if unicodedata.category(part)[0] != "M" or not re.match(_OPTIONAL_MARK, part)
    )
    return "".join(kept).translate(_PLAIN_LETTERS)


class _Characters(dict[int, str]):
    """A `str.translate` table that folds each character on first use."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if 0x4E00 <= code <= 0x9FFF:  # A Chinese text brings a thousand of these.
            folded = f"{_OPEN}{simplified(character)}{_CLOSE}"
        elif is_symbol(character):  # Even ™, which must not become letters that join the word before it.
            folded = f" {_ASIDE}{character.replace('￥', '¥')} "
        elif unicodedata.category(character)[0] == "S" and character != "＋":
            folded = _fold(character)
        else:
            folded = "".join(map(_fold, unicodedata.normalize("NFKC", character)))
        self[code] = folded
        return folded


class _Chunks(dict[bytes, str]):
    """The tokens of a stretch of text between ASCII spaces and punctuation: a word, or a Chinese sentence."""

    def __init__(self) -> None:
        self._characters = _Characters()
        self._stemmer = Stemmer.Stemmer("english", 0)
        self._lock = threading.Lock()  # A stemmer serves one thread at a time.
        self._stem_of_part = lru_cache(_MAX_CACHED)(self._stem)  # Identifiers share few parts.

    def __missing__(self, raw: bytes) -> str:
        chunk = raw.decode(errors="replace")
        if raw.isdigit():
            tokens = chunk
        elif raw.isalpha() and (raw[1:].islower() or raw.isupper()):  # An ordinary word.
            tokens = self._stem(chunk)
        else:
            tokens = self._word(chunk) if raw.isascii() else self._mixed(chunk)
        if len(raw) <= _LONGEST_CACHED:
            if len(self) > _MAX_CACHED:
                self.clear()
            self[raw] = tokens
        return tokens

    def _mixed(self, chunk: str) -> str:
        tokens: list[str] = []
        for piece in chunk.translate(self._characters).replace(_CLOSE + _OPEN, " ").split(_OPEN):
            run, _, rest = piece.rpartition(_CLOSE)
            if run:
                tokens += (run, GAP)
            for word in rest.split():
                if word[0] == _ASIDE:  # A symbol, which a phrase passes over.
                    tokens.append(f"{_ASIDE} {word[1]}{_ASIDE}")
                else:
                    tokens.append(self[word.encode()] if word.isascii() else self._word(word))
        return " ".join(filter(None, tokens))

    def _word(self, text: str) -> str:
        tokens: list[str] = []
        aside: list[str] = []
        is_whole = text.isalpha() or (text.isalnum() and text[0] not in "vV")
        for word in [text] if is_whole else _WORD.findall(text):
            tokens.append(self._stem(word))
            plain = word.isalpha() and word[1:].islower()
            if not plain and len(word) <= _LONGEST_STEMMED and len(parts := _CAMEL_CASE.split(word)) > 1:
                aside += () if _HASH.fullmatch(word) else map(self._stem_of_part, parts)
        return " ".join(tokens) + (f"{_ASIDE} {' '.join(aside)}{_ASIDE}" if aside else "")

    def _stem(self, word: str) -> str:
        word = word.casefold()
        with self._lock:
            return str(self._stemmer.stemWord(word)) if len(word) <= _LONGEST_STEMMED else word


_CHUNKS = _Chunks()


def split_tokens(text: str) -> tuple[str, str]:
    """Return a text's tokens and, separately, its symbols and the parts of its words (`getUser`, `utf8`)."""
    text = _composed(text)
    if text.isalnum():
        return _split(text)
    text, removed = rejoin_words(text)
    tokens, aside = _split_unspaced(end_headings(text)) if has_letter(text) else _split(text)
    if removed:
        more, parts = _split(removed)
        aside += f" {more}{parts}" if more else parts
    return tokens, aside


def _composed(text: str) -> str:
    # NFKC is slow on long text, and only half-width kana need it across characters.
    return unicodedata.normalize("NFKC" if "ﾞ" in text or "ﾟ" in text else "NFC", text)


def _chunks_of(text: str) -> list[bytes]:
    raw = text.encode(errors="replace")
    if ":" in text and "://" in text:  # One character is found many times faster than three.
        raw = re.sub(_SCHEME, b" ", raw)
    return raw.translate(_PUNCTUATION).split()


def _split(text: str) -> tuple[str, str]:
    joined = " ".join(filter(None, map(_CHUNKS.__getitem__, _chunks_of(text))))
    pieces = joined.replace(f" {_ASIDE}", _ASIDE).split(_ASIDE)
    return "".join(pieces[::2]).lstrip(), "".join(pieces[1::2])


def _split_unspaced(text: str) -> tuple[str, str]:
    if len(text) <= _LONGEST_BY_SENTENCES:
        return _split(close_gaps(text))
    from vault_tool.index.runs import put_runs, take_runs  # A search does not need it.

    rest, runs = take_runs(text)
    tokens, aside = _split(rest)
    return put_runs(tokens, runs), aside


def tokens_of(text: str) -> str:
    """Tokenise a text into one string for the index.

    With a space at each end, so that ` term ` is found by plain string search.

    The parts of identifiers come last, where they cannot break a phrase.
    """
    tokens, aside = split_tokens(text) if text else ("", "")
    return f" {tokens}{aside} " if tokens else f"{aside} " if aside else ""


def distinct_tokens(text: str) -> str:
    """The tokens of each distinct word or run of a text, in no order, for an index with no positions."""
    # Layout may have split a word. One character is found many times faster than two.
    if not text.isascii() or ("-" in text and "-\n" in text) or ("*" in text and "**" in text):
        text = " ".join(rejoin(_composed(text)))
    # Two spaces, so that tokens which chance has put side by side are not taken for neighbours.
    return "  ".join(map(_CHUNKS.__getitem__, set(_chunks_of(text))))


def phrase_of(text: str) -> str:
    return split_tokens(text)[0].removesuffix(f" {GAP}")


def name_tokens(names: list[str]) -> str:
    """Each name's tokens, ended by `NAME_END`, which SQLite takes for a space. Then their parts."""
    split = dict.fromkeys(map(split_tokens, dict.fromkeys(names)))
    whole = dict.fromkeys(f" {tokens} {NAME_END}" for tokens, _ in split if tokens)
    return "".join(whole) + "".join(aside for _, aside in split) + " "


def tokens_by_line(text: str) -> list[str]:
    """Tokenise each line. A word that a hyphen divides counts for the line on which it starts."""
    lines = text.split("\n")
    return [
        line
        and tokens_of(f"{line}\n{following.lstrip('> ').partition(' ')[0]}" if line.endswith("-") else line)
        for line, following in zip(lines, [*lines[1:], ""], strict=True)
    ]


def name_key(name: str) -> str:
    """Normalise a name's case, width and spacing for comparison."""
    key = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return key.encode(errors="replace").decode()  # An argument may hold bytes that are not UTF-8.

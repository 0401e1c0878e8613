"""Text as the index holds it: folded, stemmed tokens with one space between them.

Scripts that are written without spaces get a token for each character, and `GAP` after each run. Their
words are then searched as phrases, which needs no dictionary and half the index that pairs would.
Notes and queries go through the same function. Its main loops run in C, over tables that fill with use.
"""

import re
import threading
import unicodedata
from bisect import bisect_right

import Stemmer

from vault_tool.index.hanzi import simplified

GAP = "_"
NAME_END = "|"
TOKEN_CHARACTERS = "_+#"  # Beside letters and digits, for SQLite's `ascii` tokenizer.
_OPEN, _CLOSE, _ASIDE = "\x01", "\x02", "\x03"
_MAX_CACHED = 100_000
_LONGEST_CACHED = 24  # Bytes. What is longer is seldom met again.
_LONGEST_STEMMED = 64

# Where ranges start and stop: Thai and Lao, Burmese, Khmer, kana, Han, Hangul (whose particles are joined to
# the word), and rarer Han.
_UNSPACED = (
    0xE00, 0xF00, 0x1000, 0x10A0, 0x1780, 0x1800, 0x3005, 0x3100, 0x3400, 0xA000, 0xAC00, 0xD7A4,
    0xF900, 0xFB00, 0x20000, 0x323B0,
)  # fmt: skip

_HAN = re.compile(r"[\u4e00-\u9fff]")
_WORD = re.compile(r"[A-Za-z](?:\+\+|#)(?![A-Za-z])|\A[vV](?=[0-9]+\Z)|[^+#]+")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{2})(?=[0-9])")
_PUNCTUATION = bytes(
    code if code > 127 or chr(code).isalnum() or chr(code) in "+#" else 32 for code in range(256)
)


def is_unspaced(token: str) -> bool:
    return len(token) == 1 and bisect_right(_UNSPACED, ord(token)) % 2 == 1


def has_chinese(text: str) -> bool:
    return not text.isascii() and bool(_HAN.search(text))


def _fold(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] not in "LNM":
        return character if character in "+#" else "" if character == "\xad" else " "
    if is_unspaced(character):
        return f"{_OPEN}{simplified(character)}{_CLOSE}"
    parts = unicodedata.normalize("NFD", character)
    return "".join(
        part for part in parts if not ("\u0300" <= part <= "\u036f" or "\ufe00" <= part <= "\ufe0f")
    )


class _Characters(dict[int, str]):
    """A `str.translate` table that folds each character on first use."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        # A sign such as ™ must not become letters that join the word before it.
        if unicodedata.category(character)[0] != "S" or character == "＋":
            character = unicodedata.normalize("NFKC", character)
        folded = self[code] = "".join(map(_fold, character))
        return folded


class _Chunks(dict[bytes, str]):
    """The tokens of a stretch of text between ASCII spaces and punctuation: a word, or a Chinese sentence."""

    def __init__(self) -> None:
        self._characters = _Characters()
        self._stemmer = Stemmer.Stemmer("english", 0)
        self._lock = threading.Lock()  # A stemmer serves one thread at a time.

    def __missing__(self, raw: bytes) -> str:
        chunk = raw.decode(errors="replace")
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
                tokens.append(self[word.encode()] if word.isascii() else self._word(word))
        return " ".join(filter(None, tokens))

    def _word(self, text: str) -> str:
        tokens: list[str] = []
        aside: list[str] = []
        for word in [text] if text.isalpha() else _WORD.findall(text):
            tokens.append(self._stem(word))
            plain = word.isalpha() and word[1:].islower()
            if not plain and len(word) <= _LONGEST_STEMMED and len(parts := _CAMEL_CASE.split(word)) > 1:
                aside += map(self._stem, parts)
        return " ".join(tokens) + (f"{_ASIDE} {' '.join(aside)}{_ASIDE}" if aside else "")

    def _stem(self, word: str) -> str:
        word = word.casefold()
        with self._lock:
            return str(self._stemmer.stemWord(word)) if len(word) <= _LONGEST_STEMMED else word


_CHUNKS = _Chunks()


def split_tokens(text: str) -> tuple[str, str]:
    """Return a text's tokens and, separately, the parts of its identifiers (`getUser`, `utf8`)."""
    # NFKC is slow on long text, and only half-width kana need it across characters.
    text = unicodedata.normalize("NFKC" if "ﾞ" in text or "ﾟ" in text else "NFC", text)
    chunks = text.encode(errors="replace").translate(_PUNCTUATION).split()
    pieces = " ".join(filter(None, map(_CHUNKS.__getitem__, chunks))).split(_ASIDE)
    return "".join(pieces[::2]), "".join(pieces[1::2])


def tokens_of(text: str) -> str:
    """Tokenise a text into one string for the index.

    With a space at each end, so that ` term ` is found by plain string search.

    The parts of identifiers come last, where they cannot break a phrase.
    """
    tokens, aside = split_tokens(text) if text else ("", "")
    return f" {tokens}{aside} " if tokens else ""


def phrase_of(text: str) -> str:
    return split_tokens(text)[0].removesuffix(f" {GAP}")


def name_tokens(names: list[str]) -> str:
    """Each name's tokens, ended by `NAME_END`, which SQLite takes for a space. Then their parts."""
    split = dict(map(split_tokens, names))
    return "".join(f" {tokens} {NAME_END}" for tokens in split if tokens) + "".join(split.values()) + " "


def tokens_by_line(text: str) -> list[str]:
    return [tokens_of(line) for line in text.split("\n")]


def name_key(name: str) -> str:
    """Normalise a name's case, width and spacing for comparison."""
    key = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return key.encode(errors="replace").decode()  # An argument may hold bytes that are not UTF-8.

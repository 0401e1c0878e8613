"""Bytes to text."""

import re

from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg

_BINARY = re.compile(r"[\x00-\x06]")
# Among all encodings, a short file is anyone's guess.
_ENCODINGS = ["utf-16", "gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949", "cp1252", "cp1251"]
# Where a few characters fit many of them, Chinese or English wins.
_HEAD_START = {"gb18030": 0.02, "cp1252": 0.02}
# A long run of ASCII would drown a few Chinese words. It is cut in pairs, which keeps UTF-16 whole.
_PLAIN_RUN = re.compile(rb"([\t-\r -~]{8})(?:[\t-\r -~]{2})+(?=[\t-\r -~]{8})")


def decode(content: bytes) -> str:
    """The text, with "\\n" newlines and no byte order mark. Raises ValueError for what is not text."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        text = _legacy(content)
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _legacy(content: bytes) -> str:
    from chardet import detect_all  # Its models take 0.1 s to load.

    lenient = content.decode(errors="replace")
    if len(re.findall("[^\x00-\x7f]", lenient)) > 10 * lenient.count("\ufffd"):
        raise ValueError(msg("it is UTF-8 with damaged characters"))  # Any other reading would be nonsense.

    sample = _PLAIN_RUN.sub(rb"\1", content.replace(b"\x1b", b" "))  # A terminal's colours look binary.
    guesses = detect_all(
        sample,
        ignore_threshold=True,
        include_encodings=_ENCODINGS,
        compat_names=False,
        no_match_encoding=None,
    )
    best = max(guesses, key=lambda guess: guess["confidence"] + _HEAD_START.get(guess["encoding"] or "", 0))
    try:
        return content.decode(best["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise ValueError(msg("it is not text in a known encoding")) from None


def decode_file(content: bytes) -> str:
    """The text of a file that a user gave. Raises BadInput, with the reason, for what is not text."""
    try:
        text = decode(content)
    except ValueError as error:
        raise BadInput(msg("{error}; save it as UTF-8", error=error)) from None
    text, dropped = _BINARY.subn("", text)  # Fixed-width exports leave a stray NUL here and there.
    if dropped > max(2, len(text) // 100):
        raise BadInput(msg("it holds binary data"))
    return text

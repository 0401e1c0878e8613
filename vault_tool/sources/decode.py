"""Bytes to text."""

import re

from vault_tool.model.errors import BadInput

_BINARY = re.compile(r"[\x00-\x06]")
# What English and Chinese files are saved in. Among all encodings, a short file is anyone's guess.
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "gb2312", "big5", "cp1252"]


def decode(content: bytes) -> str:
    """The text, with "\\n" newlines and no byte order mark. Raises ValueError for what is not text."""
    from charset_normalizer import from_bytes

    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False)
    fitting = {encoding: match for match in matches for encoding in match.could_be_from_charset}
    # Little else is valid UTF-8 or GB2312, which says more than the statistics of a few characters.
    best = fitting.get("utf_8") or (fitting.get("gb18030") if "gb2312" in fitting else None) or matches.best()
    if best is None:
        raise ValueError("it is not text in a known encoding")
    return str(best).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def decode_file(content: bytes) -> str:
    """The text of a file that a user gave. Raises BadInput, with the reason, for what is not text."""
    try:
        text = decode(content)
    except ValueError as error:
        raise BadInput(f"{error}; save it as UTF-8") from None
    text, dropped = _BINARY.subn("", text)  # Fixed-width exports leave a stray NUL here and there.
    if dropped > max(2, len(text) // 100):
        raise BadInput("it holds binary data")
    return text

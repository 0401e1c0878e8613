"""Bytes to text."""


def decode(content: bytes) -> str:
    """The text in whichever encoding it was saved, with "\\n" newlines. Raises ValueError for binary data."""
    from charset_normalizer import from_bytes

    # The encodings that English and Chinese files are saved in. Among all, a short file is anyone's guess.
    best = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if best is None:
        raise ValueError("it is not text in a known encoding")
    return str(best).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


_ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]

"""Content hashes. They are stored in vaults, so their form never changes."""

import hashlib


def version_of(content: bytes) -> str:
    """Hash a file's content to 16 hexadecimal digits."""
    return hashlib.sha256(content).hexdigest()[:16]


def digest(*parts: object, length: int = 16) -> str:
    """Hash the `str` of each part. Changing a part's `repr` changes the ids stored in vaults."""
    joined = "\x1f".join(map(str, parts))
    return hashlib.sha256(joined.encode("utf-8", "backslashreplace")).hexdigest()[:length]

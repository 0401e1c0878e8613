"""File names and id parts made from titles."""

import re
import unicodedata

from vault_tool.model.digests import digest

MAX_STEM_BYTES = 120
MAX_SLUG_BYTES = 80

_DEVICE = re.compile(r"(?:con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³])(?= *(?:\.|\Z))", re.I)
_UNSAFE = re.compile(
    r"""[#^\[\]*?"<>`${}%:\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"""
)
_SHARP = re.compile(r"(?<=[A-Za-z])#(?!\w)")


def file_stem(title: str) -> str:
    """A name that works on Linux, macOS and Windows and inside a wikilink. Titles can share one."""
    name = re.sub(r"[/\\|]", "-", _SHARP.sub(" Sharp", unicodedata.normalize("NFC", title)))
    name = " ".join(_UNSAFE.sub(" ", name).split())
    name = re.sub(r"\A\.(?=NET\b)", "dot", name).lstrip(". -").rstrip(". ")
    # A link drops one `.md`, so a stem that ends in another could not be linked to.
    name = re.sub(r"\.(?=md\Z)", "-", name, flags=re.I)
    if device := _DEVICE.match(name):
        name = f"{device[0]}_{name[device.end() :]}"
    return _capped(name, MAX_STEM_BYTES, title) or "untitled"


def slug(text: str) -> str:
    """Lower-case words of any script, joined by hyphens."""
    name = _SHARP.sub(" sharp", unicodedata.normalize("NFKC", text)).lower()
    name = re.sub(r"(?<=[\w+])\+(?!\w)", " plus ", name)
    words = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in name).split()
    return _capped("-".join(words), MAX_SLUG_BYTES, name) or digest(text, length=6)


def _capped(name: str, limit: int, whole: str) -> str:
    """Shorten a name that is too long. A digest keeps apart long names that start alike."""
    data = name.encode()
    if len(data) <= limit:
        return name
    return data[: limit - 7].decode(errors="ignore").rstrip(". -") + "-" + digest(whole, length=6)

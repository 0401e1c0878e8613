"""Which file a link means, as Obsidian decides it, without guessing between equals."""

import posixpath
import unicodedata
from collections.abc import Iterable
from functools import lru_cache


def _fold(path: str) -> str:
    folded = path.lower() if path.isascii() else _nfc(_nfc(path).casefold())
    return folded.removesuffix(".md")


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


@lru_cache(maxsize=4096)
def link_key(target_or_path: str) -> str:
    """The key that a link shares with every file it could mean."""
    return _fold(target_or_path.strip().rpartition("/")[2])


def resolve(target: str, source_path: str, candidates: Iterable[str]) -> list[str]:
    """The paths that a link may mean, best first: none when broken, several only when ambiguous."""
    target = target.strip()
    if not target:
        return [source_path]
    folded = [(path, _fold(path)) for path in candidates]
    for place in _places(target, source_path):
        wanted = _fold(place)
        if same := [path for path, key in folded if key == wanted]:
            return _best(same, place)
    if target.startswith(("/", "./", "../")):
        return []
    suffix = "/" + _fold(target)
    return _best([path for path, key in folded if key.endswith(suffix)], target)


def _places(target: str, source_path: str) -> list[str]:
    if target.startswith("/"):
        return [posixpath.normpath(target.lstrip("/"))]
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(source_path), target))
    return [beside] if target.startswith(("./", "../")) else [target, beside]


def _best(paths: list[str], written: str) -> list[str]:
    """Choose among paths that a link matches.

    In one folder, the file spelled as written beats its twins (`note.md`, `Note.md`, `note`).
    """
    if len(paths) > 1 and len({_fold(path) for path in paths}) == 1:
        for spelling in (f"/{written}.md", f"/{written}"):
            if exact := [path for path in paths if f"/{path}".endswith(spelling)]:
                return exact
    return sorted(set(paths), key=lambda path: (path.count("/"), path))

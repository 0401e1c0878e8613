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


def resolve(target: str, source_path: str, candidates: Iterable[str], kind: str = "wiki") -> list[str]:
    """The paths that a link may mean, best first: none when broken, several only when ambiguous."""
    target = target.strip()
    if not target:
        return [source_path]
    folded = [(path, _fold(path)) for path in candidates]
    for place in places_for(target, source_path, kind):
        wanted = _fold(place)
        if same := [path for path, key in folded if key == wanted]:
            return _best(same, place)
    if kind == "path" or target.startswith(("/", "./", "../")):
        return []
    suffix = "/" + _fold(target)
    return _best([path for path, key in folded if key.endswith(suffix)], target)


def places_for(target: str, source_path: str, kind: str) -> list[str]:
    """The paths that a target spells out, likeliest first.

    A wikilink starts at the root, as in Obsidian. An address starts beside its note, as on GitHub.
    """
    if kind == "path" or target.startswith("/"):
        return [posixpath.normpath(target.lstrip("/"))]
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(source_path), target))
    if target.startswith(("./", "../")):
        return [beside]
    return [target, beside] if kind == "wiki" else [beside, posixpath.normpath(target)]


def _best(paths: list[str], written: str) -> list[str]:
    """Choose among paths that a link matches.

    In one folder, the file spelled as written beats its twins (`note.md`, `Note.md`, `note`).
    """
    if len(paths) > 1 and len({_fold(path) for path in paths}) == 1:
        for spelling in (f"/{written}.md", f"/{written}"):
            if exact := [path for path in paths if f"/{path}".endswith(spelling)]:
                return exact
    return sorted(set(paths), key=lambda path: (path.count("/"), path))

"""Where a note's links lead on this site."""

import functools
import re
from urllib.parse import unquote

from flask import url_for

from vault_tool.index.cache import Cache
from vault_tool.index.walk import is_note
from vault_tool.markdown.links import Link
from vault_tool.web.sanitize import anchor_of

IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".svg")
SOUNDS = (".mp3", ".m4a", ".wav", ".ogg", ".flac")
VIDEOS = (".mp4", ".mov", ".webm")
_ELSEWHERE = re.compile(r"https?://|mailto:", re.IGNORECASE)


def name_of(link: Link) -> str:
    """The text that a wikilink shows. An embed's size is no name."""
    label = sized(link.label)[0] if link.embed else link.label
    return label or " › ".join(filter(None, [link.target, *link.anchor.split("#")]))


def sized(label: str) -> tuple[str, str]:
    """Part an embed's label, such as `A cup|300x200`, into its text and its width."""
    text, _, last = label.rpartition("|")
    size = re.fullmatch(r"([0-9]{1,5})(?: ?x ?[0-9]+)?", last.strip())
    return (text.rstrip("\\ "), size[1]) if size else (label, "")


class NoteLinks:
    """Resolves the links of one note."""

    def __init__(self, cache: Cache, path: str) -> None:
        self._path = path
        self.resolve = functools.cache(
            lambda target, kind="wiki": next(iter(cache.resolve(target, path, kind)), "") if target else path
        )
        self._made: set[str] = set()
        self._quotes = url_for("sources.quote", path=path).partition("?")[0] + "?"

    def made(self, address: str) -> str:
        """Let one of our own addresses pass the sanitiser as it is."""
        self._made.add(address)
        return address

    def tag(self, name: str) -> str:
        return self.made(url_for("finding.listing", tag=name))

    def address_of(self, target: str, anchor: str, kind: str = "wiki") -> str:
        path = self.resolve(target, kind)
        if path and not is_note(path):
            return self.made(url_for("reading.attachment", path=path))
        place = anchor.rpartition("#")[2].strip()
        fragment = anchor_of(re.sub(r"\A\^", "block ", place)) if place else None
        if not path:  # The note may be newer than the cache.
            return self.made(url_for("reading.follow", target=target, source=self._path, _anchor=fragment))
        return self.made(url_for("reading.page", path=path, _anchor=fragment))

    def address(self, written: str) -> str | None:
        if written in self._made or written.startswith(self._quotes) or _ELSEWHERE.match(written):
            return written
        if written.startswith("//"):
            return f"https:{written}"
        target, _, anchor = written.partition("#")
        return self.address_of(unquote(target), unquote(anchor), "markdown")

    def image(self, written: str) -> str | None:
        if written in self._made:
            return written
        path = self.resolve(unquote(written.partition("#")[0]), "markdown")
        return url_for("reading.attachment", path=path) if path.lower().endswith(IMAGES) else None

"""Where the vault's links lead, and which of them lead nowhere."""

import functools
import os
from collections.abc import Iterator

from vault_tool.index.cache import Cache, StoredLink
from vault_tool.index.walk import is_note
from vault_tool.markdown.anchors import Anchors
from vault_tool.markdown.resolve import link_key, places_for, resolve


class LinkCheck:
    """Follows links in one state of the vault."""

    def __init__(self, cache: Cache) -> None:
        self._cache, self._vault_dir = cache, cache.vault_dir
        self._system = f"{cache.vault_dir.layout.system}/"
        self._paths_for = functools.cache(cache.paths_for)
        self._anchors = functools.cache(self._read_anchors)

    def counts(self, link: StoredLink) -> bool:
        """Whether a link is checked: not one to a source, in `_system/`, or with a template's placeholder."""
        placeholder = "{{" in link.target or "<%" in link.target
        return link.kind != "file" and not link.source.startswith(self._system) and not placeholder

    def all(self) -> Iterator[tuple[StoredLink, list[str]]]:
        """Each link that is checked, with the paths that it may mean."""
        return ((link, self.targets(link)) for link in self._cache.all_links() if self.counts(link))

    def targets(self, link: StoredLink) -> list[str]:
        """The paths that a link may mean: none when it is broken, several when it is ambiguous."""
        found = resolve(link.target, link.source, self._paths_for(link_key(link.target)), link.kind)
        if found or link.kind == "wiki":
            return found
        # Folders and hidden files are not indexed, but an address can name them.
        inside = (p for p in places_for(link.target, link.source, link.kind) if p.split("/")[0] != "..")
        return [place for place in inside if os.path.exists(f"{self._vault_dir.root}/{place}")][:1]

    def lacks_anchor(self, link: StoredLink, found: list[str]) -> bool:
        """Whether a link finds its note, but not the heading or block that it names."""
        if not link.anchor or len(found) != 1 or not is_note(found[0]) or "{{" in link.anchor:
            return False
        anchors = self._anchors(found[0])
        return anchors is not None and link.anchor not in anchors

    def _read_anchors(self, path: str) -> Anchors | None:
        if self._cache.exclusions.hides(path) or not self._cache.entry(path):
            return None
        return Anchors((self._vault_dir.read(path) or b"").decode("utf-8-sig", "replace"))

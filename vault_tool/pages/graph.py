"""Backlinks, broken links and orphans."""

import re
from collections import defaultdict
from dataclasses import dataclass

from vault_tool.index.cache import Cache
from vault_tool.index.link_check import LinkCheck
from vault_tool.markdown.resolve import link_key
from vault_tool.model import memory

_ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|m4a|wav|ogg|flac|mov|mkv|webm|base|canvas|docx?|xlsx?|pptx?|zip)\Z",
    re.I,
)


@dataclass(frozen=True)
class Backlink:
    path: str
    line: int


@dataclass(frozen=True)
class FaultyLink:
    """A link that leads to no file, or to several."""

    path: str
    line: int
    target: str
    candidates: tuple[str, ...]  # None when it is broken; several when it is ambiguous.


@dataclass(frozen=True)
class MissingTarget:
    """The broken links that one new file, or one correction, would mend."""

    target: str
    attachment: bool
    links: int
    paths: tuple[str, ...]  # The files that hold them.
    meant: str  # The one file with this title, alias or name in another folder; otherwise empty.


@dataclass(frozen=True)
class LinkReport:
    broken: list[FaultyLink]
    ambiguous: list[FaultyLink]
    orphans: list[str]
    missing_anchors: list[FaultyLink]  # The note is there, as the one candidate; its heading or block is not.
    missing_targets: list[MissingTarget]  # `broken` by target, the most linked first.


def _is_authored(cache: Cache, path: str) -> bool:
    """Whether a file's links count. Indexes and `_system/` link to pages automatically."""
    layout = cache.vault_dir.layout
    return not layout.is_index(path) and not path.startswith(f"{layout.system}/")


def backlinks(cache: Cache, path: str) -> list[Backlink]:
    links = (link for link in cache.links_to(path) if link.source != path and link.kind != "file")
    return list(dict.fromkeys(Backlink(x.source, x.line) for x in links if _is_authored(cache, x.source)))


def link_report(cache: Cache) -> LinkReport:
    """Find the broken and ambiguous links, and the notes that nothing links to."""
    check = LinkCheck(cache)
    links = list(check.all())
    faulty = [FaultyLink(x.source, x.line, x.target, tuple(found)) for x, found in links if len(found) != 1]
    reached = {
        path for x, found in links for path in found if path != x.source and _is_authored(cache, x.source)
    }
    self_layer = f"{cache.vault_dir.layout.self_layer}/"
    orphans = [
        entry.path
        for entry in cache.entries()
        if entry.level == 1 and entry.path not in reached and not entry.path.startswith(self_layer)
        if not memory.is_retired(entry.fields)
    ]
    broken, ambiguous = [x for x in faulty if not x.candidates], [x for x in faulty if x.candidates]
    anchors = [
        FaultyLink(x.source, x.line, f"{x.target}#{x.anchor}", tuple(found))
        for x, found in links
        if check.lacks_anchor(x, found)
    ]
    return LinkReport(broken, ambiguous, orphans, anchors, _by_target(cache, broken))


def _by_target(cache: Cache, broken: list[FaultyLink]) -> list[MissingTarget]:
    groups: defaultdict[str, list[FaultyLink]] = defaultdict(list)
    for link in broken:
        groups[link.target.casefold().removesuffix(".md")].append(link)
    missing = []
    for links in sorted(groups.values(), key=lambda links: (-len(links), links[0].target)):
        target = links[0].target
        name = target.rpartition("/")[2].removesuffix(".md")
        likely = cache.paths_for(link_key(target)) or [entry.path for entry in cache.named(name)]
        meant = likely[0] if len(likely) == 1 and not cache.exclusions.hides(likely[0]) else ""
        paths = tuple(dict.fromkeys(link.path for link in links))
        missing.append(MissingTarget(target, bool(_ATTACHMENT.search(name)), len(links), paths, meant))
    return missing

"""Backlinks, broken links and orphans."""

import functools
from dataclasses import dataclass

from vault_tool.index.cache import Cache, StoredLink
from vault_tool.markdown.resolve import link_key, resolve
from vault_tool.model import memory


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
class LinkReport:
    broken: list[FaultyLink]
    ambiguous: list[FaultyLink]
    orphans: list[str]


def _is_authored(cache: Cache, path: str) -> bool:
    """Whether a file's links count. Indexes and `_system/` link to pages automatically."""
    layout = cache.vault_dir.layout
    return not layout.is_index(path) and not path.startswith(f"{layout.system}/")


def backlinks(cache: Cache, path: str) -> list[Backlink]:
    links = (link for link in cache.links_to(path) if link.source != path and link.kind != "file")
    return list(dict.fromkeys(Backlink(x.source, x.line) for x in links if _is_authored(cache, x.source)))


def resolved_links(cache: Cache) -> list[tuple[StoredLink, list[str]]]:
    paths_for, system = functools.cache(cache.paths_for), f"{cache.vault_dir.layout.system}/"
    return [
        (link, resolve(link.target, link.source, paths_for(link_key(link.target))))
        for link in cache.all_links()
        if link.kind != "file" and not link.source.startswith(system)
    ]


def link_report(cache: Cache) -> LinkReport:
    """Find the broken and ambiguous links, and the notes that nothing links to."""
    links = resolved_links(cache)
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
    return LinkReport([x for x in faulty if not x.candidates], [x for x in faulty if x.candidates], orphans)

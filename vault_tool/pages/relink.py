"""Pointing every link at a page's new place, and leaving a redirect for those that may not be changed."""

import json
import posixpath
from functools import partial

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.markdown.canvas_links import links_in, retarget_all
from vault_tool.markdown.links import Link, find_links, retarget, wikilink
from vault_tool.markdown.resolve import link_key, resolve
from vault_tool.model.digests import digest
from vault_tool.model.errors import Refused
from vault_tool.model.i18n import Phrase
from vault_tool.model.messages import msg
from vault_tool.pages.create import create_page
from vault_tool.storage.layout import within
from vault_tool.storage.repository import Repository
from vault_tool.writing.guards import in_self_layer, is_setup, obstacle

MOVED_TRAILER = "Wiki-Moved"  # JSON: each new path, with the old one.
_MOVED = Phrase("This page is now {link}.\n", "此页已移至 {link}。\n")


def links_leading_to(changes: ChangeSet, source: str, text: str, path: str) -> list[Link]:
    candidates = changes.paths_for(link_key(path))
    return [link for link in links_in(source, text) if _leads_to(link, source, path, candidates)]


def _leads_to(link: Link, source: str, path: str, candidates: list[str]) -> bool:
    named = link.kind != "file" and bool(link.target) and link_key(link.target) == link_key(path)
    return named and resolve(link.target, source, candidates, link.kind) == [path]


def refuse_naming(changes: ChangeSet, page: NoteInfo) -> None:
    """Refuse to link to a page that git ignores."""
    if Repository(changes.vault_dir.root).ignored([page.path]):
        raise Refused(msg("git ignores {path}, so it is not named in a tracked file.", path=page.path))


def relink(changes: ChangeSet, old: str, new: str) -> bool:
    """Rewrite the links to `old` so that they lead to `new`.

    Call it while `old` still exists. True when a link remains that must keep finding `old`.
    """
    layout = changes.layout
    sources = {link.source for link in changes.cache.links_to(old)}
    sources.update(path for path, edit in changes.edits().items() if path.endswith(".md") and edit.after)
    sources = {path for path in sources if changes.exists(path) and not layout.is_bookkeeping(path)}
    fixed = {path for path in sources if _is_fixed(changes, path)}
    fixed |= Repository(changes.vault_dir.root).ignored(sources)
    rivals = [path for path in changes.paths_for(link_key(new)) if path not in (old, new)]
    namesakes = changes.paths_for(link_key(old))

    def target_of(source: str, link: Link) -> str:
        moves = _leads_to(link, source, old, namesakes)
        return _target(link, source, old, new, rivals) if moves else link.target

    remaining = False
    for source in sorted(sources):
        text = changes.text(source)
        links = links_leading_to(changes, source, text, old)
        if links and source in fixed:
            remaining = True
        elif links:
            changes.put(source, retarget_all(source, text, partial(target_of, source)))
    return remaining


def _is_fixed(changes: ChangeSet, path: str) -> bool:
    """Whether a file's links may not be rewritten."""
    layout = changes.layout
    kept = within(path, layout.raw) or within(path, layout.snapshots)
    return kept or in_self_layer(layout, path) or is_setup(layout, path) or bool(obstacle(changes, path))


def _target(link: Link, source: str, old: str, new: str, rivals: list[str]) -> str:
    """The new target in the style of the old one: bare, relative or from the root."""
    beside = posixpath.relpath(new, posixpath.dirname(source) or ".")
    folder = posixpath.dirname(link.target)
    if link.kind == "path":
        styled = new
    elif link.target.startswith("/"):
        styled = f"/{new}"
    elif posixpath.dirname(old) == posixpath.dirname(new):
        styled = posixpath.join(folder, posixpath.basename(new))
    elif link.target.startswith(".") or link.kind != "wiki":
        styled = beside if beside.startswith("../") or not link.target.startswith(".") else f"./{beside}"
    else:
        styled = new if folder else posixpath.basename(new)
    return _first_to_reach(new, [styled, new], link, source, [new, *rivals])


def _first_to_reach(path: str, targets: list[str], link: Link, source: str, candidates: list[str]) -> str:
    return next((t for t in targets if resolve(t, source, candidates, link.kind) == [path]), f"/{path}")


def carried(changes: ChangeSet, text: str, origin: str, path: str) -> str:
    """Fix the links in text that moves from `origin` to `path`, so that they keep their targets."""
    mended = []
    for link in find_links(text):
        if link.kind == "file" or not link.target:
            continue
        candidates = changes.paths_for(link_key(link.target))
        meant = resolve(link.target, origin, candidates, link.kind) or _renamed(changes, link.target)
        if len(meant) == 1 and resolve(link.target, path, candidates, link.kind) != meant:
            # Other viewers read an address from its note's folder alone.
            beside = [] if link.kind == "wiki" else [posixpath.relpath(f"/{meant[0]}", f"/{path}/..")]
            rivals = changes.paths_for(link_key(meant[0]))
            mended.append((link, _first_to_reach(meant[0], [*beside, meant[0]], link, path, rivals)))
    return retarget(text, mended) if mended else text


def _renamed(changes: ChangeSet, target: str) -> list[str]:
    """Find a renamed or merged page by its old file name, which it keeps as an alias."""
    return [entry.path for entry in changes.named(target.rpartition("/")[2].removesuffix(".md"))]


def leave_redirect(changes: ChangeSet, old: str, title: str, new: str, new_title: str) -> None:
    body = _MOVED.say(changes.lang, link=wikilink(new, new_title))
    create_page(changes, f"redirect-{digest(old, length=8)}", "redirect", title, body=body, path=old)


def note_move(changes: ChangeSet, old: str, new: str) -> None:
    """Record a rename in a commit trailer, since git's rename detection fails for short pages."""
    moved = json.loads(changes.trailers.get(MOVED_TRAILER, "{}"))
    moved[new] = moved.pop(old, old)
    changes.trailers[MOVED_TRAILER] = json.dumps(moved, ensure_ascii=False)

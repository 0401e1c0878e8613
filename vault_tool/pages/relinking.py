"""Pointing every link at a page's new place, and leaving a redirect for those that may not be changed."""

import posixpath

from vault_tool.markdown.links import Link, find_links, retarget, wikilink
from vault_tool.markdown.resolve import link_key, resolve
from vault_tool.model.digests import digest
from vault_tool.model.phrases import Phrase
from vault_tool.pages.creating import create_page
from vault_tool.storage.repository import Repository
from vault_tool.writing.changes import ChangeSet
from vault_tool.writing.guards import in_self_layer

_MOVED = Phrase("This page is now {link}.\n", "此页已移至 {link}。\n")


def relink(changes: ChangeSet, old: str, new: str) -> bool:
    """Call it while `old` still exists. True when a link remains that must keep finding `old`."""
    layout, key = changes.layout, link_key(old)
    sources = {link.source for link in changes.cache.links_to(old)}
    sources.update(path for path, edit in changes.edits().items() if path.endswith(".md") and edit.after)
    sources = {path for path in sources if changes.exists(path) and not layout.is_bookkeeping(path)}
    fixed = {path for path in sources if in_self_layer(layout, path)}
    fixed |= Repository(changes.home.root).ignored(sources)
    candidates, remaining = changes.paths_for(key), False
    rivals = [path for path in changes.paths_for(link_key(new)) if path not in (old, new)]
    for source in sorted(sources):
        text = changes.text(source)
        links = [
            link
            for link in find_links(text)
            if link.kind != "file" and link.target and link_key(link.target) == key
            if resolve(link.target, source, candidates) == [old]
        ]
        if links and source in fixed:
            remaining = True
        elif links:
            changes.put(source, retarget(text, [(x, _target(x, source, old, new, rivals)) for x in links]))
    return remaining


def _target(link: Link, source: str, old: str, new: str, rivals: list[str]) -> str:
    """The new target in the style of the old one: bare, relative or from the root."""
    beside = posixpath.relpath(new, posixpath.dirname(source) or ".")
    folder = posixpath.dirname(link.target)
    if link.target.startswith("/"):
        styled = f"/{new}"
    elif posixpath.dirname(old) == posixpath.dirname(new):
        styled = posixpath.join(folder, posixpath.basename(new))
    elif link.target.startswith(".") or link.kind == "markdown":
        styled = beside if beside.startswith("../") or not link.target.startswith(".") else f"./{beside}"
    else:
        styled = new if folder else posixpath.basename(new)
    return styled if resolve(styled, source, [new, *rivals]) == [new] else new


def leave_redirect(changes: ChangeSet, old: str, title: str, new: str, new_title: str) -> None:
    body = _MOVED.say(changes.lang, link=wikilink(new, new_title))
    create_page(changes, f"redirect-{digest(old, length=8)}", "redirect", title, body=body, path=old)

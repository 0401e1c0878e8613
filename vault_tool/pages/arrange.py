"""A page's place in the tree: its parent, its position, and whether it is pinned. No file moves."""

import posixpath

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.markdown.links import wikilink
from vault_tool.model import memory
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.pages.find import find_page
from vault_tool.pages.headers import put_fields
from vault_tool.pages.relink import refuse_naming
from vault_tool.pages.tree import Node, Tree


def plan_pin(changes: ChangeSet, page: NoteInfo) -> str:
    if not memory.is_pinned(page.fields):
        put_fields(changes, page.path, pinned=True)
    changes.summary = msg("Pin {title}", title=page.title)
    return page.path


def plan_unpin(changes: ChangeSet, page: NoteInfo) -> str:
    put_fields(changes, page.path, pinned=None)
    changes.summary = msg("Unpin {title}", title=page.title)
    return page.path


def plan_move(
    changes: ChangeSet, page: NoteInfo, parent: str | None = None, position: int | None = None
) -> str:
    """Set a page's parent and position in the tree.

    Without a parent, a page stands under its own folder. `position` counts from 1, among pages.
    """
    tree, folder = Tree(changes.cache), posixpath.dirname(page.path)
    if not parent or parent in (f"{folder}/", folder if "/" in folder else None):
        above, link, name = folder and f"{folder}/", None, folder or msg("the top")
    else:
        entry = _checked_parent(changes, tree, page, parent)
        above, link, name = entry.path, wikilink(entry.path, entry.title), entry.title
    if above != tree.parent_of(page.path) or link is None:
        put_fields(changes, page.path, parent=link, order=None)
    if position is not None:
        siblings = [node for node in tree.children(above) if not node.folder and node.path != page.path]
        _put_at(changes, page, siblings, position)
    changes.summary = msg("Move {title} under {name}", title=page.title, name=name)
    return page.path


def _checked_parent(changes: ChangeSet, tree: Tree, page: NoteInfo, name: str) -> NoteInfo:
    if name.endswith("/"):
        raise BadInput(
            msg("{name} is a folder, and a parent is a page.", name=name),
            hint=msg("Files stay in their folders."),
        )
    parent = find_page(changes, name)
    if parent.level not in (1, 2) or memory.is_retired(parent.fields):
        raise BadInput(msg("{path} is not in the tree, so it cannot be a parent.", path=parent.path))
    refuse_naming(changes, parent)
    at = parent.path
    while at and at != page.path:
        at = tree.parent_of(at)
    if at:
        raise BadInput(
            msg("{title} cannot be moved under itself, or under a page below it.", title=page.title)
        )
    return parent


def _put_at(changes: ChangeSet, page: NoteInfo, siblings: list[Node], position: int) -> None:
    """Set `order` between the neighbours' values, and renumber them only if there is no gap."""
    if position < 1:
        raise BadInput(msg("Positions count from 1."))
    pinned, ahead = memory.is_pinned(page.fields), siblings[: position - 1]
    earlier = [node for node in ahead if node.pinned == pinned]
    later = [node for node in siblings[position - 1 :] if node.pinned == pinned]
    high = later[0].order if later else None
    low = earlier[-1].order if earlier else 0 if high is None else high - 2
    if low is not None and (high is None or high - low > 1e-3):
        order = low + 1 if high is None else (low + high) / 2
        put_fields(changes, page.path, order=int(order) if order == int(order) else round(order, 4))
        return
    paths = [*(n.path for n in earlier), page.path, *(n.path for n in later if n.order is not None)]
    for number, path in enumerate(paths, 1):
        put_fields(changes, path, order=number)

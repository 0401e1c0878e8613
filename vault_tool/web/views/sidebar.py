"""The left column: spaces, the page tree, the filter and the links to the lists."""

from typing import Any

from flask import Blueprint, render_template, request

from vault_tool.index.tokens import name_key
from vault_tool.model import memory
from vault_tool.pages.tree import SORTS
from vault_tool.storage.ledger import pending_folder
from vault_tool.storage.spaces import is_agent, list_spaces
from vault_tool.web.context import current_context
from vault_tool.web.tree import MOST_ROWS, ancestors, level

routes = Blueprint("sidebar", __name__)


def _sort() -> str:
    chosen = request.cookies.get("wiki-sort", "")
    return chosen if chosen in SORTS else SORTS[0]


def _trail(current: str) -> list[str]:
    """List the tree's open nodes. Away from any page, the projects are open."""
    path = current or f"{current_context().vault_dir.layout.folder_for('project')}/"
    return [*ancestors(current_context().tree, path), path]


def waiting_count() -> int:
    vault_dir = current_context().vault_dir
    return sum(1 for _ in (vault_dir.root / pending_folder(vault_dir.layout)).glob("*.jsonl"))


def contents(current: str) -> dict[str, Any]:
    context = current_context()
    server_context, spaces = context.server_context, list_spaces(for_agent=is_agent())
    served = next(
        (space.name for space in spaces if space.path == server_context.root), server_context.root.name
    )
    shown = {
        "spaces": {"": served}
        | {space.name: space.name for space in spaces if space.path != server_context.root},
        "space": context.space,
        "top": level(context.tree, "", _sort(), _trail(current)),
        "sorts": SORTS,
        "sort": _sort(),
        "waiting": waiting_count(),
        "channel": server_context.caller.chosen_channel(),
        "notices": list(server_context.notices),
    }
    server_context.notices.clear()
    return shown


@routes.get("/tree")
def tree() -> str:
    """Render one level of the page tree.

    The top is asked for when the window is entered again, and takes in hand edits.
    """
    parent, current = request.args.get("parent"), request.args.get("current", "")
    if parent is None:
        current_context().fresh_cache()
    offset = max(request.args.get("offset", 0, type=int), 0)
    shown = level(
        current_context().tree, parent or "", _sort(), _trail(current) if parent is None else (), offset
    )
    return render_template("part_level.html", level=shown, current=current)


@routes.get("/filter")
def filtered() -> str:
    typed = name_key(request.args.get("q", ""))
    ranked = []
    for entry in current_context().fresh_cache().entries():
        names = name_key(" ".join([entry.title, *entry.aliases, entry.path]))
        if entry.level in (1, 2) and all(word in names for word in typed.split()):
            title = name_key(entry.title)
            rank = (
                memory.is_retired(entry.fields),
                not title.startswith(typed),
                typed not in title,
                len(title),
            )
            ranked.append((rank, entry))
    ranked.sort(key=lambda pair: pair[0])
    return render_template("part_filter.html", entries=[entry for _, entry in ranked[: MOST_ROWS // 2]])

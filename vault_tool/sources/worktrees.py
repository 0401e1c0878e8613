"""Recognises linked git worktrees, which are further checkouts of one project."""

import os
from collections import defaultdict
from collections.abc import Iterable

_MAIN_BRANCHES = ("main", "master", "trunk")


def extra_worktrees(folders: Iterable[str]) -> set[str]:
    """Those project folders that are worktrees of a repository which another of them stands for.

    The main checkout stands for it if it is among them; otherwise a worktree named after the main branch,
    or else the first.
    """
    links = {folder: _admin_folder(folder) for folder in folders}
    mains = [folder for folder, admin in links.items() if not admin]
    groups = defaultdict(list)
    for folder, admin in links.items():
        if admin:
            groups[_main_checkout(admin, mains) or os.path.dirname(admin)].append(folder)
    extra = set()
    for owner, members in groups.items():
        members.sort(key=lambda folder: (os.path.basename(folder) not in _MAIN_BRANCHES, len(folder), folder))
        extra.update(members if owner in mains else members[1:])
    return extra


def _admin_folder(folder: str) -> str:
    """Where git keeps a linked worktree's state, as `…/worktrees/NAME`. Empty for any other folder."""
    path = os.path.join(folder, ".git")
    if not os.path.isfile(path) or os.path.islink(path):
        return ""
    try:
        with open(path, "rb") as file:
            target = os.fsdecode(file.read(4096)).removeprefix("gitdir:").strip()
    except OSError:
        return ""
    admin = os.path.normpath(os.path.join(folder, target))
    return admin if os.path.basename(os.path.dirname(admin)) == "worktrees" else ""


def _main_checkout(admin: str, mains: list[str]) -> str:
    inside = os.path.join(".git", "worktrees", os.path.basename(admin))
    if os.path.isdir(admin):
        real = os.path.realpath(admin)
        return next((main for main in mains if os.path.join(main, inside) == real), "")
    # The main checkout was renamed, and the worktree still points at its old place.
    return next((main for main in mains if os.path.isdir(os.path.join(main, inside))), "")

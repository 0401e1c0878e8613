"""The files of a repository that may be read."""

import os
from collections.abc import Iterator
from pathlib import Path

from vault_tool.privacy.paths import never_open
from vault_tool.sources.git_history import work_tree
from vault_tool.sources.walk import PathFilter, Rules, is_foreign, read_rules
from vault_tool.storage.vault_dir import VaultDir

SKIPPED = frozenset({"node_modules", "dist", "build", "out", "vendor"})


def walk(vault_dir: VaultDir, folder: Path, unread: dict[str, str]) -> list[str]:
    """Paths relative to `folder`. No link is followed. What cannot be listed is noted in `unread`."""
    top = work_tree(folder) or folder
    gate = PathFilter(vault_dir, folder.name, top)
    start, rules = _outer_rules(gate, top, folder)
    files, waiting = [], [(start, rules)]
    for prefix, rules in waiting:
        try:
            for relative, inner in _entries(gate, prefix, rules, outermost=prefix == start):
                if not relative.isprintable():
                    unread[ascii(relative.removeprefix(start))] = "its name is not plain text"
                elif relative.endswith("/"):
                    waiting.append((relative, inner))
                else:
                    files.append(relative.removeprefix(start))
        except OSError as error:
            unread[prefix.removeprefix(start) or "./"] = error.strerror or "it cannot be listed"
    return sorted(files)


def _outer_rules(gate: PathFilter, top: Path, folder: Path) -> tuple[str, Rules]:
    """One part of a repository is still under the .gitignore files above it."""
    prefix = ""
    rules: Rules = ()
    for part in folder.relative_to(top).parts:
        rules = read_rules(str(top / prefix), prefix, rules)
        prefix += f"{part}/"
        if gate.ignores(prefix, rules):  # It was asked for by name.
            rules = ()
    return prefix, rules


def _entries(gate: PathFilter, prefix: str, rules: Rules, *, outermost: bool) -> Iterator[tuple[str, Rules]]:
    place = os.path.normpath(os.path.join(gate.root, prefix))
    with os.scandir(place) as listing:
        entries = {entry.name: entry for entry in listing}
    if not outermost and ("pyvenv.cfg" in entries or "CACHEDIR.TAG" in entries or gate.is_vault(place)):
        return
    rules = read_rules(place, prefix, () if ".git" in entries else rules)
    for name, entry in entries.items():
        if name.startswith(".") or never_open(entry.path):
            continue
        if entry.is_dir(follow_symlinks=False):
            if name not in SKIPPED and not is_foreign(name) and not gate.ignores(f"{prefix}{name}/", rules):
                yield f"{prefix}{name}/", rules
        elif entry.is_file(follow_symlinks=False) and not gate.ignores(prefix + name, rules):
            yield prefix + name, rules

"""Where our folders go in a vault that already has files of its own."""

import itertools
import os
from pathlib import Path

from vault_tool.markdown.resolve import link_key
from vault_tool.model.errors import BadInput
from vault_tool.storage.layout import SYSTEM_FOLDERS, Layout, fold


def choose_layout(root: Path) -> Layout:
    """The usual names, except those that the owner uses already, in any letter case."""
    top = {fold(entry.name) for entry in os.scandir(root)} if root.is_dir() else set()
    stems: set[str] = set()
    for _, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        stems.update(map(link_key, files))
    system = next((name for name in SYSTEM_FOLDERS if name not in top), None)
    if system is None:
        raise BadInput(
            f"{root} has both {' and '.join(SYSTEM_FOLDERS)}.", hint="wiki needs one of these names."
        )
    names = {}
    for field, usual in Layout._field_defaults.items():
        if field != "system":
            tries = itertools.chain(
                [usual, f"wiki-{usual}"], (f"wiki-{n}-{usual}" for n in itertools.count(2))
            )
            taken = stems if usual.endswith(".md") else top
            names[field] = next(name for name in tries if link_key(name) not in taken)
    return Layout(system=system, **names)

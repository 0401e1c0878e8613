"""From the paths that a user names to the files that may be opened."""

import os
from collections.abc import Iterator
from pathlib import Path

from vault_tool.model.errors import BadInput, Refused
from vault_tool.privacy.paths import never_open
from vault_tool.sources.skipping import is_foreign
from vault_tool.sources.walk import Gate, Rules, read_rules
from vault_tool.storage.vault_dir import Home

_PRIVATE = "it is private by its name, and is never opened"


def check_openable(path: Path) -> None:
    """A link is judged by its own name and by its target's."""
    if any(never_open(str(place)) for place in (os.path.abspath(path), os.path.realpath(path))):
        raise Refused(_PRIVATE)
    if not path.is_file():  # Opening a pipe would wait for ever.
        raise BadInput("it is not a regular file" if path.exists() else "there is no such file")


def files_under(home: Home, folder: Path) -> Iterator[tuple[Path, str]]:
    """Each entry with the reason to leave it out, which is empty for a file to take."""
    folder = folder.resolve()
    top = next((place for place in (folder, *folder.parents) if (place / ".git").exists()), folder)
    gate = Gate(home, top.name, top)
    rules: Rules = ()
    prefix = ""
    for name in folder.relative_to(top).parts:
        rules, prefix = read_rules(str(top / prefix), prefix, rules), f"{prefix}{name}/"
    waiting = [(prefix, rules)]
    while waiting:
        prefix, rules = waiting.pop()
        try:
            rules = read_rules(str(top / prefix), prefix, rules)
            entries = sorted((top / prefix).iterdir())
        except OSError as error:
            yield top / prefix, f"it cannot be read: {error.strerror}"
            continue
        for entry in entries:
            inner = not entry.is_symlink() and entry.is_dir()
            relative = prefix + entry.name + "/" * inner
            if why := _why_not(gate, entry, relative, rules):
                yield entry, why
            elif inner:
                waiting.append((relative, () if (entry / ".git").exists() else rules))
            else:
                yield entry, ""


def _why_not(gate: Gate, entry: Path, relative: str, rules: Rules) -> str:
    if never_open(str(entry)):
        return _PRIVATE
    if entry.is_symlink():
        return "it is a symbolic link"
    if entry.name.startswith((".", "~$")) or is_foreign(entry.name):
        return "it is hidden or installed"
    if gate.is_vault(str(entry)):
        return "it is the vault"
    return "it is ignored" if gate.ignores(relative, rules) else ""

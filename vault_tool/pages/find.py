"""Finding a page or note from what a user typed."""

import difflib
import os
from collections.abc import Iterable
from pathlib import Path

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import Cache, NoteInfo
from vault_tool.index.tokens import name_key
from vault_tool.model import memory
from vault_tool.model.errors import BadInput, NotFound, Refused
from vault_tool.model.messages import from_stored, joined, msg
from vault_tool.model.terms import details_id

Notes = Cache | ChangeSet


def _as_path(notes: Notes, name: str) -> str:
    """Read a name as a path within the vault."""
    name = name.strip()
    if os.path.isabs(name) and Path(os.path.realpath(name)).is_relative_to(notes.vault_dir.root):
        return Path(os.path.realpath(name)).relative_to(notes.vault_dir.root).as_posix()
    return name.removeprefix("./")


def _shown(notes: Notes, entries: list[NoteInfo]) -> list[NoteInfo]:
    """Drop excluded notes. A change set sees them, but a command may not name one."""
    exclusions = (notes if isinstance(notes, Cache) else notes.cache).exclusions
    return [entry for entry in entries if not exclusions.hides(entry.path)]


def matches(notes: Notes, name: str) -> list[NoteInfo]:
    """Return the notes that best match a name.

    Find pages by path, else by id, else by title, alias or file name. Several only if equally good.
    """
    path = _as_path(notes, name)
    name = path if os.path.isabs(name.strip()) else name.strip()
    if entry := notes.entry(path) or ("/" in path and notes.entry(f"{path}.md")):
        return _shown(notes, [entry])
    found = _shown(notes, notes.with_id(name) or notes.named(name) or notes.named(name.removesuffix(".md")))
    for better in (
        lambda entry: not memory.is_retired(entry.fields),
        lambda entry: entry.level < 3,
        lambda entry: name_key(entry.title) == name_key(name) or entry.path == f"{name}.md",
        lambda entry: entry.title == name,
    ):
        found = list(filter(better, found)) or found
    return found


def named_paths(notes: Notes, names: Iterable[str]) -> tuple[str, ...]:
    """Turn the values of `--pages` into the paths that may be written.

    A value is one name, or several with commas between them. A name that matches nothing is the path of a
    page that does not exist yet. A project brings its details page.
    """
    paths = []
    for name in names:
        for part in [name] if matches(notes, name) else [name, *name.split(",")]:
            paths += [entry.path for entry in matches(notes, part)] or [_as_path(notes, part)]
    pages = filter(None, map(notes.entry, paths))
    details = (found.path for page in pages for found in notes.with_id(details_id(page.wiki_id)))
    return tuple(dict.fromkeys([*paths, *details]))


def find_page(notes: Notes, name: str) -> NoteInfo:
    """Return the one note that a name matches, or raise with suggestions."""
    cache = notes if isinstance(notes, Cache) else notes.cache
    found = matches(notes, name)
    if len(found) == 1:
        return found[0]
    if found:
        paths = ", ".join(entry.path for entry in found[:5])
        raise BadInput(
            msg("“{name}” could mean {paths}.", name=name, paths=paths), hint=msg("Give its path.")
        )
    # The answer is the same whether or not the file exists, so it tells nothing of an excluded folder.
    if cache.exclusions.hides(f"{_as_path(notes, name).removesuffix('.md')}.md"):
        raise Refused(
            msg("“{name}” is among the paths that the owner keeps from search and from agents.", name=name),
            hint=msg("They are set in `search.exclude`, and in Obsidian's excluded files."),
        )
    for warning in cache.warnings:  # It names each file that is there, but could not be read.
        if f"/{name.removesuffix('.md')}.md is not searched" in f"/{warning}":
            path, _, problem = warning.removesuffix(".").partition(" is not searched: ")
            raise BadInput(msg("{path} cannot be read: {error}.", path=path, error=from_stored(problem)))
    titles = {
        name_key(entry.title): entry.title for entry in _shown(notes, notes.entries()) if entry.level < 3
    }
    near = difflib.get_close_matches(name_key(name.rpartition("/")[2].removesuffix(".md"))[:200], titles, 3)
    hint = (
        msg("Did you mean {names}?", names=joined(" or ", (f"“{titles[key]}”" for key in near)))
        if near
        else msg("Try `wiki search`.")
    )
    raise NotFound(msg("There is no page “{name}”.", name=name), hint=hint)

"""The files of a vault, each with a stamp that changes when the file does."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from zlib import crc32

from vault_tool.model.messages import msg
from vault_tool.storage.platform import POSIX
from vault_tool.storage.projects import holds_vault
from vault_tool.storage.vault_dir import VaultDir

UNSETTLED = 0  # Equal to no file's stamp, so the file is read again.
_PRIME = 2**42 - 11  # The stamps of two million files can be summed in SQLite's integers.
_INSTALLED = "node_modules"
_NOTE_ENDINGS = (".md", ".MD", ".Md", ".mD")
_READ_ENDINGS = (*_NOTE_ENDINGS, ".canvas", ".base")


def is_note(path: str) -> bool:
    return path.endswith(_NOTE_ENDINGS)


def holds_links(path: str) -> bool:
    """Whether a file is read: a note, or a canvas or base for its links."""
    return path.endswith(_READ_ENDINGS)


def stamp_of(path: str, status: os.stat_result | None = None) -> int:
    """Hash a file's path, size and times into one number.

    An attachment needs no status, since only its name matters.

    The path is part of the stamp, so that one sum of all stamps shows whether anything changed or moved.
    """
    state = of_path = crc32(path.encode())
    if status:  # Windows gives no inode in a directory listing.
        state = hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, POSIX and status.st_ino))
    return of_path * state % _PRIME  # A product, or two files could swap names unseen.


def settled_stamp(path: str, status: os.stat_result) -> int:
    """Return a file's stamp, or `UNSETTLED` if it was written too recently to trust.

    The stamp to keep, taken before the file is read.

    A file written in this tick of the file system's clock can be written again and keep its times.
    """
    tick = 50_000_000 if status.st_mtime_ns % 1_000_000_000 else 2_100_000_000
    now = time.time_ns()
    recent = abs(now - status.st_mtime_ns) < tick or abs(now - status.st_ctime_ns) < tick
    return UNSETTLED if recent else stamp_of(path, status)


@contextmanager
def _entries(folder: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    # Given a descriptor, the system need not look up the whole path again for each file.
    place = os.open(folder, os.O_RDONLY) if POSIX else folder
    try:
        with os.scandir(place) as entries:
            yield entries
    finally:
        if isinstance(place, int):
            os.close(place)


def _is_walked(vault_dir: VaultDir, folder: str) -> bool:
    """Whether to enter a folder: not the ledger, installed packages, or a nested vault (another space)."""
    if folder == vault_dir.layout.ledger or folder.rpartition("/")[2] == _INSTALLED:
        return False
    return not holds_vault(f"{vault_dir.root}/{folder}")


def _linked_from_outside(vault_dir: VaultDir, path: str) -> str:
    """Return a link's path, with a slash for a folder, if it leads to notes that the walk never reaches."""
    target = os.path.realpath(f"{vault_dir.root}/{path}")
    if target.startswith(os.path.join(vault_dir.root, "")):
        return ""
    return f"{path}/" if os.path.isdir(target) else path if is_note(path) and os.path.isfile(target) else ""


class Listing(NamedTuple):
    """What a walk found. Paths are put together only on demand, since most walks find nothing changed."""

    names: list[tuple[str, list[str]]]  # Each folder, ending in a slash unless it is the top, with its files.
    stamps: list[int]  # In the same order.
    left_out: list[tuple[str, str]]  # Paths, each with the reason.

    def paths(self) -> list[str]:
        return [folder + name for folder, names in self.names for name in names]


def walk(vault_dir: VaultDir) -> Listing:
    """List every file with its stamp, and the paths that had to be left out."""
    listing, folders = Listing([], [], []), [""]
    while folders:
        folder = folders.pop()
        try:
            with _entries(f"{vault_dir.root}/{folder}") as entries:
                others = _add_files(listing, folder, entries)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            listing.left_out.append((folder or str(vault_dir.root), str(error.strerror)))
            continue
        for path, is_folder in others:
            if is_folder and _is_walked(vault_dir, path):
                folders.append(f"{path}/")
            elif not is_folder and (linked := _linked_from_outside(vault_dir, path)):
                listing.left_out.append((linked, msg("it is a symbolic link to a place outside the vault")))
    return listing


def _add_files(listing: Listing, folder: str, entries: Iterator[os.DirEntry[str]]) -> list[tuple[str, bool]]:
    """Add a folder's files. Return the paths of its folders and links, each with whether it is a folder."""
    names: list[str] = []
    others, stamps, of_folder = [], listing.stamps, crc32(folder.encode())
    listing.names.append((folder, names))
    for entry in entries:
        name = entry.name
        if name[0] == ".":
            continue
        try:
            # This is `stamp_of`, written out: calls and paths for each file would be a sixth of the walk.
            state = of_path = crc32(name.encode(), of_folder)
            if entry.is_file(follow_symlinks=False):
                if name.endswith(_READ_ENDINGS):
                    s = entry.stat()
                    state = hash((s.st_size, s.st_mtime_ns, s.st_ctime_ns, POSIX and s.st_ino))
                stamps.append(of_path * state % _PRIME)
                names.append(name)
            elif (is_folder := entry.is_dir(follow_symlinks=False)) or entry.is_symlink():
                others.append((folder + name, is_folder))
        except UnicodeEncodeError:
            listing.left_out.append((ascii(folder + name), msg("its name is not UTF-8")))
        except FileNotFoundError:
            continue
        except OSError as error:
            listing.left_out.append((folder + name, str(error.strerror)))
    return others


class Finder:
    """Looks up single paths by the same rules as `walk`."""

    def __init__(self, vault_dir: VaultDir) -> None:
        self._root = str(vault_dir.root)
        self._vault_dir = vault_dir
        self._walked = {"": True}

    def status(self, path: str) -> os.stat_result | None:
        return self._status(path, stat.S_IFREG)

    def _status(self, path: str, kind: int) -> os.stat_result | None:
        folder, _, name = path.rpartition("/")
        if folder not in self._walked:
            is_folder = self._status(folder, stat.S_IFDIR) is not None
            self._walked[folder] = is_folder and _is_walked(self._vault_dir, folder)
        if not name or name[0] == "." or not self._walked[folder]:
            return None
        try:
            status = os.lstat(f"{self._root}/{path}")
        except (OSError, ValueError):
            return None
        return status if stat.S_IFMT(status.st_mode) == kind else None

"""The files of a vault, each with a stamp that changes when the file does."""

import os
import stat
import time

from vault_tool.storage.home import Home

ATTACHMENT = 1  # Only an attachment's name matters.
UNSETTLED = 0  # Equal to no file's stamp, so the file is read again.


def is_note(path: str) -> bool:
    return path[-3:].lower() == ".md"


def stamp_of(status: os.stat_result) -> int:
    # Windows gives no inode in a directory listing.
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, os.name != "nt" and status.st_ino))


def settled_stamp(status: os.stat_result) -> int:
    """The stamp to keep, taken before the file is read.

    A file written in this tick of the file system's clock can be written again and keep its times.
    """
    tick = 50_000_000 if status.st_mtime_ns % 1_000_000_000 else 2_100_000_000
    now = time.time_ns()
    recent = abs(now - status.st_mtime_ns) < tick or abs(now - status.st_ctime_ns) < tick
    return UNSETTLED if recent else stamp_of(status)


def walk(home: Home) -> tuple[dict[str, int], list[str]]:
    """Every file's stamp by its path, and warnings about what had to be left out."""
    stamps, warnings, folders = {}, [], [""]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(f"{home.root}/{folder}") as listing:
                found = list(listing)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            warnings.append(f"{folder or home.root} is not searched: {error.strerror}.")
            continue
        for entry in found:
            name = entry.name
            if name[0] == ".":
                continue
            if not name.isprintable() and not _is_text(name):
                warnings.append(f"{folder + name!a} is not searched: its name is not UTF-8.")
            elif entry.is_file(follow_symlinks=False):
                try:
                    stamps[folder + name] = stamp_of(entry.stat()) if is_note(name) else ATTACHMENT
                except FileNotFoundError:
                    continue
                except OSError as error:
                    warnings.append(f"{folder}{name} is not searched: {error.strerror}.")
            elif entry.is_dir(follow_symlinks=False) and folder + name != home.layout.ledger:
                folders.append(f"{folder}{name}/")
    return stamps, warnings


def _is_text(name: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in name)


class Finder:
    """Looks at single paths, and sees exactly what `walk` would."""

    def __init__(self, home: Home) -> None:
        self._root = str(home.root)
        self._walked = {"": True, home.layout.ledger: False}

    def status(self, path: str) -> os.stat_result | None:
        return self._status(path, stat.S_IFREG)

    def _status(self, path: str, kind: int) -> os.stat_result | None:
        folder, _, name = path.rpartition("/")
        if folder not in self._walked:
            self._walked[folder] = self._status(folder, stat.S_IFDIR) is not None
        if not name or name[0] == "." or not self._walked[folder]:
            return None
        try:
            status = os.lstat(f"{self._root}/{path}")
        except OSError:
            return None
        return status if stat.S_IFMT(status.st_mode) == kind else None

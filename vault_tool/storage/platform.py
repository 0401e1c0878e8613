"""Where Windows, macOS and Linux differ. File names are portable everywhere: see `markdown/slugs.py`."""

import os
import re
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

POSIX = os.name == "posix"
_GRACE = 2.0  # Seconds that a git left behind by a killed command gets to finish.


def path_from_url(url: str, *, windows: bool = not POSIX) -> str | None:
    """The local path of a `file:` URL. None for a file on another host."""
    from urllib.parse import unquote, urlsplit

    parts = urlsplit(url)
    if parts.netloc not in ("", "localhost"):
        return None
    path = unquote(parts.path)
    return path[1:] if windows and re.match(r"/[A-Za-z]:", path) else path


def is_same_file(first: Path, second: Path) -> bool:
    """Whether two paths name one file, as `Tea.md` and `tea.md` do on Windows and macOS."""
    return first.exists() and second.exists() and first.samefile(second)


def hold(file: IO[bytes]) -> None:
    """Lock a file until every process that has it open, children included, has closed it or died."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX)


def stop_holder(path: Path, process_file: Path) -> None:
    """Wait for the process that holds `path`, and ask it to stop if it lingers."""
    if sys.platform == "win32" or not path.exists():
        return
    import fcntl
    import signal

    deadline = time.monotonic() + _GRACE
    with open(path, "rb") as file:
        while time.monotonic() < deadline + _GRACE:
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return
            if time.monotonic() > deadline:  # The held lock shows that the number is still that process's.
                with suppress(OSError, ValueError):
                    os.killpg(int(process_file.read_text()), signal.SIGTERM)  # git then removes its locks.
            time.sleep(0.02)

"""Read typed paths, replace a file atomically, and find the files that ship with the package."""

import os
import stat
import threading
from contextlib import suppress
from pathlib import Path

from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg


def typed_path(path: str | os.PathLike[str]) -> Path:
    """A path that a user typed. A `~` that names no home folder is part of the name, as in a shell."""
    return Path(os.path.expanduser(path))


def real_path(path: str | os.PathLike[str]) -> Path:
    """A typed path made absolute, with its links followed. Raises BadInput if they go round in a circle."""
    real = Path(os.path.realpath(typed_path(path)))
    if any(map(os.path.islink, (real, *real.parents))):
        raise BadInput(msg("{path} is a loop of symbolic links.", path=os.fspath(path)))
    return real


def scratch_for(path: Path) -> Path:
    """The temporary file that `replace_file` writes beside `path`."""
    # Short and hidden: the file's own name may already be as long as the file system allows.
    return path.with_name(f".wiki-{threading.get_native_id()}.tmp")


def replace_file(path: Path, content: bytes) -> None:
    """Write a file atomically, keeping its permissions and making its folder if needed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = scratch_for(path)
    try:
        scratch.write_bytes(content)
        with suppress(FileNotFoundError):
            scratch.chmod(stat.S_IMODE(path.stat().st_mode))
        os.replace(scratch, path)
    except OSError as error:
        raise OSError(
            error.errno, error.strerror, str(path)
        ) from None  # Name the file, not its scratch copy.
    finally:
        scratch.unlink(missing_ok=True)


def bundled(name: str) -> Path:
    """A top-level folder of the project, which a wheel carries inside the package."""
    package = Path(__file__).parents[1]
    return package / "bundled" / name if (package / "bundled" / name).is_dir() else package.parent / name

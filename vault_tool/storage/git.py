"""The one place that runs git."""

import os
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from vault_tool.model.errors import WikiError

# Inherited from a hook or a wrapper, these would send our commands to another repository.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_SETTINGS = ("-c", "core.quotepath=false", "-c", "color.ui=false", "-c", "log.showSignature=false")
_environment = threading.Lock()


class GitFailed(WikiError):
    """git could not do what was asked."""


@contextmanager
def _without_redirects() -> Iterator[None]:
    # GitPython can add to the environment, but cannot take anything out of it.
    with _environment:
        hidden = {name: os.environ.pop(name) for name in _REDIRECTS if name in os.environ}
        try:
            yield
        finally:
            os.environ.update(hidden)


def git_bytes(
    folder: str | Path,
    *args: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    ok: tuple[int, ...] = (0,),
) -> bytes:
    """Run git in `folder`. An exit status outside `ok` raises, with git's own words."""
    try:
        from git import Git  # 115 ms, which a command that changes nothing does not pay.
    except ImportError:
        raise GitFailed("git is not installed.", hint="Install git and put it on PATH.") from None
    with tempfile.TemporaryFile() as given, _without_redirects():
        given.write(stdin)
        given.seek(0)
        status, output, complaint = Git().execute(
            ["git", "-C", str(folder), *_SETTINGS, *args],
            istream=given,
            env={"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0", **(env or {})},
            with_extended_output=True,
            with_exceptions=False,
            stdout_as_string=False,
            strip_newline_in_stdout=False,
        )
    if status not in ok:
        said = " ".join((complaint or output.decode(errors="replace")).split())[:400]
        command = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
        raise GitFailed(f"git {command} failed: {said or 'a hook refused it without a message'}")
    return bytes(output)


def run_git(
    folder: str | Path,
    *args: str,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    ok: tuple[int, ...] = (0,),
) -> str:
    given = stdin.encode("utf-8", "surrogateescape")
    return git_bytes(folder, *args, stdin=given, env=env, ok=ok).decode("utf-8", "surrogateescape")

"""The one place that runs git."""

import os
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from vault_tool.model.errors import WikiError
from vault_tool.model.messages import msg
from vault_tool.storage.platform import hold, stop_holder

# Inherited from a hook or a wrapper, these would send our commands to another repository.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_SETTINGS = ("-c", "core.quotepath=false", "-c", "color.ui=false", "-c", "log.showSignature=false")
_INPUT, _PROCESS = "git-input", "git-process"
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
    detach_dir: Path | None = None,
) -> bytes:
    """Run git in `folder`. An exit status outside `ok` raises, with git's own words.

    With a `detach_dir` folder, a kill or Ctrl-C meant for us does not reach git, which would leave its lock
    files behind. `stop_detached` finds it there afterwards.
    """
    try:
        from git import Git  # 115 ms, which a command that changes nothing does not pay.
    except ImportError:
        raise GitFailed(msg("git is not installed."), hint=msg("Install git and put it on PATH.")) from None
    with _input_file(detach_dir) as given:
        given.write(stdin)
        given.seek(0)
        with _without_redirects():
            running = Git().execute(  # type: ignore[call-overload]
                ["git", "-C", str(folder), *_SETTINGS, *args],
                istream=given,
                env={"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0", **(env or {})},
                as_process=True,
                start_new_session=detach_dir is not None,
            )
        if detach_dir:
            (detach_dir / _PROCESS).write_text(str(running.proc.pid))
        output, complaint = running.proc.communicate()
    if running.proc.returncode == 128 and b"safe.directory" in complaint:  # In whatever language git speaks.
        command = complaint.decode(errors="replace").strip().splitlines()[-1].strip()
        raise GitFailed(
            msg("git refuses the repository at {folder}, because another user owns it.", folder=folder),
            hint=msg("If you trust it, run `{command}`.", command=command),
        )
    if running.proc.returncode not in ok:
        said = " ".join((complaint or output).decode(errors="replace").split())[:400]
        command = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
        raise GitFailed(
            msg(
                "git {command} failed: {said}",
                command=command,
                said=said or msg("a hook refused it without a message"),
            )
        )
    return bytes(output)


def _input_file(detach_dir: Path | None) -> IO[bytes]:
    if detach_dir is None:
        return tempfile.TemporaryFile()
    for name in (_PROCESS, _INPUT):
        (detach_dir / name).unlink(missing_ok=True)
    file = open(detach_dir / _INPUT, "w+b")  # noqa: SIM115
    hold(file)  # git inherits it as its input, so the lock lasts exactly as long as git does.
    return file


def stop_detached(detach_dir: Path) -> None:
    """Wait for a detached git that a killed command left running, and stop it if it lingers."""
    stop_holder(detach_dir / _INPUT, detach_dir / _PROCESS)


def run_git(
    folder: str | Path,
    *args: str,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    ok: tuple[int, ...] = (0,),
    detach_dir: Path | None = None,
) -> str:
    """Run git as `git_bytes` does, with text in and out."""
    given = stdin.encode("utf-8", "surrogateescape")
    output = git_bytes(folder, *args, stdin=given, env=env, ok=ok, detach_dir=detach_dir)
    return output.decode("utf-8", "surrogateescape")


def merge_lines(ours: bytes, base: bytes, theirs: bytes) -> bytes | None:
    """Both sides' changes to `base`, or None where they clash."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (("ours", ours), ("base", base), ("theirs", theirs)):
            Path(folder, name).write_bytes(content)
        try:
            return git_bytes(folder, "merge-file", "-p", "ours", "base", "theirs")
        except GitFailed:
            return None

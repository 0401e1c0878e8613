"""The git repository that holds a vault, which may be a folder inside it. Paths are the vault's."""

import os
import shutil
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from pathlib import Path

from vault_tool.model.errors import Refused
from vault_tool.model.messages import msg
from vault_tool.storage.git import GitFailed, git_bytes, run_git, stop_detached
from vault_tool.storage.layout import CACHE

# A path's mode and blob id as `git update-index --index-info` takes them; mode 000000 removes it.
Staged = Mapping[str, str]

_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
_STASH = "stash pop"
_LOCK_PATIENCE = 3.0  # Seconds. Editors take git's lock for a moment whenever they refresh.


class Repository:
    """Reads and commits a vault's files with git."""

    def __init__(self, root: Path) -> None:
        self.root, self._detach_dir = root, root / CACHE
        try:
            found = run_git(root, "rev-parse", "--absolute-git-dir", "--show-toplevel", "--show-prefix")
        except GitFailed as error:
            hint = error.hint or msg("`wiki init` makes a repository where there is none.")
            raise GitFailed(error.message, hint=hint) from None
        git_dir, top, self.prefix = found.split("\n")[:3]
        self.git_dir, self.top = Path(git_dir), Path(top)

    def head(self) -> str | None:
        return run_git(self.top, "rev-parse", "-q", "--verify", "HEAD", ok=(0, 1)).strip() or None

    def parent_of(self, commit: str) -> str | None:
        return run_git(self.top, "rev-parse", "-q", "--verify", f"{commit}^", ok=(0, 1)).strip() or None

    def content(self, revision: str, path: str) -> bytes | None:
        """A file as it would be checked out from a commit, or None if the commit lacks it."""
        name = f"{revision}:{self.prefix}{path}"
        if not run_git(self.top, "rev-parse", "-q", "--verify", name, ok=(0, 1, 128)):
            return None
        return git_bytes(self.top, "cat-file", "--filters", name)

    def contents(self, revision: str, paths: Collection[str]) -> dict[str, bytes | None]:
        """Many files as a commit stores them, from one run of git."""
        asked = "".join(f"{revision}:{self.prefix}{path}\n" for path in paths if "\n" not in path)
        answer = BytesIO(git_bytes(self.top, "cat-file", "--batch", stdin=os.fsencode(asked)))
        found: dict[str, bytes | None] = {}
        for path in paths:
            if "\n" in path:
                found[path] = self.content(revision, path)
            elif (size := answer.readline().split()[-1]).isdigit():
                found[path] = answer.read(int(size) + 1)[:-1]
            else:
                found[path] = None
        return found

    def under_way(self) -> str:
        """The name of the unfinished git operation, if there is one."""
        marked = next((name for mark, name in _UNDER_WAY.items() if (self.git_dir / mark).exists()), "")
        # `git stash pop` and `git pull --autostash` leave conflicts, and no other trace.
        return marked or (_STASH if self.unmerged() else "")

    def is_detached(self) -> bool:
        """Whether HEAD is on no branch."""
        return not (self.git_dir / "HEAD").read_bytes().startswith(b"ref:")

    def has_hook(self, name: str) -> bool:
        path = run_git(self.top, "rev-parse", "--git-path", f"hooks/{name}").removesuffix("\n")
        return os.access(self.top / path, os.X_OK)

    def unmerged(self) -> set[str]:
        entries = run_git(self.root, "ls-files", "--unmerged", "-z").split("\0")
        return {entry.partition("\t")[2] for entry in entries if entry}

    def edited(self, *folders: str) -> list[str]:
        """Paths that differ from the last commit, whether staged, unstaged or untracked."""
        listing = run_git(
            self.root, "status", "--porcelain", "-z", "-uall", "--no-renames", "--", *folders or "."
        )
        return [entry[3:].removeprefix(self.prefix) for entry in listing.split("\0") if entry]

    def last_messages(self, folder: str) -> dict[str, str]:
        """For each file in a folder, the message of the commit that last changed it."""
        log = ("log", "-z", "--format=%x01%B%x02", "--name-only", "--relative", "--no-renames", "--", folder)
        messages: dict[str, str] = {}
        for commit in run_git(self.root, *log, ok=(0, 128)).split("\x01")[1:]:
            message, _, paths = commit.partition("\x02")
            for path in filter(None, (path.lstrip("\n") for path in paths.split("\0"))):
                messages.setdefault(path, message)
        return messages

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Those of `paths` that git ignores and does not track."""
        matched = run_git(
            self.root,
            *("check-ignore", "--no-index", "-z", "--stdin"),
            stdin="".join(f"./{path}\0" for path in paths),
            env={"GIT_LITERAL_PATHSPECS": "0"},  # check-ignore refuses the setting, and takes no patterns.
            ok=(0, 1),
        )
        found = {path.removeprefix("./") for path in matched.split("\0") if path}
        return found and found - set(run_git(self.root, "ls-files", "-z").split("\0"))

    def wait_for_index(self) -> None:
        lock = self.git_dir / "index.lock"
        deadline = time.monotonic() + _LOCK_PATIENCE
        while lock.exists():
            if time.monotonic() > deadline:
                raise GitFailed(
                    msg("{lock} exists.", lock=lock),
                    hint=msg("If no git command is running, remove it and try again."),
                )
            time.sleep(0.05)

    def refuse_unfinished(self) -> None:
        operation = self.under_way()
        if operation == _STASH:
            raise Refused(
                msg(
                    "git has an unsettled conflict in {unmerged}, as after a stash pop.",
                    unmerged=min(self.unmerged()),
                ),
                hint=msg(
                    "Run `wiki reindex`, which merges facts. Settle the rest by hand, and `git add` it."
                ),
            )
        if operation:
            raise Refused(
                msg("A git {operation} is under way.", operation=operation),
                hint=msg("Finish it first; `wiki reindex` settles conflicts in the indexes and the inbox."),
            )

    @contextmanager
    def _own_index(self) -> Iterator[dict[str, str]]:
        """A private copy of the index, so that what the owner staged is neither committed nor disturbed."""
        for leftover in self._detach_dir.glob("index-*"):
            leftover.unlink(missing_ok=True)
        index = self._detach_dir / f"index-{os.getpid()}"
        if (self.git_dir / "index").exists():
            shutil.copy2(self.git_dir / "index", index)  # Its file times spare git from hashing every note.
        try:
            yield {"GIT_INDEX_FILE": str(index)}
        finally:
            index.unlink(missing_ok=True)

    def capture(self, paths: Collection[str], base: str | None, removed: Collection[str] = ()) -> Staged:
        """Store `paths` as they stand on disk, and return those that differ from the commit `base`."""
        wanted = {self.prefix + path for path in paths}
        with self._own_index() as env:
            # Where case is ignored, a removed `Tea.md` would still be found as `tea.md`.
            for how, names in (("--force-remove", set(removed)), ("--remove", set(paths) - set(removed))):
                if listed := "".join(f"{self.prefix}{path}\0" for path in sorted(names)):
                    run_git(self.top, "update-index", "--add", how, "-z", "--stdin", stdin=listed, env=env)
            tree = base or run_git(self.top, "mktree").strip()
            raw = run_git(self.top, "diff-index", "--cached", "--no-renames", "-z", tree, env=env).split("\0")
        return {
            path.removeprefix(self.prefix): f"{change.split()[1]} {change.split()[3]}"
            for change, path in zip(raw[::2], raw[1::2], strict=False)
            if path in wanted
        }

    def committed(self, paths: Collection[str], revision: str = "HEAD") -> Staged:
        """`paths` as a commit or tree has them."""
        listing = run_git(self.root, "ls-tree", "-r", "-z", revision).split("\0")
        held = {path: entry.split() for entry, _, path in (line.partition("\t") for line in listing if line)}
        absent = ["000000", "", "0" * len(self.head() or "")]
        return {path: " ".join(held.get(path, absent)[::2]) for path in paths}

    def changed_by(self, commit: str) -> Staged:
        """The files that a commit changed, as it has them."""
        asked = ("diff-tree", "-r", "-z", "--root", "--relative", "--no-renames", "--no-commit-id", commit)
        raw = run_git(self.root, *asked).split("\0")
        return {
            path: " ".join(change.split()[1:4:2]) for change, path in zip(raw[::2], raw[1::2], strict=False)
        }

    def tree_with(self, staged: Staged, base: str | None) -> str:
        with self._own_index() as env:
            self._fill(staged, base, env)
            return run_git(self.top, "write-tree", env=env).strip()

    def commit(self, staged: Staged, message: str, base: str | None, *, hooks: bool = True) -> str | None:
        """Commit exactly `staged` on top of `base`, with the owner's hooks and signing.

        Returns None, having committed nothing, if HEAD is no longer `base`.
        """
        with self._own_index() as env:
            self._fill(staged, base, env)
            command: tuple[str, ...] = ("commit", "-q", "--allow-empty", "--cleanup=whitespace", "-F", "-")
            command += () if hooks else ("--no-verify",)
            env["GIT_LITERAL_PATHSPECS"] = "0"  # Hooks inherit it.
            # Signing may ask for a passphrase, which needs the terminal.
            detach_dir = None if "commit.gpgsign" in self._configured else self._detach_dir
            try:
                run_git(self.top, *self._identity(), *command, stdin=message, env=env, detach_dir=detach_dir)
            except GitFailed as error:
                if "but expected" in error.message and self.head() != base:
                    return None
                raise
        made, *parents = run_git(self.top, "rev-list", "--parents", "-1", "HEAD").split()
        if parents == ([base] if base else []):
            return made
        if not self._is_ours(made, message):  # Someone committed just after us.
            return next(iter(self.commits_with(message.strip().splitlines()[-1], base)), made)
        self.move_head(made, parents[0])  # Someone committed just before us; ours would undo theirs.
        return None

    def _is_ours(self, commit: str, message: str) -> bool:
        return message.strip().splitlines()[-1] in run_git(self.top, "log", "-1", "--format=%B", commit)

    def _fill(self, staged: Staged, base: str | None, env: Mapping[str, str]) -> None:
        # Mostly the index holds `base` already, which is quicker to see than to bring about.
        compare = ("diff-index", "--cached", "--name-only", "--ignore-submodules=none")
        if base is None or run_git(self.top, *compare, base, "--", env=env):
            run_git(self.top, "read-tree", *(("--reset", base) if base else ("--empty",)), env=env)
        self._set_entries(staged, env)

    def _set_entries(self, staged: Staged, env: Mapping[str, str]) -> None:
        entries = "".join(f"{entry}\t{self.prefix}{path}\0" for path, entry in sorted(staged.items()))
        run_git(
            self.top,
            "update-index",
            "-z",
            "--index-info",
            stdin=entries,
            env=env,
            detach_dir=self._detach_dir,
        )

    def update_index(self, staged: Staged) -> None:
        """Bring the owner's index in line with what was committed."""
        self.wait_for_index()
        self._set_entries(staged, {})
        run_git(self.top, "update-index", "-q", "--refresh", ok=(0, 1, 128), detach_dir=self._detach_dir)

    def move_head(self, expected: str, to: str | None) -> None:
        """Take back our own commit. git refuses if HEAD is no longer `expected`."""
        run_git(
            self.top,
            "update-ref",
            *(("HEAD", to) if to else ("-d", "HEAD")),
            expected,
            detach_dir=self._detach_dir,
        )

    def commits_with(self, trailer: str, since: str | None) -> list[str]:
        if self.head() is None:
            return []
        span = f"{since}..HEAD" if since else "HEAD"
        return run_git(self.top, "rev-list", "--fixed-strings", f"--grep={trailer}", span).split()

    def stop_leftover_git(self) -> None:
        """Stop a killed command's git, if it is still at work. Only then is it known whether it committed."""
        stop_detached(self._detach_dir)

    def conflicted(self, path: str) -> tuple[bytes | None, ...]:
        """The common ancestor's version of an unmerged file, then ours, then theirs."""
        return tuple(self.content(f":{stage}", path) for stage in (1, 2, 3))

    def mark_resolved(self, paths: Collection[str]) -> None:
        listed = "".join(f"{path}\0" for path in paths)
        run_git(self.root, "update-index", "--add", "--remove", "-z", "--stdin", stdin=listed)

    @cached_property
    def _configured(self) -> list[str]:
        names = r"^(user\.|commit\.gpgsign)"
        return run_git(self.top, "config", "--name-only", "--get-regexp", names, ok=(0, 1)).split()

    def _identity(self) -> list[str]:
        stand_ins = {"user.name": "wiki", "user.email": "wiki@localhost"}
        return [
            f
            for key, value in stand_ins.items()
            if key not in self._configured
            for f in ("-c", f"{key}={value}")
        ]

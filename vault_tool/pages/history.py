"""History from git: a page's revisions across renames, and the runs of `wiki`."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from vault_tool.changes import Edit
from vault_tool.model.errors import NotFound
from vault_tool.model.messages import msg
from vault_tool.pages.relink import MOVED_TRAILER
from vault_tool.privacy.secrets import redact
from vault_tool.storage.git import run_git
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.repository import Repository
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import diff_of
from vault_tool.writing.journal import RUN_TRAILER

UNDOES_TRAILER, SAVES_TRAILER = "Wiki-Undoes", "Wiki-Saves"
NOT_COMMITTING = msg("git.commit is false, so wiki makes no commits here and history holds only the owner's.")
_TRAILER = re.compile(r"^(Wiki-[\w-]+): (.*)", re.M)
_PAGE_OF_LOG = 50


@dataclass(frozen=True)
class Commit:
    """A git commit, with its trailers and changed files."""

    id: str
    date: str
    subject: str
    trailers: Mapping[str, str] = field(repr=False)
    files: Mapping[str, str] = field(repr=False)  # Each path's status: A, M or D.

    @property
    def run(self) -> str:
        return self.trailers.get(RUN_TRAILER, "")

    @property
    def moved(self) -> dict[str, str]:
        """Each renamed page's new path, with the old one."""
        try:
            return dict(json.loads(self.trailers.get(MOVED_TRAILER, "{}")))
        except (ValueError, TypeError):
            return {}


@dataclass(frozen=True)
class Revision:
    """One committed version of a page."""

    number: int  # From 1, for the oldest.
    commit: str
    date: str
    path: str  # As it was then.
    summary: str
    run: str  # Empty for a commit of hand edits.


@dataclass(frozen=True)
class Run:
    """One commit made by `wiki`, as `wiki log` shows it."""

    run: str
    commit: str
    date: str
    summary: str
    channel: str
    approval: str
    paths: tuple[str, ...]  # Without the indexes, ledger, inbox and reports.
    undone: bool


def commits(vault_dir: VaultDir, *options: str, paths: tuple[str, ...] = (".",)) -> list[Commit]:
    """Read the git log with each commit's trailers and files, newest first."""
    shape = ("-z", "--format=%x00%x00%H %aI%n%B", "--name-status", "--relative", "--no-renames")
    log = run_git(
        vault_dir.root, "log", "--no-follow", "--topo-order", *shape, *options, "--", *paths, ok=(0, 128)
    )
    found = []
    for entry in filter(None, (entry.strip("\0") for entry in log.split("\0\0"))):
        message, *listed = entry.split("\0")
        first, subject, *_ = f"{message}\n".split("\n")
        files = {path: status.strip() for status, path in zip(listed[::2], listed[1::2], strict=False)}
        commit, date = first.split()
        # A hook may have added paragraphs of its own after ours.
        paragraphs = map(_TRAILER.findall, reversed(message.rstrip().split("\n\n")[1:]))
        trailers = dict(next(filter(None, paragraphs), []))
        found.append(Commit(commit, date, subject, trailers, files))
    return found


def revisions(vault_dir: VaultDir, path: str) -> list[Revision]:
    """List a page's revisions across renames, newest first."""
    found: list[tuple[Commit, str]] = []
    start, name = "HEAD", path
    while name:
        current, name = name, ""
        for commit in commits(vault_dir, start, paths=(current,)):
            if commit.files.get(current) == "D":
                continue
            found.append((commit, current))
            if name := commit.moved.get(current) or _renamed_by_hand(vault_dir, commit, current):
                start = f"{commit.id}^"
                break
    allowed = allowed_secrets(vault_dir)
    return [
        Revision(len(found) - at, commit.id, commit.date, then, redact(commit.subject, allowed), commit.run)
        for at, (commit, then) in enumerate(found)
    ]


def _renamed_by_hand(vault_dir: VaultDir, commit: Commit, path: str) -> str:
    if commit.files.get(path) != "A" or (commit.run and SAVES_TRAILER not in commit.trailers):
        return ""
    asked = ("-r", "-z", "-M", "--diff-filter=R", "--name-status", "--relative", "--no-commit-id")
    renames = run_git(vault_dir.root, "diff-tree", *asked, commit.id).split("\0")
    return dict(zip(renames[2::3], renames[1::3], strict=False)).get(path, "")


def numbered(known: list[Revision], number: int, path: str) -> Revision:
    if not 1 <= number <= len(known):
        hint = (
            msg("Its revisions are 1 to {count}.", count=len(known))
            if known
            else msg("It was never committed.")
        )
        raise NotFound(msg("{path} has no revision {number}.", path=path, number=number), hint=hint)
    return known[-number]


def diff(vault_dir: VaultDir, path: str, old: int | None = None, new: int | None = None) -> str:
    """Return a redacted diff between two revisions of a page.

    From revision `old` to `new`, or to the file as it stands. With `new` alone, what that one changed.

    With neither, the latest change, which may be a hand edit that is not committed yet.
    """
    known, repository, allowed = (
        revisions(vault_dir, path),
        Repository(vault_dir.root),
        allowed_secrets(vault_dir),
    )

    def content(number: int) -> bytes | None:
        revision = numbered(known, number, path)
        return repository.content(revision.commit, revision.path)

    def shown(data: bytes | None) -> bytes | None:
        return data and redact(data.decode(errors="replace"), allowed).encode()

    after = vault_dir.read(path) if new is None else content(new)
    if old is None:
        edited = (
            new is None and known and (content(len(known)) or b"").splitlines() != (after or b"").splitlines()
        )
        earlier = (new or len(known)) - (not edited)
        before = content(earlier) if earlier > 0 else None
    else:
        before = content(old)
    return diff_of(path, Edit(shown(before), shown(after)))


def run_commits(vault_dir: VaultDir) -> Iterator[tuple[Commit, bool]]:
    """Each run, newest first, and whether it stands undone."""
    undone: set[str] = set()
    for skipped in range(0, 2**31, _PAGE_OF_LOG):
        page = commits(
            vault_dir, f"--grep=^{RUN_TRAILER}: ", f"--skip={skipped}", f"--max-count={_PAGE_OF_LOG}"
        )
        for commit in (commit for commit in page if commit.run):
            yield commit, commit.run in undone
            if commit.run not in undone:
                undone.add(commit.trailers.get(UNDOES_TRAILER, ""))
        if len(page) < _PAGE_OF_LOG:
            return


def runs(vault_dir: VaultDir, limit: int = 20) -> list[Run]:
    layout = vault_dir.layout
    return [
        Run(
            commit.run,
            commit.id,
            commit.date,
            commit.subject,
            commit.trailers.get("Wiki-Channel", ""),
            commit.trailers.get("Wiki-Approval", ""),
            tuple(p for p in commit.files if not layout.is_bookkeeping(p) and not layout.is_index(p)),
            undone,
        )
        for commit, undone in islice(run_commits(vault_dir), min(max(limit, 0), sys.maxsize))
    ]

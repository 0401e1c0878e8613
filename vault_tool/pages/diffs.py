"""Diffs that are safe to show: between two texts, and of a whole run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from vault_tool.changes import Edit
from vault_tool.pages.history import Commit
from vault_tool.storage.repository import Repository
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import diff_of

Redact = Callable[[str], str]
_MOST_DIFFS = 25


@dataclass(frozen=True)
class RunDetails:
    """What one run changed and reported, with secrets redacted."""

    diff: str
    unshown: int  # How many changed files the diff leaves out.
    report_path: str
    report: str  # Without its title, which only names the run. Empty if the run wrote none.


def redacted_diff(edits: Mapping[str, tuple[bytes | None, bytes | None]], redact: Redact) -> str:
    """Return a unified diff of each path's (before, after), with its secrets redacted.

    Each side is redacted whole, since a hunk may hold a secret without what gives it away.
    """

    def shown(content: bytes | None) -> bytes | None:
        return content and redact(content.decode(errors="replace")).encode()

    return "".join(diff_of(path, Edit(*map(shown, edit))) for path, edit in edits.items())


def run_details(vault_dir: VaultDir, commit: Commit, redact: Redact) -> RunDetails:
    """Read a run's diff and report from git."""
    layout, repository = vault_dir.layout, Repository(vault_dir.root)
    paths = [path for path in commit.files if not layout.is_bookkeeping(path) and not layout.is_index(path)]
    # A saved file that is no note may be a picture, or a key store.
    shown = [path for path in paths if path.endswith(".md") or path == layout.config][:_MOST_DIFFS]
    before, after = (repository.contents(at, shown) for at in (f"{commit.id}^", commit.id))
    report_path = f"{layout.reports}/{commit.run}.md"
    report = (repository.content(commit.id, report_path) or b"") if report_path in commit.files else b""
    return RunDetails(
        diff=redacted_diff({path: (before[path], after[path]) for path in shown}, redact),
        unshown=len(paths) - len(shown),
        report_path=report_path,
        report=redact(report.decode(errors="replace")).partition("\n")[2],
    )

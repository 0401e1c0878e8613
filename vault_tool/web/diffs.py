"""Preparing diffs for display."""

from collections.abc import Callable, Mapping

from vault_tool.changes import Edit
from vault_tool.writing.approval import diff_of

_KINDS = {"+": "added", "-": "removed", "@": "hunk"}


def redacted_diff(edits: Mapping[str, Edit], redact: Callable[[str], str]) -> str:
    """Return a unified diff with its secrets redacted.

    Each side is redacted whole, since a hunk may hold a secret without what gives it away.
    """

    def shown(content: bytes | None) -> bytes | None:
        return content and redact(content.decode(errors="replace")).encode()

    return "".join(diff_of(path, Edit(*map(shown, edit))) for path, edit in edits.items())


def diff_lines(diff: str) -> list[tuple[str, str]]:
    """Pair each line of a diff with its kind. The two lines that name a file become one."""
    lines, shown, at = diff.splitlines(), [], 0
    while at < len(lines):
        if [line[:4] for line in lines[at : at + 3]] == ["--- ", "+++ ", "@@ -"]:
            old, new = lines[at][4:], lines[at + 1][4:]
            shown.append(("file", old if new == "/dev/null" else new))
            at += 3
        else:
            shown.append((_KINDS.get(lines[at][:1], "same"), lines[at]))
            at += 1
    return shown

"""Preparing diffs for display."""

_KINDS = {"+": "added", "-": "removed", "@": "hunk"}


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

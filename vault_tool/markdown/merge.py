"""Joining two changes to one text. Unlike git's merge, it lets changes stand on neighbouring lines."""

from difflib import SequenceMatcher


def merge_texts(base: bytes, theirs: bytes, ours: bytes) -> bytes | None:
    """`ours` with the change from `base` to `theirs` made in it, or None if both changed the same line."""
    old, wanted, lines = (text.splitlines() for text in (base, theirs, ours))
    place = {
        a + step: b + step
        for a, b, size in SequenceMatcher(None, old, lines, autojunk=len(old) > 2000).get_matching_blocks()
        for step in range(size)
    }
    newline = b"\r\n" if ours.partition(b"\n")[0].endswith(b"\r") else b"\n"
    result = ours.splitlines(keepends=True)
    changes = SequenceMatcher(None, old, wanted, autojunk=len(old) > 2000).get_opcodes()
    for _, start, end, first, last in reversed([change for change in changes if change[0] != "equal"]):
        if any(at not in place and old[at].strip() for at in range(start, end)):
            return None
        standing = [place[at] for at in range(start, end) if at in place]
        above = next((place[at] + 1 for at in range(start - 1, -1, -1) if at in place), 0)
        for at in reversed(standing):
            del result[at]
        at = standing[0] if standing else above
        result[at:at] = [line + newline for line in wanted[first:last]]
    ended = [line if line.endswith((b"\n", b"\r")) else line + newline for line in result[:-1]]
    return b"".join(ended + result[-1:])

"""The text of a question to the owner. Claude Code shows only three lines, each cut at the screen's edge."""

from collections.abc import Iterable, Iterator
from difflib import unified_diff

from vault_tool.markdown.header import read_header
from vault_tool.writing.approval import Preview

_WAY_OUT = "If the rest is cut off, press Esc: it then waits in the inbox, to read in full."
_GIST = 300  # Characters.


def question_text(headline: str, gist: Iterable[str], details: str) -> str:
    """Put what is asked in the first line, its substance in the second, and the whole of it below."""
    second = " ".join(" | ".join(gist).split())
    second = second if len(second) <= _GIST else f"{second[:_GIST]}…"
    return f"{' '.join(headline.split())}\n{second}\n{_WAY_OUT}\n\n{details}"


def change_question(preview: Preview) -> str:
    """Ask about a change to pages, with the changed lines of their text before those of their headers."""
    body, header = list(_changed(preview, in_header=False)), list(_changed(preview, in_header=True))
    added, removed = (sum(line[0] == sign for line in body or header) for sign in "+-")
    headline = f"{preview.summary}? (+{added} -{removed}) {', '.join(preview.edits)}"
    notes = [f"! {note}" for note in preview.notes]
    return question_text(headline, [*notes, *(body or header)], preview.diff)


def _changed(preview: Preview, *, in_header: bool) -> Iterator[str]:
    for path, edit in preview.edits.items():
        if path not in preview.excluded:
            old, new = (_lines(content, in_header) for content in edit)
            changed = list(unified_diff(old, new, n=0, lineterm=""))[2:]
            yield from (line for line in changed if line[0] != "@")


def _lines(content: bytes | None, in_header: bool) -> list[str]:
    text = (content or b"").decode(errors="replace")
    start = read_header(text).body_start
    lines = (text[:start] if in_header else text[start:]).splitlines()
    return [line for line in lines if line.strip() and not (in_header and line.startswith("updated:"))]

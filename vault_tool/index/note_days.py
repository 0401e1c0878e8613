"""The day that a note or a file is about."""

import re

from vault_tool.index.entries import NoteInfo


def named_day(text: str) -> str:
    """The whole date in a name or a path, in ISO form, or ""."""
    if not re.search(r"\d{4}", text):
        return ""
    from vault_tool.model.days import find_date  # Most answers hold no date.

    found = find_date(text)
    return found.iso() if found else ""


def note_day(note: NoteInfo) -> str:
    """The date in a note's header, or else in its path or title, or ""."""
    stated = (str(value) for key, value in note.fields.items() if key.lower() in ("date", "day", "日期"))
    return next(filter(None, map(named_day, (*stated, note.path, note.title))), "")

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
    return _first_day(*_stated(note, "date", "day", "日期"), note.path, note.title)


def day_written(note: NoteInfo) -> str:
    """The day on which a note's header says that it was made, or ""."""
    return _first_day(*_stated(note, "created", "date created", "创建时间", "创建日期"))


def _stated(note: NoteInfo, *keys: str) -> list[str]:
    return [str(value) for key, value in note.fields.items() if key.lower() in keys]


def _first_day(*texts: str) -> str:
    return next(filter(None, map(named_day, texts)), "")

"""Reads one document: says what kind it is, when it happened, and what it says of its subjects."""

from vault_tool.documents.heading import day_of, read_heading
from vault_tool.documents.lines import read_lines
from vault_tool.documents.meetings import read_meetings
from vault_tool.documents.profiles import read_profile
from vault_tool.documents.registers import MOST_ROWS, read_registers
from vault_tool.documents.subjects import DocumentReading, Kind


def read_document(text: str, id: str) -> DocumentReading:
    """Read a document's text. `id` is `source-name/relative/path`, since folders and names tell much."""
    lines = read_lines(text)
    heading = read_heading(text, id, lines)
    day = day_of(heading, lines)
    if heading.is_diary:
        return DocumentReading(Kind.DIARY, day)
    if heading.is_template:
        return DocumentReading(Kind.TEMPLATE)
    if any(
        value.label == "wiki_id" for value in heading.fields
    ):  # A page, whose facts have sources of their own.
        return DocumentReading(Kind.PROSE, day)
    if meetings := read_meetings(text, lines, heading):
        return DocumentReading(Kind.MINUTES, max(meeting.day for meeting in meetings), tuple(meetings))
    if heading.clipped:
        return DocumentReading(Kind.CLIPPING, day)
    profile = read_profile(text, lines, heading)
    rows = read_registers(lines)
    if profile and (profile.values or not rows):
        profile.day = day
        return DocumentReading(Kind(profile.type), day, (profile,))
    if len(rows) > MOST_ROWS:
        return DocumentReading(Kind.LARGE_TABLE, day)
    for row in rows:
        row.day = day
    return DocumentReading(Kind.REGISTER if rows else Kind.PROSE, day, tuple(rows))

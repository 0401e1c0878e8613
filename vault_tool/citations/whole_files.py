"""Pages that cite whole files, under `sources` in their header. Such a page is stale when a file changes."""

from collections.abc import Container, Mapping
from typing import Any

from vault_tool.citations.files import CitedFiles
from vault_tool.citations.footnotes import read_footnotes
from vault_tool.markdown.header import Header
from vault_tool.model.digests import digest
from vault_tool.model.errors import BadInput
from vault_tool.model.memory import STALE_SOURCES


def whole_sources(
    files: CitedFiles, fields: Mapping[str, Any], text: str, recorded: Container[str] = ()
) -> list[str]:
    """The source files that a page cites, and cites no lines of.

    One that is `recorded` stays whole when a citation of its lines is added: older text rests on it.
    """
    footnotes = read_footnotes(text)
    by_line = {note.stored.source for note in footnotes if note.stored}
    given = [*Header(dict(fields)).texts("sources")]
    # A footnote that no command has stored, such as one typed in an editor, says no more than its file.
    typed = (note for note in footnotes if not note.stored and fields.get("type") in ("knowledge", "note"))
    given += (note.typed.source if note.typed else note.text.strip("`") for note in typed)
    ours = (source for source in given if "/" in source and source.partition("/")[0] in files.folders)
    return [source for source in dict.fromkeys(ours) if source not in by_line or source in recorded]


def file_version(files: CitedFiles, source: str) -> str | None:
    """A hash of a file's lines, whatever their indentation. None if it cannot be read."""
    try:
        return digest(*files.shown(files.here(source)).bare)
    except BadInput:
        return None


def changed_sources(
    files: CitedFiles, fields: Mapping[str, Any], text: str, versions: Mapping[str, str]
) -> list[str]:
    """The files that a page cites whole, and that no longer have their recorded version."""
    marked, changed = Header(dict(fields)).texts(STALE_SOURCES), []
    for source in whole_sources(files, fields, text, versions):
        if source not in versions:
            differs = source in marked
        elif files.is_missing(here := files.here(source)):
            differs = all(file_version(files, other) != versions[source] for other in files.siblings(here))
        else:
            version = file_version(files, source)
            differs = source in marked if version is None else version != versions[source]
        changed += [source] * differs
    return changed

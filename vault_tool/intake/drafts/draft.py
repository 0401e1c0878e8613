"""A draft's file, and finding one."""

import difflib
from dataclasses import dataclass
from datetime import date

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.index.tokens import name_key
from vault_tool.markdown.header import clean_tags, read_header, render_header
from vault_tool.model import memory
from vault_tool.model.digests import version_of
from vault_tool.model.errors import BadInput, NotFound
from vault_tool.model.messages import joined, msg
from vault_tool.pages.find import Notes

DEFAULT_TYPE, DEFAULT_AREA = "knowledge", "computing"


@dataclass(frozen=True)
class Draft:
    """The header fields and body of a proposed page."""

    title: str
    body: str
    type: str = DEFAULT_TYPE
    area: str = DEFAULT_AREA
    summary: str = ""
    tags: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    expires: str = ""  # Only what was distilled expires.

    def render(self, today: str) -> str:
        fields = {
            "title": self.title,
            "type": self.type,
            "area": self.area,
            "summary": self.summary or None,
            "tags": list(self.tags) or None,
            "sources": list(self.sources) or None,
            "created": today,
            "expires": self.expires or None,
        }
        return f"{render_header(fields)}\n{self.body.strip()}\n"


def read_draft(changes: ChangeSet, path: str) -> Draft:
    """Parse a draft's file into the fields of `Draft`.

    Other keys are left behind, so a draft cannot declare itself reviewed or pinned.
    """
    text = changes.text(path).replace("\r\n", "\n")
    header = read_header(text)
    if header.error:
        raise BadInput(
            msg(
                "{path}:{error_line}: the header cannot be read: {error}.",
                path=path,
                error_line=header.error_line,
                error=header.error,
            )
        )
    return Draft(
        title=" ".join(header.text("title").split()) or path.rpartition("/")[2][:-3],
        body=text[header.body_start :].strip("\n"),
        type=header.text("type") or DEFAULT_TYPE,
        area=header.text("area") or DEFAULT_AREA,
        summary=header.text("summary"),
        tags=tuple(clean_tags(header.text("tags") or header.texts("tags"))),
        sources=tuple(header.texts("sources")),
        expires=header.text("expires"),
    )


def content_version(changes: ChangeSet, path: str) -> str:
    """Hash a draft's file, ignoring line endings so that clones agree."""
    return version_of((changes.read(path) or b"").replace(b"\r\n", b"\n"))


def drafts_in(notes: Notes) -> list[NoteInfo]:
    """List the drafts. Folders within `drafts/` hold other kinds of proposal."""
    folder = notes.vault_dir.layout.drafts
    return [e for e in notes.entries(under=folder) if e.path.rpartition("/")[0] == folder and not e.wiki_id]


def has_expired(entry: NoteInfo, today: str) -> bool:
    day = memory.day_of(entry.fields, "expires")
    return day is not None and day <= date.fromisoformat(today)


def stem_of(name: str) -> str:
    return name.strip().rpartition("/")[2].removesuffix(".md")


def find_draft(notes: Notes, name: str) -> NoteInfo:
    """Find a draft by path, file name or title."""
    drafts = drafts_in(notes)
    found = [
        e for e in drafts if name.strip() in (e.path, e.path[:-3], stem_of(e.path), f"{stem_of(e.path)}.md")
    ]
    found = found or [entry for entry in drafts if name_key(entry.title) == name_key(name)]
    if len(found) > 1:
        raise BadInput(
            msg("“{name}” could mean {names}.", name=name, names=joined(" or ", (e.path for e in found))),
            hint=msg("Give its path."),
        )
    if not found:
        near = difflib.get_close_matches(stem_of(name)[:200], [stem_of(entry.path) for entry in drafts], 1)
        hint = (
            msg("Did you mean “{near}”?", near=near[0]) if near else msg("`wiki draft list` shows them all.")
        )
        raise NotFound(msg("There is no draft “{name}”.", name=name), hint=hint)
    return found[0]

"""Parsing and redacting one note for the cache."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from vault_tool.index import regions
from vault_tool.index.current_text import split_history, without_data
from vault_tool.index.entries import NoteFile
from vault_tool.index.schema import CURRENT, INDEX, REPLACED, RETIRED, UNSEARCHED
from vault_tool.index.tokens import name_tokens, tokens_of
from vault_tool.markdown.escape import plain
from vault_tool.markdown.generated import without_links
from vault_tool.markdown.header import Header, clean_tags, read_header
from vault_tool.markdown.links import Link, find_links
from vault_tool.markdown.structure import heading_texts, unfenced_lines
from vault_tool.markdown.tags import inline_tags
from vault_tool.model import memory
from vault_tool.privacy.secrets import redact
from vault_tool.storage.layout import AGENT_FILES, Layout

_SUMMARY_LENGTH = 200
_DESCRIPTION = re.compile(
    r"^(?:[-*+] )?(?:description|decision|描述|简介|决定) ?::(.*)", re.MULTILINE | re.IGNORECASE
)
_PROSE = re.compile(r"(?![#|<%\s]|!\[|\[\^|> ?\[!|[-*_=]{3})(?:[-*+>] )?(.+)")
_SENTENCE_END = re.compile(r"(?:[。！？]|[.!?](?=\s))(?: \[(?:stale|过时)\])?")
# These are searched in another column, or say nothing of what a note is about.
_UNSEARCHED_KEYS = frozenset((
    "wiki_id", "title", "aliases", "alias", "tags", "tag", "type", "status", "by", "importance",
    "confidence", "uses", "last_used", "created", "updated", "pinned", "reviewed", "order", "parent",
    "cssclasses", "cssclass", "publish", "permalink", "supersedes", "superseded_by", "enriches",
    "enriched_by", "confirms", "confirmed_by", "challenges", "challenged_by", "status_was",
))  # fmt: skip


class Note(NamedTuple):
    """A parsed and redacted note, ready to index."""

    title: str
    stem: str
    wiki_id: str
    type: str
    status: str
    area: str
    aliases: list[str]
    tags: list[str]
    summary: str
    fields: dict[str, Any]
    header_error: str
    label: str
    place: int
    body_line: int
    current: str  # The whole file, with History and evidence blanked.
    history: str
    links: list[Link]
    searched: tuple[str, str, str]  # Its topics, body and history, for `words_of`.


class _Parts(NamedTuple):
    text: str  # Redacted.
    header: Header
    current: str
    history: str


def _parts(text: str, allowed: frozenset[str]) -> _Parts:
    if "\r" in text:
        text = text.replace("\r\n" if "\n" in text else "\r", "\n")
    text = redact(text, allowed)
    header = read_header(text)
    current, history = without_data(text), ""
    if header.text("wiki_id"):
        current, history = map("\n".join, split_history(current.split("\n")))
    return _Parts(text, header, current, history)


def _stem(path: str, allowed: frozenset[str]) -> str:
    return redact(path.rpartition("/")[2][:-3], allowed)


@lru_cache(maxsize=64)  # A run lists its pages for its report, and again as it commits.
def title_and_summary(path: str, text: str, allowed: frozenset[str]) -> tuple[str, str]:
    """What `read_note` gives for these two, without the cost of its links and tags."""
    _, header, current, _ = _parts(text, allowed)
    title = _one_line(header.text("title")) or _stem(path, allowed)
    return title, _summary(header, current[header.body_start :])


def read_note(path: str, text: str, layout: Layout, allowed: frozenset[str]) -> Note:
    return _note(path, _parts(text, allowed), layout, allowed)


def read_notes(files: Sequence[NoteFile], layout: Layout, allowed: frozenset[str]) -> list[Note]:
    """Read many notes step by step, which keeps each step's code and tables in the processor's cache."""
    parts = [_parts(file.text, allowed) for file in files]
    return [_note(file.path, own, layout, allowed) for file, own in zip(files, parts, strict=True)]


def _note(path: str, parts: _Parts, layout: Layout, allowed: frozenset[str]) -> Note:
    text, header, current, history = parts
    fields = dict(header.fields)
    wiki_id = header.text("wiki_id")
    body_line = 1 if header.error else header.body_line  # A broken header is searched as text.
    body = "".join(current.split("\n", body_line - 1)[body_line - 1 :])
    stem = _stem(path, allowed)
    title = _one_line(header.text("title")) or stem
    aliases = [
        _one_line(alias) for alias in header.texts("aliases") or header.texts("alias") if alias.strip()
    ]
    tags = _tags(header, body)
    return Note(
        title=title,
        stem=stem,
        wiki_id=wiki_id,
        type=header.text("type"),
        status=memory.status_of(fields),
        area=header.text("area") or _area_from_folder(path, layout),
        aliases=aliases,
        tags=tags,
        summary=_summary(header, current[header.body_start :]),
        fields=fields,
        header_error=header.error,
        label=_label(path, fields, body if wiki_id else None, layout),
        place=_place(path, fields, layout),
        body_line=body_line,
        current=current,
        history=history if history.strip() else "",
        links=find_links(text),
        searched=_searched(tags, header, regions.without_marks(body) if wiki_id else body, history),
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _searched(tags: list[str], header: Header, body: str, history: str) -> tuple[str, str, str]:
    topics = "\n\n".join([*tags, *heading_texts(body)])
    properties = [
        value for key in header.fields if key not in _UNSEARCHED_KEYS for value in header.texts(key)
    ]
    return topics, "\n\n".join([*properties, body]), history


def words_of(note: Note) -> list[str]:
    """The tokens of a note's names, topics, body and history."""
    if note.place >= UNSEARCHED:
        return ["", "", "", ""]
    names = name_tokens([note.title, note.stem, *note.aliases])
    return [names, *[text and tokens_of(regions.searchable(text)) for text in note.searched]]


def _tags(header: Header, body: str) -> list[str]:
    tags = clean_tags(header.text("tags") or header.texts("tags") or header.texts("tag"))
    return list(dict.fromkeys([*tags, *inline_tags(body)]))


def _area_from_folder(path: str, layout: Layout) -> str:
    knowledge = f"{layout.folder_for('knowledge')}/"
    area, nested, _ = path.removeprefix(knowledge).partition("/")
    return area if nested and path.startswith(knowledge) else ""


def _summary(header: Header, body: str) -> str:
    # A component's description is not its project's.
    own = body.partition("\n### ")[0] if header.fields.get("type") == "project" else body
    if "::" in own and (found := _DESCRIPTION.search(own)):
        summary = plain(regions.without_marks(regions.without_footnotes(found[1])))
    else:
        summary = (
            header.text("summary")
            or header.text("description")
            or _first_sentence(body, "wiki_id" in header.fields)
        )
    summary = _one_line(summary)
    return summary if len(summary) <= _SUMMARY_LENGTH else f"{summary[: _SUMMARY_LENGTH - 1]}…"


def _first_sentence(body: str, whole_paragraph: bool) -> str:
    lines = unfenced_lines(without_links(body).split("\n"))
    for found in map(_PROSE.match, lines):
        if found and "::" not in found[1] and not found[1].startswith(("[[", "\\[[", "\\[\\[")):
            # Where a page is wrapped must not change its line in an index.
            rest = takewhile(regions.continues_paragraph, lines) if whole_paragraph else ()
            text = " ".join([found[1], *map(str.strip, rest)])
            line = plain(regions.without_footnotes(text[: 5 * _SUMMARY_LENGTH]))
            end = _SENTENCE_END.search(line)
            return line[: end.end()] if end else line
    return ""


def _place(path: str, fields: dict[str, Any], layout: Layout) -> int:
    """Classify a note for search: current, replaced, retired, an index, or not searched."""
    if layout.is_bookkeeping(path) or path.startswith((f"{layout.templates}/", f"{layout.snapshots}/")):
        return UNSEARCHED
    if path in AGENT_FILES:
        return UNSEARCHED
    if layout.is_index(path):
        return INDEX
    if memory.is_retired(fields):
        return REPLACED if fields.get("superseded_by") else RETIRED
    return CURRENT


def _label(path: str, fields: dict[str, Any], page_body: str | None, layout: Layout) -> str:
    if page_body is None:
        # Collected material and generated files have no header either, but the owner did not write them.
        generated = (f"{layout.raw}/", f"{layout.drafts}/", f"{layout.system}/", f"{layout.evolution}/")
        foreign = path.startswith(generated) or layout.is_index(path) or memory.is_clipped(fields)
        return memory.label(fields, owners=not foreign)
    return memory.label(
        fields,
        owners=path.startswith(f"{layout.self_layer}/"),
        evidenced=regions.has_evidence(page_body),
        marks=regions.marks_in(page_body),
    )

"""Writing a page: new, edit, append, and setting a header field."""

from collections.abc import Mapping, Sequence
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.index.tokens import name_key
from vault_tool.markdown.header import FieldValue, clean_tags, read_header, render_header
from vault_tool.markdown.links import wikilink
from vault_tool.markdown.sections import newline_of
from vault_tool.markdown.slugs import file_stem
from vault_tool.memories.fields import checked_field, new_fields
from vault_tool.memories.relations import RELATIONS
from vault_tool.model import memory
from vault_tool.model.errors import BadInput
from vault_tool.model.facts import AGENT
from vault_tool.model.messages import msg
from vault_tool.model.terms import ARTICLE_TYPES, ENTITY_TYPES, MEMORY_TYPES
from vault_tool.pages.create import free_id, from_template
from vault_tool.pages.find import find_page
from vault_tool.pages.headers import with_fields
from vault_tool.pages.replace import appended, passage_span, replaced, section_span
from vault_tool.pages.rules import put_vetted, vetted, vetted_tags
from vault_tool.writing.citations import forget_cited_files
from vault_tool.writing.reviews import keep_reviewed_parts, substance

PAGE_TYPES = (*ENTITY_TYPES, *ARTICLE_TYPES, *MEMORY_TYPES)
_COMMAND_FOR = {"title": "rename", "parent": "move", "order": "move", "pinned": "pin"} | dict.fromkeys(
    [*RELATIONS, *RELATIONS.values()], "link"
)


def checked_title(changes: ChangeSet, title: str, own_path: str = "") -> str:
    """Put a title on one line, and refuse one that another current page has."""
    title = " ".join(title.split())
    if not title:
        raise BadInput(msg("A page needs a title."))
    for other in changes.named(title):
        in_use = other.level in (1, 2) and not memory.is_retired(other.fields) and other.path != own_path
        if in_use and name_key(other.title) == name_key(title):
            raise BadInput(
                msg("{path} already has the title “{title}”.", path=other.path, title=other.title),
                hint=msg("Append to that page, merge the two, or choose another title."),
            )
    return title


def plan_new(
    changes: ChangeSet,
    title: str,
    type: str = "note",
    body: str = "",
    area: str | None = None,
    tags: str | Sequence[str] = (),
    parent: str | None = None,
    importance: float | None = None,
    confidence: float | None = None,
    by: str = AGENT,
    *,
    fields: Mapping[str, Any] | None = None,
) -> str:
    """Stage a new page and return its path. `fields` are further header fields."""
    if type not in PAGE_TYPES:
        raise BadInput(
            msg("There is no page type “{type}”.", type=type),
            hint=msg("The types are {page_types}.", page_types=", ".join(PAGE_TYPES)),
        )
    title, body = checked_title(changes, title), body.replace("\r\n", "\n")
    given = read_header(body)
    if given.error:
        raise BadInput(
            msg(
                "Line {error_line} of the text: the header cannot be read: {error}.",
                error_line=given.error_line,
                error=given.error,
            )
        )
    preset, text = from_template(changes, type, title, body[given.body_start :].strip("\n").rstrip())
    preset |= {key: value for key, value in given.fields.items() if by != AGENT or key != "reviewed"}
    asked = {"area": area, "importance": importance, "confidence": confidence}
    settled: dict[str, Any] = {k: preset.get(k) or None if v is None else v for k, v in asked.items()}
    own = {"wiki_id": free_id(changes, type, title), "title": title, "type": type}
    header = own | preset | new_fields(changes, type, by=by, **settled) | dict(fields or {}) | own
    tags = vetted_tags(tags, changes.allowed)
    header["tags"] = clean_tags([*clean_tags(preset.get("tags") or ()), *tags]) or None
    if parent:
        above = find_page(changes, parent)
        header["parent"] = wikilink(above.path, above.title)
    folder = changes.layout.folder_for(type)
    if header.get("area") and type not in ENTITY_TYPES:
        folder += f"/{file_stem(str(header['area']))}"
    path = changes.free_path(folder, title, type)
    blank = render_header({key: header.get(key) for key in ("by", "reviewed")})
    changes.put(path, vetted(changes, path, blank, render_header(header) + (text and f"\n{text}"), by))
    changes.summary = msg("Create {title}", title=title)
    return path


def plan_edit(changes: ChangeSet, page: NoteInfo, text: str, by: str = AGENT, whole: bool = False) -> str:
    """Replace a page's text.

    `text` is the whole file if it is said to be `whole` or holds the header, and else the body alone.
    """
    old, text = changes.text(page.path), text.removeprefix("\ufeff")
    if not text.strip():
        raise BadInput(
            msg("The new text for {path} is empty.", path=page.path),
            hint=msg("To remove it, use `wiki page delete`."),
        )
    if "\r\n" not in text or "\r\n" not in old:  # Only a file with mixed line ends keeps them as given.
        text = text.replace("\r\n", "\n").replace("\n", newline_of(old))
    header, start = read_header(text), read_header(old).body_start
    headless, old_header = header.body_line == 1 and not header.error, old[:start].strip("\ufeff\r\n")
    if headless and old_header and (whole or old_header in text):
        text = "\ufeff" * old.startswith("\ufeff") + text
        _check_without_header(changes, page, moved=old_header in text)
    elif headless and whole:
        text = "\ufeff" * old.startswith("\ufeff") + text
    elif headless:
        body = old[start:]
        gap = "" if text[0] in "\r\n" else body[: len(body) - len(body.lstrip("\r\n"))]
        ended = not old[:start].strip("\ufeff") or old[:start].endswith("\n")
        text = old[:start] + ("" if ended else newline_of(old)) + gap + text
    else:
        text = "\ufeff" * old.startswith("\ufeff") + _with_identity(changes, page, text)
    if memory.STALE_SOURCES in {*page.fields, *read_header(text).fields} and substance(text) != substance(
        old
    ):
        forget_cited_files(changes, page.wiki_id)
        text = with_fields(text, {memory.STALE_SOURCES: None}, page.path)
    _put_body(changes, page, text, by)
    changes.summary = msg("Edit {title}", title=page.title)
    return page.path


def plan_replace(
    changes: ChangeSet,
    page: NoteInfo,
    text: str,
    passage: str | None = None,
    section: str | None = None,
    by: str = AGENT,
) -> str:
    """Replace one passage of a page, or the text of the section with this title."""
    old, text = changes.text(page.path), text.removeprefix("\ufeff")
    if passage is not None and section is None:
        span = passage_span(old, passage, page.path)
    elif section is not None and passage is None:
        span = section_span(old, section, text, page.path)
    else:
        raise BadInput(msg("Give either a passage or a section to replace."))
    _put_body(changes, page, replaced(old, span, text, section=section is not None), by)
    keep_reviewed_parts(changes, old, changes.text(page.path))
    changes.summary = msg("Edit {title}", title=page.title)
    return page.path


def _check_without_header(changes: ChangeSet, page: NoteInfo, *, moved: bool) -> None:
    """Refuse to take the header from a page, which is known by its id. For a note, warn if it only moved."""
    if page.wiki_id:
        raise BadInput(
            msg("{path} must begin with its properties, which hold its id.", path=page.path),
            hint=msg("Keep them at the very top, and write below the second `---`."),
        )
    if moved:
        changes.warnings.append(
            msg("The properties of {path} are not at its top, so they count as text.", path=page.path)
        )


def _with_identity(changes: ChangeSet, page: NoteInfo, text: str) -> str:
    """Add the page's id, title and type to a new header that lacks them, and refuse another id."""
    header = read_header(text)
    if header.error:
        return text  # Vetting refuses it, with the line.
    if header.text("wiki_id", page.wiki_id) not in (page.wiki_id, ""):
        raise BadInput(
            msg(
                "The text has the wiki_id {text}, which is not that of {path}.",
                text=header.text("wiki_id"),
                path=page.path,
            ),
            hint=msg("Is it the text of another page? A page's id never changes."),
        )
    own = {"wiki_id": page.wiki_id, "title": page.title, "type": page.type} if page.wiki_id else {}
    if missing := {key: value for key, value in own.items() if value and not header.text(key)}:
        changes.warnings.append(
            msg(
                "The new header of {path} lacked {missing}; that is kept.",
                path=page.path,
                missing=", ".join(missing),
            )
        )
    return with_fields(text, missing, page.path)


def plan_append(changes: ChangeSet, page: NoteInfo, text: str, by: str = AGENT) -> str:
    if not text.strip():
        raise BadInput(msg("There is no text to append."))
    _put_body(changes, page, appended(changes.text(page.path), text.removeprefix("\ufeff")), by)
    changes.summary = msg("Append to {title}", title=page.title)
    return page.path


def _put_body(changes: ChangeSet, page: NoteInfo, text: str, by: str) -> None:
    if page.wiki_id and page.type in memory.DECAY and text != changes.text(page.path):
        text = with_fields(text, {"updated": changes.today}, page.path)  # Decay counts from this day.
    put_vetted(changes, page.path, text, by)


def plan_set(changes: ChangeSet, page: NoteInfo, key: str, value: FieldValue = None, by: str = AGENT) -> str:
    """Set a header field. None, or empty text, removes it."""
    key = key.strip()
    if key in _COMMAND_FOR:
        raise BadInput(
            msg("`{key}` is changed with `wiki page {command_for}`.", key=key, command_for=_COMMAND_FOR[key])
        )
    if key in ("", "wiki_id") or (key == "type" and page.wiki_id and value not in PAGE_TYPES):
        raise BadInput(
            msg("“{key}” cannot be set to that.", key=key),
            hint=msg("A page keeps its id, and needs a known type."),
        )
    if key == "status" and str(value).strip().lower() == "deleted":
        raise BadInput(msg("A page is deleted with `wiki page delete`."))
    value = None if value in (None, "", []) else _checked(changes, key, value)
    put_vetted(changes, page.path, with_fields(changes.text(page.path), {key: value}, page.path), by)
    changes.summary = msg("Set {key} of {title}", key=key, title=page.title)
    return page.path


def _checked(changes: ChangeSet, key: str, value: Any) -> Any:
    if key == "tags":
        return vetted_tags(value if isinstance(value, str | list) else str(value), changes.allowed) or None
    if key == "aliases":
        names = value if isinstance(value, list) else str(value).replace("，", ",").strip("[]").split(",")
        return list(dict.fromkeys(filter(None, (name.strip().strip('"') for name in names)))) or None
    return checked_field(changes.vault_dir, key, value)

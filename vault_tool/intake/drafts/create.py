"""Writing a draft, and revising it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.intake.drafts.draft import Draft, find_draft, read_draft
from vault_tool.intake.drafts.items import list_draft
from vault_tool.markdown.header import clean_tags, read_header, set_fields
from vault_tool.markdown.links import wikilink
from vault_tool.markdown.sections import newline_of
from vault_tool.markdown.slugs import slug
from vault_tool.memories.fields import SCORED_TYPES, checked_field
from vault_tool.model.errors import BadInput, NotFound
from vault_tool.model.facts import AGENT
from vault_tool.model.items import Item
from vault_tool.model.messages import msg
from vault_tool.pages.find import matches
from vault_tool.pages.rules import put_vetted, vetted, vetted_tags
from vault_tool.sources.reader import SourceReader
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.vault_dir import VaultDir


def checked(vault_dir: VaultDir, draft: Draft) -> Draft:
    """Validate a draft, and normalise its fields."""
    if not draft.title.strip() or not draft.body.strip():
        raise BadInput(msg("A draft needs a title and a body."))
    if draft.type not in SCORED_TYPES:
        raise BadInput(
            msg("A draft's type must be one of: {scored_types}.", scored_types=", ".join(SCORED_TYPES))
        )
    return replace(
        draft,
        title=" ".join(draft.title.split()),
        summary=" ".join(draft.summary.split()),
        area=checked_field(vault_dir, "area", draft.area),
        tags=tuple(vetted_tags(draft.tags, allowed_secrets(vault_dir))),
    )


def with_own_header(given: Mapping[str, Any]) -> dict[str, Any]:
    """Fill in the fields that were not given from a header at the top of the body."""
    header = read_header(body := given.get("body", ""))
    if header.error:
        raise BadInput(
            msg(
                "Line {error_line} of the text: the header cannot be read: {error}.",
                error_line=header.error_line,
                error=header.error,
            )
        )
    own: dict[str, Any] = {key: header.text(key) for key in ("type", "area", "summary")}
    own |= {
        "tags": clean_tags(header.text("tags") or header.texts("tags")),
        "sources": header.texts("sources"),
    }
    rest = {"body": body[header.body_start :]} if "body" in given else {}
    return {key: value for key, value in own.items() if value} | dict(given) | rest


def add_draft(changes: ChangeSet, draft: Draft) -> Item:
    """Stage a draft and its inbox item. `draft.sources` are stored as they are."""
    draft = checked(changes.vault_dir, draft)
    path = changes.free_path(changes.layout.drafts, slug(draft.title), "draft")
    # What would stop its acceptance is said now, to whoever can still mend it.
    changes.put(path, vetted(changes, path, "", draft.render(changes.today), AGENT))
    return list_draft(changes, path)


def plan_draft(changes: ChangeSet, draft: Draft) -> Item:
    item = add_draft(changes, replace(draft, sources=cited(changes, draft.sources)))
    changes.summary = f"Draft {item.entity}"
    return item


def plan_revision(
    changes: ChangeSet, name: str, given: Mapping[str, Any], *, expect: str | None = None
) -> Item:
    """Stage changes to a draft, and replace its inbox item.

    `given` holds fields of `Draft`. Sources are added to those it has; the others replace.
    """
    path = find_draft(changes, name).path
    changes.expect(path, expect)
    old = read_draft(changes, path)
    if "sources" in given:
        given = {**given, "sources": tuple(dict.fromkeys([*old.sources, *cited(changes, given["sources"])]))}
    new, text = checked(changes.vault_dir, replace(old, **given)), changes.text(path)
    text = set_fields(text, {key: getattr(new, key) or None for key in given if key != "body"}, path=path)
    if "body" in given:
        body = f"\n{new.body.strip()}\n".replace("\r\n", "\n").replace("\n", newline_of(text))
        text = text[: read_header(text).body_start] + body
    put_vetted(changes, path, text, AGENT)
    changes.summary = f"Revise the draft {new.title}"
    return list_draft(changes, path)


def cited(changes: ChangeSet, names: Sequence[str]) -> tuple[str, ...]:
    """Resolve the names of a draft's sources.

    A note becomes a link, a source file its evidence id, and a URL stays. What is none is an error.
    """
    reader = SourceReader(changes.vault_dir)
    found = []
    for name in names:
        if re.match(r"https?://\S+\Z", name):
            found.append(name)
        elif len(notes := matches(changes, name.removeprefix("[[").removesuffix("]]"))) == 1:
            found.append(wikilink(notes[0].path, ""))
        elif (source := reader.identify(name)) and reader.exists(source):
            found.append(source)
        else:
            raise NotFound(
                msg("The source “{name}” is not one page, a file in a source folder or a URL.", name=name),
                hint=msg("Bring a file in with `wiki ingest`, and cite the path that it prints."),
            )
    return tuple(dict.fromkeys(found))

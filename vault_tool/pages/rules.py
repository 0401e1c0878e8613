"""The rules for page commands: which files they may change, and what text they may write."""

import re
from collections import Counter
from collections.abc import Sequence

from vault_tool.changes import ChangeSet
from vault_tool.citations.footnotes import SIGN
from vault_tool.index.cache import NoteInfo
from vault_tool.index.tokens import name_key
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.fact_pages import FactPages
from vault_tool.markdown.fact_syntax import FactValue
from vault_tool.markdown.header import clean_tags, read_header, set_field
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.facts import AGENT
from vault_tool.model.messages import msg
from vault_tool.model.terms import Mark
from vault_tool.pages.find import find_page
from vault_tool.privacy.identity import observable, observable_prose
from vault_tool.privacy.secrets import find_secrets
from vault_tool.storage.layout import Layout, within
from vault_tool.writing.citations import store_citations
from vault_tool.writing.guards import in_self_layer
from vault_tool.writing.reviews import keep_reviewed_parts, substance

_PLACEHOLDER = "‹redacted "
_OWNERS_KEYS = ("by", "reviewed")


def put_vetted(changes: ChangeSet, path: str, text: str, by: str) -> None:
    """Replace a file's text, in the name of the owner or of an agent."""
    old = changes.text(path)
    changes.put(path, text if text == old else vetted(changes, path, old, text, by))


def vetted(changes: ChangeSet, path: str, old: str, new: str, by: str) -> str:
    """Check a page's new text, store its citations, and mark an agent's additions. Returns the result."""
    new = store_citations(changes, path, old, _attributed(changes, path, old, new, by))
    if SIGN in old:
        keep_reviewed_parts(changes, old, new)
    return new


def _attributed(changes: ChangeSet, path: str, old: str, new: str, by: str) -> str:
    if new.count(_PLACEHOLDER) > old.count(_PLACEHOLDER):
        raise Refused(
            msg(
                "The text for {path} holds a ‹redacted …› placeholder, which is not the value it stands for.",
                path=path,
            ),
            hint=msg("Use `wiki page append`, or edit the file itself."),
        )
    if (header := read_header(new)).error and not read_header(old).error:
        raise BadInput(
            msg(
                "Line {error_line} of the text: the header cannot be read: {error}.",
                error_line=header.error_line,
                error=header.error,
            )
        )
    before, after = FactPage(old, changes.lang), FactPage(new, changes.lang)
    keep_disputes(path, before, after)
    if by != AGENT:
        return new
    fresh = _mark_inferred(before, after)
    _refuse_traits(changes, old, new, fresh)
    new = _keep_provenance(changes, path, old, after.text())
    # Prose cannot carry a mark as a fact does, so the whole page says that an agent wrote in it.
    if header.text("wiki_id") and not _prose(new) <= _prose(old):
        new = set_field(new, "by", AGENT, path=path)
    return new


def vetted_tags(tags: str | Sequence[str], allowed: frozenset[str]) -> list[str]:
    """Refuse tags that hold a secret, then clean them. Cleaning first would hide its label."""
    if found := find_secrets(tags if isinstance(tags, str) else "\n".join(map(str, tags)), allowed):
        raise Refused(
            msg("The tags hold a sensitive value ({rule}).", rule=found[0].rule), hint=msg("Take it out.")
        )
    return clean_tags(tags)


def _prose(text: str) -> set[str]:
    fact_page = FactPage(text)
    for fact in fact_page.values() + fact_page.values(past=True):
        fact_page.remove(fact)
    return set(filter(None, map(str.strip, fact_page.prose().splitlines())))


def keep_disputes(path: str, before: FactPage | FactPages, after: FactPage | FactPages) -> None:
    """Refuse a change to disputed facts, which only an inbox decision may resolve."""

    def values(fact_page: FactPage | FactPages, place: tuple[str, str]) -> Counter[object]:
        facts = (fact for fact in fact_page.values() if fact.key[:2] == place)
        return Counter((fact.key, frozenset(fact.marks), frozenset(fact_page.cited(fact))) for fact in facts)

    for place in sorted({fact.key[:2] for fact in before.values() if Mark.DISPUTED in fact.marks}):
        if values(before, place) != values(after, place):
            raise Refused(
                msg(
                    "{path}: {place} is disputed, and a page command cannot settle that.",
                    path=path,
                    place=place[1],
                ),
                hint=msg("Leave those lines as they are. The owner decides in the inbox."),
            )


def _mark_inferred(before: FactPage, after: FactPage) -> list[FactValue]:
    """Mark the values that are new or have new evidence, and return them. No mark is taken off."""
    fresh = []
    for past in (False, True):
        known: dict[object, list[FactValue]] = {}
        for fact in before.values(past=past):
            known.setdefault((fact.key, frozenset(before.cited(fact))), []).append(fact)
        for fact in after.values(past=past):
            earlier = known.get((fact.key, frozenset(after.cited(fact))))
            marks = earlier.pop(0).marks if earlier else [Mark.INFERRED]
            fresh += [fact] if earlier is None else []
            for mark in marks:
                after.mark(fact, mark, True)
    return fresh


def _refuse_traits(changes: ChangeSet, old: str, new: str, fresh: list[FactValue]) -> None:
    """Refuse new text that describes someone's character."""
    owner, header = changes.vault_dir.settings["owner"].strip(), read_header(new)
    about = "person" if header.text("type") == "person" else "thing"
    names = map(name_key, (header.text("title"), *header.texts("aliases")))
    subject = "owner" if owner and name_key(owner) in names else about
    # The word lists know "the owner" and "本人", but not the owner's name.
    named = re.compile(
        "|".join(rf"(?<![a-z]){re.escape(n)}(?![a-z])" for n in ("the user", owner) if n), re.I
    )
    passes = [observable(fact.line.attribute, fact.value, about=subject) for fact in fresh]
    for line in set(new.splitlines()) - set(old.splitlines()):
        readings = {line, named.sub(" the owner ", line), named.sub("本人", line).replace("本人 ", "本人")}
        passes += [observable_prose(text, about=subject) for text in readings]
    if not all(passes):
        raise Refused(
            msg("An agent may record only what can be observed, not what the owner or anyone else is like."),
            hint=msg("Suggest the owner's own words with `wiki self propose`."),
        )


def _keep_provenance(changes: ChangeSet, path: str, old: str, new: str) -> str:
    """Stop an agent from changing `by` or `reviewed`, and drop a review of older text."""
    was, now = read_header(old), read_header(new)
    for key in _OWNERS_KEYS:
        if key in now.fields and now.fields[key] != was.fields.get(key):
            raise Refused(
                msg("Only the owner sets `{key}`.", key=key),
                hint=msg("Leave that line of the header as it is."),
            )
    if was.text("by") and "by" not in now.fields:
        new = set_field(new, "by", was.text("by"), path=path)
    # The write path does this too, but not for text that is restored.
    if now.text("wiki_id") and "reviewed" in now.fields and substance(old) != substance(new):
        changes.warnings.append(
            msg("{path} no longer counts as reviewed, since an agent changed its text.", path=path)
        )
        new = set_field(new, "reviewed", None, path=path)
    return new


def changeable_page(changes: ChangeSet, name: str) -> NoteInfo:
    page = find_page(changes, name)
    refuse_protected(changes.layout, page.path)
    return page


def refuse_protected(layout: Layout, path: str) -> None:
    """Refuse a path that no page command may change."""
    if in_self_layer(layout, path):
        raise Refused(
            msg("{path} is protected: no page command changes the self layer.", path=path),
            hint=msg("Suggest the owner's own words with `wiki self propose`."),
        )
    # The write path lets any channel write its records, so an edit here could tick a box in the inbox.
    if within(path, layout.system) or within(path, layout.evolution) or layout.is_index(path):
        raise Refused(msg("{path} is kept by wiki itself, and no page command changes it.", path=path))
    if within(path, layout.raw):
        raise Refused(msg("{path} is a source, and sources are read-only.", path=path))

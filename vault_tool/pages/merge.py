"""Making one page of two, with the facts, history and prose of both."""

import re

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.markdown.escape import fenced, inert
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.fact_pages import FactPages
from vault_tool.markdown.generated import without_links
from vault_tool.markdown.header import copy_field, key_lines, read_header, set_field
from vault_tool.markdown.movable_page import MovablePage
from vault_tool.markdown.sections import append_text
from vault_tool.model import memory
from vault_tool.model.errors import BadInput
from vault_tool.model.i18n import Phrase
from vault_tool.model.messages import msg
from vault_tool.model.terms import DETAILS
from vault_tool.pages.details import details_of
from vault_tool.pages.entity import EntityPage, put_entity_ledger
from vault_tool.pages.headers import put_fields
from vault_tool.pages.relink import carried, leave_redirect, links_leading_to, relink
from vault_tool.pages.rename import follow_in_golden, record_evolution
from vault_tool.pages.rules import changeable_page, keep_disputes
from vault_tool.storage.entity_ledger import EntityLedger
from vault_tool.storage.ledger import projects_file

_MERGED = Phrase("Merge {old} into {new}", "将 {old} 合并到 {new}")
_FROM = Phrase("## From {title}", "## 来自 {title}")
_PROPERTIES = Phrase("Its properties that differ from this page's:", "它与本页不同的属性：")
# These speak of one page alone: its name, its place, and how far it can be trusted.
_OWN_FIELDS = {
    "wiki_id", "title", "type", "aliases", "tags", "status", "previous_status", "parent", "order", "by",
    "reviewed", "superseded_by", "status_was",
}  # fmt: skip
_STATUSES = (*memory.STATUSES, *memory.RETIRED)  # Any other is the owner's own property.
_KEPT_BY_WIKI = ("first_activity", "last_activity")


def plan_merge(changes: ChangeSet, page: NoteInfo, into: str, reason: str = "") -> str:
    """Merge a page into another, unless that would change a disputed fact."""
    keeper = changeable_page(changes, into)
    if memory.is_retired(keeper.fields):
        raise BadInput(
            msg("{path} is no longer in use.", path=keeper.path),
            hint=msg("Restore it first, or merge the other way."),
        )
    if DETAILS in (page.type, keeper.type):
        raise BadInput(msg("A details page is merged with its project."), hint=msg("Name the two projects."))
    fact_pages = {entry.path: _all_facts(changes, entry) for entry in (page, keeper)}
    merge_pages(changes, page, keeper, reason)
    for path, fact_page in fact_pages.items():
        keep_disputes(path, fact_page, _all_facts(changes, keeper))
    changes.summary = _MERGED.message(old=page.title, new=keeper.title)
    return keeper.path


def _all_facts(changes: ChangeSet, page: NoteInfo) -> FactPages:
    pages = filter(None, (page, details_of(changes, page.wiki_id)))
    return FactPages(*(MovablePage(changes.text(each.path)) for each in pages))


def merge_pages(changes: ChangeSet, loser: NoteInfo, keeper: NoteInfo, reason: str) -> None:
    """Move `loser`'s facts, text and links to `keeper`, and remove it or leave a redirect."""
    if loser.path == keeper.path:
        raise BadInput(msg("{path} cannot be merged into itself.", path=loser.path))
    if loser.header_error:
        raise BadInput(
            msg(
                "{path}: the header cannot be read, and would be lost: {header_error}.",
                path=loser.path,
                header_error=loser.header_error,
            ),
            hint=msg("Correct it and try again."),
        )
    title = _MERGED.say(changes.lang, old=loser.title, new=keeper.title)
    record_evolution(changes, title, loser.path, keeper.path, keeper.title, reason)
    still_linked = relink(changes, loser.path, keeper.path)
    text = carried(changes, without_links(changes.text(loser.path)), loser.path, keeper.path)
    changes.put(loser.path, text)
    details = details_of(changes, loser.wiki_id) if loser.wiki_id and keeper.wiki_id else None
    rest = _take_facts(changes, loser, keeper) if loser.wiki_id and keeper.wiki_id else _body(text)
    merged, left = _with_header_of(changes.text(keeper.path), text, loser, keeper)
    if left:
        typed = "".join(key_lines(text, key) for key in left).rstrip()
        rest = f"{_PROPERTIES.say(changes.lang)}\n\n{fenced(typed)}\n\n{rest.strip()}"
        changes.warnings.append(
            msg(
                "{path} keeps its own header. These properties of {loser_path} are in its text "
                "instead: {left}.",
                path=keeper.path,
                loser_path=loser.path,
                left=", ".join(left),
            )
        )
    if rest.strip():
        rest = FactPage(merged).without_clashing_footnotes(rest)
        merged = append_text(merged, f"{_FROM.say(changes.lang, title=inert(loser.title))}\n\n{rest.strip()}")
    changes.put(keeper.path, merged)
    if details:  # Only now, since the text that came over may link to it.
        relink(changes, details.path, (details_of(changes, keeper.wiki_id) or keeper).path)
        changes.remove(details.path)
    if links_leading_to(changes, keeper.path, read_header(merged).text("parent"), keeper.path):
        put_fields(changes, keeper.path, parent=None)
    follow_in_golden(changes, loser.wiki_id or loser.path, keeper.wiki_id or keeper.path)
    changes.remove(loser.path)
    changes.moves[loser.path] = keeper.path
    changes.merged.setdefault(keeper.path, []).append(loser.path)
    if still_linked:
        leave_redirect(changes, loser.path, loser.title, keeper.path, keeper.title)


def _body(text: str) -> str:
    return text[read_header(text).body_start :]


def _take_facts(changes: ChangeSet, loser: NoteInfo, keeper: NoteInfo) -> str:
    """Move facts, history and ledger records over, and return the text that is left."""
    giving, taking = (
        EntityPage(changes, loser.wiki_id, loser.path),
        EntityPage(changes, keeper.wiki_id, keeper.path),
    )
    for fact in giving.fact_page.values() + giving.fact_page.values(past=True):
        existing = None if fact.line.past else taking.live.get(fact.key)
        moved = existing or taking.fact_page.take(fact)
        for evidence in giving.fact_page.cited(fact):
            taking.fact_page.cite(moved, evidence)
        giving.fact_page.remove(fact)
    old, new = giving.entity_ledger, taking.entity_ledger
    new.written |= old.written
    new.rejected |= old.rejected
    new.both |= old.both
    new.superseded |= old.superseded
    new.linked |= old.linked
    new.days |= old.days
    new.versions, new.children = old.versions | new.versions, old.children | new.children
    changes.merged.setdefault(keeper.path, []).extend(giving.paths)
    taking.save()
    put_entity_ledger(changes, loser.wiki_id, EntityLedger(merged_into=keeper.wiki_id))
    projects = changes.records(projects_file(changes.layout))
    rebound = [{**p, "id": keeper.wiki_id} if p["id"] == loser.wiki_id else p for p in projects]
    changes.put_records(projects_file(changes.layout), rebound)
    return "\n".join(_without_bare_headings(page.prose()) for _, page in giving.files())


def _without_bare_headings(prose: str) -> str:
    """Drop the headings of components, whose facts have all gone."""
    return re.sub(r"(?m)^### .*\n\s*(?=^#{1,3} |\Z)", "", prose)


def _with_header_of(text: str, losing: str, loser: NoteInfo, keeper: NoteInfo) -> tuple[str, list[str]]:
    """Add the merged page's names, tags and other fields to the header of the kept one.

    Also returns the owner's keys that cannot go there, because the kept page gives them another value.
    """
    ours, theirs = read_header(text), read_header(losing)
    stem = loser.path.rpartition("/")[2].removesuffix(".md")
    names = [*ours.texts("aliases"), loser.title, *theirs.texts("aliases"), stem]
    aliases = [name for name in dict.fromkeys(names) if name != keeper.title]
    tags = list(dict.fromkeys([*ours.texts("tags"), *theirs.texts("tags")]))
    for key, values in (("aliases", aliases), ("tags", tags)):
        text = set_field(text, key, values, path=keeper.path) if values else text
    left = []
    for key, value in theirs.fields.items():
        if key in _OWN_FIELDS and not (key == "status" and value not in _STATUSES):
            continue
        if key not in ours.fields and (copied := copy_field(text, losing, key)):
            text = copied
        elif value and value != ours.fields.get(key) and key not in _KEPT_BY_WIKI:
            left.append(key)
    return text, left

"""Archiving and deleting a page, and bringing back a page or an earlier text. The file stays, for links."""

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.index.tokens import name_key
from vault_tool.markdown.fact_page import FactPage
from vault_tool.markdown.header import FieldValue, read_header
from vault_tool.markdown.sections import append_text, newline_of
from vault_tool.model import memory
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.facts import AGENT
from vault_tool.model.i18n import Phrase
from vault_tool.model.messages import msg
from vault_tool.pages import history
from vault_tool.pages.details import details_of
from vault_tool.pages.entity import EntityPage
from vault_tool.pages.find import matches
from vault_tool.pages.headers import put_fields, with_fields
from vault_tool.pages.listings import USED_BY, Listings
from vault_tool.pages.relink import carried, links_leading_to
from vault_tool.pages.rules import changeable_page, keep_disputes, put_vetted, refuse_protected
from vault_tool.storage.repository import Repository

ARCHIVED, DELETED = "archived", "deleted"
_TOMBSTONE = Phrase(
    "This page was deleted. `wiki page restore` brings it back.",
    "此页已删除，可用 `wiki page restore` 恢复。",
)


def plan_archive(changes: ChangeSet, page: NoteInfo) -> str:
    if page.status != ARCHIVED:
        put_fields(changes, page.path, **_retired_fields(page, ARCHIVED))
        _list_as_user(changes, page, listed=False)
        _archive_details(changes, page)
    changes.summary = msg("Archive {title}", title=page.title)
    return page.path


def _archive_details(changes: ChangeSet, page: NoteInfo) -> None:
    if details := details_of(changes, page.wiki_id):
        put_fields(changes, details.path, **_retired_fields(details, ARCHIVED))


def _list_as_user(changes: ChangeSet, page: NoteInfo, *, listed: bool) -> None:
    """Take a project off the "Used by" lists of the technologies that its facts link to, or put it back."""
    if page.type != "project":
        return
    entity_page, listings = EntityPage(changes, page.wiki_id, page.path), Listings(changes)
    uses = (fact for fact in entity_page.live.values() if fact.line.attribute != "mentions")
    text = "\n".join(fact.markdown for fact in uses)
    for target in (t for linked in entity_page.entity_ledger.linked for t in changes.with_id(linked)):
        if target.type == "technology" and not listed:
            listings.remove(target.path, page.path)
        elif target.type == "technology" and links_leading_to(changes, page.path, text, target.path):
            listings.add(target.path, USED_BY, page.path, page.title)
    if listed:
        listings.note_versions(entity_page)
    listings.write()


def _retired_fields(page: NoteInfo, status: str) -> dict[str, FieldValue]:
    if page.status == ARCHIVED:
        return {"status": status}
    return {"status": status, "previous_status": page.fields.get("status") or None}


def plan_delete(changes: ChangeSet, page: NoteInfo) -> str:
    """Replace a page's body with a notice and mark it deleted. The file stays, for links."""
    changes.summary = msg("Delete {title}", title=page.title)
    if page.status == DELETED:
        return page.path
    committing = changes.vault_dir.settings["git.commit"]
    if not committing and Repository(changes.vault_dir.root).edited(page.path):
        raise Refused(
            msg(
                "{path} has uncommitted text and git.commit is false, so it could not be restored.",
                path=page.path,
            ),
            hint=msg("Commit it first, or archive it."),
        )
    keep_disputes(page.path, FactPage(changes.text(page.path)), FactPage(""))
    text = with_fields(changes.text(page.path), _retired_fields(page, DELETED), page.path)
    newline = newline_of(text)
    header = text[: read_header(text).body_start].rstrip("\r\n")
    changes.put(page.path, f"{header}{newline * 2}{_TOMBSTONE.say(changes.lang)}{newline}")
    _archive_details(changes, page)
    return page.path


def plan_restore(changes: ChangeSet, name: str) -> str:
    """Restore an archived, deleted or removed page, by name since a removed file has no entry."""
    if not matches(changes, name) and (path := _bring_back_file(changes, name)):
        changes.summary = msg("Restore {path}", path=path)
        return path
    retired = [entry.path for entry in changes.named(name) if entry.status in (ARCHIVED, DELETED)]
    page = changeable_page(
        changes, retired[0] if len(retired) == 1 else name
    )  # A new page may have its name.
    if page.status not in (ARCHIVED, DELETED):
        raise BadInput(msg("{path} is neither archived nor deleted.", path=page.path))
    text = _undeleted(changes, page) if page.status == DELETED else changes.text(page.path)
    fields = {"status": page.fields.get("previous_status"), "previous_status": None}
    changes.put(page.path, with_fields(text, fields, page.path))
    if (details := details_of(changes, page.wiki_id)) and details.status == ARCHIVED:
        put_fields(changes, details.path, status=details.fields.get("previous_status"), previous_status=None)
    if page.status == DELETED:
        changes.mark_restored(page.path)
    else:
        _list_as_user(changes, page, listed=True)
    changes.summary = msg("Restore {title}", title=page.title)
    return page.path


def _undeleted(changes: ChangeSet, page: NoteInfo) -> str:
    """Rebuild a deleted page from its header, its last body in git, and any text added since."""
    tombstone, repository = changes.text(page.path), Repository(changes.vault_dir.root)
    start = read_header(tombstone).body_start
    for revision in history.revisions(changes.vault_dir, page.path):
        text = _decoded(repository.content(revision.commit, revision.path), revision)
        if memory.status_of((header := read_header(text)).fields) != DELETED:
            typed = tombstone[start:].replace(_TOMBSTONE.en, "").replace(_TOMBSTONE.zh, "")
            body = carried(changes, text[header.body_start :], revision.path, page.path)
            return append_text(tombstone[:start] + body, typed) if _was_emptied(tombstone) else tombstone
    return tombstone


def _was_emptied(text: str) -> bool:
    """Whether deleting removed the body. A page only marked `status: deleted` by hand keeps it."""
    return any(words in text for words in _TOMBSTONE) or not text[read_header(text).body_start :].strip()


def _bring_back_file(changes: ChangeSet, name: str) -> str:
    """Restore a removed file from git, and return its path, or an empty string."""
    vault_dir, repository, key = (
        changes.vault_dir,
        Repository(changes.vault_dir.root),
        name_key(name.removesuffix(".md")),
    )
    gone = [("HEAD", path) for path in repository.edited()]
    gone += [(f"{c.id}^", path) for c in history.commits(vault_dir, "--diff-filter=D") for path in c.files]
    for commit, path in gone:
        named = path.endswith(".md") and key in (name_key(path[:-3]), name_key(path[:-3].rpartition("/")[2]))
        if named and not changes.exists(path) and (content := repository.content(commit, path)) is not None:
            refuse_protected(changes.layout, path)
            changes.put(path, content)
            changes.put(path, carried(changes, changes.text(path), path, path))
            changes.mark_restored(path)
            return path
    return ""


def plan_revert(changes: ChangeSet, page: NoteInfo, revision: int, by: str = AGENT) -> str:
    """Replace a page's text with that of a revision, keeping its present id and names."""
    wanted = history.numbered(history.revisions(changes.vault_dir, page.path), revision, page.path)
    text = _decoded(Repository(changes.vault_dir.root).content(wanted.commit, wanted.path), wanted)
    now = read_header(changes.text(page.path))
    kept: dict[str, FieldValue] = {"wiki_id": page.wiki_id} if page.wiki_id else {}
    if wanted.path != page.path:
        kept |= {"title": now.text("title") or None, "aliases": now.texts("aliases") or None}
    if by == AGENT:
        kept |= {key: now.text(key) or None for key in ("by", "reviewed")}
    put_vetted(
        changes, page.path, carried(changes, with_fields(text, kept, page.path), wanted.path, page.path), by
    )
    changes.mark_restored(page.path)
    changes.summary = msg("Revert {title} to revision {revision}", title=page.title, revision=revision)
    return page.path


def _decoded(content: bytes | None, revision: history.Revision) -> str:
    try:
        return (content or b"").decode()
    except UnicodeDecodeError:
        raise BadInput(
            msg("Revision {number} of {path} is not UTF-8.", number=revision.number, path=revision.path)
        ) from None

"""Giving a page or note another name, with every link following."""

import posixpath
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.markdown.escape import inert
from vault_tool.markdown.header import FieldValue, read_header
from vault_tool.markdown.links import wikilink
from vault_tool.markdown.resolve import link_key
from vault_tool.markdown.slugs import file_stem
from vault_tool.model.i18n import Phrase
from vault_tool.pages.details import details_of, details_title
from vault_tool.pages.edit import checked_title
from vault_tool.pages.headers import put_fields
from vault_tool.pages.relink import leave_redirect, links_leading_to, note_move, relink
from vault_tool.writing.golden import golden_in

_ENTRY = Phrase(
    "# {title}\n\n- Date: {day}\n- From: {old}\n- To: {new}\n- Reason: {reason}\n",
    "# {title}\n\n- 日期：{day}\n- 原位置：{old}\n- 现位置：{new}\n- 原因：{reason}\n",
)
_NO_REASON = Phrase("none given", "未说明")


def record_evolution(changes: ChangeSet, title: str, old: str, new: str, new_title: str, reason: str) -> str:
    """Write a note about a rename or merge. Each has its own file, so that clones never clash."""
    text = _ENTRY.say(
        changes.lang,
        title=inert(title),
        day=changes.today,
        old=inert(old),
        new=wikilink(new, new_title),
        reason=inert(reason) or _NO_REASON.say(changes.lang),
    )
    path = changes.free_path(changes.layout.evolution, f"{changes.today} {title}")
    changes.put(path, text)
    return path


def follow_in_golden(changes: ChangeSet, old: str, new: str) -> None:
    """Make the golden queries that expect one id or path expect another."""
    if places := [at for at, golden in enumerate(golden_in(changes)) if golden.expect == old]:
        import tomlkit

        document: Any = tomlkit.parse(changes.text(changes.layout.golden).removeprefix("\ufeff"))
        for at in places:
            document["query"][at]["expect"] = new
        changes.put(changes.layout.golden, tomlkit.dumps(document))


_RENAMED = Phrase("Rename {old} to {new}", "将 {old} 改名为 {new}")


def plan_rename(changes: ChangeSet, page: NoteInfo, title: str, reason: str = "") -> str:
    """Change a page's title and file name, and update the links to it."""
    title, old = checked_title(changes, title, page.path), page.path
    new = _new_path(changes, page, title)
    if (title, new) == (page.title, old):
        return old
    _retitle(changes, page, title, new)
    if details := details_of(changes, page.wiki_id):
        name = details_title(changes, title)
        _retitle(changes, details, name, _new_path(changes, details, name))
    heading = _RENAMED.say(changes.lang, old=page.title, new=title)
    record_evolution(changes, heading, old, new, title, reason)
    changes.summary = _RENAMED.message(old=page.title, new=title)
    return new


def _retitle(changes: ChangeSet, page: NoteInfo, title: str, new: str) -> None:
    old = page.path
    put_fields(changes, old, **_names(changes, page, title, new))
    if new != old:
        still_linked = relink(changes, old, new)
        changes.move(old, new)
        note_move(changes, old, new)
        follow_in_golden(changes, old, new)
        if still_linked and link_key(old) != link_key(new):
            leave_redirect(changes, old, page.title, new, title)


def _new_path(changes: ChangeSet, page: NoteInfo, title: str) -> str:
    folder = posixpath.dirname(page.path)
    wanted = posixpath.join(folder, f"{file_stem(title)}.md")
    standing = changes.entry(wanted)
    if standing and standing.type == "redirect":  # Back to an earlier name.
        if links_leading_to(changes, wanted, changes.text(wanted), page.path):
            return wanted
    elif link_key(wanted) == link_key(page.path) and not standing:
        return wanted
    return page.path if wanted == page.path else changes.free_path(folder, title, page.type)


def _names(changes: ChangeSet, page: NoteInfo, title: str, new: str) -> dict[str, FieldValue]:
    header = read_header(changes.text(page.path))
    earlier = [*header.texts("aliases"), page.title, _stem(page.path)]
    fields: dict[str, FieldValue] = {"aliases": [n for n in dict.fromkeys(earlier) if n != title] or None}
    if "title" in header.fields or _stem(new) != title:  # A note goes by its file name where it can.
        fields = {"title": title, **fields}
    return fields


def _stem(path: str) -> str:
    return posixpath.basename(path)[:-3]

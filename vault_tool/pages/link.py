"""Adding and taking out a link from one page to another."""

import re

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_syntax import RELATIONS
from vault_tool.markdown.header import read_header
from vault_tool.markdown.links import wikilink
from vault_tool.markdown.sections import add_to_section
from vault_tool.memories import relations
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.pages.find import find_page
from vault_tool.pages.headers import without_empty_header
from vault_tool.pages.relink import links_leading_to, refuse_naming

_EMPTY_SECTION = re.compile(rf"^(\r?\n)?## (?:{'|'.join(RELATIONS)})(?:\r?\n){{1,3}}(?=(## |\[\^)|\Z)", re.M)


def plan_link(changes: ChangeSet, page: NoteInfo, other: str, relation: str | None = None) -> str:
    """Add a link or a relation from one page to another."""
    target = find_page(changes, other)
    if target.path == page.path:
        raise BadInput(msg("{path} cannot be linked to itself.", path=page.path))
    refuse_naming(changes, target)
    text = changes.text(page.path)
    if relation:
        relations.relate(changes, page, target, relation)
    elif not links_leading_to(changes, page.path, text, target.path):
        line = f"- {wikilink(target.path, target.title)}"
        changes.put(page.path, add_to_section(text, [RELATIONS.say(changes.lang), *RELATIONS], line))
    changes.summary = msg("Link {title} to {target_title}", title=page.title, target_title=target.title) + (
        f" ({relation})" if relation else ""
    )
    return page.path


def plan_unlink(changes: ChangeSet, page: NoteInfo, other: str) -> str:
    """Remove a page's links and relations to another.

    A list item that is only the link goes. In a sentence, the link's words stay.
    """
    target, text = find_page(changes, other), changes.text(page.path)
    start, taken = read_header(text).body_start, False
    for link in reversed(links_leading_to(changes, page.path, text, target.path)):
        if link.start < start:
            continue
        if link.kind in ("reference", "html"):
            changes.warnings.append(
                msg(
                    "The link on line {line} of {path} stays. Remove it by hand.",
                    line=link.line,
                    path=page.path,
                )
            )
            continue
        left, right = text.rfind("\n", 0, link.start) + 1, text.find("\n", link.end) + 1 or len(text)
        if (text[left : link.start] + text[link.end : right]).strip() in ("-", "*", "+"):
            text, taken = text[:left] + text[right:], True
        else:
            words = link.label or inert(link.target.rpartition("/")[2])
            text = text[: link.start] + words + text[link.end :]
    if taken:  # A heading with nothing left under it goes too.
        text = _EMPTY_SECTION.sub(lambda found: found[1] or "" if found[2] else "", text, count=1)
    changes.put(page.path, text)
    for relation in relations.RELATIONS:
        relations.unrelate(changes, page, target, relation)
    for path in {page.path, target.path} & changes.edits().keys():
        changes.put(path, without_empty_header(changes.text(path)))
    changes.summary = msg("Unlink {title} from {target_title}", title=page.title, target_title=target.title)
    return page.path

"""Accepting, rejecting, discarding and restoring drafts."""

import shlex
from datetime import date, timedelta

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.index.cache import NoteInfo
from vault_tool.intake.drafts.create import checked
from vault_tool.intake.drafts.draft import Draft, find_draft, read_draft, stem_of
from vault_tool.intake.drafts.items import items_for, list_draft
from vault_tool.intake.drafts.similarity import MERGE, is_article
from vault_tool.markdown.escape import inert
from vault_tool.markdown.header import Header, read_header, set_field
from vault_tool.markdown.slugs import slug
from vault_tool.memories.fields import fields_of, put_fields
from vault_tool.memories.relations import relate
from vault_tool.model import memory
from vault_tool.model.errors import BadInput, NotFound, Refused
from vault_tool.model.facts import AGENT, OWNER
from vault_tool.model.items import APPROVE, REJECT, Decision, Item
from vault_tool.model.messages import msg
from vault_tool.model.terms import Route, Zone
from vault_tool.pages.edit import plan_new
from vault_tool.pages.find import find_page
from vault_tool.pages.replace import appended
from vault_tool.pages.rules import put_vetted
from vault_tool.privacy.secrets import find_secrets
from vault_tool.storage.git import run_git
from vault_tool.storage.repository import Repository

LIFETIME = timedelta(days=14)


def expiry(today: str) -> str:
    return (date.fromisoformat(today) + LIFETIME).isoformat()


def restoring(path: str) -> str:
    """Return the command that restores a draft."""
    return f"wiki draft restore {shlex.quote(stem_of(path))}"


def accept(changes: ChangeSet, path: str, *, reviewed: bool, way: str = "", other: str = "") -> str:
    """Turn a draft into a page, or merge it into one.

    The path of the page that holds the text now. `way` is a merge into `other`, or a relation to it.
    """
    draft = checked(changes.vault_dir, read_draft(changes, path))
    target = find_page(changes, other) if way else None
    _check_links(changes, path)
    _remove(changes, path)
    if target and way == MERGE:
        return _merge(changes, draft, target, reviewed)
    fields = {"summary": draft.summary or None, "sources": list(draft.sources) or None}
    # The blank line keeps a body that opens with `---` from being read as more of the header.
    page = plan_new(
        changes, draft.title, draft.type, f"\n{draft.body}", draft.area, draft.tags, fields=fields
    )
    if reviewed:
        put_fields(changes, page, reviewed=changes.today, status="active")
    if target:
        relate(changes, find_page(changes, page), target, way)
    return page


def _merge(changes: ChangeSet, draft: Draft, page: NoteInfo, reviewed: bool) -> str:
    if not is_article(changes, page):
        raise BadInput(
            msg(
                "A draft is merged only into a current page of knowledge, and {path} is none.", path=page.path
            )
        )
    if not reviewed and memory.label(page.fields) != memory.INFERRED:
        raise Refused(
            msg(
                "{path} is {fields}, and text that nobody reviewed would borrow that.",
                path=page.path,
                fields=memory.label(page.fields),
            ),
            hint=msg("The owner can merge it with a tick in the inbox, or on a terminal without --yes."),
        )
    parts = (f"## {inert(draft.title)}", inert(draft.summary), draft.body)
    text = appended(changes.text(page.path), "\n\n".join(filter(None, parts)))
    put_vetted(changes, page.path, text, OWNER if reviewed else AGENT)
    if draft.sources:
        sources = [*Header(fields_of(changes, page.path)).texts("sources"), *draft.sources]
        put_fields(changes, page.path, sources=list(dict.fromkeys(sources)))
    put_fields(changes, page.path, updated=changes.today)
    return page.path


def discard(changes: ChangeSet, path: str) -> None:
    """Remove a draft, unless its text would be lost or a note links to it.

    The write path commits hand edits first, so git has the text, unless committing is turned off.
    """
    vault_dir = changes.vault_dir
    if not vault_dir.settings["git.commit"] and Repository(vault_dir.root).content(
        "HEAD", path
    ) != changes.read(path):
        raise Refused(
            msg("{path} is not committed, so its text would be lost.", path=path),
            hint=msg("Commit it first."),
        )
    _check_links(changes, path)
    _remove(changes, path)


def _check_links(changes: ChangeSet, path: str) -> None:
    system = f"{changes.layout.system}/"
    for link in changes.cache.links_to(path):
        if link.source != path and not link.source.startswith(system) and changes.exists(link.source):
            raise BadInput(
                msg("{source}:{line} links to {path}.", source=link.source, line=link.line, path=path),
                hint=msg("Take that link out first."),
            )


def _remove(changes: ChangeSet, path: str) -> None:
    # Raised here, it holds this draft alone; the write path would refuse a whole run of `wiki up`.
    if found := find_secrets((changes.read(path) or b"").decode(errors="replace"), changes.allowed):
        raise Refused(
            msg(
                "{path}:{line} holds a sensitive value ({rule}).",
                path=path,
                line=found[0].line,
                rule=found[0].rule,
            ),
            hint=msg("Take it out."),
        )
    changes.remove(path)


def plan_acceptance(
    changes: ChangeSet, name: str, route: Route, *, way: str = "", other: str = "", expect: str | None = None
) -> str:
    """Stage a draft's acceptance, and close its inbox item.

    Without a route this is the preview of what the owner's live answer would write.
    """
    entry = find_draft(changes, name)
    changes.expect(entry.path, expect)
    page = accept(changes, entry.path, reviewed=route is not Route.YES, way=way, other=other)
    _close(changes, entry.path, Decision(f"{APPROVE} {way}".strip(), route))
    changes.zone, changes.summary = Zone.YELLOW, msg("Accept the draft {title}", title=entry.title)
    return page


def plan_rejection(changes: ChangeSet, name: str, reason: str = "") -> str:
    entry = find_draft(changes, name)
    discard(changes, entry.path)
    _close(changes, entry.path, Decision(REJECT, Route.NONE, reason))
    changes.summary = msg("Reject the draft {title}", title=entry.title)
    return entry.path


def _close(changes: ChangeSet, path: str, decision: Decision) -> None:
    """Record the decision on a draft's inbox items."""
    document = queue.inbox_document(changes)
    for item in items_for(changes, path):
        remark = "\n".join(filter(None, [*document.answer(item).remarks, decision.remark]))
        queue.settle(changes, (item, Decision(decision.choice, decision.route, remark)))


def plan_restoration(changes: ChangeSet, name: str) -> Item:
    """Bring back the draft that last had this file name or title, with its full time to live."""
    root = changes.vault_dir.root
    for stem in dict.fromkeys([stem_of(name), slug(name)]):
        path = f"{changes.layout.drafts}/{stem}.md"
        if changes.exists(path):
            raise BadInput(msg("{path} is there already.", path=path))
        removal = run_git(root, "log", "-1", "--no-renames", "--diff-filter=D", "--format=%H", "--", path)
        versions = (Repository(root).content(commit, path) for commit in ("HEAD", f"{removal.strip()}^"))
        if content := next(filter(None, versions), None):
            break
    else:
        raise NotFound(
            msg("git knows no draft “{name}”.", name=name),
            hint=msg("`git log --diff-filter=D -- drafts` lists them."),
        )
    changes.put(path, content)
    if "expires" in read_header(text := changes.text(path)).fields:
        changes.put(path, set_field(text, "expires", expiry(changes.today), path=path))
    changes.summary = msg("Restore the draft {stem}", stem=stem)
    return list_draft(changes, path)

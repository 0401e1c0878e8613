"""The table of page operations, and the checks on their arguments."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from vault_tool.changes import ChangeSet
from vault_tool.model.errors import BadInput
from vault_tool.model.facts import AGENT, OWNER
from vault_tool.model.messages import joined, msg
from vault_tool.pages import archive, arrange, edit, link, merge, rename
from vault_tool.pages.find import matches
from vault_tool.pages.rules import changeable_page


class Operation(NamedTuple):
    """A page operation's function, with its required and optional arguments."""

    plan: Callable[..., str]  # Stages the change, and returns the page's path.
    needs: tuple[str, ...] = ("page",)
    takes: tuple[str, ...] = ()  # Beside these, every operation accepts `expect` and `by`.


_NEW = ("type", "body", "area", "tags", "parent", "importance", "confidence", "by")
OPERATIONS = {
    "new": Operation(edit.plan_new, ("title",), _NEW),
    "edit": Operation(edit.plan_edit, ("page", "text"), ("by", "whole")),
    "replace": Operation(edit.plan_replace, ("page", "text"), ("passage", "section", "by")),
    "append": Operation(edit.plan_append, ("page", "text"), ("by",)),
    "set": Operation(edit.plan_set, ("page", "key"), ("value", "by")),
    "link": Operation(link.plan_link, ("page", "other"), ("relation",)),
    "unlink": Operation(link.plan_unlink, ("page", "other")),
    "rename": Operation(rename.plan_rename, ("page", "title"), ("reason",)),
    "move": Operation(arrange.plan_move, takes=("parent", "position")),
    "merge": Operation(merge.plan_merge, ("page", "into"), ("reason",)),
    "pin": Operation(arrange.plan_pin),
    "unpin": Operation(arrange.plan_unpin),
    "archive": Operation(archive.plan_archive),
    "unarchive": Operation(archive.plan_restore),
    "restore": Operation(archive.plan_restore),
    "delete": Operation(archive.plan_delete),
    "revert": Operation(archive.plan_revert, ("page", "revision"), ("by",)),
}
_KINDS: dict[str, tuple[tuple[type, ...], str]] = {
    "tags": ((str, list), msg("text or a list of text")),
    "value": ((str, int, float, bool, list), msg("text, a number or a list of text")),
    "importance": ((int, float), "a number"),
    "confidence": ((int, float), "a number"),
    "whole": ((bool,), "true or false"),
    "position": ((int,), msg("a whole number")),
    "revision": ((int,), msg("a whole number")),
}


def checked_arguments(operation: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Validate an operation's arguments, and return those that are not None."""
    if operation not in OPERATIONS:
        raise BadInput(
            msg("There is no operation “{operation}”.", operation=operation),
            hint=msg("Choose {operations}.", operations=", ".join(OPERATIONS)),
        )
    _, needs, takes = OPERATIONS[operation]
    given = {k: list(v) if isinstance(v, tuple) else v for k, v in arguments.items() if v is not None}
    if missing := [name for name in needs if name not in given]:
        raise BadInput(
            msg("{operation} needs {missing}.", operation=operation, missing=joined(" and ", missing))
        )
    for name, value in given.items():
        if name not in (*needs, *takes, "expect", "by"):
            raise BadInput(msg("{operation} takes no {name}.", operation=operation, name=name))
        kinds, wanted = _KINDS.get(name, ((str,), "text"))
        parts = value if isinstance(value, list) else []
        if type(value) not in kinds or not all(isinstance(part, str) for part in parts):
            raise BadInput(msg("{name} must be {wanted}.", name=name, wanted=wanted))
        if any(c == "\0" or "\ud800" <= c <= "\udfff" for c in set("".join(parts) or str(value))):
            raise BadInput(msg("{name} is not UTF-8 text.", name=name))
    if given.get("by", AGENT) not in (OWNER, AGENT):
        raise BadInput(msg("by must be {owner} or {agent}.", owner=OWNER, agent=AGENT))
    return given


def stage(changes: ChangeSet, operation: str, arguments: Mapping[str, Any]) -> str:
    """Look up the page, check its version, and stage the named operation."""
    given = checked_arguments(operation, arguments)
    plan, needs, takes = OPERATIONS[operation]
    passed = {name: value for name, value in given.items() if name in (*needs, *takes)}
    if plan is archive.plan_restore:
        for page in matches(changes, given["page"])[:1]:
            changes.expect(page.path, given.get("expect"))
        return plan(changes, given["page"])
    if "page" in passed:
        page = passed["page"] = changeable_page(changes, given["page"])
        changes.expect(page.path, given.get("expect"))
        if page.status == archive.DELETED and operation not in ("delete", "rename"):
            raise BadInput(
                msg("{path} is deleted.", path=page.path), hint=msg("Bring it back with `wiki page restore`.")
            )
    return plan(changes, **passed)

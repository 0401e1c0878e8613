"""The tools that change pages. Their docstrings are what the agent sees, so every word is paid for."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Literal

from vault_tool.agents.skill_proposals import propose_skill
from vault_tool.mcp.context import Question, Reply, ServerContext
from vault_tool.mcp.question_text import change_question
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.facts import AGENT
from vault_tool.model.terms import Route, Zone
from vault_tool.pages import operations
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import NeedsApproval

Answer = Reply | Question


def wiki_write(
    server_context: ServerContext,
    title: str,
    body: str,
    type: str = "knowledge",
    area: str = "",
    tags: Sequence[str] = (),
    space: str = "",
) -> Answer:
    """Create a page. Search first. Cite as [^1]: path:3-5. type: knowledge, decision, concept, strategy,
    anti-pattern, note."""
    return _change(
        server_context, space, "new", title=title, type=type, body=body, area=area or None, tags=list(tags)
    )


def wiki_update(
    server_context: ServerContext,
    page: str,
    text: str,
    mode: Literal["append", "replace", "passage", "section"] = "append",
    expect: str = "",
    space: str = "",
    old: str = "",
) -> Answer:
    """Append, or replace `old` or all (expect: the version read)."""
    if mode in ("passage", "section"):
        given = {"page": page, "text": text, "expect": expect or None, str(mode): old}
        return _change(server_context, space, "replace", **given)
    if old:
        raise BadInput("`old` needs the mode passage or section.")
    if mode == "replace" and not expect:
        raise BadInput("To replace a page, pass its version as `expect`.", hint="wiki_read gives it.")
    operation = "append" if mode == "append" else "edit"
    return _change(server_context, space, operation, page=page, text=text, expect=expect or None)


def wiki_archive(server_context: ServerContext, page: str, space: str = "") -> Answer:
    """Retire a page that no longer holds. It stays readable, but leaves search."""
    return _change(server_context, space, "archive", page=page)


def wiki_delete(server_context: ServerContext, page: str, space: str = "") -> Answer:
    """Delete a page. wiki_restore brings it back."""
    return _change(server_context, space, "delete", page=page)


def wiki_restore(server_context: ServerContext, page: str, space: str = "") -> Answer:
    """Bring back an archived or deleted page."""
    return _change(server_context, space, "restore", page=page)


def wiki_link(
    server_context: ServerContext, page: str, other: str, relation: str = "", space: str = ""
) -> Answer:
    """Link a page to another. relation, if any: supersedes, enriches, confirms or challenges."""
    return _change(server_context, space, "link", page=page, other=other, relation=relation or None)


def wiki_propose_skill(
    server_context: ServerContext, page: str, name: str = "", description: str = "", space: str = ""
) -> Reply:
    """Draft an agent skill from a page that the owner confirmed. It waits in the inbox for approval."""
    vault_dir = server_context.vault_dir(space)
    receipt = propose_skill(
        vault_dir, server_context.caller(vault_dir), page, name=name, description=description
    )
    return {**asdict(receipt.result), **_waiting(vault_dir, receipt.result.item), "commit": receipt.commit}


def _waiting(vault_dir: VaultDir, item: str) -> Reply:
    return {
        "status": "waiting",
        "item": item,
        "message": f"Not applied yet: it waits in {vault_dir.layout.inbox} as item {item}. Tell the owner, "
        "who ticks it and runs `wiki up`. Do not tick it yourself, and do not send it again.",
    }


def _change(server_context: ServerContext, space: str, operation: str, **arguments: Any) -> Answer:
    vault_dir = server_context.vault_dir(space)
    caller, arguments["by"] = server_context.caller(vault_dir), AGENT

    def approved() -> Reply:
        agreed = operations.perform_as_shown(
            vault_dir, caller, operation, arguments, preview, Route.ELICITATION
        )
        return {"status": "done", **asdict(agreed)}

    def declined() -> Reply:
        raise Refused(
            "The owner declined, and nothing was changed.", hint="Do not retry; ask what they want."
        )

    def defer() -> Reply:
        item = operations.defer(vault_dir, caller, operation, arguments)
        return {
            **_waiting(vault_dir, item.id),
            "path": item.path,
            "version": None,
            "commit": None,
            "index_ready": False,
        }

    try:
        return {"status": "done", **asdict(operations.perform(vault_dir, caller, operation, arguments))}
    except NeedsApproval as need:
        preview = need.preview
        if preview.zone is Zone.RED:
            raise
    return Question(change_question(preview), approved, declined, defer)

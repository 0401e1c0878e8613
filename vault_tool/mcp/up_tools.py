"""`wiki_up`: a run of `wiki up` with an agent's claims."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from vault_tool.changes import ChangeSet
from vault_tool.inbox.pending import pending_items
from vault_tool.mcp.context import Question, Reply, ServerContext
from vault_tool.model.errors import VersionConflict, WikiError
from vault_tool.model.facts import AGENT
from vault_tool.model.items import Item
from vault_tool.model.report import Report
from vault_tool.model.terms import Route
from vault_tool.pipeline import unread
from vault_tool.pipeline.claims import claim_from
from vault_tool.pipeline.up import up
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller

_MOST_CHANGES, _MOST_WARNINGS, _MOST_UNREAD = 30, 5, 10


def wiki_up(
    server_context: ServerContext,
    claims: Sequence[dict[str, Any]] = (),
    read: Sequence[str] = (),
    dry_run: bool = False,
    space: str = "",
) -> Reply | Question:
    """Update the vault from its source folders, and list `unread` prose. Read those files, then call again
    with their ids as `read` and with claims: {entity, attribute, value, source (the file's id), quote}. The
    quote is copied exactly from the file, and contains the value."""
    vault_dir = server_context.vault_dir(space)
    caller = server_context.caller(vault_dir)
    given = [claim_from(claim, f"claim {number}") for number, claim in enumerate(claims, 1)]
    before = _confirmable(vault_dir)

    def mark(changes: ChangeSet) -> None:
        unread.mark_read(changes, read)

    report = _checked(up(vault_dir, caller, dry_run=dry_run, claims=given, extra_changes=mark))
    shown = _confirmable(vault_dir)
    if shown.keys() <= before.keys():  # The owner has had the chance to answer these.
        return _reply(vault_dir, report)

    def unconfirmed() -> Reply:
        return _reply(vault_dir, report)

    return Question(
        _asking(shown), lambda: _confirm(vault_dir, caller, shown, report), unconfirmed, unconfirmed
    )


def _confirmable(vault_dir: VaultDir) -> dict[str, Item]:
    return {item.id: item for item in pending_items(vault_dir) if item.confirmable}


def _asking(items: dict[str, Item]) -> str:
    lines = ["Add these pages and links, and the links between them? Every fact quotes its source.", ""]
    for item in items.values():
        claimed = [entry.statement for entry in item.entries if entry.statement.by == AGENT]
        lines += [f"- {item.entity}: {item.summary}"]
        lines += [f"    from the agent: {claim.attribute}: {claim.value}" for claim in claimed]
    return "\n".join(lines)


def _confirm(vault_dir: VaultDir, caller: Caller, shown: dict[str, Item], first: Report) -> Reply:
    _checked(up(vault_dir, caller))  # The sources may have changed while the owner was reading.
    if not _confirmable(vault_dir).keys() <= shown.keys():
        raise VersionConflict(
            "The sources changed after the owner was asked, so the new pages still wait in the inbox.",
            hint="Tell the owner to run `wiki inbox review`.",
        )
    return _reply(vault_dir, _checked(up(vault_dir, caller.approving(Route.ELICITATION), yes=True)), first)


def _checked(report: Report) -> Report:
    if report.rolled_back:
        raise WikiError(
            f"A check failed, and the run was rolled back: {'; '.join(map(str, report.problems[:3]))}.",
            hint="Call wiki_up again: it holds the cause in the inbox and lands the rest.",
        )
    return report


def _reply(vault_dir: VaultDir, report: Report, first: Report | None = None) -> Reply:
    earlier = [outcome for outcome in first.changes if outcome.applied] if first else []
    outcomes = sorted(
        [*earlier, *report.changes], key=lambda outcome: (not outcome.failed, not outcome.applied)
    )
    backlog = unread.backlog(vault_dir)
    files = backlog.files[:_MOST_UNREAD]
    reply = {
        "verdicts": report.verdicts,
        "inbox": report.inbox,
        "commit": report.commit or (first.commit if first else None),
        "rolled_back": False,
        "index_ready": True,
        "changes": [asdict(outcome) for outcome in outcomes[:_MOST_CHANGES]],
        "more_changes": len(outcomes[_MOST_CHANGES:]),
        "unread": [{"id": f.id, "path": f.path, "entity": f.entity, "lines": f.lines} for f in files],
        "more_unread": backlog.remaining + len(backlog.files) - len(files),
        "warnings": report.warnings[:_MOST_WARNINGS],
    }
    if report.inbox and not report.dry_run:
        reply["message"] = (
            f"What is not applied waits in {vault_dir.layout.inbox}. Only the owner decides it."
        )
    return reply

"""`wiki_up`: a run of `wiki up` with an agent's claims."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any

from pydantic import WithJsonSchema

from vault_tool.mcp.context import Question, Reply, ServerContext
from vault_tool.mcp.question_text import question_text
from vault_tool.model.errors import WikiError
from vault_tool.model.facts import AGENT
from vault_tool.model.items import Item
from vault_tool.model.report import Report
from vault_tool.model.terms import Route
from vault_tool.pipeline import unread
from vault_tool.pipeline.agent_run import confirm_items, submit_claims
from vault_tool.pipeline.claims import LIMITS, batch_of
from vault_tool.storage.vault_dir import VaultDir

_MOST_CHANGES, _MOST_WARNINGS, _MOST_UNREAD = 30, 5, 10
# Checked one by one in `batch_of`, so that a malformed claim does not fail the call.
_Claim = Annotated[
    Any, WithJsonSchema({"type": "object", "properties": {key: {"type": "string"} for key in LIMITS}})
]


def wiki_up(
    server_context: ServerContext,
    claims: Sequence[_Claim] = (),
    read: Sequence[str] = (),
    dry_run: bool = False,
    space: str = "",
) -> Reply | Question:
    """Update the vault from its source folders, and list `unread` prose. Read each file from `first_line` to
    `lines`, then call again with their ids as `read` and with claims. A claim's `source` is the file's id,
    and its `quote` is copied exactly from the file and contains the value."""
    vault_dir = server_context.vault_dir(space)
    caller = server_context.caller(vault_dir)
    given, faults = batch_of(claims)
    left_out = {"malformed": faults[:_MOST_CHANGES]} if faults else {}
    report, items = submit_claims(vault_dir, caller, given, read, dry_run=dry_run)
    _checked(report)

    def confirmed() -> Reply:
        return (
            _reply(vault_dir, _checked(confirm_items(vault_dir, caller, items, Route.ELICITATION)), report)
            | left_out
        )

    def unconfirmed() -> Reply:
        return _reply(vault_dir, report) | left_out

    return Question(_question_text(items), confirmed, unconfirmed, unconfirmed) if items else unconfirmed()


def _question_text(items: list[Item]) -> str:
    lines = ["Add these pages and links, and the links between them? Every fact quotes its source.", ""]
    claims = []
    for item in items:
        claimed = [entry.statement for entry in item.entries if entry.statement.by == AGENT]
        lines += [f"- {item.entity}: {item.summary}"]
        lines += [f"    from the agent: {claim.attribute}: {claim.value}" for claim in claimed]
        claims += [f"{item.entity} {claim.attribute}: {claim.value}" for claim in claimed]
    headline = (
        f"Add pages and links ({len(items)})? {', '.join(dict.fromkeys(item.entity for item in items))}"
    )
    gist = f"From the agent ({len(claims)}): {'; '.join(claims)}" if claims else "The agent added no claim."
    return question_text(headline, [gist], "\n".join(lines))


def _checked(report: Report) -> Report:
    """Turn a run that was rolled back into the tool's error."""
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
        "unread": [
            {"id": f.id, "path": f.path, "entity": f.entity, "first_line": f.first_line, "lines": f.lines}
            for f in files
        ],
        "more_unread": backlog.remaining + len(backlog.files) - len(files),
        "warnings": report.warnings[:_MOST_WARNINGS],
    }
    if report.inbox and not report.dry_run:
        reply["message"] = (
            f"What is not applied waits in {vault_dir.layout.inbox}. Only the owner decides it."
        )
    return reply

"""`wiki status`."""

from dataclasses import asdict

import click

from vault_tool.cli.output import counted
from vault_tool.cli.session import Command, Session, pass_session

_MOST_STALE = 10


@click.command(cls=Command)
@pass_session
def status(session: Session) -> None:
    """Say what is pending, and what to do next."""
    from vault_tool.admin.status import status

    with session.cache() as cache:
        found = status(cache)
    lines = {
        "Vault": f"{found.vault}: {counted(found.pages, 'page')}, {counted(found.notes, 'note')}",
        "Sources": ", ".join(found.sources) or "none",
        "Offline": found.offline and f"{', '.join(found.offline)} (their facts stay as they are)",
        "Inbox": counted(found.inbox, "item") + (f", {found.ticked} ticked" if found.ticked else ""),
        "Unsaved": found.unsaved
        and f"{counted(len(found.unsaved), 'file')} edited by hand (wiki save; for self/, wiki save --self)",
        "Self": found.self_edits and f"changed outside wiki: {', '.join(found.self_edits)}",
        "Stale": f"\n{'':<9}".join(statement.summary for statement in found.stale[:_MOST_STALE])
        + f" And {len(found.stale) - _MOST_STALE} more." * (len(found.stale) > _MOST_STALE),
        "Note": " ".join(found.notices),
        "Next": found.next,
    }
    session.show(asdict(found), "\n".join(f"{name:<9}{text}" for name, text in lines.items() if text))

"""`wiki status`."""

from collections.abc import Sequence
from dataclasses import asdict

import click

from vault_tool.cli.absent import offline_and_gone
from vault_tool.cli.help import padded
from vault_tool.cli.language import shown, tr, tr_plural
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.model.messages import joined

_MOST_LINES = 10


@click.command(cls=Command)
@pass_session
def status(session: Session) -> None:
    """Say what is pending, and what to do next."""
    from vault_tool.admin.status import status

    with session.cache() as cache:
        found = status(cache)
    pages = tr_plural("{count} page", "{count} pages", found.pages)
    notes = tr_plural("{count} note", "{count} notes", found.notes)
    offline, gone = offline_and_gone(session.vault_dir, found.offline)
    lines = {
        tr("Vault"): tr("{vault}: {pages}, {notes}", vault=found.vault, pages=pages, notes=notes),
        tr("Sources"): _listed([", ".join(found.sources) or tr("none"), *found.unsearched]),
        tr("Offline"): offline and tr("{offline} (their facts stay as they are)", offline=offline),
        tr("Gone"): gone and tr("{offline} (their facts stay as they are)", offline=gone),
        tr("Inbox"): tr_plural("{count} item", "{count} items", found.inbox)
        + (tr(", {ticked} ticked", ticked=found.ticked) if found.ticked else ""),
        tr("Unsaved"): found.unsaved
        and tr_plural(
            "{count} file edited by hand (wiki save; for self/, wiki save --self)",
            "{count} files edited by hand (wiki save; for self/, wiki save --self)",
            len(found.unsaved),
        ),
        tr("Self"): found.self_edits
        and tr("changed outside wiki: {self_edits}", self_edits=", ".join(found.self_edits)),
        tr("Stale"): _listed([statement.summary for statement in found.stale]),
        tr("Note"): shown(joined(" ", found.notices)),
        tr("Next"): shown(found.next),
    }
    session.show(asdict(found), "\n".join(f"{padded(name, 9)}{text}" for name, text in lines.items() if text))


def _listed(texts: Sequence[str]) -> str:
    more = tr(" And {count} more.", count=len(texts) - _MOST_LINES) * (len(texts) > _MOST_LINES)
    return f"\n{'':<9}".join(map(shown, texts[:_MOST_LINES])) + more

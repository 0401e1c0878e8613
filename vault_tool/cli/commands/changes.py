"""`wiki changes`."""

from dataclasses import asdict

import click

from vault_tool.cli.language import tr
from vault_tool.cli.output import table
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.model.news import KINDS


@click.command(cls=Command)
@click.option("--since", default="7d", metavar="DATE|7d", help="A day, or a span: 7d (the default), 2w, 3m.")
@pass_session
def changes(session: Session, since: str) -> None:
    """List what changed lately, with major upgrades, releases and projects that came or went first."""
    found = session.api.changes(since)
    rows = [(change.day, KINDS[change.kind].message(), change.entity, change.summary) for change in found]
    session.show(
        {"changes": [asdict(change) for change in found]},
        (lambda: table((tr("Day"), tr("Kind"), tr("Entity"), tr("What")), rows))
        if rows
        else tr("Nothing changed in that time."),
    )

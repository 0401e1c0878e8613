"""`wiki brief`."""

from dataclasses import asdict

import click

from vault_tool.cli.session import Command, Session, pass_session


@click.command(cls=Command)
@click.argument("project", required=False)
@click.option("--budget", type=int, metavar="TOKENS", help="The brief's size (default: 800, at most 8000).")
@pass_session
def brief(session: Session, project: str | None, budget: int | None) -> None:
    """Sum up a project: how to run it, its stack, its lessons, and what is stale or disputed.

    Without PROJECT, it is the one around the working directory.
    """
    found = session.api.brief(project, budget=budget)
    session.show(asdict(found), found.text)

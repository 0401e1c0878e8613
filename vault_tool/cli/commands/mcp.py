"""`wiki mcp`."""

from copy import copy

import click

from vault_tool.cli.session import Command, Session, pass_session


@click.command(cls=Command)
@click.option("--slim", is_flag=True, help="Offer six tools, and the rest behind wiki_admin.")
@pass_session
def mcp(session: Session, slim: bool) -> None:
    """Serve the vault to an agent over MCP, on standard input and output.

    With --channel main-self it offers no tool that writes. `wiki agent install` adds it to an agent.
    """
    from vault_tool.mcp.context import ServerContext
    from vault_tool.mcp.server import serve

    # A session remembers its vault, and a copy looks it up afresh.
    serve(ServerContext(lambda: copy(session).vault_dir, session.channel, session.pages), slim=slim)

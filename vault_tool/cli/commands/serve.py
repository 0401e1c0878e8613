"""`wiki serve`."""

import threading

import click

from vault_tool.cli.confirm import caller_of
from vault_tool.cli.language import tr
from vault_tool.cli.session import Command, Session, pass_session


@click.command(cls=Command)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port to listen on; 0 picks a free one. By default 7717, or a free one if that is taken.",
)
@click.option("--no-open", is_flag=True, help="Print the address without opening a browser.")
@pass_session
def serve(session: Session, port: int | None, no_open: bool) -> None:
    """Read the vault and clear the inbox in a browser.

    It listens on 127.0.0.1 only, until Ctrl-C. Whoever has the printed address can approve changes as you.
    """
    import webbrowser

    from vault_tool.web.server import Server

    caller = caller_of(session)
    caller.chosen_channel()
    server = Server(session.vault_dir, caller, port)
    session.show({"url": server.access.url, "port": server.access.port}, server.access.url)
    with session.cache():  # A page load reads one file, so the rest of the vault is taken in now.
        click.echo(tr("Press Ctrl-C to stop."), err=True)
    if not no_open:  # A browser that runs in the terminal would not return.
        threading.Thread(target=webbrowser.open, args=[server.access.single_use_url()], daemon=True).start()
    server.run()

"""`wiki space`."""

import click

from vault_tool.cli.output import table
from vault_tool.cli.session import Group, Session, pass_session
from vault_tool.model.errors import WikiError
from vault_tool.storage.spaces import is_agent, list_spaces


@click.group(cls=Group)
def space() -> None:
    """See the user's, the projects' and the agents' spaces."""


@space.command("list")
@pass_session
def list_all(session: Session) -> None:
    """List the spaces that --space can name. A * marks the one in use here.

    An agent sees only the user's space, its own project's and its own role's (WIKI_ROLE).
    """
    try:
        here = session.home.root
    except WikiError:
        here = None
    found = list_spaces(for_agent=is_agent())
    rows = [("*" * (s.path == here), s.name, s.path) for s in found]
    spaces = [{**s._asdict(), "path": str(s.path), "current": s.path == here} for s in found]
    drawn = (lambda: table(("", "Name", "Path"), rows)) if rows else "No spaces. Next: wiki init --scope user"
    session.show({"spaces": spaces}, drawn)

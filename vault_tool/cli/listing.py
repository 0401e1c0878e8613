"""`wiki list`."""

import click

from vault_tool.cli.drawing import table
from vault_tool.cli.frame import Command, Session, pass_session


@click.command("list", cls=Command)
@click.option("--type", "page_type", help="Only pages of this type.")
@click.option("--area", help="Only this area.")
@click.option("--tag", help="Only this tag, or one below it.")
@click.option("--status", help="Only this status. Retired pages are listed only this way.")
@pass_session
def list_pages(
    session: Session, page_type: str | None, area: str | None, tag: str | None, status: str | None
) -> None:
    """List pages and notes."""
    from vault_tool.pages.listing import listed

    with session.cache() as cache:
        found = listed(cache, page_type=page_type, area=area, tag=tag, status=status)
    keys = ("path", "title", "type", "status", "area", "tags", "summary")
    rows = [(entry.path, entry.title, entry.type, entry.status) for entry in found]
    drawn = (lambda: table(("Path", "Title", "Type", "Status"), rows)) if rows else "No pages."
    session.show({"pages": [{key: getattr(entry, key) for key in keys} for entry in found]}, drawn)

"""`wiki list`."""

import re
from dataclasses import asdict

import click

from vault_tool.cli.language import tr
from vault_tool.cli.output import table
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.cli.where_option import where_option
from vault_tool.model.messages import msg


@click.command("list", cls=Command)
@click.option("--type", "page_type", help="Only pages of this type.")
@click.option("--area", help="Only this area.")
@click.option("--tag", help="Only this tag, or one below it.")
@click.option("--status", help="Only this status. Retired pages are listed only this way.")
@where_option
@click.option("--fields", default="", metavar="A,B", help="Also show these attributes or header fields.")
@click.option("--tree", is_flag=True, help="Show each page under its parent or folder, pinned pages first.")
@click.option(
    "--sort", type=click.Choice(["manual", "title", "updated"]), help="The tree's order (default: manual)."
)
@pass_session
def list_pages(
    session: Session,
    page_type: str | None,
    area: str | None,
    tag: str | None,
    status: str | None,
    where: tuple[str, ...],
    fields: str,
    tree: bool,
    sort: str | None,
) -> None:
    """List pages and notes."""
    if (tree and any([page_type, area, tag, status, where, fields])) or (sort and not tree):
        raise click.UsageError(msg("--sort goes with --tree, and the filters go without it."))
    if tree:
        _show_tree(session, sort or "manual")
        return
    keys = list(dict.fromkeys(filter(None, map(str.strip, re.split("[,，、]", fields)))))
    found = session.api.pages(type=page_type, area=area, tag=tag, status=status, where=where, fields=keys)
    headers = (tr("Title"), *keys) if keys else (tr("Path"), tr("Title"), tr("Type"), tr("Status"))
    rows = [
        (page.title, *map(", ".join, page.fields.values()))
        if keys
        else (page.path, page.title, page.type, page.status)
        for page in found
    ]
    drawn = (lambda: table(headers, rows)) if rows else tr("No pages.")
    session.show({"pages": [asdict(entry) for entry in found]}, drawn)


def _show_tree(session: Session, sort: str) -> None:
    from vault_tool.pages.tree import Tree

    with session.cache() as cache:
        tree = Tree(cache)
        nodes = list(tree.walk(sort))
    keys = ("path", "title", "type", "pinned")
    rows = [
        {
            **{key: getattr(node, key) for key in keys},
            "parent": tree.parent_of(node.path) or None,
            "depth": depth,
        }
        for depth, node in nodes
    ]
    lines = (f"{'  ' * depth}{n.title}{'/' * n.folder}{tr(' (pinned)') * n.pinned}" for depth, n in nodes)
    session.show({"tree": rows}, "\n".join(lines) or tr("No pages."))

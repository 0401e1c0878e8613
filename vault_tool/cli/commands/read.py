"""`wiki read`, `backlinks` and `links`."""

from dataclasses import asdict

import click

from vault_tool.cli.language import tr
from vault_tool.cli.output import say
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.model.messages import msg


@click.command(cls=Command)
@click.argument("page")
@click.option("--lines", metavar="A-B", help="Read only these lines.")
@click.option("--offset", type=int, default=0, help="Continue from this character.")
@click.option("--tokens", type=int, help="Read this many tokens (default: 3000, at most 8000).")
@click.option("--numbers", "-n", is_flag=True, help="Number the lines, to cite them.")
@pass_session
def read(
    session: Session, page: str, offset: int, tokens: int | None, lines: str | None, numbers: bool
) -> None:
    """Print a page, a note or a source file. PAGE is a path, id, title or alias, or a passage's path."""
    excerpt = session.api.read(page, offset, tokens=tokens, lines=lines, numbers=numbers)
    session.show(asdict(excerpt), excerpt.text.removesuffix("\n"))
    if excerpt.truncated and not session.as_json:
        session.warn(
            msg("There is more. Continue with --offset {next_offset}.", next_offset=excerpt.next_offset)
        )


@click.command(cls=Command)
@click.argument("page")
@pass_session
def backlinks(session: Session, page: str) -> None:
    """List the pages and notes that link to a page."""
    from vault_tool.pages import graph
    from vault_tool.pages.find import find_page

    with session.cache() as cache:
        path = find_page(cache, page).path
        found = graph.backlinks(cache, path)
    text = "\n".join(f"{link.path}:{link.line}" for link in found) or tr(
        "Nothing links to {path}.", path=path
    )
    session.show({"path": path, "backlinks": [asdict(link) for link in found]}, text)


@click.command(cls=Command)
@click.option("--all", "everything", is_flag=True, help="List every link and orphan on a line of its own.")
@pass_session
def links(session: Session, everything: bool) -> None:
    """Report broken links by target, missing headings, ambiguous links and orphans."""
    from vault_tool.cli.link_report import every_line, grouped_lines
    from vault_tool.pages.graph import link_report

    with session.cache() as cache:
        report = link_report(cache)

    def draw() -> None:
        for line in (every_line if everything else grouped_lines)(report):
            say(line)

    session.show(asdict(report), draw)

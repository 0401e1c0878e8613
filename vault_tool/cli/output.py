"""Tables and progress. Users' text is never read as rich's markup."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from vault_tool.cli.language import language
from vault_tool.cli.session import printable
from vault_tool.model.messages import msg
from vault_tool.model.terms import Verdict
from vault_tool.storage.agent_shell import is_owners_terminal

COLOURS = {
    "create": "green",
    "update": "cyan",
    "link": "blue",
    "merge": "magenta",
    "archive": "yellow",
    "conflict": "red",
}


def say(text: str = "", colour: str | None = None, *, bold: bool = False) -> None:
    click.secho(printable(text), fg=colour, bold=bold or None)


def cell_text(cell: object) -> str:
    """A table's cell as it is printed."""
    if isinstance(cell, Verdict) and language() != "en":
        from vault_tool.inbox.render import VERDICTS

        return VERDICTS[cell].say(language())
    return printable(str(cell))


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    if not is_owners_terminal(sys.stdout):  # One line a row, unwrapped, suits pipes and agents.
        for row in rows:
            click.echo("  ".join(filter(None, map(cell_text, row))))
        return
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    drawn = Table(*(Column(header, overflow="fold") for header in headers), box=None, pad_edge=False)
    for row in rows:
        drawn.add_row(*(Text(cell_text(cell), style=COLOURS.get(str(cell), "")) for cell in row))
    Console().print(drawn)


def step_name(step: str) -> str:
    """The name of a step of a run, such as "scan", in the command line's language."""
    names = (
        msg("scan"),
        msg("classify"),
        msg("promote"),
        msg("reindex"),
        msg("verify"),
        msg("report"),
        msg("model"),
        msg("read"),
        msg("passages"),
    )
    return printable(next((name for name in names if name == step), step))


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Show the current step on a terminal, and clear it afterwards."""
    if not is_owners_terminal(sys.stderr):
        yield lambda step, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}"), BarColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda step, done, total: bar.update(
            task, description=step_name(step), completed=done, total=total or 1
        )

"""Tables and progress. Users' text is never read as rich's markup."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from vault_tool.cli.session import printable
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


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    if not is_owners_terminal(sys.stdout):  # One line a row, unwrapped, suits pipes and agents.
        for row in cells:
            click.echo("  ".join(filter(None, row)))
        return
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    drawn = Table(*(Column(header, overflow="fold") for header in headers), box=None, pad_edge=False)
    for row in cells:
        drawn.add_row(*(Text(cell, style=COLOURS.get(cell, "")) for cell in row))
    Console().print(drawn)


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
        yield lambda step, done, total: bar.update(task, description=step, completed=done, total=total or 1)

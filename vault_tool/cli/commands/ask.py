"""`wiki ask`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click

from vault_tool.cli.commands.search import filter_options, query_of
from vault_tool.cli.session import Command, Session, pass_session, printable
from vault_tool.search.answer import Answer, Passage, notices


@click.command(cls=Command)
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@click.option("--budget", type=int, metavar="TOKENS", help="The answer's size (default: 2000, at most 8000).")
@filter_options
@pass_session
def ask(session: Session, /, words: Sequence[str], **options: Any) -> None:
    """Answer a question with the few passages, from pages and source files, that bear on it."""
    answer = session.api.ask(query_of(words), **options)
    session.show(asdict(answer), lambda: _draw(answer))


def _draw(answer: Answer) -> None:
    blocks = [click.style(printable(notice), fg="yellow") for notice in notices(answer)]
    click.echo("\n\n".join(blocks + [_describe(passage, answer) for passage in answer.passages]))


def _describe(passage: Passage, answer: Answer) -> str:
    lines = f"{passage.line}-{passage.last_line}" if passage.last_line > passage.line else passage.line
    project = (
        passage.project if len(answer.scope) != 1 and passage.kind == "source" and not answer.across else ""
    )
    heading = "" if passage.heading == project else passage.heading  # A README is titled by its project.
    about = "  ".join(filter(None, (passage.day, project, passage.place, heading, passage.label)))
    place = click.style(printable(f"{passage.path}:{lines}"), fg="cyan", bold=True)
    text = "".join(f"\n    {line}" for line in printable(passage.text).split("\n"))
    return f"{place}  {click.style(printable(about), dim=True)}{text}"

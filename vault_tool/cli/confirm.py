"""Writing from the command line: who is calling, and asking the owner on a terminal."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from vault_tool.cli.session import Session, printable
from vault_tool.model.errors import Refused
from vault_tool.model.terms import Route
from vault_tool.writing.approval import Caller, NeedsApproval

Result = TypeVar("Result")

yes_option: Callable[[Any], Any] = click.option("--yes", "-y", is_flag=True, help="Confirm this change.")


def caller_of(session: Session) -> Caller:
    """Describe who is calling, from --channel and --pages."""
    if not session.pages:
        return Caller(session.channel)
    from vault_tool.pages.find import named_paths

    with session.cache() as cache:
        return Caller(session.channel, named_paths(cache, session.pages))


def confirmed(session: Session, operation: Callable[[Caller], Result], *, yes: bool = False) -> Result:
    """Run a write. If it needs the owner and there is a terminal, show the diff and ask."""
    caller = caller_of(session)
    try:
        return operation(caller.approving(Route.YES) if yes else caller)
    except NeedsApproval as need:
        if not session.interactive:
            raise
        preview = need.preview
    show_diff(preview.diff)
    if not click.confirm(f"{printable(preview.summary)}?", err=True):
        raise Refused("Not approved. Nothing was changed.")
    return operation(caller.approving(Route.TERMINAL, preview))


def show_diff(diff: str, *, err: bool = True) -> None:
    for line in printable(diff).splitlines():
        click.secho(line, fg={"+": "green", "-": "red", "@": "cyan"}.get(line[:1]), err=err)

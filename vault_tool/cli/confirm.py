"""Writing from the command line: who is calling, and asking the owner on a terminal."""

import unicodedata
from collections.abc import Callable
from typing import Any, TypeVar

import click

from vault_tool.cli.language import tr
from vault_tool.cli.session import Session, printable
from vault_tool.model.errors import Refused
from vault_tool.model.messages import msg
from vault_tool.model.terms import Route
from vault_tool.writing.approval import Caller, NeedsApproval

Result = TypeVar("Result")

YES = {"y", "yes", "是", "是的", "好", "好的", "对", "确认", "确定", "同意"}
_NO = {"", "n", "no", "否", "不", "不是", "不要", "取消"}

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
    if not agrees(tr("{summary}?", summary=preview.summary)):
        raise Refused(msg("Not approved. Nothing was changed."))
    return operation(caller.approving(Route.TERMINAL, preview))


def agrees(question: str) -> bool:
    """Ask a question on the terminal. An answer counts in either language, and none means no."""
    while True:
        prompt = printable(tr("{question} [y/N]", question=question))
        typed = click.prompt(prompt, "", show_default=False, err=True)
        if (answer := typed_key(typed)) in YES | _NO:
            return answer in YES
        click.echo(tr("Answer y or n."), err=True)


def typed_key(typed: str) -> str:
    """An answer without the full-width letters and the full stop of a Chinese input method."""
    return unicodedata.normalize("NFKC", typed).strip().rstrip("。").lower()


def show_diff(diff: str, *, err: bool = True) -> None:
    for line in printable(diff).splitlines():
        click.secho(line, fg={"+": "green", "-": "red", "@": "cyan"}.get(line[:1]), err=err)

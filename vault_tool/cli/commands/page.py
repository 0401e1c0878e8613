"""`wiki page`."""

import os
import re
import sys
from collections.abc import Callable
from dataclasses import asdict
from typing import IO, TYPE_CHECKING, Any

import click

from vault_tool.cli.commands.history import diff, history
from vault_tool.cli.confirm import confirmed, yes_option
from vault_tool.cli.language import shown, tr
from vault_tool.cli.session import Command, Group, Session, pass_session
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.model.terms import ARTICLE_TYPES, ENTITY_TYPES, MEMORY_TYPES
from vault_tool.storage.agent_shell import AGENT_SHELLS

if TYPE_CHECKING:
    from vault_tool.citations.stale import StaleStatement

AGENT_SIGNS = ("WIKI_CHANNEL", *AGENT_SHELLS)
_reason = click.option("--reason", help="Why, for the record in evolution/.")


class _TakingText(Command):
    """Lets TEXT be a list item, which click would read as a row of short options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        rest = super().parse_args(ctx, [f"\0{arg}" if re.match(r"-+\s", arg) else arg for arg in args])
        ctx.params.update({k: v.removeprefix("\0") for k, v in ctx.params.items() if isinstance(v, str)})
        return rest


@click.group(cls=Group)
def page() -> None:
    """Write and reorganise pages. PAGE is a path, id, title or alias."""


def _changing(command: Callable[..., None]) -> Callable[..., None]:
    """Add the argument and options that every command on an existing page takes."""
    expect = click.option(
        "--expect", metavar="VERSION", help="Refuse if the page changed since this version."
    )
    confirming: Callable[..., None] = yes_option(pass_session(command))
    return click.argument("page")(expect(confirming))


def _perform(session: Session, operation: str, *, yes: bool, **arguments: Any) -> None:
    from vault_tool.pages.operations import perform

    agent = session.channel or any(os.environ.get(name) for name in AGENT_SIGNS)
    arguments["by"] = "agent" if agent else "owner"
    receipt = confirmed(
        session, lambda caller: perform(session.vault_dir, caller, operation, arguments), yes=yes
    )
    session.warn_all(receipt.warnings)
    unchanged = not receipt.commit and session.vault_dir.settings["git.commit"]
    state = (
        tr("commit {commit}", commit=receipt.commit[:8])
        if receipt.commit
        else tr("unchanged")
        if unchanged
        else tr("not committed")
    )
    result = {key: getattr(receipt, key) for key in ("path", "version", "commit", "index_ready")}
    session.show(
        result,
        tr("{path}  version {version}, {state}", path=receipt.path, version=receipt.version, state=state),
    )


def _text_of(file: IO[bytes]) -> str:
    from vault_tool.sources.decode import decode

    try:
        return decode(file.read())
    except ValueError:
        raise BadInput(msg("{name} is not text.", name=file.name), hint=msg("Save it as UTF-8.")) from None


@page.command()
@click.argument("title")
@click.option(
    "--type", type=click.Choice([*ENTITY_TYPES, *ARTICLE_TYPES, *MEMORY_TYPES]), help="Default: note."
)
@click.option("--body", help="The page's text.")
@click.option("--file", type=click.File("rb"), help="Take the text from this file, or - for standard input.")
@click.option("--area", help="The area of knowledge, such as computing.")
@click.option("--tags", "--tag", multiple=True, help="Tags, separated by commas.")
@click.option("--parent", metavar="PAGE", help="Its parent in the page tree.")
@click.option("--importance", type=float, help="From 0.1 to 1.0 (default: 0.5).")
@click.option("--confidence", type=float, help="From 0 to 1 (default: 0.5).")
@yes_option
@pass_session
def new(session: Session, /, file: IO[bytes] | None, body: str | None, **given: Any) -> None:
    """Make a page from the template for its type."""
    if file and body is not None:
        raise click.UsageError(msg("Give --body or --file, not both."))
    _perform(session, "new", body=_text_of(file) if file else body, **given)


@page.command()
@_changing
@click.option("--file", type=click.File("rb"), help="The new text, or - for standard input.")
@click.option("--text", help="The new text.")
@click.option("--passage", metavar="OLD", help="Replace only this text, which the page holds once.")
@click.option("--section", metavar="HEADING", help="Replace only the text under this heading.")
def edit(session: Session, file: IO[bytes] | None, text: str | None, **given: Any) -> None:
    """Replace a page's text, one passage or one section. A file without a header replaces the body alone.

    A footnote such as `[^1]: code/orders/app.py:19-21` cites those lines.
    """
    if (file is None) == (text is None):
        raise click.UsageError(msg("Give the new text with either --file or --text."))
    whole = given["passage"] is None and given["section"] is None
    _perform(session, "edit" if whole else "replace", text=_text_of(file) if file else text, **given)


@page.command()
@click.argument("name", metavar="[PAGE]", required=False)
@pass_session
def stale(session: Session, name: str | None) -> None:
    """List the statements whose cited lines changed, each with the old and the new lines."""
    from vault_tool.citations.stale import stale_statements
    from vault_tool.pages.find import find_page

    with session.cache() as cache:
        found = stale_statements(cache, page=find_page(cache, name) if name else None, with_lines=True)
    text = "\n\n".join(map(_stale_text, found)) or tr("No statement is stale.")
    session.show({"stale": [asdict(statement) for statement in found]}, text)


def _stale_text(found: "StaleStatement") -> str:
    if not found.line:
        return shown(found.summary)
    lines = [
        tr("{page}:{line}  version {version}", page=found.page, line=found.line, version=found.version),
        found.statement,
    ]
    lines += [
        tr("[^{footnote}] cited {source}", footnote=found.footnote, source=found.source),
        *(f"- {line}" for line in found.old.split("\n")),
    ]
    if found.new is None:
        return "\n".join([*lines, tr("Nothing stands in their place.")])
    return "\n".join(
        [*lines, tr("Now {now}", now=found.now), *(f"+ {line}" for line in found.new.split("\n"))]
    )


@page.command(cls=_TakingText)
@_changing
@click.argument("text")
def append(session: Session, text: str, **given: Any) -> None:
    """Add a paragraph at the end. With - as TEXT, read it from standard input."""
    _perform(session, "append", text=_text_of(sys.stdin.buffer) if text == "-" else text, **given)


@page.command("set")
@_changing
@click.argument("key")
@click.argument("value")
def set_field(session: Session, **given: Any) -> None:
    """Set a header field, such as area, importance, tags, status or aliases. An empty VALUE removes it."""
    _perform(session, "set", **given)


@page.command()
@_changing
@click.argument("other")
@click.option(
    "--relation",
    type=click.Choice(["supersedes", "enriches", "confirms", "challenges"]),
    help="What PAGE does to OTHER.",
)
def link(session: Session, **given: Any) -> None:
    """Link PAGE to OTHER."""
    _perform(session, "link", **given)


@page.command()
@_changing
@click.argument("other")
def unlink(session: Session, **given: Any) -> None:
    """Take out PAGE's links and relations to OTHER. In a sentence, the link's words stay."""
    _perform(session, "unlink", **given)


@page.command()
@_changing
@click.argument("title")
@_reason
def rename(session: Session, **given: Any) -> None:
    """Rename a page or note. Links follow, and the old name stays as an alias."""
    _perform(session, "rename", **given)


@page.command()
@_changing
@click.argument("parent", required=False)
@click.option("--position", type=int, help="Its place among the pages there, from 1.")
def move(session: Session, **given: Any) -> None:
    """Put a page under PARENT in the page tree, or with none, back under its folder."""
    _perform(session, "move", **given)


@page.command()
@_changing
@click.argument("into")
@_reason
def merge(session: Session, **given: Any) -> None:
    """Merge PAGE into another, which takes over its text, facts, names and links."""
    _perform(session, "merge", **given)


def _add_plain(operation: str, about: str) -> None:
    def command(session: Session, **given: Any) -> None:
        _perform(session, operation, **given)

    page.command(operation, help=about)(_changing(command))


_add_plain("pin", "List a page first, and keep it from fading.")
_add_plain("unpin", "Take a page's pin off.")
_add_plain("archive", "Leave a page out of search and lists. Its text stays.")
_add_plain("unarchive", "Bring back an archived page.")
_add_plain("delete", "Remove a page's text. A stub stays, so that links hold.")
_add_plain("restore", "Bring back an archived or deleted page.")
page.add_command(history)
page.add_command(diff)


@page.command()
@_changing
@click.argument("revision", type=int)
def revert(session: Session, **given: Any) -> None:
    """Give a page the text of an earlier revision, as a new one."""
    _perform(session, "revert", **given)

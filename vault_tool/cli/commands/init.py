"""`wiki init`, `wiki space` and `wiki completion`."""

import os
import shlex
from dataclasses import asdict
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from vault_tool.cli.language import tr
from vault_tool.cli.output import table
from vault_tool.cli.session import Command, Group, Session, pass_session
from vault_tool.model.errors import WikiError
from vault_tool.model.i18n import LANGUAGES
from vault_tool.model.messages import msg
from vault_tool.storage.spaces import is_agent, list_spaces


@click.command(cls=Command)
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option("--owner", metavar="NAME", help="Your name. It is never guessed.")
@click.option("--lang", type=click.Choice(LANGUAGES), help="The language of generated text (default: en).")
@click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="A folder of projects to read. Repeat it for more.",
)
@click.option(
    "--scope",
    type=click.Choice(["user", "project", "agent"]),
    help="Make the user's default vault, a folder in this code repository (default: wiki), or a role's.",
)
@click.option("--role", metavar="NAME", help="The agent's role, with --scope agent.")
@click.option("--no-commit", is_flag=True, help="Leave all committing to you (sets git.commit to false).")
@pass_session
def init(
    session: Session,
    path: Path | None,
    owner: str | None,
    lang: str | None,
    sources: tuple[Path, ...],
    scope: str | None,
    role: str | None,
    no_commit: bool,
) -> None:
    """Make a vault, or adopt a folder of notes.

    PATH is the working directory unless given. No note is changed, and it is safe to repeat.
    """
    from vault_tool.admin.init import init_vault
    from vault_tool.admin.scopes import place_for
    from vault_tool.admin.sources import list_sources
    from vault_tool.writing.approval import Caller

    place = path or Path(session.vault or os.environ.get("WIKI_VAULT") or ".")
    if session.space:
        raise click.UsageError(msg("To make a space, pass --scope."))
    if scope or role is not None:
        place = place_for(scope or "", path or (Path(session.vault) if session.vault else None), role)
    founded = init_vault(
        place,
        Caller(session.channel),
        owner=owner,
        lang=lang,
        sources=sources,
        project=scope == "project",
        commit=not no_commit,
    )
    session.use(founded.vault)
    session.warn_all(founded.warnings)
    there = "" if Path(founded.vault) == Path.cwd() else f"cd {shlex.quote(founded.vault)} && "
    following = "wiki up" if list_sources(session.vault_dir) else "wiki source add DIR"
    if scope:
        there, name = "", f"agent:{place.name}" if scope == "agent" else scope
        following = following.replace("wiki", f"wiki --space {name}", 1)
    elif path and (os.environ.get("WIKI_VAULT") or os.environ.get("WIKI_SPACE")):  # They outrank the folder.
        there, following = "", following.replace("wiki", shlex.join(["wiki", "--vault", founded.vault]), 1)
    done = (
        tr("Made a vault in {vault}.", vault=founded.vault)
        if founded.created
        else tr("{vault} is a vault already.", vault=founded.vault)
    )
    session.show(asdict(founded), "\n".join((done, tr("Next: {step}", step=there + following))))


@click.command(cls=Command)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@pass_session
def completion(session: Session, shell: str) -> None:
    """Print the script for shell completion.

    For bash or zsh, put `eval "$(wiki completion SHELL)"` in the shell's start-up file.
    """
    kind = get_completion_class(shell)
    assert kind is not None
    script = kind(click.get_current_context().find_root().command, {}, "wiki", "_WIKI_COMPLETE").source()
    session.show({"script": script}, script)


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
        here = session.vault_dir.root
    except WikiError:
        here = None
    found = list_spaces(for_agent=is_agent())
    rows = [("*" * (s.path == here), s.name, s.path) for s in found]
    spaces = [{**s._asdict(), "path": str(s.path), "current": s.path == here} for s in found]
    drawn = (
        (lambda: table(("", tr("Name"), tr("Path")), rows))
        if rows
        else tr("No spaces. Next: wiki init --scope user")
    )
    session.show({"spaces": spaces}, drawn)

"""`wiki source`."""

from dataclasses import asdict
from pathlib import Path

import click

from vault_tool.admin import sources
from vault_tool.cli.confirm import caller_of
from vault_tool.cli.language import tr, tr_plural
from vault_tool.cli.output import say, table
from vault_tool.cli.session import Group, Session, pass_session
from vault_tool.model.messages import msg
from vault_tool.storage.registers import source_folders

_FOLDER = click.Path(path_type=Path)


@click.group(cls=Group)
def source() -> None:
    """Manage the folders that `wiki up` reads."""


def _done(session: Session, receipt: sources.SourceReceipt, text: str) -> None:
    session.warn_all(receipt.warnings)
    session.show({"name": receipt.result, "commit": receipt.commit}, text)


@source.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
@click.option("--name", help="Its name in the vault (default: the folder's).")
@pass_session
def add(session: Session, folder: Path, name: str | None) -> None:
    """Read a project, or a folder of projects.

    In a clone, give the name of an existing source to say where it stands on this machine.
    """
    before = source_folders(session.vault_dir)
    receipt = sources.register(session.vault_dir, caller_of(session), folder, name)
    if source_folders(session.vault_dir) == before:
        text = tr("That folder is the source {name} already. Nothing was changed.", name=receipt.result)
    else:
        text = tr("Added {name}.", name=receipt.result)
    _done(session, receipt, text + "\n" + session.next_step(tr("wiki up")))


@source.command("list")
@pass_session
def list_sources(session: Session) -> None:
    """List the sources, and whether each is here."""
    found = sources.list_sources(session.vault_dir)
    rows = [
        (s.name, s.path or tr("no path on this machine"), "" if s.online else tr("offline")) for s in found
    ]
    drawn = (
        (lambda: table((tr("Name"), tr("Path"), ""), rows))
        if rows
        else tr("No sources yet. Next: wiki source add DIR")
    )
    session.show({"sources": [asdict(entry) for entry in found]}, drawn)


@source.command()
@click.argument("name")
@pass_session
def remove(session: Session, name: str) -> None:
    """Stop reading a source. Its pages stay."""
    receipt = sources.remove(session.vault_dir, caller_of(session), name)
    _done(session, receipt, tr("Removed {name}. Its pages stay as they are.", name=receipt.result))


@source.command()
@click.argument("name")
@click.argument("folder", metavar="DIR", type=_FOLDER)
@pass_session
def relocate(session: Session, name: str, folder: Path) -> None:
    """Follow a source that has moved, and rewrite the links to it."""
    receipt = sources.relocate(session.vault_dir, caller_of(session), name, folder)
    _done(session, receipt, tr("Relocated {name}.", name=receipt.result))


@source.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--done", is_flag=True, help="Mark each FILE, an id or a path, as read.")
@click.option("--budget", type=int, metavar="TOKENS", help="List this much prose (default: 20000).")
@pass_session
def unread(session: Session, files: tuple[str, ...], done: bool, budget: int | None) -> None:
    """List new and changed prose for an agent to read, most useful first.

    A file is listed until it is marked with --done, and again when it changes. A long one comes in parts.
    """
    from vault_tool.pipeline.unread import BUDGET, backlog, record_read

    if done != bool(files):
        raise click.UsageError(msg("To mark files as read, run: wiki source unread --done FILE..."))
    if done:
        receipt = record_read(session.vault_dir, caller_of(session), files)
        session.warn_all(receipt.warnings)
        marked = tr_plural("{count} file", "{count} files", len(receipt.result))
        session.show(
            {"read": receipt.result, "commit": receipt.commit}, tr("Marked {marked} as read.", marked=marked)
        )
        return
    found = backlog(session.vault_dir, BUDGET if budget is None else budget)

    def draw() -> None:
        rows = [
            (
                f.id,
                f.path,
                tr(
                    "lines {first_line}-{lines} of {total_lines}",
                    first_line=f.first_line,
                    lines=f.lines,
                    total_lines=f.total_lines,
                ),
                tr("changed") * f.changed,
            )
            for f in found.files
        ]
        table((tr("Source"), tr("File"), tr("Read"), ""), rows)
        say(
            tr(
                "{remaining} more beyond the budget. Next: wiki source unread --done FILE...",
                remaining=found.remaining,
            )
        )

    result = {"files": [asdict(file) for file in found.files], "remaining": found.remaining}
    session.show(result, draw if found.files else tr("Nothing is unread."))

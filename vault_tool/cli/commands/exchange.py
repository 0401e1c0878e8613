"""`wiki export` and `wiki import`."""

from dataclasses import asdict
from pathlib import Path

import click

from vault_tool.cli.confirm import confirmed, yes_option
from vault_tool.cli.output import counted
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.exchange.exporter import export_okf
from vault_tool.exchange.importer import import_folder

_FOLDER = click.Path(path_type=Path)


def _warn(session: Session, redacted: tuple[str, ...], skipped: tuple[str, ...]) -> None:
    session.warn_all([f"Redacted {place}." for place in redacted])
    session.warn_all([f"Left out {why.rstrip('.')}." for why in skipped])


@click.command(cls=Command)
@click.argument("folder", metavar="DIR", type=_FOLDER)
@click.option(
    "--format", type=click.Choice(["okf"]), default="okf", help="Open Knowledge Format (the default)."
)
@pass_session
def export(session: Session, folder: Path, format: str) -> None:
    """Write the vault as a bundle, into a new or empty folder.

    It leaves out self/ and its snapshots, drafts, and whatever git ignores. Secrets are redacted.
    """
    with session.cache() as cache:
        done = export_okf(cache, folder)
    _warn(session, done.redacted, done.skipped)
    files = f"{counted(done.pages, 'page')} and {counted(done.attachments, 'attachment')}"
    text = f"Exported {files} to {done.path}."
    session.show({"format": format, **asdict(done)}, text)


@click.command("import", cls=Command)
@click.argument("folder", metavar="DIR", type=_FOLDER)
@yes_option
@pass_session
def import_(session: Session, folder: Path, yes: bool) -> None:
    """Take in an Open Knowledge Format bundle, or an Open Knowledge Studio folder.

    It only adds files, in one commit. The folder is not changed, and importing it again adds nothing.
    """
    done = confirmed(session, lambda caller: import_folder(session.vault_dir, caller, folder), yes=yes)
    _warn(session, done.redacted, done.skipped)
    session.warn_all([f"{old} came in as {new}: its name is taken." for old, new in done.renamed.items()])
    session.warn_all(done.warnings)
    text = f"Imported {counted(len(done.added), 'file')}; {done.present} already here."
    if done.broken_links:
        text += f" Kept {counted(done.broken_links, 'broken link')}; `wiki links` lists them."
    session.show({key: value for key, value in asdict(done).items() if key != "warnings"}, text)

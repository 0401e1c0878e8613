"""`wiki export` and `wiki import`."""

from dataclasses import asdict
from pathlib import Path

import click

from vault_tool.cli.confirm import confirmed, yes_option
from vault_tool.cli.language import shown, tr, tr_plural
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.exchange.exporter import export_okf
from vault_tool.exchange.importer import import_folder

_FOLDER = click.Path(path_type=Path)


def _warn(session: Session, redacted: tuple[str, ...], skipped: tuple[str, ...]) -> None:
    session.warn_all([tr("Redacted {place}.", place=place) for place in redacted])
    session.warn_all([tr("Left out {why}.", why=shown(why).rstrip(".。")) for why in skipped])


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
    text = tr(
        "Exported {pages} and {attachments} to {path}.",
        pages=tr_plural("{count} page", "{count} pages", done.pages),
        attachments=tr_plural("{count} attachment", "{count} attachments", done.attachments),
        path=done.path,
    )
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
    session.warn_all(
        [
            tr("{old} came in as {new}: its name is taken.", old=old, new=new)
            for old, new in done.renamed.items()
        ]
    )
    session.warn_all(done.warnings)
    text = tr_plural(
        "Imported {count} file; {present} already here.",
        "Imported {count} files; {present} already here.",
        len(done.added),
        present=done.present,
    )
    if done.broken_links:
        text += tr_plural(
            " Kept {count} broken link; `wiki links` lists them.",
            " Kept {count} broken links; `wiki links` lists them.",
            done.broken_links,
        )
    session.show({key: value for key, value in asdict(done).items() if key != "warnings"}, text)

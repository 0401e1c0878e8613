"""`wiki log`, `undo` and `save`, and `wiki page history` and `diff`."""

from dataclasses import asdict

import click

from vault_tool.cli.confirm import confirmed, show_diff
from vault_tool.cli.language import tr, tr_plural
from vault_tool.cli.output import table
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.model.subjects import subject_message

# Scripts pass --yes to every command that writes. Here it is not needed, and for self/ it is not enough.
_idle_yes = click.option("--yes", "-y", is_flag=True, expose_value=False, hidden=True)


def _path_of(session: Session, page: str) -> str:
    from vault_tool.pages.find import find_page

    _warn_if_not_committing(session)
    with session.cache() as cache:
        return find_page(cache, page).path


def _warn_if_not_committing(session: Session) -> None:
    from vault_tool.pages.history import NOT_COMMITTING

    if not session.vault_dir.settings["git.commit"]:
        session.warn(NOT_COMMITTING)


def _when(date: str) -> str:
    return date[:16].replace("T", " ")


@click.command(cls=Command)
@click.argument("page")
@pass_session
def history(session: Session, page: str) -> None:
    """List a page's revisions, across renames."""
    from vault_tool.pages.history import revisions

    path = _path_of(session, page)
    found = revisions(session.vault_dir, path)
    rows = [(r.number, _when(r.date), r.commit[:8], subject_message(r.summary)) for r in found]
    drawn = (
        (lambda: table((tr("Revision"), tr("Date"), tr("Commit"), tr("Change")), rows))
        if rows
        else tr("{path} is in no commit.", path=path)
    )
    session.show({"path": path, "revisions": [asdict(revision) for revision in found]}, drawn)


@click.command(cls=Command)
@click.argument("page")
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@pass_session
def diff(session: Session, page: str, old: int | None, new: int | None) -> None:
    """Show a page's latest change, or the change from revision OLD to NEW or to the page as it is."""
    from vault_tool.pages.history import diff

    path = _path_of(session, page)
    text = diff(session.vault_dir, path, old, new)
    session.show(
        {"path": path, "diff": text}, (lambda: show_diff(text, err=False)) if text else tr("No difference.")
    )


@click.command(cls=Command)
@click.option("--limit", type=click.IntRange(1), default=20, help="Show this many runs (default: 20).")
@pass_session
def log(session: Session, limit: int) -> None:
    """List what wiki has done, newest first."""
    from vault_tool.pages.history import runs
    from vault_tool.writing.recovery import recover

    _warn_if_not_committing(session)
    session.warn_all(recover(session.vault_dir))
    found = runs(session.vault_dir, limit)
    rows = [
        (r.run, r.commit[:8], subject_message(r.summary), tr("(undone)") if r.undone else "") for r in found
    ]
    drawn = (lambda: table((tr("Run"), tr("Commit"), tr("Change"), ""), rows)) if rows else tr("No runs.")
    session.show({"runs": [asdict(run) for run in found]}, drawn)


@click.command(cls=Command)
@click.argument("run", required=False)
@_idle_yes
@pass_session
def undo(session: Session, run: str | None) -> None:
    """Take a run back with a new commit, keeping later edits.

    RUN is a run's id or the start of its commit, as `wiki log` shows them. Without it, each undo goes one
    run further back, passing over saved hand edits.
    """
    from vault_tool.pages.undo import undo

    receipt = confirmed(session, lambda caller: undo(session.vault_dir, caller, run))
    session.warn_all(receipt.warnings)
    result = {key: getattr(receipt, key) for key in ("undone", "run", "commit", "paths", "rejected")}
    text = tr(
        "Undid “{summary}”. `wiki undo {run}` brings it back.",
        summary=subject_message(receipt.summary),
        run=receipt.run,
    )
    if receipt.rejected:
        text += tr(
            "\nThese pages count as rejected: {rejected}. `wiki inbox reopen TITLE` lets the "
            "next run propose one again.",
            rejected=", ".join(receipt.rejected),
        )
    session.show(result, text)


@click.command(cls=Command)
@click.option("--message", "-m", help="The commit's subject.")
@click.option(
    "--self", "self_layer", is_flag=True, help="Save the edits to self/ instead, after showing them."
)
@_idle_yes
@pass_session
def save(session: Session, message: str | None, self_layer: bool) -> None:
    """Commit what was edited by hand, after screening it for secrets."""
    from vault_tool.pages.save import save

    receipt = confirmed(
        session, lambda caller: save(session.vault_dir, caller, message, self_layer=self_layer)
    )
    session.warn_all(receipt.warnings)
    text = (
        tr_plural("Saved {count} file.", "Saved {count} files.", len(receipt.saved))
        if receipt.commit
        else tr("Nothing to save.")
    )
    session.show({"commit": receipt.commit, "saved": receipt.saved, "left": receipt.left}, text)

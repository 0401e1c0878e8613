"""`wiki memories`, `use`, `trace` and `review`."""

from dataclasses import asdict
from datetime import date

import click

from vault_tool.cli.language import tr, tr_plural
from vault_tool.cli.output import say, table
from vault_tool.cli.session import Command, Session, pass_session, printable
from vault_tool.memories.scores import ranked, standing_of
from vault_tool.model.memory import TIERS
from vault_tool.model.messages import joined
from vault_tool.pages.find import find_page


@click.command(cls=Command)
@click.option("--tier", type=click.Choice([*dict(TIERS), "evictable"]), help="Only this tier.")
@pass_session
def memories(session: Session, tier: str | None) -> None:
    """List articles and memories by today's score."""
    with session.cache() as cache:
        found = ranked(cache, date.today(), tier=tier)
    headers = (tr("Score"), tr("Tier"), tr("Title"), tr("Type"), tr("Status"), tr("Uses"), tr("Label"))
    rows = [(f"{m.score:.2f}", m.tier, m.title, m.type, m.status, m.uses, m.label) for m in found]
    drawn = (lambda: table(headers, rows)) if rows else tr("No memories.")
    session.show({"memories": [asdict(entry) for entry in found]}, drawn)


@click.command(cls=Command)
@click.argument("page")
@pass_session
def use(session: Session, page: str) -> None:
    """Count that a page helped. Searching and reading never count.

    It raises the page's score and confidence. Three uses make a provisional page active.
    """
    from vault_tool.cli.confirm import caller_of
    from vault_tool.pages.memory_actions import record_use

    receipt = record_use(session.vault_dir, caller_of(session), page)
    session.warn_all(receipt.warnings)
    with session.cache() as cache:
        now = standing_of(session.vault_dir, find_page(cache, receipt.result), date.today())
    state = ", ".join(
        filter(None, [tr_plural("{count} use", "{count} uses", now.uses), now.status, now.tier])
    )
    session.show(
        {**asdict(now), "version": receipt.versions[now.path], "commit": receipt.commit},
        tr(
            "{title}: {state}, confidence {confidence:.2f} {label}",
            title=now.title,
            state=state,
            confidence=now.confidence,
            label=now.label,
        ),
    )


@click.command(cls=Command)
@click.argument("page")
@pass_session
def trace(session: Session, page: str) -> None:
    """Show how the understanding of a page's subject changed."""
    from vault_tool.memories.trace import trace

    with session.cache() as cache:
        found = trace(cache, find_page(cache, page))

    def draw() -> None:
        table((tr("Day"), tr("Event"), tr("What")), [(e.day, e.event, e.summary) for e in found.events])
        say()
        table(
            (tr("Page"), tr("Status"), tr("Label"), tr("Says")),
            [(p.title, p.status, p.label, p.summary) for p in found.pages],
        )
        say(tr("\nCurrent: {names}", names=joined(", ", found.current) or tr("none")))

    session.show(asdict(found), draw)


@click.command(cls=Command)
@click.argument("page")
@pass_session
def review(session: Session, page: str) -> None:
    """Vouch for a page, which makes it [verified].

    On a terminal it shows the page and asks you. Elsewhere it puts the question in the inbox.
    """
    from vault_tool.cli.confirm import caller_of
    from vault_tool.pages.memory_actions import request_review

    if session.interactive:
        _review_live(session, page)
        return

    receipt = request_review(session.vault_dir, caller_of(session), page)
    path, item = receipt.result
    session.warn_all(receipt.warnings)
    session.show(
        {"path": path, "reviewed": False, "item": item.id, "commit": receipt.commit},
        tr("Item {id} asks the owner to review {path}.", id=item.id, path=path),
    )


def _review_live(session: Session, page: str) -> None:
    from vault_tool.cli.confirm import confirmed
    from vault_tool.model.digests import version_of
    from vault_tool.pages.memory_actions import mark_reviewed
    from vault_tool.privacy.secrets import redact

    with session.cache() as cache:
        entry = find_page(cache, page)
    shown = session.vault_dir.read(entry.path) or b""
    click.echo(printable(redact(shown.decode(errors="replace"))), err=True)

    receipt = confirmed(
        session, lambda caller: mark_reviewed(session.vault_dir, caller, entry, version_of(shown))
    )
    session.warn_all(receipt.warnings)
    result = {"path": entry.path, "reviewed": True, "item": None, "commit": receipt.commit}
    session.show(result, tr("{path} is reviewed.", path=entry.path))

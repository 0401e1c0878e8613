"""`wiki up`."""

from dataclasses import asdict
from typing import BinaryIO

import click

from vault_tool.cli.confirm import caller_of
from vault_tool.cli.output import counted, progress, say, table
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.inbox.pending import pending_items
from vault_tool.model.report import Outcome, Report
from vault_tool.model.terms import Verdict
from vault_tool.sources.presence import Presence

_MOST_LINES = 40


@click.command(cls=Command)
@click.option("--yes", "-y", is_flag=True, help="Confirm new pages and links that pass all six conditions.")
@click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")
@click.option(
    "--claims", type=click.File("rb"), metavar="FILE", help="An agent's claims, as JSON Lines; - reads stdin."
)
@click.option(
    "--model", is_flag=True, help="Have the model in your model.toml read the unread prose for claims."
)
@pass_session
def up(session: Session, yes: bool, dry_run: bool, claims: BinaryIO | None, model: bool) -> int:
    """Bring the vault up to date with its sources and your decisions."""
    from vault_tool.pipeline.claims import parse_claims
    from vault_tool.pipeline.up import up

    given, faults = parse_claims(claims.read(), str(getattr(claims, "name", "-"))) if claims else ([], [])
    if model:
        from vault_tool.pipeline.llm_claims import up_with_model

        with progress() as step:
            report, failures = up_with_model(
                session.vault_dir, caller_of(session), yes=yes, dry_run=dry_run, claims=given, progress=step
            )
        for failure in failures:
            session.error(failure)
        return show_report(session, report.warning_of(faults)) or int(bool(failures))
    with progress() as step:
        report = up(
            session.vault_dir, caller_of(session), yes=yes, dry_run=dry_run, claims=given, progress=step
        )
    return show_report(session, report.warning_of(faults))


def show_report(session: Session, report: Report) -> int:
    session.warn_all(report.warnings)
    for problem in report.problems:
        session.error(f"Rolled back. {problem}")
    session.show(asdict(report), lambda: _draw(session, report))
    return int(report.rolled_back)


def _draw(session: Session, report: Report) -> None:
    if report.rolled_back:
        say(f"Nothing was changed. The report is in {report.report}.")
        say("Next: wiki up, which holds the cause in the inbox and lands the rest.")
        return
    done = [outcome for outcome in report.changes if outcome.applied]
    waiting = [o for o in report.changes if not o.applied and (o.verdict is not Verdict.IGNORE or o.failed)]
    offline = f"; offline: {', '.join(report.offline)}" if report.offline else ""
    verdicts = ", ".join(f"{count} {name}" for name, count in report.verdicts.items() if count)
    say(f"scan      {counted(report.projects, 'project')}{offline}")
    for group in report.documents:
        named = (
            f": {', '.join(group.files[:3])}{' …' * (group.count > 3)}"
            if group.kind == "other-format"
            else ""
        )
        say(f"          {counted(group.count, 'file')}: {group.meaning}{named}")
    say(f"classify  {verdicts or 'nothing new'}")
    if report.report:
        say(f"promote   {counted(len(done), 'change')}; {report.inbox} in the inbox")
        say("reindex   done\nverify    passed")
        say(f"report    {report.report}" + (f", commit {report.commit[:8]}" if report.commit else ""))
    if report.highlights:
        say("\nWhat matters", bold=True)
        table(
            ("Kind", "Entity", "What"),
            [(c.kind, c.entity, c.summary) for c in report.highlights[:_MOST_LINES]],
        )
    _section("Would change" if report.dry_run else "Changed", done, everything=report.dry_run)
    _section(
        "Would wait in the inbox" if report.dry_run else "In the inbox", waiting, everything=report.dry_run
    )
    say()
    unconnected = Presence(session.vault_dir).how_to_connect() if report.offline else []
    for advice in unconnected:
        say(advice)
    if report.dry_run:
        say("Dry run: nothing was written.")
    elif report.inbox:
        new = any(item.confirmable for item in pending_items(session.vault_dir))
        say(f"Next: tick in {session.vault_dir.layout.inbox} and run wiki up, or run wiki inbox review.")
        if new:
            say("      wiki up --yes accepts all new pages and links.")
    elif not (report.projects or report.documents or report.offline):
        say("Next: wiki source add DIR, to read a folder of your projects.")
    elif done or not unconnected:
        say("Next: wiki ask QUESTION, or wiki facts PROJECT." if done else "The vault is up to date.")


def _section(title: str, outcomes: list[Outcome], *, everything: bool) -> None:
    if not outcomes:
        return
    shown = outcomes if everything else outcomes[:_MOST_LINES]
    say(f"\n{title}", bold=True)
    rows = [
        (
            o.verdict,
            o.entity,
            o.summary + (f" (failed: {', '.join(o.failed)}: {'; '.join(o.reasons)})" if o.failed else ""),
        )
        for o in shown
    ]
    table(("Verdict", "Entity", "What"), rows)
    if len(shown) < len(outcomes):
        say(f"and {len(outcomes) - len(shown)} more")

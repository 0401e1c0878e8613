"""`wiki up`."""

from dataclasses import asdict
from typing import BinaryIO

import click

from vault_tool.cli.absent import offline_and_gone
from vault_tool.cli.confirm import caller_of
from vault_tool.cli.help import padded
from vault_tool.cli.language import tr, tr_plural
from vault_tool.cli.output import cell_text, progress, say, step_name, table
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.inbox.pending import pending_items
from vault_tool.model.messages import joined
from vault_tool.model.news import KINDS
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
        session.error(tr("Rolled back. {problem}{more}", problem=problem, more=""))
    session.show(asdict(report), lambda: _draw(session, report))
    return int(report.rolled_back)


def _draw(session: Session, report: Report) -> None:
    if report.rolled_back:
        say(tr("Nothing was changed. The report is in {report}.", report=report.report))
        say(session.next_step(tr("wiki up, which holds the cause in the inbox and lands the rest.")))
        return
    done = [outcome for outcome in report.changes if outcome.applied]
    waiting = [o for o in report.changes if not o.applied and (o.verdict is not Verdict.IGNORE or o.failed)]
    offline, gone = offline_and_gone(session.vault_dir, report.offline)
    absent = tr("; offline: {offline}", offline=offline) if offline else ""
    absent += tr("; gone: {gone}", gone=gone) if gone else ""
    counts = {Verdict(name): count for name, count in report.verdicts.items() if count}
    verdicts = joined(
        ", ", (tr("{count} {verdict}", count=n, verdict=cell_text(v)) for v, n in counts.items())
    )
    _step("scan", tr_plural("{count} project", "{count} projects", report.projects) + absent)
    for group in report.documents:
        named = (
            f": {', '.join(group.files[:3])}{' …' * (group.count > 3)}"
            if group.kind == "other-format"
            else ""
        )
        files = tr_plural("{count} file", "{count} files", group.count)
        say(" " * 10 + tr("{files}: {meaning}", files=files, meaning=group.meaning) + named)
    _step("classify", verdicts or tr("nothing new"))
    if report.report:
        _step(
            "promote",
            tr_plural(
                "{count} change; {inbox} in the inbox",
                "{count} changes; {inbox} in the inbox",
                len(done),
                inbox=report.inbox,
            ),
        )
        _step("reindex", tr("done"))
        _step("verify", tr("passed"))
        _step(
            "report",
            report.report + (tr(", commit {commit}", commit=report.commit[:8]) if report.commit else ""),
        )
    if report.highlights:
        say("\n" + tr("What matters"), bold=True)
        table(
            (tr("Kind"), tr("Entity"), tr("What")),
            [(KINDS[c.kind].message(), c.entity, c.summary) for c in report.highlights[:_MOST_LINES]],
        )
    _section(tr("Would change") if report.dry_run else tr("Changed"), done, everything=report.dry_run)
    _section(
        tr("Would wait in the inbox") if report.dry_run else tr("In the inbox"),
        waiting,
        everything=report.dry_run,
    )
    say()
    unconnected = Presence(session.vault_dir).how_to_connect() if report.offline else []
    for advice in unconnected:
        say(advice)
    if report.dry_run:
        say(tr("Dry run: nothing was written."))
    elif report.inbox:
        new = any(item.confirmable for item in pending_items(session.vault_dir))
        say(inbox_step(session))
        if new:
            say(tr("      wiki up --yes accepts all new pages and links."))
    elif not (report.projects or unconnected or any(g.kind != "other-format" for g in report.documents)):
        _advise_on_sources(session)
    elif done:
        ask = tr("wiki ask QUESTION, or wiki facts PROJECT.") if report.projects else tr("wiki ask QUESTION")
        say(session.next_step(ask))
    elif not unconnected:
        say(tr("The vault is up to date."))


def _step(name: str, result: str) -> None:
    say(padded(step_name(name), 10) + result)


def _advise_on_sources(session: Session) -> None:
    """Say what to do after a run that found neither a project nor a document."""
    from vault_tool.admin.sources import list_sources

    if found := list_sources(session.vault_dir):
        names = joined(", ", (source.name for source in found))
        say(
            tr(
                "No project or document was found in {names}.",
                names=names,
            )
        )
        say(
            session.next_step(
                tr("put a project there and run wiki up, or name another folder with wiki source add DIR.")
            )
        )
    else:
        say(session.next_step(tr("wiki source add DIR, to read a folder of your projects.")))


def inbox_step(session: Session) -> str:
    return session.next_step(
        tr("tick in {inbox} and run wiki up, or run wiki inbox review.", inbox=session.vault_dir.layout.inbox)
    )


def _section(title: str, outcomes: list[Outcome], *, everything: bool) -> None:
    if not outcomes:
        return
    listed = outcomes if everything else outcomes[:_MOST_LINES]
    say(f"\n{title}", bold=True)
    rows = [
        (
            o.verdict,
            o.entity,
            o.summary
            + (
                tr(
                    " (failed: {failed}: {reasons})",
                    failed=", ".join(o.failed),
                    reasons=joined("; ", o.reasons),
                )
                if o.failed and o.verdict is not Verdict.CONFLICT  # A conflict's summary says why it waits.
                else ""
            ),
        )
        for o in listed
    ]
    table((tr("Verdict"), tr("Entity"), tr("What")), rows)
    if len(listed) < len(outcomes):
        say(tr("and {count} more", count=len(outcomes) - len(listed)))

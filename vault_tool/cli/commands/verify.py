"""`wiki verify` and `wiki reindex`."""

from dataclasses import asdict

import click

from vault_tool.cli.language import tr, tr_plural
from vault_tool.cli.output import progress, say, table
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.model.messages import joined

_MOST_LINES = 50


@click.command(cls=Command)
@click.option("--strict", is_flag=True, help="Fail on warnings too, such as broken links in your notes.")
@pass_session
def verify(session: Session, strict: bool) -> int:
    """Check headers, ids, links, privacy, evidence and golden queries."""
    result = session.api.verify(strict=strict)
    problems = sorted(result.problems, key=lambda problem: problem.severity)

    def draw() -> None:
        table(
            ("", tr("Check"), tr("Path"), tr("Problem")),
            [
                (tr("error") if p.severity == "error" else tr("warning"), p.check, p.path, p.message)
                for p in problems[:_MOST_LINES]
            ],
        )
        errors = sum(problem.severity == "error" for problem in problems)
        more = tr(" --json lists them all.") if len(problems) > _MOST_LINES else ""
        counts = joined(
            ", ",
            (
                tr_plural("{count} error", "{count} errors", errors),
                tr_plural("{count} warning", "{count} warnings", len(problems) - errors),
            ),
        )
        say(
            (tr("Passed: {counts}.", counts=counts) if result.ok else tr("Failed: {counts}.", counts=counts))
            + more
        )

    session.show(asdict(result), draw if problems else tr("All checks pass."))
    return int(not result.ok)


@click.command(cls=Command)
@pass_session
def reindex(session: Session) -> None:
    """Rebuild the cache, the index pages and the inbox file.

    During a git merge it settles conflicts in those files, keeping ticks and remarks.
    """
    from vault_tool.admin.reindex import reindex
    from vault_tool.cli.confirm import caller_of

    with progress() as step:
        receipt = reindex(
            session.vault_dir, caller_of(session), lambda done, total: step("reindex", done, total)
        )
    session.warn_all(receipt.warnings)
    result = {"notes": receipt.result, "changed": list(receipt.versions), "commit": receipt.commit}
    session.show(
        result,
        tr_plural(
            "Indexed {count} file; rewrote {rewritten}.",
            "Indexed {count} files; rewrote {rewritten}.",
            receipt.result,
            rewritten=len(receipt.versions),
        ),
    )

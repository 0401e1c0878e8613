"""`wiki verify` and `wiki reindex`."""

from dataclasses import asdict

import click

from vault_tool.cli.output import counted, progress, say, table
from vault_tool.cli.session import Command, Session, pass_session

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
            ("", "Check", "Path", "Problem"),
            [(p.severity, p.check, p.path, p.message) for p in problems[:_MOST_LINES]],
        )
        errors = sum(problem.severity == "error" for problem in problems)
        more = " --json lists them all." if len(problems) > _MOST_LINES else ""
        counts = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}"
        say(f"{'Passed' if result.ok else 'Failed'}: {counts}.{more}")

    session.show(asdict(result), draw if problems else "All checks pass.")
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
    session.show(result, f"Indexed {counted(receipt.result, 'file')}; rewrote {len(receipt.versions)}.")

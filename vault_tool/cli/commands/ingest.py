"""`wiki ingest`."""

from collections import Counter
from dataclasses import asdict

import click

from vault_tool.cli.confirm import caller_of
from vault_tool.cli.language import tr, tr_plural
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.storage.files import typed_path


@click.command(cls=Command)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option(
    "--grade",
    type=click.Choice(["A", "B", "C"], case_sensitive=False),
    metavar="A|B|C",
    help="A is worth a draft, B is thin, C is noise. Material that is already in raw/ is graded anew.",
)
@pass_session
def ingest(session: Session, paths: tuple[str, ...], grade: str | None) -> int:
    """Copy files or folders into raw/, to be searched and cited.

    It takes md, txt, rst, json, yaml, csv and toml, and with the extra `documents` Word, Excel, PowerPoint,
    PDF and HTML. Secrets are redacted and duplicates skipped. A file that cannot be taken is named, the
    others still land, and the exit code is not 0.
    """
    from vault_tool.intake.ingest import ingest

    done = ingest(session.vault_dir, caller_of(session), [typed_path(path) for path in paths], grade=grade)
    session.warn_all(done.warnings)
    session.warn_all(
        [
            tr("{origin}:{line}: redacted ({rule}).", origin=r["origin"], line=r["line"], rule=r["rule"])
            for r in done.redacted
        ]
    )
    for failure in done.failed:
        session.error(
            tr("{origin} was not taken: {reason}.", origin=failure["origin"], reason=failure["reason"])
        )
    reasons = Counter(entry["reason"] for entry in done.skipped)
    lines = [
        *(tr("{path}  from {origin}", path=entry["path"], origin=entry["origin"]) for entry in done.ingested),
        *(tr("{path}  graded {grade}", path=path, grade=grade) for path in done.graded),
        *(
            tr("{origin} is already in {path}", origin=e["origin"], path=e["path"])
            for e in done.duplicates
            if e["path"] not in done.graded
        ),
        *(tr("Left out {count}: {reason}.", count=count, reason=reason) for reason, count in reasons.items()),
        tr_plural("Ingested {count} file.", "Ingested {count} files.", len(done.ingested)),
    ]
    result = {key: value for key, value in asdict(done).items() if key not in ("warnings", "exit_code")}
    session.show(result, "\n".join(lines))
    return done.exit_code

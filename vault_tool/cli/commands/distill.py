"""`wiki distill`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from vault_tool.cli.confirm import caller_of
from vault_tool.cli.language import tr, tr_plural
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.storage.files import typed_path

if TYPE_CHECKING:
    from vault_tool.intake.distill.distill import Distilled
    from vault_tool.intake.distill.turns import Listing


@click.command(cls=Command)
@click.argument("transcript", required=False, type=click.Path(path_type=Path))
@click.option(
    "--candidates",
    type=click.File("rb"),
    metavar="FILE",
    help="Candidates drawn from the listed turns, as JSON; - reads stdin, and [] says there are none.",
)
@click.option("--model", is_flag=True, help="Get the candidates from the model in your model.toml.")
@click.option("--conversation", default="", metavar="ID", help="One conversation of an export: id or title.")
@pass_session
def distill(
    session: Session, transcript: Path | None, candidates: BinaryIO | None, model: bool, conversation: str
) -> None:
    """Turn what a conversation taught into drafts.

    Alone, it lists the unread conversations that agents logged in the project around the working directory.
    With TRANSCRIPT it lists the new turns, numbered and redacted. It reads Claude Code, Codex and Gemini CLI
    logs, ChatGPT and claude.ai exports (also as .zip), and User:/Assistant: text.

    A candidate has turn, excerpt (copied from that turn, at most 300 characters), title (80), summary (240)
    and body (4,000), and may have tags (6), type and area. A run takes at most 8; a faulty one is void.
    """
    from vault_tool.intake.distill import distill
    from vault_tool.intake.distill.candidates import parse_candidates

    if transcript is None:
        if candidates or model or conversation:
            raise BadInput(
                msg("These options need a transcript."),
                hint=msg("`wiki distill` alone lists this project's."),
            )
        _show_offer(session)
        return
    vault_dir, transcript = session.vault_dir, typed_path(transcript)
    if candidates and model:
        raise BadInput(msg("Give --candidates or --model, not both."))
    if candidates:
        records = parse_candidates(candidates.read(), str(getattr(candidates, "name", "-")))
        _show_outcome(
            session, distill.submit(vault_dir, caller_of(session), transcript, records, conversation)
        )
    elif model:
        _show_outcome(
            session, distill.distill_with_model(vault_dir, caller_of(session), transcript, conversation)
        )
    else:
        _show_listing(session, distill.show_turns(vault_dir, transcript, conversation), distill.RULES)


def _show_offer(session: Session) -> None:
    from vault_tool.agents.project import project_around
    from vault_tool.intake.distill.logs import unread_conversations
    from vault_tool.storage.projects import repository_top

    here = Path.cwd()
    project = project_around(session.vault_dir, here)
    offer = unread_conversations(
        session.vault_dir, project.folder if project else repository_top(here) or here
    )
    session.warn_all(offer.warnings)
    lines = [
        "  ".join(
            (
                log.day,
                log.format,
                tr_plural("{count} new turn", "{count} new turns", log.new_turns),
                log.title,
            )
        )
        + f"\n    {log.path}"
        for log in offer.conversations
    ]
    if offer.older_logs:
        lines.append(
            tr_plural(
                "{count} older log will be looked at after these.",
                "{count} older logs will be looked at after these.",
                offer.older_logs,
            )
        )
    session.show(
        {key: value for key, value in asdict(offer).items() if key != "warnings"},
        "\n".join([*lines, tr("Next: run wiki distill with one of these paths.")])
        if lines
        else tr("No agent has logged an unread conversation in {folder}.", folder=offer.folder),
    )


def _show_listing(session: Session, listing: "Listing", rules: str) -> None:
    from vault_tool.intake.distill.turns import as_text

    session.warn_all(listing.warnings)
    result = {
        "conversation": listing.conversation or None,
        "format": listing.format or None,
        "title": listing.title,
        "turns": [
            {"turn": t.number, "role": t.role, "text": t.text, "truncated": t.truncated}
            for t in listing.turns
        ],
        "later_turns": listing.later_turns,
        "others": listing.others,
        "other_count": listing.other_count,
    }
    others = "".join(f"\n  {other['conversation']}  {other['title']}" for other in listing.others)
    parts = [
        f"Conversation {listing.conversation} ({listing.format}) {listing.title}".strip(),
        as_text(listing),
        listing.later_turns
        and tr_plural(
            "{count} more turn will be listed after these.",
            "{count} more turns will be listed after these.",
            listing.later_turns,
        ),
        others
        and tr_plural(
            "{count} other conversation with new turns:{others}",
            "{count} other conversations with new turns:{others}",
            listing.other_count,
            others=others,
        ),
        tr("Next: run this again with --candidates FILE.\n{rules}", rules=rules),
    ]
    session.show(
        result, "\n\n".join(str(p) for p in parts if p) if listing.turns else tr("There are no new turns.")
    )


def _show_outcome(session: Session, done: "Distilled") -> None:
    from vault_tool.intake.drafts.decide import restoring

    session.warn_all(done.warnings)
    lines = [
        *(tr("{path}  from turn {turn}", path=draft["path"], turn=draft["turn"]) for draft in done.drafts),
        *(
            tr("Candidate {candidate} is void: {reason}.", candidate=void["candidate"], reason=void["reason"])
            for void in done.void
        ),
        *(
            tr(
                "{path} expired; `{command}` brings it back.",
                path=path,
                command=restoring(path),
            )
            for path in done.expired
        ),
        tr("No draft: {nothing}.", nothing=done.nothing)
        if done.nothing
        else tr_plural("{count} draft in the inbox.", "{count} drafts in the inbox.", len(done.drafts)),
    ]
    if done.void and done.conversation and not done.advanced:
        lines.append(tr("The turns stay new. To pass over them, give [] as the candidates."))
    session.show({key: value for key, value in asdict(done).items() if key != "warnings"}, "\n".join(lines))

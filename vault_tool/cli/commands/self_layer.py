"""`wiki self`."""

import sys
from dataclasses import asdict
from functools import partial

import click

from vault_tool.cli.confirm import caller_of, confirmed
from vault_tool.cli.language import tr, tr_plural
from vault_tool.cli.session import Group, Session, pass_session
from vault_tool.inbox.pending import pending_items
from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import Item, ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.terms import Channel
from vault_tool.self_layer import proposals
from vault_tool.self_layer.words import show_self
from vault_tool.storage.registers import allowed_secrets

_QUESTIONS = {
    "identity": Phrase("Who are you, and what do you do?", "你是谁，在做什么？"),
    "values": Phrase("What matters most to you?", "你最看重什么？"),
    "beliefs": Phrase("What do you hold to be true?", "你相信什么？"),
    "principles": Phrase("Which rules do you act by?", "你按哪些准则行事？"),
    "decision-style": Phrase("How do you make a hard decision?", "你如何做艰难的决定？"),
}
_OPENING = Phrase(
    "Your answers are kept word for word. An empty line ends an answer, or skips the question.",
    "回答会被原样保留。输入空行结束一个回答，或跳过该问题。",
)


@click.group("self", cls=Group)
def self_layer() -> None:
    """Read and add to your own words about yourself."""


def _proposed(session: Session) -> list[Item]:
    return [item for item in pending_items(session.vault_dir) if item.kind is ItemKind.SELF]


def _need_the_owner(session: Session) -> None:
    if (channel := caller_of(session).chosen_channel()) not in (None, Channel.SELF):
        raise Refused(msg("The channel {channel} may not write the self layer.", channel=channel))
    if not session.interactive:
        raise Refused(
            msg("Writing the self layer needs the owner's live approval."),
            hint=msg("The owner must run this command on a terminal; --yes does not count."),
        )


@self_layer.command()
@click.argument("topic", required=False)
@pass_session
def show(session: Session, topic: str | None) -> None:
    """Print the self layer, or one topic of it."""
    with session.cache() as cache:
        pages = show_self(cache, topic)
    waiting = [item.id for item in _proposed(session)]
    parts = [f"# {page.title} ({page.path})\n\n{page.text}" for page in pages] or [
        tr("Nothing is written yet.")
    ]
    if waiting:
        parts.append(tr("Waiting: {waiting}. Next: wiki self approve", waiting=", ".join(waiting)))
    session.show({"pages": [asdict(page) for page in pages], "waiting": waiting}, "\n\n".join(parts))


@self_layer.command()
@click.argument("topic")
@click.argument("words")
@pass_session
def propose(session: Session, topic: str, words: str) -> None:
    """Put the owner's exact words in the inbox, for the owner to approve.

    TOPIC is identity, values, beliefs, principles, decision-style or contradictions. WORDS is what the
    owner said, never a summary or a guess; - reads it from standard input.
    """
    if words == "-":
        words = sys.stdin.buffer.read().decode(errors="surrogateescape")
    receipt = proposals.propose(session.vault_dir, caller_of(session), topic, words)
    item = receipt.result
    session.warn_all(receipt.warnings)
    session.show(
        {"id": item.id, "zone": item.zone, "path": item.path, "commit": receipt.commit},
        tr(
            "Proposed for {path}.\nNext, for the owner on a terminal: wiki self approve {id}",
            path=item.path,
            id=item.id,
        ),
    )


@self_layer.command()
@click.argument("item_id", metavar="[ID]", required=False)
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)  # To refuse it with the reason.
@pass_session
def approve(session: Session, item_id: str | None) -> None:
    """Show each proposal's diff, and write it if you agree.

    It needs your answer on a terminal. To turn a proposal down for good, tick its `reject` in the inbox.
    """
    _need_the_owner(session)
    asked = [item_id] if item_id else [item.id for item in _proposed(session)]
    written: list[str] = []
    commit = None
    for each in asked:
        try:
            receipt = confirmed(session, partial(proposals.approve, session.vault_dir, item_id=each))
        except Refused as refusal:
            if each == asked[-1] and not written:
                raise
            session.warn(msg("Item {each} still waits. {refusal}", each=each, refusal=refusal))
        else:
            session.warn_all(receipt.warnings)
            written.append(receipt.result)
            commit = receipt.commit
    text = (
        tr("Wrote {written}.", written=", ".join(dict.fromkeys(written)))
        if written
        else tr("Nothing is waiting.")
    )
    session.show({"paths": written, "commit": commit}, text)


@self_layer.command()
@pass_session
def interview(session: Session) -> None:
    """Answer five questions about yourself, on a terminal."""
    _need_the_owner(session)
    vault_dir = session.vault_dir
    click.echo(_OPENING.say(vault_dir.lang), err=True)
    asked = {topic: _answer(session, question.say(vault_dir.lang)) for topic, question in _QUESTIONS.items()}
    answers = {topic: words for topic, words in asked.items() if words}
    if not answers:
        session.show({"paths": [], "commit": None}, tr("Nothing was recorded."))
        return
    receipt = confirmed(session, partial(proposals.record_answers, vault_dir, answers=answers))
    session.warn_all(receipt.warnings)
    result = {"paths": receipt.result, "commit": receipt.commit}
    session.show(
        result,
        tr_plural("Recorded {count} answer.", "Recorded {count} answers.", len(answers)),
    )


def _answer(session: Session, question: str) -> str:
    """Prompt for one answer. A faulty one is asked for again at once, so that it cannot cost the others."""
    while True:
        click.secho(f"\n{question}", bold=True, err=True)
        lines = []
        while line := click.prompt(">", "", prompt_suffix=" ", show_default=False, err=True):
            lines.append(line)
        words = "\n".join(lines).strip()
        try:
            return words and proposals.checked_words(words, allowed_secrets(session.vault_dir))
        except (BadInput, Refused) as error:
            session.error(str(error))

"""The new turns of one conversation, numbered, redacted and short enough to read at once."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from vault_tool.index.tokens import name_key
from vault_tool.intake.distill.watermarks import key_of, marks_of, seen_turns
from vault_tool.intake.transcripts.base import Conversation
from vault_tool.intake.transcripts.detect import conversations
from vault_tool.model.errors import NotFound
from vault_tool.model.messages import msg
from vault_tool.privacy.secrets import redact
from vault_tool.storage.registers import allowed_secrets
from vault_tool.storage.vault_dir import VaultDir

LISTING_CHARACTERS = 24_000  # Also the most that is shown of one turn.
_NAMED = 20


class Listed(NamedTuple):
    """One turn as a listing shows it. `mark` is its digest."""

    number: int  # Its place in the conversation, from 1.
    role: str
    text: str
    truncated: bool
    mark: str


@dataclass
class Listing:
    """The new turns of one conversation, and a count of the other conversations."""

    conversation: str = ""
    format: str = ""
    id: str = ""
    title: str = ""
    turns: list[Listed] = field(default_factory=list)
    later_turns: int = 0  # New, but past what one listing holds.
    others: list[dict[str, object]] = field(default_factory=list)  # The next conversations with new turns.
    other_count: int = 0
    warnings: list[str] = field(default_factory=list)


def list_turns(vault_dir: VaultDir, transcript: Path, wanted: str = "", *, survey: bool = True) -> Listing:
    """List the new turns of one conversation.

    Of the wanted conversation, or else of the first with a new turn. `survey` also counts the others.
    """
    listing, seen, allowed = Listing(), seen_turns(vault_dir), allowed_secrets(vault_dir)
    matched = False
    for conversation in conversations(transcript, listing.warnings):
        key = key_of(conversation)
        if wanted and name_key(wanted) not in map(name_key, (key, conversation.id, conversation.title)):
            continue
        matched = True
        known, title = seen.get(key, set()), redact(conversation.title, allowed)[:200]
        new = sum(mark not in known for mark in marks_of(conversation)) if known else len(conversation.turns)
        if new and not listing.turns:
            listing.conversation, listing.format, listing.title = key, conversation.format, title
            listing.id = redact(conversation.id, allowed)[:80]
            listing.turns = list(_fitting(conversation, known, allowed))
            listing.later_turns = new - len(listing.turns)
            if not survey:
                break
        elif new:
            listing.other_count += 1
            if len(listing.others) < _NAMED:
                listing.others.append({"conversation": key, "title": title, "new_turns": new})
    if not matched:
        raise NotFound(
            msg("{transcript} has no conversation “{wanted}”.", transcript=transcript, wanted=wanted),
            hint=msg("Give its id or its exact title."),
        )
    return listing


def _fitting(conversation: Conversation, known: set[str], allowed: Collection[str]) -> Iterator[Listed]:
    """Yield the new turns, redacted, until the listing is full."""
    room = LISTING_CHARACTERS
    for number, (turn, mark) in enumerate(zip(conversation.turns, marks_of(conversation), strict=True), 1):
        if mark not in known:
            text = redact(turn.text, allowed)  # Before it is cut: half a key is no longer recognised.
            shown = text[:LISTING_CHARACTERS]
            if len(shown) > room:
                return
            room -= len(shown)
            yield Listed(number, turn.role, shown, shown != text, mark)


def as_text(listing: Listing) -> str:
    """The text of a turn is indented, so that it cannot pass for the opening of another."""
    return "\n\n".join(
        f"[{turn.number}] {turn.role}{' (cut short)' * turn.truncated}:\n  " + turn.text.replace("\n", "\n  ")
        for turn in listing.turns
    )

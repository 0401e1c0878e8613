"""Proposing and recording the owner's words. Each write needs the owner's live approval of the diff."""

from collections.abc import Mapping

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.model.digests import digest
from vault_tool.model.errors import BadInput, NotFound, Refused
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import APPROVE, Decision, Item, ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.payloads import SelfPayload
from vault_tool.model.terms import Channel, Verdict, Zone
from vault_tool.privacy.secrets import find_secrets
from vault_tool.self_layer.words import CONTRADICTIONS, add_dated, as_finding, as_quote, page_for, topic_named
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import Receipt, write

MOST_CHARACTERS = 4000  # More could scroll out of sight while the owner is asked.
_PROPOSED = Phrase("Are these your own words, for {topic}?", "这是你的原话吗？将写入 {topic}")


def propose(vault_dir: VaultDir, caller: Caller, topic: str, words: str) -> Receipt[Item]:
    """Put the owner's words in the inbox. The self layer stays as it is."""

    def plan(changes: ChangeSet) -> Item:
        item = _item(changes, topic_named(changes, topic), checked_words(words, changes.allowed))
        if item.slot in queue.rejected_slots(changes):
            raise Refused(
                msg("The owner has rejected these words."),
                hint=msg("The owner can give them in `wiki self interview`."),
            )
        changes.summary = f"Propose words for the self layer: {item.payload_as(SelfPayload)['topic']}"
        queue.enqueue(changes, item)
        return item

    return write(vault_dir, caller, plan)


def checked_words(words: str, allowed: frozenset[str]) -> str:
    """Normalise the owner's words, and refuse empty, overlong or sensitive ones."""
    words = words.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").strip()
    if not words:
        raise BadInput(msg("There are no words to record."))
    if len(words) > MOST_CHARACTERS:
        raise BadInput(
            msg("That is more than {most_characters:,} characters.", most_characters=MOST_CHARACTERS),
            hint=msg("Give it in parts."),
        )
    if any("\ud800" <= character <= "\udfff" for character in words):
        raise BadInput(msg("The words are not UTF-8."))
    if secrets := find_secrets(words, allowed):
        raise Refused(
            msg("The words hold a sensitive value ({rule}).", rule=secrets[0].rule), hint=msg("Leave it out.")
        )
    return words


def _item(changes: ChangeSet, topic: str, words: str) -> Item:
    path, _ = page_for(changes, topic)
    item = Item(
        id="",
        kind=ItemKind.SELF,
        slot=ItemKind.SELF.slot(topic, digest(words)),
        verdict=Verdict.UPDATE,
        zone=Zone.RED,
        entity=changes.layout.self_layer,
        summary=_PROPOSED.say(changes.lang, topic=topic),
        path=path,
        diff="\n".join(f"+{line}" for line in as_quote(words).split("\n")),
        payload=SelfPayload(topic=topic, words=words, day=changes.today),
    )
    return identified(item)


def approve(vault_dir: VaultDir, caller: Caller, item_id: str, remark: str | None = None) -> Receipt[str]:
    """Write one item, and return its page's path. Raises NeedsApproval until the owner has seen the diff.

    `remark` replaces the remarks in the inbox file.
    """

    def plan(changes: ChangeSet) -> str:
        item = next((i for i in queue.waiting(changes) if i.id == item_id and i.kind is ItemKind.SELF), None)
        if item is None:
            raise NotFound(
                msg("No item {item_id} waits for the self layer.", item_id=item_id),
                hint=msg("See `wiki self show`."),
            )
        given = item.payload_as(SelfPayload)
        if "words" in given:
            path = _add(changes, topic_named(changes, given["topic"]), given["day"], as_quote(given["words"]))
            changes.summary = msg("Record the owner's own words in {path}", path=path)
        else:
            path = _add(changes, CONTRADICTIONS, changes.today, as_finding(given["text"]))
            changes.summary = msg("Note a contradiction in {path}", path=path)
        remarks = queue.inbox_document(changes).answer(item).remarks if remark is None else [remark]
        queue.settle(changes, (item, Decision(APPROVE, caller.route, "\n".join(remarks))))
        return path

    return write(vault_dir, caller, plan, default_channel=Channel.SELF)


def record_answers(vault_dir: VaultDir, caller: Caller, answers: Mapping[str, str]) -> Receipt[list[str]]:
    """Write what the owner said, by topic. Raises NeedsApproval as `approve` does."""

    def plan(changes: ChangeSet) -> list[str]:
        changes.summary = msg("Record the owner's own words")
        return [
            _add(
                changes,
                topic_named(changes, name),
                changes.today,
                as_quote(checked_words(words, changes.allowed)),
            )
            for name, words in answers.items()
        ]

    return write(vault_dir, caller, plan, default_channel=Channel.SELF)


def _add(changes: ChangeSet, topic: str, day: str, block: str) -> str:
    path, text = page_for(changes, topic)
    changes.put(path, add_dated(text, day, block))
    return path

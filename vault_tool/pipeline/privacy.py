"""The `privacy` condition, and the inbox item that says where a secret is without saying what it is."""

from functools import lru_cache

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.model.errors import BadInput, VersionConflict
from vault_tool.model.facts import Statement
from vault_tool.model.items import APPROVE, Decision, Item, ItemKind
from vault_tool.model.payloads import PrivacyPayload
from vault_tool.model.terms import Condition, Verdict, Zone
from vault_tool.pipeline import messages
from vault_tool.pipeline.projects import source_version
from vault_tool.pipeline.run import Entity, Run
from vault_tool.privacy.secrets import Secret, find_contacts, find_secrets, redact
from vault_tool.storage.ledger import allowed_file

ALLOW = "allow"


@lru_cache(maxsize=64)
def _secrets(text: str, allowed: frozenset[str]) -> list[Secret]:
    return find_secrets(text, allowed)


def sensitive(statement: Statement, text: str, allowed: frozenset[str]) -> tuple[str, int] | None:
    """The rule that a statement breaks, and the line of its source `text` that is at fault."""
    quote, line = (statement.evidence.quote, statement.evidence.line) if statement.evidence else ("", 0)
    shown = (
        f"{statement.attribute}: {statement.value}\n\n{quote}\n\n{statement.component}\n\n{statement.source}"
    )
    # A password is known only by the label before it, which a quote may leave out.
    for secret in _secrets(text, allowed):
        value, start = (
            text[secret.start : secret.end],
            text.find(quote, max(secret.start - len(quote) + 1, 0)),
        )
        if value in shown or (quote and 0 <= start < secret.end and text.count(quote) == 1):
            return secret.rule, secret.line
    found = [*find_secrets(shown, allowed), *find_contacts(shown)]
    return next(((secret.rule, line) for secret in found if secret.fingerprint not in allowed), None)


def privacy_item(run: Run, entity: str, source: str, line: int, rule: str) -> Item:
    place = redact(f"{source}:{line}" if line else source)
    version = source_version(run.sources.reader.original(source) or None)
    choices = {APPROVE: messages.LEAVE_OUT.say(run.lang)}
    if line and version:
        choices[ALLOW] = messages.FALSE_ALARM.say(run.lang)
    return Item(
        id="",
        kind=ItemKind.PRIVACY,
        slot=ItemKind.PRIVACY.slot(redact(source), rule),
        verdict=Verdict.IGNORE,
        zone=Zone.INBOX,
        entity=redact(entity),
        summary=messages.SENSITIVE.say(run.lang, place=place, rule=rule),
        failed=(Condition.PRIVACY,),
        choices=choices,
        payload=PrivacyPayload(source=redact(source), line=line, version=version),
    )


def screen_statements(run: Run, entity: Entity, source: str, statements: list[Statement]) -> list[Statement]:
    """The statements of one file that pass. The others raise an item."""
    text, allowed = run.sources.reader.text(source) or "", run.allowed
    everything = "\n\n".join(
        f"{s.attribute}: {s.value}\n\n{s.evidence and s.evidence.quote}" for s in statements
    )
    if (
        not _secrets(text, allowed)
        and not find_secrets(f"{source}\n\n{everything}")
        and not find_contacts(everything)
    ):
        return statements
    faults = {statement: sensitive(statement, text, allowed) for statement in statements}
    for rule, line in dict.fromkeys(filter(None, faults.values())):
        item = privacy_item(run, entity.title, source, line, rule)
        run.ask(entity, item, line, item.payload_as(PrivacyPayload)["version"])
    return [statement for statement, fault in faults.items() if fault is None]


def ask_to_allow(changes: ChangeSet, path: str) -> list[Item]:
    """Queue an item for each line of a vault file that the gate stops."""
    text, lang = changes.text(path), changes.lang
    alarms = {secret.line: secret.rule for secret in find_secrets(text, changes.allowed)}
    if not alarms:
        raise BadInput(f"The privacy gate finds nothing in {path}.")
    items = []
    for line, rule in alarms.items():
        item = Item(
            id="",
            kind=ItemKind.PRIVACY,
            slot=ItemKind.PRIVACY.slot(path, line),
            verdict=Verdict.IGNORE,
            zone=Zone.INBOX,
            entity=path,
            summary=messages.SENSITIVE.say(lang, place=f"{path}:{line}", rule=rule),
            failed=(Condition.PRIVACY,),
            choices={APPROVE: messages.LEAVE_OUT.say(lang), ALLOW: messages.FALSE_ALARM.say(lang)},
            payload=PrivacyPayload(path=path, line=line, version=source_version(text)),
        )
        items.append(identified(item, item.payload_as(PrivacyPayload)["version"]))
        queue.enqueue(changes, items[-1])
    changes.summary = f"Ask whether {path} holds false alarms"
    return items


def apply_privacy(run: Run, item: Item, decision: Decision) -> None:
    """Carry out the answer to a privacy item: leave the value out, or allow it as a false alarm."""
    if decision.choice != ALLOW:
        run.inbox.rejected.add(item.slot)
        return
    place = item.payload_as(PrivacyPayload)
    text = (
        run.changes.text(place["path"], "")
        if "path" in place
        else run.sources.reader.original(place["source"])
    )
    if source_version(text) != place["version"]:
        raise VersionConflict("the file changed after the item was made")
    alarms = [s for s in (*find_secrets(text), *find_contacts(text)) if s.line == place["line"]]
    records = [{"fingerprint": secret.fingerprint, "rule": secret.rule} for secret in alarms]
    path = allowed_file(run.vault_dir.layout)
    run.changes.put_records(path, [*run.changes.records(path), *records])
    run.allowed = run.changes.allowed

"""False alarms of the privacy gate. Only the owner's decision in the inbox allows one."""

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.model.errors import BadInput, VersionConflict
from vault_tool.model.items import APPROVE, Decision, Item
from vault_tool.model.terms import Condition, Verdict, Zone
from vault_tool.pipeline import messages
from vault_tool.pipeline.privacy import ALLOW
from vault_tool.pipeline.projects import source_version
from vault_tool.pipeline.run import Run
from vault_tool.privacy.secrets import find_contacts, find_secrets
from vault_tool.storage.registers import allowed_file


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
            kind="privacy",
            slot=f"privacy:{path}:{line}",
            verdict=Verdict.IGNORE,
            zone=Zone.INBOX,
            entity=path,
            summary=messages.SENSITIVE.say(lang, place=f"{path}:{line}", rule=rule),
            failed=(Condition.PRIVACY,),
            choices={APPROVE: messages.LEAVE_OUT.say(lang), ALLOW: messages.FALSE_ALARM.say(lang)},
            payload={"path": path, "line": line, "version": source_version(text)},
        )
        items.append(identified(item, item.payload["version"]))
        queue.enqueue(changes, items[-1])
    changes.summary = f"Ask whether {path} holds false alarms"
    return items


def settle_privacy(run: Run, item: Item, decision: Decision) -> None:
    if decision.choice != ALLOW:
        run.rejected.add(item.slot)
        return
    place = item.payload
    text = run.changes.text(place["path"], "") if "path" in place else run.reader.text(place["source"]) or ""
    if source_version(text) != place["version"]:
        raise VersionConflict("the file changed after the item was made")
    alarms = [s for s in (*find_secrets(text), *find_contacts(text)) if s.line == place["line"]]
    records = [{"fingerprint": secret.fingerprint, "rule": secret.rule} for secret in alarms]
    path = allowed_file(run.home)
    run.changes.put_records(path, [*run.changes.records(path), *records])
    run.allowed = run.changes.allowed

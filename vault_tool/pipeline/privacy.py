"""The `privacy` condition, and the inbox item that says where a secret is without saying what it is."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.inbox.pending import identified
from vault_tool.model.digests import digest
from vault_tool.model.errors import BadInput, NotFound, Refused, VersionConflict
from vault_tool.model.facts import EXTRACTOR, Statement
from vault_tool.model.items import APPROVE, Decision, Item, ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.payloads import PrivacyPayload
from vault_tool.model.purposes import without_caveat
from vault_tool.model.terms import Condition, Verdict, Zone
from vault_tool.model.values import quote_holds
from vault_tool.pipeline import messages
from vault_tool.pipeline.projects import source_version
from vault_tool.pipeline.run import Entity, Run
from vault_tool.privacy.secrets import Secret, find_contacts, find_secrets, redact
from vault_tool.privacy.values import is_word
from vault_tool.storage.ledger import allowed_file
from vault_tool.writing.privacy_gate import Alarm, lines_by_file, text_of

ALLOW = "allow"


@lru_cache(maxsize=512)  # Each pass of a run asks about the same files.
def _secrets(text: str, allowed: frozenset[str]) -> list[Secret]:
    return find_secrets(text, allowed)


def sensitive(statement: Statement, text: str, allowed: frozenset[str]) -> tuple[str, int] | None:
    """The rule that a statement breaks, and the line of its source `text` that is at fault."""
    quote, line = (statement.evidence.quote, statement.evidence.line) if statement.evidence else ("", 0)
    stated, place = f"{statement.attribute}: {statement.value}\n\n{quote}", statement.source
    shown = f"{stated}\n\n{statement.component}\n\n{place}"
    # A password is known only by the label before it, which a quote may leave out.
    for secret in _secrets(text, allowed):
        value = text[secret.start : secret.end]
        if secret.tutorial or is_word(value):
            # Such a password is often the name of the project or its image too, which gives nothing away.
            repeated = statement.by != EXTRACTOR and value in stated and value.lower() not in place.lower()
        else:
            repeated = value in shown
        if repeated or _quotes(text, quote, line, secret):
            return secret.rule, secret.line
    found = [*find_secrets(shown, allowed), *find_contacts(shown)]
    return next(((secret.rule, line) for secret in found if secret.fingerprint not in allowed), None)


def _quotes(text: str, quote: str, line: int, secret: Secret) -> bool:
    """Whether a quote that starts on this line takes in part of a secret."""
    start = (
        text.find(quote, max(secret.start - len(quote) + 1, 0), secret.end + len(quote) - 1) if quote else -1
    )
    return start >= 0 and (text.count(quote) == 1 or text.count("\n", 0, start) + 1 == line)


def with_safe_quote(run: Run, statement: Statement) -> Statement:
    """The statement, with its quote cut to the clause that holds the value if another holds a secret."""
    evidence, allowed = statement.evidence, run.allowed
    text = run.sources.reader.text(statement.source) or ""
    if evidence is None or not _secrets(text, allowed) or not sensitive(statement, text, allowed):
        return statement
    value = without_caveat(statement.attribute, statement.value)
    for part in re.finditer(r"[^\n,;，；。(（]+", evidence.quote):
        line = evidence.line + evidence.quote.count("\n", 0, part.start())
        shorter = replace(statement, evidence=replace(evidence, line=line, quote=part[0].strip()))
        holds = quote_holds(statement.attribute, value, part[0])
        if holds and not sensitive(shorter, text, allowed):
            return shorter
    return statement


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
    if not changes.exists(path):
        raise NotFound(msg("There is no {path}.", path=path))
    text = _vault_text(changes, path)
    rules = {secret.line: secret.rule for secret in find_secrets(text, changes.allowed)}
    if not rules:
        raise BadInput(msg("The privacy gate finds nothing in {path}.", path=path))
    changes.summary = f"Ask whether {path} holds false alarms"
    return [
        _ask(
            changes,
            ItemKind.PRIVACY.slot(path, line),
            path,
            messages.SENSITIVE.say(changes.lang, place=f"{path}:{line}", rule=rule),
            PrivacyPayload(path=path, line=line, version=source_version(text)),
        )
        for line, rule in rules.items()
    ]


def ask_to_allow_all(changes: ChangeSet, alarms: list[Alarm]) -> Item:
    """Queue one item for all these alarms, in place of any earlier item of that sort."""
    files: dict[str, tuple[str, list[int]]] = {}
    for alarm in alarms:
        if alarm.shown != alarm.path:
            raise Refused(
                msg("{shown} looks private by its name.", shown=alarm.shown), hint=msg("Rename it.")
            )
        if alarm.path not in files:
            files[alarm.path] = (source_version(_vault_text(changes, alarm.path)), [])
        files[alarm.path][1].append(alarm.secret.line)
    item = _ask(
        changes,
        ItemKind.PRIVACY.slot("", "unsaved"),
        "wiki save",
        messages.SENSITIVE.say(
            changes.lang,
            place="; ".join(f"{path}:{lines}" for path, lines in lines_by_file(alarms).items()),
            rule=", ".join(sorted({alarm.secret.rule for alarm in alarms})),
        ),
        PrivacyPayload(files=files, line=0, version=digest(files)),
    )
    for earlier in queue.waiting(changes):
        if earlier.slot == item.slot and earlier.id != item.id:
            queue.withdraw(changes, earlier)
    changes.summary = "Ask whether the unsaved edits hold false alarms"
    return item


def _ask(changes: ChangeSet, slot: str, entity: str, summary: str, payload: PrivacyPayload) -> Item:
    lang = changes.lang
    item = Item(
        id="",
        kind=ItemKind.PRIVACY,
        slot=slot,
        verdict=Verdict.IGNORE,
        zone=Zone.INBOX,
        entity=entity,
        summary=summary,
        failed=(Condition.PRIVACY,),
        choices={APPROVE: messages.LEAVE_OUT.say(lang), ALLOW: messages.FALSE_ALARM.say(lang)},
        payload=payload,
    )
    item = identified(item, payload["version"])
    queue.enqueue(changes, item)
    return item


def _vault_text(changes: ChangeSet, path: str) -> str:
    """A file's text. UTF-8 is taken as it is, because stored items hold a version of that text."""
    try:
        return changes.text(path, "")
    except BadInput:
        return text_of(changes.read(path), foreign=True)


def record_allowed(changes: ChangeSet, secrets: Iterable[Secret]) -> None:
    """Add the fingerprints of false alarms to the ledger."""
    rules, path = {secret.fingerprint: secret.rule for secret in secrets}, allowed_file(changes.layout)
    records = [{"fingerprint": fingerprint, "rule": rule} for fingerprint, rule in rules.items()]
    changes.put_records(path, [*changes.records(path), *records])


def apply_privacy(run: Run, item: Item, decision: Decision) -> None:
    """Carry out the answer to a privacy item: leave the values out, or allow them as false alarms."""
    if decision.choice != ALLOW:
        run.inbox.rejected.add(item.slot)
        return
    place = item.payload_as(PrivacyPayload)
    if "files" in place:
        asked = [(_vault_text(run.changes, path), *file) for path, file in place["files"].items()]
    elif "path" in place:
        asked = [(_vault_text(run.changes, place["path"]), place["version"], [place["line"]])]
    else:
        asked = [(run.sources.reader.original(place["source"]), place["version"], [place["line"]])]
    for text, version, lines in asked:
        if source_version(text) != version:
            raise VersionConflict(msg("the file changed after the item was made"))
        record_allowed(
            run.changes, (s for s in (*find_secrets(text), *find_contacts(text)) if s.line in lines)
        )
    run.allowed = run.changes.allowed

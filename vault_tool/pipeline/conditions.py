"""Checks an agent's claim against the conditions. `consistent` is judged when its page is opened."""

import re
from dataclasses import replace

from vault_tool.documents.subjects import Kind
from vault_tool.index.tokens import name_key
from vault_tool.model import memory
from vault_tool.model.attributes import canonical
from vault_tool.model.digests import digest
from vault_tool.model.facts import AGENT, OWNER, Evidence, Statement
from vault_tool.model.items import APPROVE, REJECT, Decision, Item, ItemKind, ItemLine
from vault_tool.model.payloads import ClaimPayload, PrivacyPayload, SelfPayload
from vault_tool.model.technologies import technology_named
from vault_tool.model.terms import Condition, Verdict, Zone
from vault_tool.model.values import agree, quote_holds
from vault_tool.pages.create import create_page, id_for, suggested_path
from vault_tool.pages.entity import read_entity_ledger
from vault_tool.pipeline import messages
from vault_tool.pipeline.claims import Claim
from vault_tool.pipeline.conflicts import conflict_slot
from vault_tool.pipeline.new_pages import is_new
from vault_tool.pipeline.privacy import privacy_item, sensitive
from vault_tool.pipeline.projects import entity_for
from vault_tool.pipeline.run import Entity, Run
from vault_tool.privacy.identity import judges_someone, observable
from vault_tool.privacy.secrets import find_contacts, find_secrets, redact
from vault_tool.self_layer.words import CONTRADICTIONS, as_finding, dated_lines, page_for
from vault_tool.writing.guards import in_self_layer

_STATED = re.compile(r"(?<!\w)(\w{1,30}+)\*{0,2}[:：]{1,2}\*{0,2} {0,8}([^:：]{1,200})\Z")
_SENTENCE_END = re.compile(r"[。；！;!]|\.(?!\S)")


def contradiction_item(run: Run, entity: str, statement: Statement) -> Item | None:
    """Return an item if the statement contradicts the owner's own words.

    Only words in the form `attribute: value` can be compared. Nothing is read into prose.
    """
    page, noted = page_for(run.changes, CONTRADICTIONS)
    own = _latest_words(run, statement.attribute)
    if not own or agree(statement.attribute, list(own), [statement.value]):
        return None
    value, path = own.popitem()
    summary = messages.about(messages.CONTRADICTS, statement, run.lang, page=path, own=value)
    slot = ItemKind.SELF.slot(digest(statement.key, value))
    if as_finding(summary) in noted:
        run.inbox.rejected.add(slot)  # It stands on the page already, so it is not asked again.
    return Item(
        id="",
        kind=ItemKind.SELF,
        slot=slot,
        verdict=Verdict.CONFLICT,
        zone=Zone.RED,
        entity=entity,
        summary=summary,
        path=page,
        failed=(Condition.CONFLICT,),
        entries=(ItemLine(statement),),
        choices={APPROVE: "", REJECT: ""},
        payload=SelfPayload(text=summary),
    )


def _latest_words(run: Run, attribute: str) -> dict[str, str]:
    """The values that the owner gave on the last day that names the attribute, each with its page."""
    by_day: dict[str, dict[str, str]] = {}
    for entry in run.changes.entries(under=run.vault_dir.layout.self_layer):
        text = redact((run.changes.read(entry.path) or b"").decode(errors="replace"), run.allowed)
        for day, line in dated_lines(text):
            if entry.wiki_id == f"self-{CONTRADICTIONS}" and line.startswith("- "):
                continue  # What `wiki` noted there is not the owner's word.
            for stated in filter(None, map(_STATED.search, _SENTENCE_END.split(line))):
                if canonical(stated[1].removeprefix("我的")) == attribute and stated[2].strip():
                    by_day.setdefault(day, {})[stated[2].strip()] = entry.path
    return by_day[max(by_day)] if by_day else {}


_THE_OWNER = {"me", "i", "owner", "the owner", "user", "the user", "self", "我", "本人", "主人", "用户"}


def check_claim(run: Run, claim: Claim) -> None:
    """Accept the claim for its entity, or put it in the inbox with the conditions that it fails."""
    source = run.sources.reader.identify(claim.source) if claim.source else None
    found = run.sources.reader.find(source, claim.quote) if source else None
    original = run.sources.reader.original(source) if source else ""
    text = found.text if found else original
    if found and found.quote != claim.quote.replace("\r\n", "\n"):
        claim = claim._replace(quote=found.quote)
    statement = _statement(run, claim, source, found.line if found else 0)
    if _stop_if_sensitive(run, claim, statement, source, original):
        return
    if _is_about_self(run, claim):
        item = claim_item(run, claim.entity, statement, [], (Condition.IDENTITY,), {"identity": "self-layer"})
        run.offer(replace(item, zone=Zone.RED, path="", choices={REJECT: ""}))
        return
    entities = _candidates(run, claim) or [_new_entity(run, claim)]
    entity = entities[0]
    about = _about(run, claim, entity)
    quoted = bool(statement.evidence and statement.evidence.line)
    open_slots = {item.slot for item in run.inbox.waiting.values() if item.id not in run.inbox.decisions}
    holds = {
        Condition.SOURCE: quoted and quote_holds(claim.attribute, claim.value, claim.quote),
        Condition.ENTITY: len(entities) == 1
        and (not text or _is_about(run, entity, claim, source or "", text)),
        Condition.CONFLICT: conflict_slot(entity.id, statement.component, claim.attribute) not in open_slots,
        Condition.IDENTITY: _is_observable(run, claim, source or "", about),
    }
    if failed := tuple(condition for condition, passed in holds.items() if not passed):
        causes = _causes(run, claim, source, quoted, len(entities))
        run.offer(claim_item(run, claim.entity, statement, entities, failed, causes))
    elif about == "owner" and (contradiction := contradiction_item(run, entity.title, statement)):
        run.offer(contradiction)
    else:
        _accept(run, entity, statement)


def _causes(run: Run, claim: Claim, source: str | None, quoted: bool, entities: int) -> dict[str, str]:
    """The exact cause, should it have failed, for each condition that can fail in several ways."""
    if not source or run.sources.reader.text(source) is None:
        cause = "unreadable" if claim.source else "no-source"
    else:
        cause = "value-not-quoted" if quoted else "misquoted" if claim.quote else "no-quote"
    causes = {"source": cause}
    if entities > 1:
        causes["entity"] = "several-pages"
    if (document := run.sources.documents.entries.get(source or "")) and document.kind == Kind.DIARY:
        causes["identity"] = "diary"
    return causes


def _statement(run: Run, claim: Claim, source: str | None, line: int) -> Statement:
    """The claim as a statement. Its evidence has line 0 when the quote is not in the source."""
    evidence = (
        run.sources.evidence(source, line, claim.quote)
        if source
        else Evidence(claim.source or "?", 0, claim.quote, "#")
    )
    component = claim.component or _component(run, source, claim)
    return Statement(component, claim.attribute, claim.value, evidence, AGENT)


def _stop_if_sensitive(run: Run, claim: Claim, statement: Statement, source: str | None, text: str) -> bool:
    """Queue a privacy item if the claim holds a secret or a contact, and say whether it did."""
    in_name = [(s.rule, 0) for s in (*find_secrets(claim.entity, run.allowed), *find_contacts(claim.entity))]
    fault = in_name[0] if in_name else sensitive(statement, text, run.allowed)
    if fault is None:
        return False
    rule, line = fault
    known = not in_name and _candidates(run, claim)
    item = privacy_item(run, claim.entity if known else "?", source or "?", line, rule)
    run.offer(item, line, item.payload_as(PrivacyPayload)["version"])
    return True


def _about(run: Run, claim: Claim, entity: Entity) -> str:
    """Whether the claim is about the `owner`, another `person` or a `thing`."""
    if _is_owner(run, claim.entity) or _is_owner(run, entity.title):
        return "owner"
    return "person" if entity.type == "person" else "thing"


def _is_observable(run: Run, claim: Claim, source: str, about: str) -> bool:
    """Whether a claim judges nobody, in its value or its quote, and does not come from a diary."""
    document = run.sources.documents.entries.get(source)
    if document and document.kind == Kind.DIARY:
        return False
    pages = run.changes.entries(pages_only=True, under=run.vault_dir.layout.folder_for("person"))
    people = [name for page in pages for name in (page.title, *page.aliases)]
    people += [entity.title for entity in run.entities.values() if entity.type == "person"]
    people = [name for name in [*people, *[claim.entity] * (about != "thing")] if name in claim.quote]
    judged = about != "thing" and judges_someone(claim.quote, people)
    return not judged and observable(claim.attribute, claim.value, about=about, people=people)


def _accept(run: Run, entity: Entity, statement: Statement) -> None:
    """Hand a claim that passed to the scan of its entity."""
    run.results.claims[entity.id].append(statement)
    parent = read_entity_ledger(run.changes, entity.id).parent
    run.results.has_new_claims.add(entity_for(run, parent or entity.id, entity.type, entity.title).id)


def _component(run: Run, source: str | None, claim: Claim) -> str:
    """The component whose file the claim cites, as for an extractor's statement."""
    own = (s for s in _candidates(run, claim) if s.id in run.entities)
    return next(
        (f.component for s in own for p in run.entities[s.id].projects for f in p.files if f.id == source), ""
    )


def _is_owner(run: Run, name: str) -> bool:
    return name_key(name) in _THE_OWNER | {name_key(run.vault_dir.settings["owner"])} - {""}


def _is_about_self(run: Run, claim: Claim) -> bool:
    """Whether the claim is aimed at the self layer."""
    layout = run.vault_dir.layout
    named = [*run.changes.with_id(claim.entity), *run.changes.named(claim.entity)]
    pathlike = layout.self_layer.casefold() in re.split(r"[/\\]", claim.entity.casefold())[:-1]
    only_self = (
        bool(named)
        and all(in_self_layer(layout, entry.path) for entry in named)
        and not _candidates(run, claim)
    )
    return claim.type == "self" or name_key(claim.entity) == "self" or pathlike or only_self


def _candidates(run: Run, claim: Claim) -> list[Entity]:
    """The entities that the claim's name could mean."""
    changes, key = run.changes, name_key(claim.entity)
    pages = (
        changes.with_id(claim.entity)
        or list(filter(None, [changes.entry(claim.entity)]))
        or changes.named(claim.entity)
    )
    pages = [
        p
        for p in pages
        if p.wiki_id and p.level < 3 and p.type != "redirect" and not in_self_layer(changes.layout, p.path)
    ]
    pages = [page for page in pages if not memory.is_retired(page.fields)] or pages
    found = [Entity(page.wiki_id, page.type, page.title) for page in pages]
    found += [
        s
        for s in run.entities.values()
        if (s.id == claim.entity or name_key(s.title) == key) and not changes.with_id(s.id)
    ]
    return [entity for entity in found if entity.type == claim.type] or found


def _new_entity(run: Run, claim: Claim) -> Entity:
    """The entity for a name that matches none."""
    technology = technology_named(claim.entity) if claim.type in ("", "technology") else None
    if _is_owner(run, claim.entity) and claim.type in ("", "person"):
        page_type, title = "person", run.vault_dir.settings["owner"] or claim.entity
    else:
        page_type, title = (
            ("technology", technology.name) if technology else (claim.type or "project", claim.entity)
        )
    return Entity(id_for(page_type, title), page_type, title)


def _is_about(run: Run, entity: Entity, claim: Claim, source: str, text: str) -> bool:
    """Whether the source belongs to the entity, or names it."""
    holders = [
        (len(p.root), s.id)
        for s in run.entities.values()
        for p in s.projects
        if source.startswith(f"{p.root}/")
    ]
    holder = max(holders, default=(0, ""))[1]
    if holder and holder in (entity.id, read_entity_ledger(run.changes, entity.id).parent):
        return True
    if entity.id in run.entities and source in dict(run.entities[entity.id].documents):
        return True
    if holder and entity.type == "project" and (start := text.find(claim.quote)) >= 0:
        # Another project's file speaks of that project, except in a paragraph that names this one.
        text = (
            text[:start].rpartition("\n\n")[2]
            + claim.quote
            + text[start + len(claim.quote) :].partition("\n\n")[0]
        )
    aliases = [alias for page in run.changes.with_id(entity.id) for alias in page.aliases]
    text = f"{source}\n{text}" if source in run.sources.documents.entries else text  # Its name may say it.
    return any(quote_holds("note", name, text) for name in {entity.title, claim.entity, *aliases})


def claim_item(
    run: Run,
    name: str,
    statement: Statement,
    entities: list[Entity],
    failed: tuple[Condition, ...],
    causes: dict[str, str] | None = None,
) -> Item:
    """The item that asks the owner to vouch for a statement about one of the entities that go by `name`."""
    paths = [
        next((page.path for page in run.changes.with_id(s.id)), "")
        or suggested_path(run.changes, s.type, s.title)
        for s in entities
    ]
    approvals = (
        {APPROVE: ""}
        if len(paths) < 2
        else {f"{APPROVE} {n}": path for n, path in zip("ABCDEF", paths, strict=False)}
    )
    new = len(entities) == 1 and is_new(run, entities[0])
    title = entities[0].title if len(entities) == 1 else name
    return Item(
        id="",
        kind=ItemKind.CLAIM,
        slot=ItemKind.CLAIM.slot(digest(name_key(title), statement.key)),
        verdict=Verdict.CREATE if new else Verdict.UPDATE,
        zone=Zone.INBOX,
        entity=title,
        summary=messages.about(messages.ADDED, statement, run.lang),
        path=paths[0] if len(paths) == 1 else "",
        failed=failed,
        entries=(ItemLine(statement),),
        choices={**approvals, REJECT: ""},
        payload=ClaimPayload(
            pages={choice: (s.id, s.type, s.title) for choice, s in zip(approvals, entities, strict=False)},
            causes={name: cause for name, cause in (causes or {}).items() if name in failed},
        ),
    )


def apply_claim(run: Run, item: Item, decision: Decision) -> None:
    """Accept a failed claim that the owner vouches for. Evidence that does not hold is left off the page."""
    if not decision.approves:
        return
    statement = item.entries[0].statement
    value, evidence = decision.corrections.get(1, statement.value), statement.evidence
    quoted = evidence and evidence.line and run.sources.reader.find(evidence.source, evidence.quote)
    holds = quoted and evidence and quote_holds(statement.attribute, value, evidence.quote)
    entity = Entity(*item.payload_as(ClaimPayload)["pages"][decision.choice])
    if value and is_new(run, entity) and entity.id not in run.entities:
        path = create_page(run.changes, entity.id, entity.type, entity.title)
        run.did(Verdict.CREATE, Zone.INBOX, entity.title, path, item.summary)
    if value:
        _accept(run, entity, replace(statement, value=value, evidence=evidence if holds else None, by=OWNER))

"""Proposing and creating an entity's page: one item covers its facts, its links and its children."""

from typing import TYPE_CHECKING

from vault_tool.inbox import queue
from vault_tool.index.cache import NoteInfo
from vault_tool.markdown.fact_syntax import RELATIONS
from vault_tool.markdown.links import wikilink
from vault_tool.model.facts import FactKey, Statement
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import Decision, Item, ItemKind, ItemLine
from vault_tool.model.payloads import Payload
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pages.create import create_page, suggested_path
from vault_tool.pages.entity import EntityPage, put_entity_ledger
from vault_tool.pages.listings import Listings
from vault_tool.pipeline import messages
from vault_tool.pipeline.conflicts import contradictions
from vault_tool.pipeline.corrections import approved_statements
from vault_tool.pipeline.link_targets import Targets, wanted_by
from vault_tool.pipeline.run import Entity, Run
from vault_tool.storage.ledger import entity_ledger_path
from vault_tool.storage.registers import source_page_id
from vault_tool.writing.golden import Golden, add_golden, golden_in

if TYPE_CHECKING:  # The scan asks whether an entity is new.
    from vault_tool.pipeline.scan import Scanned

SEEDED_QUERIES = 10  # Every write runs the golden queries, so they must stay few.
_RECURRING = Phrase("New page {title}, who came to {count} meetings", "新页面 {title}，参加过 {count} 次会议")
_CONTRADICTED = Phrase(
    "{summary}; its sources disagree on {what}: {value} or {other}",
    "{summary}；{what}的来源不一致：{value} 还是 {other}",
)
_SECTIONS = {"decision": Phrase("Decisions", "决策"), "timeline": RELATIONS}


def is_new(run: Run, entity: Entity) -> bool:
    """Whether the entity never had a page. A ledger without a page means that the owner deleted it."""
    return not run.changes.with_id(entity.id) and not run.changes.exists(
        entity_ledger_path(run.vault_dir.layout, entity.id)
    )


def propose_new_page(run: Run, scanned: "Scanned", names: dict[str, str], listings: Listings) -> set[str]:
    """Ask for the entity's page, and return the ids of the pages that were made."""
    entity = scanned.entity
    if not (scanned.statements or entity.projects or entity.meetings):
        return set()
    family = [scanned, *(c for c in scanned.children if c.statements and _is_wanted(run, c.entity))]
    companions = _companions(run, family)
    owned = [
        (m, ItemLine(s, "" if m is scanned else m.entity.title))
        for m in family
        for s in _distinct(m.statements)
    ]
    entries = tuple(entry for _, entry in owned)
    summary = _summary(run, entity, _distinct(scanned.statements))
    for a, b in contradictions(scanned.statements):
        summary = messages.about(_CONTRADICTED, a, run.lang, summary=summary, other=b.value)
    if family[1:]:
        children = messages.listed([child.entity.title for child in family[1:]], run.lang, 2)
        summary = messages.WITH_PAGES.say(run.lang, summary=summary, names=children)
    item = Item(
        id="",
        kind=ItemKind.CREATE,
        slot=ItemKind.CREATE.slot(entity.id),
        verdict=Verdict.CREATE,
        zone=Zone.YELLOW,
        entity=entity.top.title,
        summary=summary,
        path=suggested_path(run.changes, entity.type, entity.title),
        entries=entries,
        payload=Payload(companions=list(companions)),
    )
    decision = run.ask(entity, item)
    if decision is None:
        return set()
    made, left_out = set(), {companions[title]: title for title in decision.left_out if title in companions}
    for member in family:
        numbered = [(number, entry) for number, (owner, entry) in enumerate(owned, 1) if owner is member]
        struck = all(decision.corrections.get(number) == "" for number, _ in numbered)
        if member is not scanned and (struck or member.entity.title in decision.left_out):
            left_out[member.entity.id] = member.entity.title
        else:
            _create(run, member.entity, numbered, decision, names, listings)
            made.add(member.entity.id)
    slots = {ItemKind.CREATE.slot(wiki_id): title for wiki_id, title in left_out.items()}
    queue.reject_slots(run.changes, slots, decision.route)
    run.inbox.rejected.update(slots)
    return made


def _is_wanted(run: Run, entity: Entity) -> bool:
    return is_new(run, entity) and ItemKind.CREATE.slot(entity.id) not in run.inbox.rejected


def _companions(run: Run, family: list["Scanned"]) -> dict[str, str]:
    """By title, the ids of the technologies and people that these facts name and that have no page yet."""
    targets = Targets(run)
    wanted = (wanted_by(s.attribute, s.value) for member in family for s in member.statements)
    found = (targets.find(each) for each in wanted if each and each.type)
    return {
        target.title: target.id
        for target in found
        if target and not target.path and ItemKind.CREATE.slot(target.id) not in run.inbox.rejected
    }


def _distinct(statements: list[Statement]) -> list[Statement]:
    first: dict[FactKey, Statement] = {}
    for statement in statements:
        first.setdefault(statement.key, statement)
    return list(first.values())


def _summary(run: Run, entity: Entity, statements: list[Statement]) -> str:
    if entity.meetings and not statements:
        return _RECURRING.say(run.lang, title=entity.title, count=entity.meetings)
    phrase = messages.NEW_PAGE_ONE if len(statements) == 1 else messages.NEW_PAGE
    summary = phrase.say(run.lang, title=entity.title, count=len(statements))
    wanted = (wanted_by(statement.attribute, statement.value) for statement in statements)
    names = list(dict.fromkeys(w.name for w in wanted if w and w.type))
    return (
        messages.ALSO.say(run.lang, summary=summary, names=messages.listed(names, run.lang, 6))
        if names
        else summary
    )


def _create(
    run: Run,
    entity: Entity,
    entries: list[tuple[int, ItemLine]],
    decision: Decision,
    names: dict[str, str],
    listings: Listings,
) -> None:
    """Create the entity's page with the approved facts."""
    changes = run.changes
    parent = changes.with_id(entity.parent.id)[0] if entity.parent else None
    fields = {"parent": wikilink(parent.path, parent.title)} if parent else {}
    path = create_page(changes, entity.id, entity.type, entity.title, fields=fields)
    entity_page = EntityPage(changes, entity.id, path)
    entity_page.labels = entity.labels
    entity_page.fact_page.doubtful = run.results.of(entity).doubtful
    entity_page.entity_ledger.parent = parent.wiki_id if parent else ""
    statements = approved_statements(entity_page, entries, decision)
    for statement in statements:
        entity_page.add(statement)
        run.results.added[entity.id].add(statement.key)
        if statement.attribute == "mentions" and statement.value in names:
            entity_page.entity_ledger.linked.add(names[statement.value])  # Its page may come later.
    run.results.written.update(entry.statement for _, entry in entries)
    entity_page.save()
    put_entity_ledger(changes, entity.id, entity_page.entity_ledger)
    run.results.created.add(entity.id)
    run.did(Verdict.CREATE, Zone.YELLOW, entity.title, path, _summary(run, entity, statements))
    _list_page(run, entity, path, parent, listings)
    if entity.projects:
        _seed_golden_query(run, entity)


def _list_page(run: Run, entity: Entity, path: str, parent: NoteInfo | None, listings: Listings) -> None:
    """List a new page on its parent's page, or a project on the page of its source folder."""
    if parent:
        listings.add(parent.path, _SECTIONS[entity.type], path, entity.title)
    for project in entity.projects:
        for page in run.changes.with_id(source_page_id(project.root.partition("/")[0])):
            listings.add(page.path, messages.PROJECTS, path, entity.title)


def _seed_golden_query(run: Run, entity: Entity) -> None:
    """Make a new project's title a golden query, while the vault has few."""
    changes, results = run.changes, run.results
    if results.golden_queries < SEEDED_QUERIES:
        results.golden_queries = len(golden_in(changes))
    wanted = results.golden_queries < SEEDED_QUERIES
    if wanted and len(changes.named(entity.title)) == 1 and entity.title[0].isalnum():
        add_golden(changes, Golden(entity.title, entity.id))

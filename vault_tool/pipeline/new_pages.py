"""An unknown entity is one item, with its facts, its links and the pages that come with it."""

from vault_tool.markdown.fact_syntax import RELATIONS
from vault_tool.markdown.links import wikilink
from vault_tool.model.facts import FactKey, Statement
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import Decision, Item, ItemKind, ItemLine
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pages.create import create_page, suggested_path
from vault_tool.pages.entity import EntityPage, put_entity_ledger
from vault_tool.pipeline import messages
from vault_tool.pipeline.link_targets import wanted_by
from vault_tool.pipeline.listings import Listings
from vault_tool.pipeline.promote import approved_statements
from vault_tool.pipeline.run import Entity, Run
from vault_tool.storage.ledger import entity_ledger_path
from vault_tool.storage.registers import source_page_id
from vault_tool.writing.golden import Golden, add_golden, golden_in

SEEDED_QUERIES = 10  # Every write runs the golden queries, so they must stay few.
_SECTIONS = {"decision": Phrase("Decisions", "决策"), "timeline": RELATIONS}


def is_new(run: Run, subject: Entity) -> bool:
    """An entity ledger without a page means that the owner deleted the page."""
    return not run.changes.with_id(subject.id) and not run.changes.exists(
        entity_ledger_path(run.vault_dir.layout, subject.id)
    )


def propose_new_page(run: Run, subject: Entity, names: dict[str, str], listings: Listings) -> set[str]:
    """Ask for the subject's page, and return the ids of the pages that were made."""
    if not subject.statements and not subject.projects:
        return set()
    family = [subject, *(child for child in subject.children if child.statements and is_new(run, child))]
    owned = [
        (m, ItemLine(s, "" if m is subject else m.title)) for m in family for s in _distinct(m.statements)
    ]
    entries = tuple(entry for _, entry in owned)
    summary = _summary(run, subject.title, _distinct(subject.statements))
    if family[1:]:
        children = messages.listed([child.title for child in family[1:]], run.lang, 2)
        summary = messages.WITH_PAGES.say(run.lang, summary=summary, names=children)
    item = Item(
        id="",
        kind=ItemKind.CREATE,
        slot=ItemKind.CREATE.slot(subject.id),
        verdict=Verdict.CREATE,
        zone=Zone.YELLOW,
        entity=subject.top.title,
        summary=summary,
        path=suggested_path(run.changes, subject.type, subject.title),
        entries=entries,
    )
    decision = run.ask(subject, item)
    if decision is None:
        return set()
    for member in family:
        numbered = [(number, entry) for number, (owner, entry) in enumerate(owned, 1) if owner is member]
        _create(run, member, numbered, decision, names, listings)
    return {member.id for member in family}


def _distinct(statements: list[Statement]) -> list[Statement]:
    first: dict[FactKey, Statement] = {}
    for statement in statements:
        first.setdefault(statement.key, statement)
    return list(first.values())


def _summary(run: Run, title: str, statements: list[Statement]) -> str:
    phrase = messages.NEW_PAGE_ONE if len(statements) == 1 else messages.NEW_PAGE
    summary = phrase.say(run.lang, title=title, count=len(statements))
    wanted = (wanted_by(statement.attribute, statement.value) for statement in statements)
    names = list(dict.fromkeys(w.name for w in wanted if w and w.type))
    return (
        messages.ALSO.say(run.lang, summary=summary, names=messages.listed(names, run.lang, 6))
        if names
        else summary
    )


def _create(
    run: Run,
    subject: Entity,
    entries: list[tuple[int, ItemLine]],
    decision: Decision,
    names: dict[str, str],
    listings: Listings,
) -> None:
    changes = run.changes
    parent = changes.with_id(subject.parent.id)[0] if subject.parent else None
    fields = {"parent": wikilink(parent.path, parent.title)} if parent else {}
    path = create_page(changes, subject.id, subject.type, subject.title, fields=fields)
    entity_page = EntityPage(changes, subject.id, path)
    entity_page.entity_ledger.parent = parent.wiki_id if parent else ""
    statements = approved_statements(entity_page, entries, decision)
    for statement in statements:
        entity_page.add(statement)
        run.arrived[subject.id].add(statement.key)
        if statement.attribute == "mentions" and statement.value in names:
            entity_page.entity_ledger.linked.add(names[statement.value])  # Its page may come later.
    run.landed.update(entry.statement for _, entry in entries)
    entity_page.save()
    put_entity_ledger(changes, subject.id, entity_page.entity_ledger)
    run.created.add(subject.id)
    run.did(Verdict.CREATE, Zone.YELLOW, subject.title, path, _summary(run, subject.title, statements))
    if parent:
        listings.add(parent.path, _SECTIONS[subject.type], path, subject.title)
    for project in subject.projects:
        for page in changes.with_id(source_page_id(project.root.partition("/")[0])):
            listings.add(page.path, messages.PROJECTS, path, subject.title)
    if subject.projects and run.seeds < SEEDED_QUERIES:
        run.seeds = len(golden_in(changes))
        if (
            run.seeds < SEEDED_QUERIES
            and len(changes.named(subject.title)) == 1
            and subject.title[0].isalnum()
        ):
            add_golden(changes, Golden(subject.title, subject.id))

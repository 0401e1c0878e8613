"""Bringing one subject's pages in line with its sources: scan, classify and promote, once."""

from typing import NamedTuple

from vault_tool.markdown.header import set_field
from vault_tool.model import memory
from vault_tool.model.facts import Statement
from vault_tool.model.report import Outcome
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pages.entity import EntityPage
from vault_tool.pages.facts import unparsed_warning
from vault_tool.pipeline import failures
from vault_tool.pipeline.classify import Action, SourceState, Step, classify
from vault_tool.pipeline.conflicts import raise_conflicts
from vault_tool.pipeline.listings import Listings
from vault_tool.pipeline.moves import follow_moves
from vault_tool.pipeline.new_pages import is_new, propose_new_page
from vault_tool.pipeline.projects import source_version
from vault_tool.pipeline.promote import Promotion
from vault_tool.pipeline.run import Entity, Run
from vault_tool.pipeline.scan import scan_subject
from vault_tool.storage.ledger import entity_ledger_path


class UpdatedPage(NamedTuple):
    """A page whose facts are in order, and whose links are still to be made."""

    subject: Entity
    entity_page: EntityPage
    mentions: list[Statement]
    new: bool


def update_entity(run: Run, subject: Entity, names: dict[str, str], listings: Listings) -> list[UpdatedPage]:
    scan_subject(run, subject, names)
    family = [subject, *subject.children]
    subject.files = {entity_ledger_path(run.vault_dir.layout, member.id) for member in family}
    if failures.is_held(run, subject):
        return []
    made: set[str] = set()
    kept = []
    for member in family:
        if is_new(run, member):
            made |= propose_new_page(run, member, names, listings)
        pages = run.changes.with_id(member.id)
        subject.files.update(page.path for page in pages)
        if pages and not memory.is_retired(pages[0].fields):
            kept += _keep_page(
                run, member, EntityPage(run.changes, member.id, pages[0].path), member.id in made
            )
        elif not is_new(run, member):  # The owner deleted or archived it.
            subject.ignored.append(Outcome(Verdict.IGNORE, Zone.NONE, member.title, "", member.title, False))
        if not kept:
            break
    if kept:
        kept[0].entity_page.entity_ledger.children.update(
            (k.subject.id, k.subject.source) for k in kept if k.subject.source
        )
    return kept


def _keep_page(run: Run, subject: Entity, entity_page: EntityPage, new: bool) -> list[UpdatedPage]:
    subject.title = run.changes.with_id(subject.id)[0].title
    subject.top.warnings += [
        unparsed_warning(entity_page.path, number) for number, _ in entity_page.fact_page.unparsed
    ]
    if why := failures.blocker(run, entity_page):
        failures.hold_page(
            run, subject, classify(entity_page, subject.statements, _sources(run, subject, entity_page)), why
        )
        return []
    follow_moves(run, subject, entity_page)
    promotion = Promotion(run, subject, entity_page, _sources(run, subject, entity_page))
    promotion.apply_archives()
    steps = classify(entity_page, subject.statements, promotion.sources)
    relations = [step for step in steps if _is_new_mention(step, entity_page)]
    promotion.promote([step for step in steps if step not in relations])
    disputed = raise_conflicts(run, subject, entity_page)
    if not new:  # A new page is one change, and a disputed value is told as a conflict.
        run.outcomes += [outcome for statement, outcome in promotion.said if statement.key not in disputed]
    else:
        for source in {
            written.source for written in entity_page.entity_ledger.written
        } & promotion.sources.keys():
            entity_page.entity_ledger.note_version(source, promotion.sources[source].version)
    return [
        UpdatedPage(
            subject, entity_page, [step.statement for step in relations if step.action is Action.ADD], new
        )
    ]


def _is_new_mention(step: Step, entity_page: EntityPage) -> bool:
    arriving = step.action in (Action.ADD, Action.CITE) and step.statement.key not in entity_page.live
    return arriving and step.statement.attribute == "mentions"


def _sources(run: Run, subject: Entity, entity_page: EntityPage) -> dict[str, SourceState]:
    files = {file.id: file for project in subject.top.projects for file in project.files}
    cited = {written.source for written in entity_page.entity_ledger.written} | {
        s.source for s in subject.statements
    }
    states = {}
    for source in cited - {""}:
        reading = run.reader.reading(files[source]) if source in files else None
        subject.top.cited.update([] if reading else [source])
        if run.is_gone(source):
            states[source] = SourceState("", "", False)
        elif (
            run.can_judge(source)
            and (text := run.reader.text(source)) is not None
            and not (reading and reading.error)
        ):
            states[source] = SourceState(source_version(text), text, bool(reading and reading.complete))
    return states


def save(run: Run, kept: UpdatedPage) -> bool:
    """Stage the page. True when it changed, so that it is looked at again."""
    subject, path = kept.subject, kept.entity_page.path
    before = run.changes.text(path)
    changed = kept.entity_page.save()
    if changed or kept.new:
        run.responsible[path] = subject.top.id
    if subject.projects and (kept.new or run.changes.text(path) != before):
        _note_activity(run, subject, path)
    return changed


def _note_activity(run: Run, subject: Entity, path: str) -> None:
    """Only when the page is being written anyway, so that a new commit alone changes nothing."""
    from vault_tool.sources.git_history import activity

    text, page = run.changes.text(path), run.changes.with_id(subject.id)[0]
    months = activity(subject.projects[0].path)
    for key, month, pick in zip(("first_activity", "last_activity"), months or (), (min, max), strict=False):
        text = set_field(text, key, pick(month, str(page.fields.get(key) or month)), path=path)
    folder = subject.projects[0].title
    if subject.moved and folder not in (page.title, *page.aliases):
        text = set_field(text, "aliases", [*page.aliases, folder], path=path)
    run.changes.put(path, text)

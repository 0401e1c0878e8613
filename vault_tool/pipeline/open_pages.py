"""Between scan and classify: find or create the pages of a scanned entity, and make them ready to compare."""

from collections.abc import Iterator
from typing import NamedTuple

from vault_tool.index.cache import NoteInfo
from vault_tool.index.facts import unparsed_warning
from vault_tool.model import memory
from vault_tool.model.facts import Statement
from vault_tool.model.items import ItemKind
from vault_tool.model.messages import msg
from vault_tool.model.payloads import ArchivePayload
from vault_tool.model.report import Outcome
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pages.details import damaged_details
from vault_tool.pages.entity import EntityPage
from vault_tool.pages.listings import Listings
from vault_tool.pipeline import failures
from vault_tool.pipeline.classify import SourceState, classify
from vault_tool.pipeline.documents.pages import note_days
from vault_tool.pipeline.moves import follow_moves
from vault_tool.pipeline.new_pages import is_new, propose_new_page
from vault_tool.pipeline.projects import source_version
from vault_tool.pipeline.run import Entity, Run
from vault_tool.pipeline.scan import Scanned
from vault_tool.storage.ledger import entity_ledger_path
from vault_tool.writing.checks import lost_header


class OpenPage(NamedTuple):
    """An entity's page, with all that `classify` compares it with."""

    entity: Entity
    entity_page: EntityPage
    statements: list[Statement]
    sources: dict[str, SourceState]
    new: bool  # It was created in this pass.


def open_pages(run: Run, scanned: Scanned, names: dict[str, str], listings: Listings) -> Iterator[OpenPage]:
    """Yield the entity's page and then its children's, asking for those that do not exist yet.

    A page that is held, deleted or archived is left out, and so are the children of such a page.
    """
    family, result = [scanned, *scanned.children], run.results.of(scanned.entity)
    result.files = {entity_ledger_path(run.vault_dir.layout, member.entity.id) for member in family}
    if failures.is_held(run, scanned):
        return
    created: set[str] = set()
    opened: list[OpenPage] = []
    for member in family:
        if is_new(run, member.entity):
            created |= propose_new_page(run, member, names, listings)
        if page := _open(run, member, new=member.entity.id in created):
            opened.append(page)
            yield page
        elif not opened:
            return
    records = ((page.entity.id, page.entity.source) for page in opened if page.entity.source)
    opened[0].entity_page.entity_ledger.children.update(records)


def _find(run: Run, entity: Entity) -> NoteInfo | None:
    """The entity's page, unless it has none yet or the owner deleted or archived it."""
    pages, result = run.changes.with_id(entity.id), run.results.of(entity)
    result.files.update(page.path for page in pages)
    if pages and not memory.is_retired(pages[0].fields):
        return pages[0]
    if not is_new(run, entity):
        result.ignored.append(Outcome(Verdict.IGNORE, Zone.NONE, entity.title, "", entity.title, False))
        folder = run.vault_dir.layout.folder_for(entity.type)
        for note in run.changes.named(entity.title):
            if not note.wiki_id and note.path.startswith(f"{folder}/"):
                result.files.add(note.path)
                if problem := lost_header(note.path, run.changes.read(note.path) or b""):
                    result.warnings.append(msg("{place}: {why}.", place=note.path, why=problem.message))
    return None


def _open(run: Run, scanned: Scanned, *, new: bool) -> OpenPage | None:
    """Read a page, follow its moved sources and apply archive answers. Hold it if it cannot be written."""
    entity = scanned.entity
    if not (found := _find(run, entity)):
        return None
    entity_page = EntityPage(run.changes, entity.id, found.path)
    entity_page.fact_page.doubtful = run.results.of(entity).doubtful
    entity.title, entity_page.labels = found.title, entity.labels
    run.results.of(entity).files.update(entity_page.paths)
    run.results.of(entity).warnings += [
        unparsed_warning(path, number) for path, page in entity_page.files() for number, _ in page.unparsed
    ]
    if why := failures.blocker(run, entity_page):
        steps = classify(entity_page, scanned.statements, _source_states(run, scanned, entity_page))
        failures.hold_page(run, entity, steps, why)
        run.results.of(entity).warnings += [why] * bool(damaged_details(run.changes, found))
        return None
    follow_moves(run, entity, entity_page, scanned.statements)
    sources = _source_states(run, scanned, entity_page)
    _apply_archive_answers(run, entity, entity_page, sources)
    note_days(run, entity, entity_page, scanned.statements)
    return OpenPage(entity, entity_page, scanned.statements, sources, new)


def _source_states(run: Run, scanned: Scanned, entity_page: EntityPage) -> dict[str, SourceState]:
    """The present state of each source that the page or the scan cites, where it can be judged."""
    entity = scanned.entity
    files = {file.id: file for project in entity.top.projects for file in project.files}
    cited = {written.source for written in entity_page.entity_ledger.written} | {
        s.source for s in scanned.statements
    }
    documents = entity.days.keys() & dict(entity.documents)  # Those that are about it, and so say it all.
    states = {}
    for source in cited - {""}:
        reading = run.sources.reader.reading(files[source]) if source in files else None
        run.results.of(entity).cited.update([] if reading or source in documents else [source])
        if run.sources.is_gone(source):
            states[source] = SourceState("", "", False)
        elif (
            run.sources.can_judge(source)
            and (text := run.sources.reader.text(source)) is not None
            and not (reading and reading.error)
        ):
            states[source] = SourceState(
                source_version(text),
                run.sources.reader.quotable(source) or text,
                source in documents or bool(reading and reading.complete),
            )
    return states


def _apply_archive_answers(
    run: Run, entity: Entity, entity_page: EntityPage, sources: dict[str, SourceState]
) -> None:
    """Retire or keep the stale facts that the owner has decided on.

    They are taken from the item's entries, since the clone that decides may still have the source.
    """
    for item in run.inbox.waiting_on.get(entity.top.id, []):
        decision = run.inbox.decisions.get(item.id)
        if (
            item.kind is not ItemKind.ARCHIVE
            or item.payload_as(ArchivePayload)["page"] != entity.id
            or not decision
        ):
            continue
        if item.id in run.inbox.decided:
            continue
        run.inbox.decided[item.id] = (item, decision)
        for number, entry in enumerate(item.entries, 1):
            fact = entity_page.live.get(entry.statement.key)
            if fact and decision.approves and number not in decision.corrections:
                entity_page.remove(fact.key, to_history=True)
                run.results.retired[entity.id].append(entry.statement)
            elif fact:
                entity_page.keep(fact)
        source = item.payload["source"]
        if source in sources:
            entity_page.entity_ledger.note_version(source, sources[source].version)
        verdict = Verdict.ARCHIVE if decision.approves else Verdict.IGNORE
        run.did(verdict, Zone.YELLOW, entity.title, entity_page.path, item.summary)

"""Bringing one subject's pages in line with its sources: scan, classify and promote, once."""

from typing import NamedTuple

from vault_tool.markdown.header import set_field
from vault_tool.model import memory
from vault_tool.model.facts import Statement
from vault_tool.model.report import Outcome
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pages.entity import Dossier
from vault_tool.pages.facts import unparsed_warning
from vault_tool.pipeline import failures
from vault_tool.pipeline.classify import Action, SourceState, Step, classify
from vault_tool.pipeline.conflicts import raise_conflicts
from vault_tool.pipeline.listings import Listings
from vault_tool.pipeline.moves import follow_moves
from vault_tool.pipeline.new_pages import admit_newcomer, is_new
from vault_tool.pipeline.projects import source_version
from vault_tool.pipeline.promote import Promotion
from vault_tool.pipeline.run import Run, Subject
from vault_tool.pipeline.scan import scan_subject
from vault_tool.storage.ledger import shard_path


class Kept(NamedTuple):
    """A page whose facts are in order, and whose links are still to be made."""

    subject: Subject
    dossier: Dossier
    mentions: list[Statement]
    new: bool


def keep_subject(run: Run, subject: Subject, names: dict[str, str], listings: Listings) -> list[Kept]:
    scan_subject(run, subject, names)
    family = [subject, *subject.children]
    subject.files = {shard_path(run.home.layout, member.id) for member in family}
    if failures.is_held(run, subject):
        return []
    made: set[str] = set()
    kept = []
    for member in family:
        if is_new(run, member):
            made |= admit_newcomer(run, member, names, listings)
        pages = run.changes.with_id(member.id)
        subject.files.update(page.path for page in pages)
        if pages and not memory.is_retired(pages[0].fields):
            kept += _keep_page(run, member, Dossier(run.changes, member.id, pages[0].path), member.id in made)
        elif not is_new(run, member):  # The owner deleted or archived it.
            subject.ignored.append(Outcome(Verdict.IGNORE, Zone.NONE, member.title, "", member.title, False))
        if not kept:
            break
    if kept:
        kept[0].dossier.shard.children.update(
            (k.subject.id, k.subject.source) for k in kept if k.subject.source
        )
    return kept


def _keep_page(run: Run, subject: Subject, dossier: Dossier, new: bool) -> list[Kept]:
    subject.title = run.changes.with_id(subject.id)[0].title
    subject.top.warnings += [unparsed_warning(dossier.path, number) for number, _ in dossier.sheet.unparsed]
    if why := failures.blocker(run, dossier):
        failures.hold_page(
            run, subject, classify(dossier, subject.statements, _sources(run, subject, dossier)), why
        )
        return []
    follow_moves(run, subject, dossier)
    promotion = Promotion(run, subject, dossier, _sources(run, subject, dossier))
    promotion.settle_archives()
    steps = classify(dossier, subject.statements, promotion.sources)
    relations = [step for step in steps if _is_new_mention(step, dossier)]
    promotion.promote([step for step in steps if step not in relations])
    disputed = raise_conflicts(run, subject, dossier)
    if not new:  # A new page is one change, and a disputed value is told as a conflict.
        run.outcomes += [outcome for statement, outcome in promotion.said if statement.key not in disputed]
    else:
        for source in {written.source for written in dossier.shard.written} & promotion.sources.keys():
            dossier.shard.note_version(source, promotion.sources[source].version)
    return [Kept(subject, dossier, [step.statement for step in relations if step.action is Action.ADD], new)]


def _is_new_mention(step: Step, dossier: Dossier) -> bool:
    arriving = step.action in (Action.ADD, Action.CITE) and step.statement.key not in dossier.live
    return arriving and step.statement.attribute == "mentions"


def _sources(run: Run, subject: Subject, dossier: Dossier) -> dict[str, SourceState]:
    files = {file.id: file for project in subject.top.projects for file in project.files}
    cited = {written.source for written in dossier.shard.written} | {s.source for s in subject.statements}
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


def save(run: Run, kept: Kept) -> bool:
    """Stage the page. True when it changed, so that it is looked at again."""
    subject, path = kept.subject, kept.dossier.path
    before = run.changes.text(path)
    changed = kept.dossier.save()
    if changed or kept.new:
        run.responsible[path] = subject.top.id
    if subject.projects and (kept.new or run.changes.text(path) != before):
        _note_activity(run, subject, path)
    return changed


def _note_activity(run: Run, subject: Subject, path: str) -> None:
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

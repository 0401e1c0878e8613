"""`wiki up`: scan, classify, promote, reindex, verify, report, and on a failure roll back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.model.errors import Problem, RolledBack
from vault_tool.model.items import Decision
from vault_tool.model.messages import msg
from vault_tool.model.report import Report
from vault_tool.model.terms import Channel, Route
from vault_tool.pages.project_links import update_project_links
from vault_tool.passages.store import PassageStore
from vault_tool.pipeline.citations import mark_stale_statements
from vault_tool.pipeline.claims import Claim
from vault_tool.pipeline.decisions import carry_out, read_decisions
from vault_tool.pipeline.documents.entities import add_document_entities
from vault_tool.pipeline.drafts import keep_drafts
from vault_tool.pipeline.duplicates import propose_merges
from vault_tool.pipeline.gone import ask_about_gone_projects
from vault_tool.pipeline.identify import identify_projects, note_seen_projects
from vault_tool.pipeline.memories import propose_evictions
from vault_tool.pipeline.projects import add_other_entities
from vault_tool.pipeline.report import rollback_report, stage_report, success_report
from vault_tool.pipeline.run import Run
from vault_tool.pipeline.scan_cache import ScanCache
from vault_tool.sources.office.entries import forget_absent_documents
from vault_tool.storage.layout import FAILURE
from vault_tool.storage.seen import save_seen
from vault_tool.storage.user_config import confirm_place
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.guards import IgnoredByGit
from vault_tool.writing.vault_format import is_current, raise_format
from vault_tool.writing.write import transaction

Progress = Callable[[str, int, int], None]  # The step, and how much of it is done.
# A new page can change what others mention, so passes repeat until one changes nothing.
MAX_PASSES = 6


def up(
    vault_dir: VaultDir,
    caller: Caller,
    *,
    yes: bool = False,
    dry_run: bool = False,
    claims: Sequence[Claim] = (),
    decisions: Mapping[str, Decision] | None = None,
    ticks: bool = True,
    progress: Progress = lambda step, done, total: None,
    extra_changes: Callable[[ChangeSet], None] = lambda changes: None,
) -> Report:
    """Bring the vault in line with its sources, as one verified commit.

    A run that fails a check is returned, with `rolled_back` set. `decisions` must come from the owner.
    Without `ticks`, what is ticked in the inbox file is left waiting.
    `extra_changes` adds to the ledger what must be committed with the claims or not at all.
    """
    try:
        with transaction(vault_dir, caller, Channel.MAINTENANCE, progress=partial(progress, "reindex")) as tx:
            extra_changes(tx.changes)
            progress("scan", 0, 0)
            run = Run(tx.changes, yes=yes)
            every_page = caller.chosen_channel() is not Channel.TASK
            _upgrade(run, pages=every_page)
            read_decisions(run, decisions or {}, ticks=ticks)
            _apply_decisions_and_claims(run, claims)
            scan_cache = ScanCache(run)
            entities, passes = scan_cache.changed_entities(), 0
            while entities and passes < MAX_PASSES:
                # Imported here because a run with no change needs none of them.
                from vault_tool.pipeline.batch import Batch
                from vault_tool.pipeline.classify import classify
                from vault_tool.pipeline.open_pages import open_pages
                from vault_tool.pipeline.promote import promote
                from vault_tool.pipeline.scan import scan

                batch = Batch(run, entities)
                for done, entity in enumerate(entities):
                    progress("classify", done, len(entities))
                    scanned = scan(run, entity, batch.names)  # 1. Scan.
                    for page in open_pages(run, scanned, batch.names, batch.listings):
                        steps = classify(page.entity_page, page.statements, page.sources)  # 2. Classify.
                        batch.pages.append(promote(run, page, steps))  # 3. Promote.
                entities, passes = batch.link_and_save(), passes + 1
            if every_page:
                update_project_links(tx.changes)
            _record_scans(run, scan_cache)
            _maintain(run)
            progress("report", 0, 0)
            staged = stage_report(run, scan_cache)  # 6. Report, staged first so that it is in the commit.
            progress("verify", 0, 0)
            _credit_live_approval(tx.changes, caller)
            receipt = tx.commit(dry_run=dry_run)  # 4. Reindex, and 5. verify.
    except RolledBack as failure:  # 7. Rollback: the transaction has put every file back.
        _record_failure(run, failure.problems)
        return rollback_report(run, scan_cache, staged, failure)
    except IgnoredByGit as refusal:
        _record_failure(run, [Problem("git", path, msg("git ignores the page")) for path in refusal.paths])
        raise
    if not dry_run:
        scan_cache.save()
        run.sources.documents.save()
        forget_absent_documents(vault_dir)
        with PassageStore(vault_dir) as passages:
            roots = {project.root: project.title for project in run.sources.survey.projects}
            unread = passages.refresh_all(roots, partial(progress, "passages"))
        receipt = replace(receipt, warnings=(*receipt.warnings, *_remember_sources(run), *unread))
        (vault_dir.root / FAILURE).unlink(missing_ok=True)
    return success_report(run, scan_cache, staged, receipt, dry_run=dry_run)


def _upgrade(run: Run, *, pages: bool) -> None:
    """Bring a vault of an earlier format up to this one."""
    if not is_current(run.changes):
        from vault_tool.pipeline.upgrade import upgrade_pages

        raise_format(run.changes)
        if pages:
            upgrade_pages(run)


def _apply_decisions_and_claims(run: Run, claims: Sequence[Claim]) -> None:
    """Carry out the owner's answers, find the entities, and check the agent's claims about them."""
    carry_out(run, claims=False)
    identify_projects(run)
    add_document_entities(run)
    add_other_entities(run)
    carry_out(run, claims=True)
    if claims:
        from vault_tool.pipeline.conditions import check_claim  # Most runs have no claims.

        for claim in claims:
            check_claim(run, claim)


def _record_scans(run: Run, scan_cache: ScanCache) -> None:
    """Update the inbox items and the cached state of each entity that was scanned."""
    if run.results.by_entity:
        from vault_tool.pipeline.entity_items import update_items  # An idle run does not need it.

        for entity in (run.entities[wiki_id] for wiki_id in run.results.by_entity):
            scan_cache.note(entity, update_items(run, entity))
        scan_cache.note_context()


def _maintain(run: Run) -> None:
    """Close the answered items, then look for duplicates, gone projects and whatever is out of date."""
    queue.settle(run.changes, *run.inbox.decided.values())
    note_seen_projects(run)
    propose_merges(run)
    ask_about_gone_projects(run)
    keep_drafts(run)
    mark_stale_statements(run)
    propose_evictions(run)


def _remember_sources(run: Run) -> list[str]:
    """Save what this machine has seen. Returns a warning if the user's configuration is read-only."""
    try:
        confirm_place(run.vault_dir.root)
        save_seen(run.vault_dir.root, run.sources.seen)
    except OSError as error:
        return [
            msg(
                "{filename} cannot be written, so projects that go will count as offline.",
                filename=error.filename,
            )
        ]
    return []


def _credit_live_approval(changes: ChangeSet, caller: Caller) -> None:
    """Record the caller's route in place of `--yes` where the owner was asked and passed no flag."""
    if caller.route.live and Route.YES in changes.routes:
        changes.routes = (changes.routes - {Route.YES}) | {caller.route}


def _record_failure(run: Run, problems: Sequence[Problem]) -> None:
    from vault_tool.pipeline.failures import record_failure  # A run with no change does not need it.

    record_failure(run, problems)

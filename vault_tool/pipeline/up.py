"""`wiki up`. Steps 1 to 3 fill a change set; the write path reindexes, verifies, commits or rolls back."""

from collections.abc import Callable, Mapping, Sequence

from vault_tool.changes import ChangeSet
from vault_tool.inbox import queue
from vault_tool.model.errors import Problem, RolledBack
from vault_tool.model.items import Decision, Item
from vault_tool.model.report import Outcome, Report
from vault_tool.model.terms import Channel, Route
from vault_tool.pipeline import report
from vault_tool.pipeline.claims import Claim
from vault_tool.pipeline.decisions import carry_out, read_decisions
from vault_tool.pipeline.drafts import keep_drafts
from vault_tool.pipeline.duplicates import propose_merges
from vault_tool.pipeline.memories import propose_evictions
from vault_tool.pipeline.projects import add_other_subjects, entity_names, identify_projects
from vault_tool.pipeline.run import Entity, Run
from vault_tool.pipeline.scan_cache import ScanCache, context_of
from vault_tool.privacy.secrets import redact
from vault_tool.storage.files import replace_file
from vault_tool.storage.layout import FAILURE, FAILURE_REPORT
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.writing.approval import Caller
from vault_tool.writing.guards import IgnoredByGit
from vault_tool.writing.index_pages import update_indexes
from vault_tool.writing.write import write

Progress = Callable[[str, int, int], None]  # The step, and how much of it is done.


def up(
    vault_dir: VaultDir,
    caller: Caller,
    *,
    yes: bool = False,
    dry_run: bool = False,
    claims: Sequence[Claim] = (),
    decisions: Mapping[str, Decision] | None = None,
    progress: Progress = lambda step, done, total: None,
    extra_changes: Callable[[ChangeSet], None] = lambda changes: None,
) -> Report:
    """A run that fails a check is returned, with `rolled_back` set. `decisions` must come from the owner.

    `extra_changes` adds to the ledger what must land with the claims or not at all.
    """
    plan = _Plan(yes, claims, decisions or {}, progress)

    def whole(changes: ChangeSet) -> None:
        extra_changes(changes)
        plan(changes)
        if caller.route.live and Route.YES in changes.routes:  # The owner was asked; no flag was passed.
            changes.routes = (changes.routes - {Route.YES}) | {caller.route}

    try:
        receipt = write(
            vault_dir,
            caller,
            whole,
            default_channel=Channel.MAINTENANCE,
            dry_run=dry_run,
            progress=plan.indexing,
        )
    except RolledBack as failure:
        return plan.failed(failure.problems, failure.hint)
    except IgnoredByGit as refusal:
        plan.failed([Problem("git", path, "git ignores the page") for path in refusal.paths], "")
        raise
    if not dry_run:
        plan.watch.save(plan.context)
        (vault_dir.root / FAILURE).unlink(missing_ok=True)
    return plan.result(receipt.commit, receipt.warnings, dry_run=dry_run)


class _Plan:
    run: Run
    watch: ScanCache
    context: str

    def __init__(
        self, yes: bool, claims: Sequence[Claim], decisions: Mapping[str, Decision], progress: Progress
    ) -> None:
        self._yes, self._claims, self._decisions, self._progress = yes, claims, decisions, progress
        self._items: list[Item] = []
        self._report: str | None = None

    def indexing(self, done: int, total: int) -> None:
        self._progress("reindex", done, total)

    def __call__(self, changes: ChangeSet) -> None:
        self._progress("scan", 0, 0)
        run = self.run = Run(changes, yes=self._yes)
        self._scan(run)
        self._classify_and_promote(run)
        self._progress("report", 0, 0)
        self._items = queue.waiting(changes)
        queue.update_inbox(changes, always=True)
        update_indexes(changes, always=True)
        self._write_report(run)
        self._progress("verify", 0, 0)

    def _scan(self, run: Run) -> None:
        read_decisions(run, self._decisions)
        carry_out(run, claims=False)
        identify_projects(run)
        add_other_subjects(run)
        carry_out(run, claims=True)
        if self._claims:
            from vault_tool.pipeline.conditions import check_claim

            for claim in self._claims:
                check_claim(run, claim)

    def _classify_and_promote(self, run: Run) -> None:
        self.context = context_of(run, entity_names(run))
        self.watch = ScanCache(run, self.context)
        if changed := [subject for subject in run.subjects.values() if self._needs_a_look(subject)]:
            from vault_tool.pipeline.passes import update_entities  # A run with no change needs none of it.

            update_entities(
                run, changed, self.watch, lambda done, total: self._progress("classify", done, total)
            )
            self.context = context_of(run, entity_names(run))
        queue.settle(run.changes, *run.decided.values())
        propose_merges(run)
        keep_drafts(run)
        propose_evictions(run)

    def _needs_a_look(self, subject: Entity) -> bool:
        run, items = self.run, self.run.waiting_on.get(subject.id, [])
        answered = any(item.id in run.decisions or (run.yes and item.confirmable) for item in items)
        has_new_claims = subject.id in run.has_new_claims or subject.id in run.failures
        return answered or has_new_claims or not self.watch.is_unchanged(subject)

    def _warnings(self) -> list[str]:
        seen = (self.watch.seen.get(wiki_id, {}) for wiki_id in self.run.subjects)
        found = [
            *self.run.survey.warnings,
            *(warning for subject in seen for warning in subject.get("warnings", [])),
        ]
        return [redact(warning, self.run.allowed) for warning in found]

    def _write_report(self, run: Run) -> None:
        changes = run.changes
        if not changes.edits():
            return
        new = [_waiting(item) for item in self._items if item.id not in run.waiting]
        done = [outcome for outcome in run.outcomes if outcome.applied]
        remarks = [
            f"{item.entity}: {decision.remark}" for item, decision in run.decided.values() if decision.remark
        ]
        self._report = f"{changes.layout.reports}/{changes.run}.md"
        text = report.render_report(changes.run, run.lang, [*done, *new], remarks, self._warnings())
        changes.put(self._report, text)
        changes.summary = report.commit_subject(done)

    def result(
        self,
        commit: str | None,
        warnings: Sequence[str],
        *,
        dry_run: bool = False,
        problems: Sequence[Problem] = (),
    ) -> Report:
        run = self.run
        outcomes = [*run.outcomes, *map(_waiting, self._items)]
        ignored = run.survey.ignored + sum(
            self.watch.seen.get(wiki_id, {}).get("ignored", 0) for wiki_id in run.subjects
        )
        return Report(
            verdicts=report.count_verdicts(outcomes, ignored),
            inbox=len(run.waiting if problems else self._items),
            commit=commit,
            rolled_back=bool(problems),
            run=run.changes.run,
            dry_run=dry_run,
            projects=len(run.survey.projects),
            changes=() if problems else tuple(outcomes),
            problems=tuple(problems),
            offline=run.offline(),
            report=FAILURE_REPORT if problems else None if dry_run else self._report,
            warnings=tuple(dict.fromkeys([*self._warnings(), *filter(None, warnings)])),
        )

    def failed(self, problems: Sequence[Problem], hint: str) -> Report:
        from vault_tool.pipeline.failures import remember_failure

        run = self.run
        text = report.render_failure(run.changes.run, run.lang, problems, remember_failure(run, problems))
        replace_file(run.vault_dir.root / FAILURE_REPORT, redact(text, run.allowed).encode())
        return self.result(None, [hint], problems=problems)


def _waiting(item: Item) -> Outcome:
    return Outcome(item.verdict, item.zone, item.entity, item.path, item.summary, False, item.failed)

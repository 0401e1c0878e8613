"""Step 6, report: the file that goes into the run's commit, and the result that the caller gets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from vault_tool.inbox import queue
from vault_tool.inbox.reasons import why_failed
from vault_tool.inbox.render import VERDICTS
from vault_tool.index.sync_copies import copy_warnings
from vault_tool.markdown.escape import inert
from vault_tool.model import memory, news
from vault_tool.model.errors import Problem, RolledBack
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import Item
from vault_tool.model.messages import msg
from vault_tool.model.news import KINDS, Change
from vault_tool.model.report import DocumentGroup, Outcome, Report
from vault_tool.model.terms import Verdict
from vault_tool.pipeline.decisions import decision_results
from vault_tool.pipeline.documents.summary import document_groups, unreadable_warnings
from vault_tool.pipeline.run import Run
from vault_tool.pipeline.scan_cache import ScanCache
from vault_tool.privacy.secrets import redact
from vault_tool.storage.layout import FAILURE_REPORT
from vault_tool.storage.settings import FORMAT
from vault_tool.writing.index_pages import update_indexes
from vault_tool.writing.vault_format import UPGRADES_TRAILER
from vault_tool.writing.write import Receipt

_TITLE = Phrase("# Run {run}", "# 运行 {run}")
MOST_HIGHLIGHTS = 20
_HIGHLIGHTS = Phrase("What matters", "要点")
_MORE = Phrase("and {count} more: see `wiki changes`", "另有 {count} 项，见 `wiki changes`")
_CHANGED = Phrase("Changed", "已改动")
_WAITING = Phrase("New in the inbox", "收件箱新增")
_REMARKS = Phrase("Your remarks", "你的备注")
_DOCUMENTS = Phrase("Documents", "文档")
_WARNINGS = Phrase("Warnings", "警告")
_FAILED = Phrase("Rolled back", "已回滚")
_HELD = Phrase("Held in the inbox by the next run", "下次运行将暂缓")
_NO_PAGES = Phrase("Only the indexes, the inbox or the ledger changed.", "只有索引、收件箱或台账有改动。")


class StagedReport(NamedTuple):
    path: str | None  # None when the run changed nothing.
    waiting: list[Item]  # The inbox after the run.
    highlights: tuple[Change, ...] = ()


def stage_report(run: Run, scan_cache: ScanCache) -> StagedReport:
    """Stage the inbox file and the index pages and, if anything changed, the report and commit subject."""
    changes = run.changes
    waiting = queue.waiting(changes)
    queue.update_inbox(changes, always=True)
    update_indexes(changes, always=True)
    if not changes.edits():
        return StagedReport(None, waiting)
    new = [_as_outcome(item) for item in waiting if item.id not in run.inbox.waiting]
    done = [outcome for outcome in run.results.outcomes if outcome.applied]
    remarks = [f"{item.entity}: {said.remark}" for item, said in run.inbox.decided.values() if said.remark]
    path = f"{changes.layout.reports}/{changes.run}.md"
    warnings, documents = _warnings(run, scan_cache), document_groups(run, run.lang)
    highlights = _highlights(run)
    text = render_report(changes.run, run.lang, [*done, *new], remarks, warnings, documents, highlights)
    changes.put(path, text)
    changes.summary = commit_subject(done)
    if UPGRADES_TRAILER in changes.trailers:
        changes.summary = f"Upgrade the vault to format {FORMAT}" + f". {changes.summary}" * bool(done)
    return StagedReport(path, waiting, highlights)


def _highlights(run: Run) -> tuple[Change, ...]:
    """What the run did that matters most: major upgrades, releases, and projects that came or went."""
    from vault_tool.pages.news import NewsReader  # A run with no change has no report.

    changes = run.changes
    found = NewsReader(changes, changes.edits(), changes.today).read({})
    return tuple(news.in_order(change for change in found if change.kind in news.LEADING))


def success_report(
    run: Run, scan_cache: ScanCache, staged: StagedReport, receipt: Receipt[None], *, dry_run: bool
) -> Report:
    """The result of a run that passed its checks."""
    report = _report(run, scan_cache, staged, receipt.warnings)
    decisions = decision_results(run, staged.waiting)
    undone = [
        msg("Item {id} ({entity}) could not be carried out: {why}", id=d.item, entity=d.entity, why=d.why)
        for d in decisions
        if not d.done
    ]
    return replace(
        report,
        commit=receipt.commit,
        dry_run=dry_run,
        report=None if dry_run else staged.path,
        warnings=(*undone, *report.warnings),
        decisions=decisions,
    )


def rollback_report(run: Run, scan_cache: ScanCache, staged: StagedReport, failure: RolledBack) -> Report:
    """The result of a run that was taken back: no changes, and the inbox as it was."""
    return replace(
        _report(run, scan_cache, staged, [failure.hint]),
        inbox=len(run.inbox.waiting),
        rolled_back=True,
        changes=(),
        highlights=(),
        problems=tuple(failure.problems),
        report=FAILURE_REPORT,
    )


def _report(run: Run, scan_cache: ScanCache, staged: StagedReport, warnings: Sequence[str]) -> Report:
    outcomes = [*run.results.outcomes, *map(_as_outcome, staged.waiting)]
    return Report(
        verdicts=count_verdicts(outcomes, run.sources.survey.ignored + scan_cache.ignored()),
        inbox=len(staged.waiting),
        commit=None,
        rolled_back=False,
        run=run.changes.run,
        dry_run=False,
        projects=len(run.sources.survey.projects),
        changes=tuple(outcomes),
        problems=(),
        offline=_offline(run),
        report=None,
        warnings=tuple(dict.fromkeys([*_warnings(run, scan_cache), *filter(None, warnings)])),
        documents=document_groups(run),
        highlights=staged.highlights,
    )


def _offline(run: Run) -> tuple[str, ...]:
    """What is offline, without the projects that the owner has archived."""
    gone = ((root, run.changes.with_id(wiki_id)) for wiki_id, root in run.sources.presence.gone().items())
    archived = {root for root, pages in gone if pages and memory.is_retired(pages[0].fields)}
    return tuple(name for name in run.sources.offline() if name not in archived)


def _warnings(run: Run, scan_cache: ScanCache) -> list[str]:
    copies = copy_warnings(run.vault_dir, run.changes.entries(pages_only=True))
    found = (*run.sources.survey.warnings, *unreadable_warnings(run), *scan_cache.warnings(), *copies)
    return [redact(text, run.allowed) for text in (*found, *run.results.stale)]


def _as_outcome(item: Item) -> Outcome:
    reasons = tuple(why_failed(item, condition).message() for condition in item.failed)
    return Outcome(item.verdict, item.zone, item.entity, item.path, item.summary, False, item.failed, reasons)


def count_verdicts(outcomes: Iterable[Outcome], ignored: int) -> dict[str, int]:
    counts = Counter(outcome.verdict for outcome in outcomes) + Counter({Verdict.IGNORE: ignored})
    return {str(verdict): counts[verdict] for verdict in Verdict}


def commit_subject(outcomes: Sequence[Outcome]) -> str:
    done = Counter(outcome.verdict for outcome in outcomes if outcome.applied)
    counts = ", ".join(f"{done[verdict]} {verdict}" for verdict in Verdict if done[verdict])
    return f"Update the vault: {counts}" if counts else "Update the inbox and the indexes"


def render_report(
    run: str,
    lang: str,
    outcomes: Sequence[Outcome],
    remarks: Sequence[str],
    warnings: Sequence[str],
    documents: Sequence[DocumentGroup] = (),
    highlights: Sequence[Change] = (),
) -> str:
    """The report as Markdown. It names pages without linking them, so that a rename cannot break it."""
    done = [outcome for outcome in outcomes if outcome.applied]
    waiting = [outcome for outcome in outcomes if not outcome.applied]
    leading = [
        f"- **{inert(c.entity)}** · {KINDS[c.kind].say(lang)} · {inert(c.summary)}" for c in highlights
    ]
    if (rest := len(leading) - MOST_HIGHLIGHTS) > 0:
        leading[MOST_HIGHLIGHTS:] = [f"- {_MORE.say(lang, count=rest)}"]
    sections = {
        _HIGHLIGHTS: leading,
        _CHANGED: _by_entity(done, lang),
        _WAITING: _by_entity(waiting, lang),
        _REMARKS: _bullets(remarks),
        _DOCUMENTS: _bullets(
            f"{g.meaning} ({g.count}): {', '.join(g.files)}{' …' * (g.count > len(g.files))}"
            for g in documents
        ),
        _WARNINGS: _bullets(dict.fromkeys(warnings)),
    }
    return _document(run, lang, sections)


def render_failure(run: str, lang: str, problems: Sequence[Problem], blamed: Sequence[str]) -> str:
    return _document(run, lang, {_FAILED: _bullets(map(str, problems)), _HELD: _bullets(blamed)})


def _document(run: str, lang: str, sections: dict[Phrase, list[str]]) -> str:
    parts = [f"## {title.say(lang)}\n\n" + "\n".join(lines) for title, lines in sections.items() if lines]
    return "\n\n".join([_TITLE.say(lang, run=run), *(parts or [_NO_PAGES.say(lang)])]) + "\n"


def _bullets(lines: Iterable[str]) -> list[str]:
    return [f"- {inert(line)}" for line in lines]


def _by_entity(outcomes: list[Outcome], lang: str) -> list[str]:
    lines = []
    for entity, group in groupby(
        sorted(outcomes, key=lambda o: (o.entity.casefold(), o.entity)), lambda o: o.entity
    ):
        lines += [
            f"- **{inert(entity)}**",
            *(f"  - {VERDICTS[o.verdict].say(lang)} · {inert(o.summary)}" for o in group),
        ]
    return lines

"""Step 6: the report of a run, kept in the same commit."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from vault_tool.inbox.render import VERDICTS
from vault_tool.markdown.escape import inert
from vault_tool.model.errors import Problem
from vault_tool.model.i18n import Phrase
from vault_tool.model.report import Outcome
from vault_tool.model.terms import Verdict

_TITLE = Phrase("# Run {run}", "# 运行 {run}")
_CHANGED = Phrase("Changed", "已改动")
_WAITING = Phrase("New in the inbox", "收件箱新增")
_REMARKS = Phrase("Your remarks", "你的备注")
_WARNINGS = Phrase("Warnings", "警告")
_FAILED = Phrase("Rolled back", "已回滚")
_HELD = Phrase("Held in the inbox by the next run", "下次运行将暂缓")
_BOOKS = Phrase("Only the indexes, the inbox or the ledger changed.", "只有索引、收件箱或台账有改动。")


def count_verdicts(outcomes: Iterable[Outcome], ignored: int) -> dict[str, int]:
    counts = Counter(outcome.verdict for outcome in outcomes) + Counter({Verdict.IGNORE: ignored})
    return {str(verdict): counts[verdict] for verdict in Verdict}


def commit_subject(outcomes: Sequence[Outcome]) -> str:
    done = Counter(outcome.verdict for outcome in outcomes if outcome.applied)
    counts = ", ".join(f"{done[verdict]} {verdict}" for verdict in Verdict if done[verdict])
    return f"Update the vault: {counts}" if counts else "Update the inbox and the indexes"


def render_report(
    run: str, lang: str, outcomes: Sequence[Outcome], remarks: Sequence[str], warnings: Sequence[str]
) -> str:
    """Pages are named, not linked: a report must not break when a page is renamed."""
    done = [outcome for outcome in outcomes if outcome.applied]
    waiting = [outcome for outcome in outcomes if not outcome.applied]
    sections = {
        _CHANGED: _by_entity(done, lang),
        _WAITING: _by_entity(waiting, lang),
        _REMARKS: _bullets(remarks),
        _WARNINGS: _bullets(warnings),
    }
    return _document(run, lang, sections)


def render_failure(run: str, lang: str, problems: Sequence[Problem], blamed: Sequence[str]) -> str:
    return _document(run, lang, {_FAILED: _bullets(map(str, problems)), _HELD: _bullets(blamed)})


def _document(run: str, lang: str, sections: dict[Phrase, list[str]]) -> str:
    parts = [f"## {title.say(lang)}\n\n" + "\n".join(lines) for title, lines in sections.items() if lines]
    return "\n\n".join([_TITLE.say(lang, run=run), *(parts or [_BOOKS.say(lang)])]) + "\n"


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

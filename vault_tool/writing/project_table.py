"""The index of projects, as a table."""

from functools import partial

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import NoteInfo
from vault_tool.markdown.escape import inert
from vault_tool.markdown.links import wikilink
from vault_tool.model.i18n import Phrase
from vault_tool.model.terms import DETAILS, Mark, details_id
from vault_tool.storage.memo import Memo

_HEADINGS = Phrase(
    "| Project | What it is | Stack | Version | Last activity |", "| 项目 | 简介 | 技术栈 | 版本 | 最近活动 |"
)
_BAR = "\\|"
_MOST_TECHNOLOGIES = 5
_FIRST_VERSIONS = ("0.0.1", "0.1.0", "1.0.0")
_STACK = ("language", "framework", "database", "runtime", "stack")


def project_table(changes: ChangeSet, pages: list[tuple[NoteInfo, str]], memo: Memo) -> list[str]:
    """The lines of a table with a row for each page, which comes with its summary."""
    lines = [_HEADINGS.say(changes.lang), "| --- | --- | --- | --- | --- |"]
    details = {p.wiki_id: [p] for p in changes.entries(under=f"{changes.layout.facts}/{DETAILS}")}
    for page, summary in pages:
        files = [page, *details.get(details_id(page.wiki_id), [])]
        key = "".join(file.version for file in files)
        stack, version = memo.get(key, partial(_stack_and_version, changes, files))
        texts = (summary, stack, version, str(page.fields.get("last_activity") or ""))
        cells = [wikilink(page.path, page.title), *(inert(text) for text in texts)]
        lines.append(f"| {' | '.join(cell.replace(_BAR, '|').replace('|', _BAR) for cell in cells)} |")
    return lines


def _stack_and_version(changes: ChangeSet, files: list[NoteInfo]) -> list[str]:
    from vault_tool.markdown.fact_page import FactPage  # A run with no change reads no page.
    from vault_tool.model.stack import MOST_OWN_DATABASES, stack_of
    from vault_tool.privacy.secrets import redact

    texts = (redact((changes.read(f.path) or b"").decode(errors="replace"), changes.allowed) for f in files)
    facts, *details = (list(FactPage(text).values()) for text in texts)
    for minor in details:
        databases = {fact.key.value for fact in minor if fact.key.attribute == "database"}
        is_a_list = len(databases) > MOST_OWN_DATABASES
        # A version is there because it lags or stands in for another, unless it is a young project's.
        minor = [fact for fact in minor if fact.key.attribute != "version" or fact.value in _FIRST_VERSIONS]
        facts += [fact for fact in minor if not (is_a_list and fact.key.attribute == "database")]
    facts = [fact for fact in facts if not {Mark.STALE, Mark.DISPUTED} & set(fact.marks)]
    stack = stack_of(((fact.line.attribute, fact.value) for fact in facts), _STACK)
    version = next((fact.value for fact in facts if fact.key[:2] == ("", "version")), "")
    return [", ".join(stack[:_MOST_TECHNOLOGIES]), version]

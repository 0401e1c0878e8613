"""Renders an item as Markdown for the inbox file, or as a diff."""

import re
from collections.abc import Collection, Mapping

from vault_tool.inbox.reasons import why_failed
from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_syntax import citation
from vault_tool.model.attributes import label
from vault_tool.model.i18n import Phrase
from vault_tool.model.items import APPROVE, REJECT, Item, ItemKind, ItemLine
from vault_tool.model.terms import Verdict

PREFACE = Phrase(
    "# Inbox\n\nTick one box in an item, then run `wiki up`. Before you approve, you can correct a numbered\n"
    "value or strike it out with `~~`, and tick “leave out” for a page that you do not want.\n"
    "Any line that you add to an item is kept as your remark.\n",
    "# 收件箱\n\n在条目中勾选一项，然后运行 `wiki up`。批准之前，可以修改带编号的值，或用 `~~` 把它划掉。\n"
    "不想要的附带页面，请勾选“不建此页”。你在条目中添加的文字会作为备注保留。\n",
)
EMPTY = Phrase("Nothing is waiting.", "没有待处理的条目。")
VERDICTS = {
    Verdict.CREATE: Phrase("create", "新建"),
    Verdict.UPDATE: Phrase("update", "更新"),
    Verdict.LINK: Phrase("link", "关联"),
    Verdict.MERGE: Phrase("merge", "合并"),
    Verdict.ARCHIVE: Phrase("archive", "归档"),
    Verdict.IGNORE: Phrase("ignore", "忽略"),
    Verdict.CONFLICT: Phrase("conflict", "冲突"),
}
_CAPTIONS = {APPROVE: Phrase("", "批准"), REJECT: Phrase("", "拒绝")}
_PAGE = Phrase("Page: {path}", "页面：{path}")
_FAILED = Phrase("Failed `{name}`: {why}.", "未通过 `{name}`：{why}。")
_RED = Phrase(
    "This needs your live approval: `wiki self approve`.", "此项需要你当面确认：`wiki self approve`。"
)
_OWN = Phrase("no source", "无来源")
COMES, GOES = Phrase("Comes", "加入"), Phrase("Goes", "移除")
LEAVE_OUT = Phrase("leave out: {title}", "不建此页：{title}")
_DETAILS = Phrase("[!note]- Details", "[!note]- 详情")  # A callout that Obsidian shows folded.
EVIDENCE_DASH = " — "
_MOST_UNFOLDED_LINES = 5


def is_folded(item: Item) -> bool:
    """Whether an item's details are long enough to fold. A conflict's sides are its question, and stay."""
    lines = len(item.brings) + len(item.entries) + len(item.diff.splitlines())
    return lines > _MOST_UNFOLDED_LINES and item.kind is not ItemKind.CONFLICT


def entry_opening(entry: ItemLine, lang: str) -> str:
    """Return the text before a numbered line's value: its attribute and component."""
    statement = entry.statement
    where = f" ({inert(statement.component)})" if statement.component else ""
    return f"{label(statement.attribute, lang)}{where}: "


def entry_closing(entry: ItemLine, lang: str) -> str:
    """Return the text after a numbered line's value: its citation."""
    evidence = entry.statement.evidence
    return EVIDENCE_DASH + (citation(evidence) if evidence else _OWN.say(lang))


def render_item(
    item: Item,
    lang: str,
    ticked: Collection[str] = (),
    corrections: Mapping[int, str] | None = None,
    left_out: Collection[str] = (),
) -> list[str]:
    """Render an item as lines of Markdown: heading, boxes and notes, then its details, folded if long."""
    lines = [f"### {item.id} · {VERDICTS[item.verdict].say(lang)} · {inert(item.summary)}", ""]
    for choice, caption in item.choices.items():
        caption = caption or (_CAPTIONS[choice].say(lang) if choice in _CAPTIONS else "")
        lines.append(_box(f"{choice}{': ' if caption else ''}{inert(caption)}", choice in ticked))
    notes = [_PAGE.say(lang, path=inert(item.path))] if item.path else []
    notes += [_FAILED.say(lang, name=name, why=why_failed(item, name).say(lang)) for name in item.failed]
    notes += [_RED.say(lang)] if item.needs_live_approval() else []
    for note in notes:
        lines += ["", note]
    details = _details(item, lang, corrections or {}, left_out)
    if is_folded(item):
        details = ["", *(f"> {line}" if line else ">" for line in [_DETAILS.say(lang), *details])]
    return [*lines, *details]


def _box(text: str, ticked: bool) -> str:
    return f"- [{'x' if ticked else ' '}] {text}"


def _details(item: Item, lang: str, corrections: Mapping[int, str], left_out: Collection[str]) -> list[str]:
    """Render the pages that come along, the numbered lines and the diff."""
    lines = [""] if item.brings else []
    lines += [_box(LEAVE_OUT.say(lang, title=inert(title)), title in left_out) for title in item.brings]
    group = None
    for number, entry in enumerate(item.entries, 1):
        if entry.group != group:
            group = entry.group
            lines += ["", f"**{inert(group)}**", ""] if group else [""]
        value = inert(corrections.get(number) or entry.statement.value)
        value = f"~~{value}~~" if corrections.get(number) == "" else value
        lines.append(f"{number}. {entry_opening(entry, lang)}{value}{entry_closing(entry, lang)}")
    if item.diff:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", item.diff))])
        lines += ["", f"{fence}diff", *(_defused(line) for line in item.diff.splitlines()), fence]
    return lines


def as_diff(item: Item) -> str:
    """Render what approving would change as a diff, for a terminal or a browser."""
    lines, group = [], ""
    for entry in item.entries:
        statement, evidence = entry.statement, entry.statement.evidence
        lines += [f"@@ {entry.group} @@"] if entry.group != group else []
        group = entry.group
        sign = "-" if item.verdict is Verdict.ARCHIVE or group in GOES else "+"
        where = f" ({statement.component})" if statement.component else ""
        lines.append(f"{sign} {statement.attribute}{where}: {statement.value}")
        lines += [f"    {evidence.where}  {' '.join(evidence.quote.split())}"] if evidence else []
    return "\n".join(filter(None, [*lines, item.diff]))


def _defused(line: str) -> str:
    """Break up Templater commands and check boxes with a zero-width space."""
    # Templater runs its commands even in code blocks, and a diff line must not pass for a ticked box.
    return re.sub(r"(?<=<)(?=%)|(?<=\[)(?=[ xX]\])", "\u200b", line)

"""What the inbox and the reports say."""

from vault_tool.model.attributes import label
from vault_tool.model.facts import Statement
from vault_tool.model.i18n import Phrase

NEW_PAGE = Phrase("New page {title}, with {count} facts", "新页面 {title}，含 {count} 条事实")
NEW_PAGE_ONE = Phrase("New page {title}, with one fact", "新页面 {title}，含 1 条事实")
ALSO = Phrase("{summary}; it links to {names}", "{summary}；关联 {names}")
WITH_PAGES = Phrase("{summary}; with it come {names}", "{summary}；同时新建 {names}")
COMPANION = Phrase("New page {title}, linked from {entity}", "新页面 {title}，由 {entity} 关联")
LINK = Phrase("Link {entity} to {title}", "将 {entity} 关联到 {title}")
ADDED = Phrase("{what}: {value}", "{what}：{value}")
CHANGED = Phrase("{what}: {old} → {value}", "{what}：{old} → {value}")
RETIRED = Phrase("{what}: {value} moves to History", "{what}：{value} 移入历史")
CITED = Phrase("{what}: {value}, now quoted from {source}", "{what}：{value}，现引自 {source}")
REWORDED = Phrase("{what}: reworded as {value}", "{what}：改写为 {value}")
UNCITED = Phrase("{what}: {value}, no longer quoted from {source}", "{what}：{value}，不再引自 {source}")
FRESH = Phrase("{what}: {value} is in its source again", "{what}：{value} 重新出现在来源中")
MOVED = Phrase("{old} moved to {new}", "{old} 已移至 {new}")
GONE = Phrase("{source} no longer holds {facts}", "{source} 中已找不到 {facts}")
AND_MORE = Phrase("{first} and {count} more", "{first} 等 {total} 条")
TO_HISTORY = Phrase("move to History", "移入历史")
KEEP = Phrase("keep as my own word", "作为我的陈述保留")
OLDER = Phrase("{source} is back at an earlier version", "{source} 回到了较早的版本")
DISAGREE = Phrase("Sources disagree on {what}: {a} or {b}", "{what}的来源不一致：{a} 还是 {b}")
BOTH, NEITHER = Phrase("both are true", "两者都对"), Phrase("both are wrong", "两者都不对")
SETTLED = Phrase("{what} is settled: {value}", "{what}已确定：{value}")
NONE = Phrase("neither value", "两个值都不保留")
SENSITIVE = Phrase("{place} holds a sensitive value ({rule})", "{place} 含有敏感信息（{rule}）")
LEAVE_OUT = Phrase("leave it out of the vault", "不写入知识库")
FALSE_ALARM = Phrase("it is a false alarm", "这是误报")
HELD = Phrase("Changes to {title} are held back: {why}", "{title} 的改动已暂缓：{why}")
TRY_AGAIN = Phrase("try again", "重试")
NEW_BASELINE = Phrase("accept the new search baseline and go on", "接受新的检索基线并继续")
MERGE = Phrase("Merge {old} into {new}: {why}", "将 {old} 合并到 {new}：{why}")
SAME_REMOTE = Phrase("they have the same remote", "两者的远程仓库相同")
MAYBE_MOVED = Phrase("it may be the same project in a new folder", "可能是同一个项目换了目录")
SAME_NAME = Phrase("both go by “{name}”", "两者都叫“{name}”")
REFUSED_BEFORE = Phrase("{what}: {value} was rejected or deleted", "{what}：{value} 已被拒绝或删除")
DUPLICATE = Phrase("{what}: {value} is known already", "{what}：{value} 已存在")
TURNED_DOWN = Phrase("Rejected: {summary}", "已拒绝：{summary}")
CONTRADICTS = Phrase(
    "{source} says {what}: {value}, but {page} says {own}",
    "{source} 说{what}是 {value}，而 {page} 写的是 {own}",
)
TIMELINE = Phrase("{title} releases", "{title} 发布记录")
PROJECTS = Phrase("Projects", "项目")


def what(statement: Statement, lang: str) -> str:
    return label(statement.attribute, lang) + (f" ({statement.component})" if statement.component else "")


def about(phrase: Phrase, statement: Statement, lang: str, **fields: object) -> str:
    return phrase.say(
        lang,
        **{"what": what(statement, lang), "value": statement.value, "source": statement.source, **fields},
    )


def listed(names: list[str], lang: str, most: int = 3) -> str:
    first = ("、" if lang == "zh" else ", ").join(names[:most])
    return (
        first
        if len(names) <= most
        else AND_MORE.say(lang, first=first, count=len(names) - most, total=len(names))
    )

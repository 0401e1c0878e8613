"""Why an item failed each of its conditions."""

from vault_tool.model.i18n import Phrase
from vault_tool.model.items import Item
from vault_tool.model.terms import Condition

CONDITIONS = {
    Condition.SOURCE: Phrase("the source does not hold this quote and value", "来源中找不到这段引文和值"),
    Condition.ENTITY: Phrase("the source is not clearly about this entity", "无法确定来源说的是这个实体"),
    Condition.CONFLICT: Phrase("a conflict is open on this attribute", "该属性有未解决的冲突"),
    Condition.IDENTITY: Phrase("it is not an observable fact", "这不是可观察的事实"),
    Condition.PRIVACY: Phrase("it holds a sensitive value", "含有敏感信息"),
    Condition.CONSISTENT: Phrase("its pages cannot be updated together", "相关页面无法一并更新"),
}
# The exact causes, by the names that a claim's payload stores.
_CAUSES = {
    "no-source": Phrase("the claim names no source", "该断言没有给出来源"),
    "unreadable": Phrase(
        "the source is not a readable file in a source folder", "来源不是来源目录中可读取的文件"
    ),
    "no-quote": Phrase("the claim has no quote", "该断言没有给出引文"),
    "misquoted": Phrase(
        "the source does not hold this quote word for word", "来源中没有与引文一字不差的文字"
    ),
    "value-not-quoted": Phrase(
        "the quote is in the source, but does not hold the value", "引文在来源中，但不包含这个值"
    ),
    "several-pages": Phrase(
        "several pages have this name, so give an id", "有多个页面使用这个名称，请给出 id"
    ),
    "self-layer": Phrase("only the owner's own words go into the self layer", "自我层只收录主人的原话"),
    "diary": Phrase("no facts are taken from a diary", "不从日记中提取事实"),
}


def why_failed(item: Item, condition: Condition) -> Phrase:
    """The exact cause if the item records one, and otherwise what the condition asks."""
    causes = item.payload.get("causes")
    cause = causes.get(condition) if isinstance(causes, dict) else None
    return _CAUSES.get(str(cause), CONDITIONS[condition])

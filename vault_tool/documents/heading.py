"""What a document's path, header and title say about it, before its body is read."""

import re
from typing import NamedTuple

from vault_tool.documents.labels import role
from vault_tool.documents.lines import Line, labelled, shown
from vault_tool.documents.subjects import Value
from vault_tool.markdown.header import read_header
from vault_tool.model.days import find_date
from vault_tool.model.memory import is_clipped
from vault_tool.model.spelling import fold

_TAGGING = ("type", "tags", "tag", "category", "categories", "类型", "标签", "分类")
_DIARY = re.compile(
    r"(?:my |personal )?(?:diary|diaries|journals?|daily|dailies|daily.?notes?)|.{0,4}日[记記]本?|随笔"
    r"|手[帐账]"
)
_TEMPLATE = re.compile(r"(?<![a-z])templates?(?![a-z])|模板|模版|范本|范文")
_COPIED_FROM = re.compile(r"转载?自|摘自|原文(?:链接|地址|出处)|(?:clipped|reposted|copied) from")
_WEEKDAY = (
    r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b|(?:星期|周)[一二三四五六日天](?!\w)"
)
_TIME = r"(?:\bat )?\d\d?:\d\d.*"
_WRITTEN = re.compile(
    r"date|created|updated|last updated|report date"
    r"|(?:更新|编制|撰写|创建|发布|签订|签署|报告|汇报|填报)?日期|(?:更新|创建|汇报|填报)时间"
)


class Heading(NamedTuple):
    folders: list[str]  # From the source's name down.
    stem: str
    title: Line  # Empty if the text has none.
    fields: list[Value]  # Of the header, one for each value.
    tags: list[str]  # Its type, tags and categories, in lower case.
    named_day: str  # From its file's name.
    year: int  # For dates that leave it out; 0 if nothing gives it.
    clipped: bool

    @property
    def is_diary(self) -> bool:
        names = [*self.folders, *self.tags, without_date(self.stem), without_date(self.title.text)]
        return any(_DIARY.fullmatch(bare(name)) for name in names)

    @property
    def is_template(self) -> bool:
        return any(_TEMPLATE.search(fold(name)) for name in (*self.folders[1:], self.stem))


def bare(name: str) -> str:
    """A folder's name in lower case, without the number or sign that sorts it."""
    return re.sub(r"^[\W\d_]+|[\W\d_]+$", "", fold(name))


def without_date(title: str) -> str:
    """A title without its date, weekday and time."""
    if date := find_date(title):
        before = re.sub(r"(?i)\b(?:for|on|of) $", "", title[: date.start])
        title = re.sub(rf"(?i){_WEEKDAY}|{_TIME}", " ", f"{before} {title[date.end :]}")
    return " ".join(re.sub(r"[(（\[【]\W*[)）\]】]", " ", title).split()).strip(" -–—_,，:：|·.")


def read_heading(text: str, id: str, lines: list[Line]) -> Heading:
    *folders, name = id.split("/")
    stem, header = name.rpartition(".")[0] or name, read_header(text)
    keys = list(re.finditer(r"(?m)^([^\s:#-][^:\n]*+):", text[: header.body_start]))
    closing = text.rfind("\n", 0, max(header.body_start - 1, 0))
    fields = [
        Value(key[1], shown(value), (key.start(), end))
        for key, end in zip(keys, [*(key.start() - 1 for key in keys[1:]), closing], strict=False)
        for value in header.texts(key[1])
    ]
    first = next((line for line in lines[:3] if line.level == 1), lines[0] if lines else None)
    is_title = (
        first and 0 < len(first.text) <= 120 and (first.level or not (first.mark or labelled(first.text)))
    )
    stated = (Line(*value.span, value.text) for value in fields if value.label.lower() in ("title", "标题"))
    title = next(
        stated, first if first and is_title and not first.text.endswith(("。", ".")) else Line(0, 0, "")
    )
    years = re.findall(r"(?<!\d)20\d\d(?!\d)", f"{'/'.join(folders)} {title.text} {stem}")
    year = int(years[-1]) if years else 0
    date = find_date(stem) or find_date("/".join([*folders[-2:], stem])) or find_date(f"{year}-{stem[:5]}")
    tags = [fold(value.text).rpartition("/")[2] for value in fields if value.label.lower() in _TAGGING]
    # In a client's note, `source: referral` says where the client came from.
    origin = {
        k: v for k, v in header.fields.items() if k.lower() not in ("source", "来源") or "://" in str(v)
    }
    opening = filter(None, (labelled(line.text) for line in lines[:4]))
    clipped = is_clipped(origin) or any(_COPIED_FROM.fullmatch(fold(label)) for label, _ in opening)
    day = date.iso(year) if date else ""
    return Heading(folders, stem, title, fields, tags, day, int(day[:4] or year), clipped)


def day_of(heading: Heading, lines: list[Line]) -> str:
    """The day of a document that is not minutes: a date labelled as its own, or in its name or title."""
    pairs = [*(value[:2] for value in heading.fields), *filter(None, (labelled(x.text) for x in lines[:12]))]
    pairs += [
        (a.text, b.text)
        for x in lines[:4]
        for a, b in zip(x.cells[::2], x.cells[1::2], strict=False)
        if _WRITTEN.fullmatch(fold(a.text)) and len(x.cells) in (2, 4)
    ]
    stated = [value for label, value in pairs if _WRITTEN.fullmatch(fold(label)) or role(label) == "date"]
    dates = map(find_date, [*stated, heading.named_day, heading.title.text])
    return next(filter(None, (date.iso(heading.year) for date in dates if date)), "")

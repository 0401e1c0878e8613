"""Reads a document that is about one project, person, organisation or decision."""

import re
from collections import Counter
from collections.abc import Iterator

from vault_tool.documents.heading import Heading, bare, without_date
from vault_tool.documents.labels import is_blank, meaning, role
from vault_tool.documents.lines import Line, labelled, shown
from vault_tool.documents.names import is_name, unpadded
from vault_tool.documents.subjects import Subject, Value, clean_label
from vault_tool.model.attributes import canonical
from vault_tool.model.days import find_date
from vault_tool.model.spelling import fold
from vault_tool.sources.extractors import extract
from vault_tool.sources.mentions import is_ordinary
from vault_tool.sources.outline import Block, first_sentence

# The folders and tags that hold each type,
_PLACES = {
    "decision": r"decisions?(?:[ _-](?:records?|log))?|adrs?|决策(?:记录)?",
    "person": r"people|persons?|colleagues?|contacts?|staff|team|同事|人物|人员|联系人|员工|人脉"
    r"|团队(?:成员)?|成员|(?:人员|员工)档案",
    "organization": r"clients?|customers?|compan(?:y|ies)|vendors?|suppliers?|partners?|accounts"
    r"|organi[sz]ations?"
    r"|(?:客户|供应商|合作方|合作伙伴|合作单位|经销商|公司|机构)(?:资料|档案|信息)?",
    "project": r"projects?|(?:在研|在建|进行中)?(?:项目|课题)(?:资料|文档|管理)?",
}
# and the labels that point to it.
SIGNS = {
    "person": {"job", "unit", "joined"},
    "organization": {"trade", "seat", "contact"},
    "project": {"lead", "budget", "launch", "deadline", "start", "status", "sponsor", "organization"},
}
_NAME_ENDINGS = {
    "organization": r"(?:公司|集团|医院|学校|大学|银行|酒店|科技|事务所|厂|\b(?:Ltd|Inc|LLC|GmbH|Co|Corp"
    r"|Group)\.?)$",
    "project": r"(?:项目|工程|课题|\b[Pp]roject)$|^Project ",
}
_DECIDER = re.compile(r"(?i)deciders?|decided by|decision.?makers?|决策[人者]")
_KIND_OF_PAPER = re.compile(
    r"(?i)[\s:：_–—-]*(?:(?:project |client |customer |company )?(?:plan|charter|brief|overview|profile"
    r"|one.pager)"
    r"|(?:项目|实施|工作)?(?:计划书?|方案|章程|概况|概述|简介|任务书)|立项(?:书|报告|申请书?)?|(?:客户|供应商|公司|个人)?(?:档案|资料|信息))$"
    r"|^(?:project(?: plan| charter| brief)?|client|customer|项目(?:计划)?|客户(?:档案)?) ?(?:[:：]|[–—-] ) ?"
)
_OTHER_PAPER = re.compile(
    r"(?i)[周日月季年]报|报告|总结|合同|协议|清单|名单|通讯录|台账|\b(?:report|update|invoice|contract|list|index|readme)\b"
)
_HOUSEKEEPING = re.compile(
    r"title|type|tags?|categor(?:y|ies)|date|created|updated|modified|last updated|author|version"
    r"|cssclass(?:es)?"
    r"|publish|permalink|id|uid|cover|image|layout|slug|draft|标题|类型|标签|分类|作者|版本号?|编制人?|(?:更新|创建|编制)?(?:日期|时间)"
    r"|report date|prepared by|(?:报告|汇报|填报)(?:人|日期|时间)"
)
_NICKNAME = re.compile(
    r"(?:(?:大家|同事们?|我们)(?:一般|平时)?都?(?:叫|称|喊)[他她]|人称|昵称[是为]?|外号[是叫]?|花名[是叫]?|简称)[“「\"]?(\w{2,6})(?!\w)"
    r"|(?:[Gg]oes by|[Aa]lso known as|[Ee]veryone calls (?:him|her|them)"
    r"|[Nn]icknamed) [“\"]?([A-Z]\w+(?: [A-Z]\w+)?)"
)
_REACHED_AT = re.compile(r"[\s,，/(（<]*+(?:(?:电话|手机|邮箱)[:：]?)?(?:\+?\d[\d -]{6}|[!-~]+@|‹redacted)")
_LONGEST_VALUE = 200


def read_profile(text: str, lines: list[Line], heading: Heading) -> Subject | None:
    """The one thing that the document is about, if its place, title and labels agree on one."""
    values = _labelled_values(lines, heading)
    # `课题负责人` and `Engineering lead` point to a project too.
    endings = (end for v in values for end in (v.label, v.label[-3:], v.label[-2:], v.label.split()[-1]))
    meanings = {meaning(ending) for ending in endings if not ending.isascii() or len(ending) > 3}
    tags = [*heading.tags, *(fold(v.text) for v in values if fold(v.label) in ("type", "类型"))]
    declared = next((t for t, place in _PLACES.items() for tag in tags if re.fullmatch(place, tag)), "")
    filed = [
        (depth, type)
        for depth, folder in enumerate(reversed(heading.folders[-2:]))
        for type, place in _PLACES.items()
        if re.fullmatch(place, bare(folder))
    ]
    depth, placed = (0, declared) if declared else filed[0] if filed else (0, "")
    if (placed == "decision" and not depth) or any(_DECIDER.fullmatch(value.label) for value in values):
        return _decision(text, heading, values)
    for type in sorted(SIGNS, key=lambda type: (type != placed, -len(SIGNS[type] & meanings))):
        signs = len(SIGNS[type] & meanings)
        own = next((value for value in values if meaning(value.label) == type), None)
        name, titled = _name(heading, type, own)
        # In a folder of its own, only the note that bears the folder's name is surely about it.
        is_filed = placed == type and (not depth or name == heading.folders[-1])
        titled = titled or (type == "project" and bool(re.search(_NAME_ENDINGS[type], name)))
        if type == "project":
            enough = signs >= 3 - titled - is_filed - bool(own) and bool(signs or declared == type)
            enough = enough or declared == type
        else:
            plain = fold(name) == fold(heading.stem) and not heading.named_day
            looks = is_name(name, strict=True) if type == "person" else re.search(_NAME_ENDINGS[type], name)
            signs += bool(plain and looks and len(values) > 1)
            # Beside the clients and colleagues lie price lists and policies.
            opens = any(line.text.startswith(name) for line in lines[:2] if not line.level)
            alone = plain and (
                opens
                or (looks and not (name.isascii() and is_ordinary(name)))
                or len(values) > (type != "person")
            )
            enough = signs + bool(own) + is_filed >= 2 or bool(is_filed and alone)
        if enough and _fits(type, name, strict=not is_filed):
            kept = [v for v in values if v is not own and not _HOUSEKEEPING.fullmatch(fold(v.label))]
            if type == "person":  # In a note's body, Title is a job's.
                kept += [v for v in values if fold(v.label) == "title" and v not in heading.fields]
            subject = Subject(type, name, [piece for value in kept for piece in split_value(value)])
            subject.span = heading.title.span if name in heading.title.text else (0, 0)
            subject.values += _milestones(lines) if type == "project" else _from_prose(text, lines, subject)
            return subject
    return None


def _fits(type: str, name: str, *, strict: bool) -> bool:
    if type == "person":
        return is_name(name, strict=strict)
    return 1 < len(name) <= 50 and not (_OTHER_PAPER.search(name) or is_blank(name) or meaning(name))


def _name(heading: Heading, type: str, own: Value | None) -> tuple[str, bool]:
    """The subject's name, and whether the title calls the document a plan or a profile."""
    titles = [
        without_date(re.sub(r"[(（][^()（）]*[)）]$|[ _-]?[vV]\d[\d.]*$", "", t))
        for t in (heading.title.text, heading.stem)
    ]
    titled = any(_KIND_OF_PAPER.search(title) for title in titles)
    names = [_KIND_OF_PAPER.sub("", title).strip('《》“”" ') for title in titles]
    if own and (type != "organization" or titled or not any(names) or own.text in " ".join(titles)):
        return own.text.strip('《》“”" '), titled
    if type == "organization" and names[1] and names[0].startswith(names[1]):
        return names[1], titled  # Other documents use the short name, not the registered one.
    if type == "person":
        names.sort(key=lambda name: not is_name(name))
    return next(
        (n for n in names if n and not meaning(n) and not role(n)), heading.folders[-1] * titled
    ), titled


def _pairs(line: Line, is_form: bool) -> Iterator[Value]:
    if line.cells and is_form:
        for label, cell in zip(line.cells[::2], line.cells[1::2], strict=False):
            yield Value(label.text.rstrip(":："), cell.text, (label.start, cell.end))
    elif not line.cells and line.done is None and (pair := labelled(line.text)):
        yield Value(*pair, line.span)


def _labelled_values(lines: list[Line], heading: Heading) -> list[Value]:
    """The labelled values that speak of the whole: those at the top, and well-known labels used once."""
    top, is_top, is_form = list(heading.fields), True, False
    lower: list[Value] = []
    for line in lines:
        if line.level and line.span != heading.title.span and not labelled(line.text.rstrip(":：")):
            is_top = meaning(line.text) == "overview" or (
                is_top and bool(re.fullmatch(r"(?i)(?:page|slide) 1", line.text))
            )
        if line.head:
            heads = [cell.text for cell in line.cells]
            if len(heads) == 2 and (
                not heads[0] or re.fullmatch(r"(?i)内容|值|说明|信息|详情|value|details?", heads[1])
            ):
                is_form = True
                continue
            is_form = (
                len(heads) in (2, 4) and bool(meaning(heads[0])) and not (meaning(heads[1]) or role(heads[1]))
            )
        if line.span != heading.title.span and line.indent < 4:
            (top if is_top else lower).extend(_pairs(line, is_form))
    counts = Counter(meaning(value.label) for value in top + lower)
    once = [v for v in lower if meaning(v.label) and counts[meaning(v.label)] == 1]
    return [
        v._replace(label=clean_label(v.label)) if v not in heading.fields else v
        for v in top + once
        if is_value(v)
    ]


def is_value(value: Value) -> bool:
    """Whether a pair is a label with its value, and not a sentence that has a colon."""
    label = clean_label(value.label)
    short = len(label.split()) <= 4 and len(re.findall("[\u4e00-\u9fff]", label)) <= 8
    return (
        bool(label and short and label[0].isalpha() and not re.search("[，。,?？!！]", value.label))
        and not is_blank(value.text)
        and len(value.text) <= _LONGEST_VALUE
        and meaning(label) not in ("private", "number", "progress")
    )


def split_value(value: Value) -> list[Value]:
    """One value for each name in a list of nicknames or members, and a contact without their number."""
    if meaning(value.label) in ("lead", "contact") or canonical(value.label) == "member":
        value = value._replace(text=unpadded(value.text))
    if meaning(value.label) in ("lead", "contact") and (number := _REACHED_AT.search(value.text)):
        return [value._replace(text=value.text[: number.start()])] if number.start() else []
    if meaning(value.label) == "alias":
        value = value if canonical(value.label) == "alias" else value._replace(label="alias")
    elif canonical(value.label) != "member":
        return [value._replace(text=value.text.rstrip("。；;"))]
    parts = re.split(r"[,，、;；/](?![^(（]*[)）])", value.text)
    return [value._replace(text=part.strip(' “”"')) for part in parts if part.strip(' “”"')]


def _milestones(lines: list[Line]) -> Iterator[Value]:
    """The dated rows and items under a Milestones heading, or in a table with such a column."""
    under = in_table = False
    for line in lines:
        under = meaning(line.text) == "milestone" if line.level or meaning(line.text) else under
        in_table = any(meaning(c.text) == "milestone" for c in line.cells) if line.head else in_table
        cells = [cell.text for cell in line.cells if not is_blank(cell.text) and not cell.text.isdigit()]
        text = " — ".join(cells) or line.text
        listed = (under or in_table) if line.cells else under and line.mark
        if listed and (find_date(text) or re.search(r"\d ?月|Q[1-4]", text)) and len(text) <= _LONGEST_VALUE:
            yield Value("milestone", text, line.span)


def _from_prose(text: str, lines: list[Line], subject: Subject) -> Iterator[Value]:
    """A nickname that the opening declares and, for an organisation, the sentence that says what it is."""
    for line in [line for line in lines if not line.level and not line.cells][:1]:
        raw = text[line.start : line.end]
        if found := _NICKNAME.search(first_sentence(Block(0, raw), at_least=20).text):
            yield Value("alias", found[1] or found[2], (line.start + found.start(), line.start + found.end()))
        sentence = first_sentence(Block(line.start, raw))
        says_what = re.match(rf"{re.escape(subject.name)}(?:是| is an? )", line.text)
        if subject.type == "organization" and says_what and len(sentence.text) <= _LONGEST_VALUE:
            yield Value("description", shown(sentence.text), sentence.span)


def _decision(text: str, heading: Heading, values: list[Value]) -> Subject | None:
    reading = extract("decision", text, f"{heading.stem}.md")
    found = [f for f in reading.decision if f.attribute != "title"]
    if not any(finding.attribute in ("decision", "status") for finding in found):
        return None
    own = [Value(f.attribute, f.value, (at := text.find(f.quote), at + len(f.quote))) for f in found]
    taken = {"title", *(finding.attribute for finding in found)}
    more = [v for v in values if v.attribute not in taken and not _HOUSEKEEPING.fullmatch(fold(v.label))]
    return Subject("decision", reading.decision_title, own + more)

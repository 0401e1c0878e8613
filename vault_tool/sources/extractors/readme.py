"""Reads READMEs and other top-level documents. A value counts only if it has its attribute's shape."""

import re
from collections import Counter

from vault_tool.model.attributes import is_custom
from vault_tool.model.licenses import licenses_in
from vault_tool.model.spelling import fold
from vault_tool.model.technologies import NAMING, technologies_in
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_people, add_text
from vault_tool.sources.extractors.instructions import add_instructions
from vault_tool.sources.extractors.key_values import Statement, statements
from vault_tool.sources.extractors.license import is_restricted
from vault_tool.sources.extractors.summary import add_summary
from vault_tool.sources.formats import is_translation
from vault_tool.sources.outline import blocks, visible
from vault_tool.sources.registry import extractor

# In these sections, `version: 2` is an option or a sample, and not about the project.
_ELSEWHERE = re.compile(
    r"\b(?:options?|param\w*|arguments?|config\w*|api|examples?|usage|bench\w*|props|results?|credits?|third"
    r"|acknowledg\w*|changelog|alternatives?|compar\w*|related|plugins?|ports?|bindings?)\b"
    r"|参数|配置|示例|用法|选项|致谢|鸣谢|其他|对比|测试",
    re.IGNORECASE,
)
_VERSION_AFTER = re.compile(
    r"(?: ?(?:[<>]=?|[≥^~]) ?| |:)?v?\d++(?:\.[\dx]++)*+(?:\+|(?:, ?<| ?[-–] ?)\d++(?:\.\d++)*+"
    r"| (?:or|and) (?:later|newer|higher|above)| ?[及或]?以上)?"
)
_KINDS = {
    "language": ("language",),
    "runtime": ("language", "runtime"),
    "database": ("database", "service"),
    "cache": ("database", "service"),
    "framework": ("framework",),
}
_NEGATION = re.compile(
    r"(?i)\b(?:not|no|formerly|previously|was|from|instead|planned|dropped)\b|不|曾|原来|计划|(?<!主)从"
    r"|[以之]前"
)
_GIVEN_UP = re.compile(
    r"(?i) ?(?:[-=]{1,2}>|→|\(?(?:deprecated|dropped|removed|legacy|planned|no longer|已?(?:弃用|废弃|移除)))"
)
_ABOUT_THE_PROJECT = re.compile(
    r"(?i)status|overview|summary|project info|^about$|状态|概[况览述]|简介|[本目]信息"
)
_STAGE = re.compile(
    r"(?i)(?:(?:in|under|on) )?(?:active|stable|alpha|beta|experiment|prototype|wip|work in progress|progress"
    r"|develop|(?:un)?maint|production|archived|deprecated|abandoned|paused|hold)"
    r"|(?:已|正在)?(?:开发|维护|上线|归档|废弃|暂停|完成|稳定|进行中|内测)"
)
_A_CHOICE = re.compile(r"(?i)\b(?:or|either|dual|option|choice)\b|或|双|任选")
# A design note has its own version, status, date and author.
_BEYOND_README = NAMING | {"maintainer"}
_OPENING = 2000  # Characters.


@extractor("readme")
def read(document: Document) -> None:
    """Add a README's description and its `key: value` statements."""
    outline = list(blocks(visible(document.text, document.name)))
    stated = list(statements(document, outline))
    counts = Counter(statement.attribute for statement in stated)
    for statement in stated:
        # A README that gives several home pages is listing other projects.
        if statement.attribute not in ("homepage", "repository") or counts[statement.attribute] == 1:
            _add(document, statement)
    if not any(finding.attribute == "description" for finding in document.findings):
        add_summary(document, outline)
    add_instructions(document, outline, fills_gaps=is_translation(document.name))


@extractor("contributing")
def read_guide(document: Document) -> None:
    """Offer the commands in a guide for contributors."""
    add_instructions(document, list(blocks(visible(document.text, document.name))))


@extractor("overview")
def read_overview(document: Document) -> None:
    """Add the `key: value` statements of another top-level document."""
    outline = list(blocks(visible(document.text, document.name)))
    for statement in statements(document, outline):
        if statement.attribute in _BEYOND_README and not statement.under_heading:
            _add(document, statement)
    if re.match(r"(?i)agents\.|claude\.|gemini\.|deploy|install|setup|部署|安装", document.name):
        add_instructions(document, outline, fills_gaps=True)


def _add(document: Document, statement: Statement) -> None:
    attribute, value, span, section, under_heading = statement
    value = value.strip().rstrip(".。;；")
    if not value or len(value) > 200 or _ELSEWHERE.search(section):
        return
    if attribute in NAMING:
        if not under_heading or len(value.split()) <= 5:
            _add_technologies(document, statement._replace(value=value))
    elif attribute == "license":
        named = licenses_in(fold(value))
        if (
            named
            and not is_restricted(value)
            and not (
                under_heading and re.search(r"(?i)\b(?:docs|documentation|logo|icons?|font)\b|文档", value)
            )
        ):
            joint = " AND " if " AND " in value else " OR "
            # Two licences with no word of choice are most often those of different parts.
            is_unclear = len(named) > 1 and joint == " OR " and not _A_CHOICE.search(value)
            _add_license(document, joint.join(map(str, named)), statement, doubtful=is_unclear)
    elif attribute in ("author", "maintainer"):
        if _are_names(value):
            add_people(document, attribute, re.split(r" [-–—] ", value)[0], span, single=False)
    elif attribute == "description" and span[0] > _OPENING:
        return  # This far down, it describes a setting or a command.
    elif (
        attribute == "status" and section and not (_ABOUT_THE_PROJECT.search(section) or _STAGE.match(value))
    ):
        return  # It is a subcommand's, a field's or the author's.
    elif not under_heading and _fits(attribute, value):
        add_text(document, attribute, statement.value if attribute == "description" else value, span)


def _add_license(document: Document, value: str, statement: Statement, *, doubtful: bool) -> None:
    start, end = statement.span
    # The holder's name and address often follow.
    holder = re.search(r"©|&copy;|\([cC]\)|Copyright", document.text[start:end])
    document.add(
        "license",
        value,
        (start, start + holder.start() if holder and holder.start() else end),
        doubtful=doubtful,
    )


def _are_names(value: str) -> bool:
    if re.match(r"(?i)see\b|[详参]?见", value):
        return False
    names = re.sub(r"<[^<>]*+>|[(（][^()（）]*+[)）]", "", re.split(r" [-–—] ", value)[0])
    for name in re.split(r"[,，、;&/]| and ", names):
        words = [word for word in name.split() if "@" not in word and word not in ("van", "von", "de", "der")]
        if len(words) > 4 or (len(words) > 1 and any(word[0].islower() for word in words)):
            return False
        if re.search(r"[:：!?！？。]|[\u4e00-\u9fff]{9}", name):
            return False
    return True


def _fits(attribute: str, value: str) -> bool:
    match attribute:
        case "version":
            return bool(re.fullmatch(r"v?\d++(?:\.\d++)++[\w.+-]*+", fold(value)))
        case "homepage" | "repository":
            return bool(re.fullmatch(r"https?://\S++", value))
        case "port":
            return bool(re.fullmatch(r"[0-9]{2,5}", value))
        case "status":
            return len(value) <= 30 and value[0].isalpha()
        case _:
            return is_custom(attribute) or (attribute == "description" and len(value) >= 6)


def _add_technologies(document: Document, statement: Statement) -> None:
    attribute, value, span = statement[:3]
    value = "".join(chr(ord(c) - 0xFEE0) if "！" <= c <= "～" else c for c in value)
    for technology, start, end in technologies_in(value):
        if _NEGATION.search(value, 0, start):
            return
        version = _VERSION_AFTER.match(value, end)
        if _GIVEN_UP.match(value, version.end() if version else end):
            continue
        part_of_a_name = re.match(r"[_/.-][a-z]", value[end:]) or value[:start].endswith(("_", "-", "."))
        if technology.kind in _KINDS.get(attribute, (technology.kind,)) and not part_of_a_name:
            document.add(attribute, f"{technology.name} {version[0].strip(': ') if version else ''}", span)
    if attribute in ("database", "framework") and not any(technologies_in(value)):
        # An unknown product, and not the name of a schema such as `shop_dev`.
        shape = r"[A-Z][a-z]++[A-Z]\w*+(?: v?\d[\d.]*+)?|[A-Z]\w++ v?\d[\d.]*+"
        if re.fullmatch(shape, value) and not statement.under_heading:
            document.add(attribute, value, span)

"""The sentence with which a README says what the project is."""

import re

from vault_tool.sources.document import Document
from vault_tool.sources.prose import Block, first_sentence, plain

_HAN = re.compile(r"[\u4e00-\u9fff]")
_INTRODUCTION = re.compile(
    r"\W*+(?:about|overview|introduction|intro|description|summary|what is|what's|(?:项目)?(?:简介|介绍|概述|描述)|关于)",
    re.IGNORECASE,
)
_NOT_A_SUMMARY = re.compile(
    r"^\W*+(?:note|warning|important|tip|caution|notice|news|update|deprecated|see|please|check out|visit|read"
    r"|click|join|follow|thanks?|welcome|copyright|licensed|install|run|to |if |for |you |we |our |looking for"
    r"|table of contents|(?:the |full |api )?doc(?:s|umentation)|english|translations?)(?!\w{2})(?<!forg)"
    r"|^\W*+(?:注意|提示|警告|欢迎|请|如果|点击|详见|感谢|目录|本文档|中文|简体中文|文档)"
    r"|\b(?:sponsor|donat|discord|bootstrapped with|this template|this readme|this document|this repo(?:sitory)? has"
    r"|scroll down|stand with)|赞助|交流群|公众号|扫码|https?://|^\[!|^:\w+:",
    re.IGNORECASE,
)
_LINK = re.compile(r"\[(?:[^\[\]]|\[[^\[\]]*+\])*+\](?:\([^()]*+\)|\[[^\[\]]*+\])?|<a\b[^<>]*+>[^<]*+|\|[\w -]++\|_?")
_LEADING_MARKUP = re.compile(
    r"(?:[\s>]|</?(?:p|div|img|br|a|picture|source|h\d|center)\b[^<>]*+>|\[?!\[[^\[\]]*+\](?:\]?(?:\([^()]*+\)|\[[^\[\]]*+\]))*+)*+"
)
LONGEST = 300


def _weight(text: str) -> float:
    """Roughly how many words it has."""
    return len(re.findall(r"[^\W\d_\u4e00-\u9fff]{2,}+", text)) + len(_HAN.findall(text)) / 2


def _summary(block: Block) -> tuple[str, Block] | None:
    markup = _LEADING_MARKUP.match(block.text)
    skipped = markup.end() if markup else 0
    rest = Block(block.start + skipped, block.text[skipped:])
    # A line of facts may follow the summary without a blank line between them.
    rest = rest._replace(text=re.split(r"\n(?=[^\n:：]{1,20}(?:：|:\W?\W?\s))", rest.text, maxsplit=1)[0])
    sentence = first_sentence(rest, at_least=12)
    text = plain(sentence.text)
    text = re.sub(r"^(?::\w+: |[^\w\"“'(\[@.《])+", "", text)
    is_navigation = _weight(plain(_LINK.sub("", block.text[:2000]))) < 2 or len(re.findall(r"[|·•｜]", text)) > 1
    is_field = re.match(r"[^:：]{1,20}[:：]", text) and _weight(text) < 6
    if is_navigation or is_field or _weight(text) < 3 or _NOT_A_SUMMARY.search(text) or len(text) > LONGEST:
        return None
    if text.endswith((":", "：")):  # It leads into a list, and stands alone only if it is a definition.
        if not re.search(r"\bis an?\b|是一", text):
            return None
        text = re.sub(r"[,，][^,，]*+$|[:：]$", "", text)
    return text, sentence


def add_summary(document: Document, outline: list[Block]) -> None:
    """Only the opening, or a section that introduces the project, is looked at."""
    names = {part.casefold() for part in document.id.split("/")[-2:-1]}
    inside, headings, tagline = True, 0, None
    for block in outline[:150]:
        if block.level:
            title = plain(block.text)
            introduces = bool(_INTRODUCTION.match(title)) or title.casefold() in names
            inside = introduces or (not headings and (block.level == 1 or not _is_section(title)))
            if parts := re.fullmatch(r"\S++(?: \S++)??(?: [-–—] |[:：] ?)(.+)", block.text) if not headings else None:
                tagline = _summary(Block(block.start + parts.start(1), parts[1]))
            headings += 1
        elif inside and not block.is_item and (found := _summary(block)):
            document.add("description", found[0], found[1].span)
            return
    if tagline:
        document.add("description", tagline[0], tagline[1].span)


def _is_section(title: str) -> bool:
    return bool(re.search(r"(?i)install|usage|start|contents|licen|sponsor|feature|develop|安装|使用|目录|特性", title))

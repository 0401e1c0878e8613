"""Finds the sentence with which a README says what the project is."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from vault_tool.sources.document import Document
from vault_tool.sources.extractors.adverts import without_adverts
from vault_tool.sources.extractors.notices import NOT_A_SUMMARY, NOTICE_TITLE, is_news
from vault_tool.sources.outline import Block, first_sentence, plain

_HAN = re.compile(r"[\u4e00-\u9fff]")
_INTRODUCTION = re.compile(
    r"\W*+(?:about|overview|intro|description|summary|what is (?:it|this)"
    r"|(?!功能|作者|目录|模块|技术|个人)(?:[\u4e00-\u9fff]{2})?(?:简介|介绍|概述|描述)|关于)",
    re.IGNORECASE,
)
_LINK = re.compile(
    r"\[(?:[^\[\]]|\[[^\[\]]*+\])*+\](?:\([^()]*+\)|\[[^\[\]]*+\])?|<a\b[^<>]*+>[^<]*+|\|[\w -]++\|_?"
)
_LEADING_MARKUP = re.compile(
    r"(?:[\s>]|</?(?:p|div|img|br|a|picture|source|h\d|center)\b[^<>]*+>"
    r"|\[?!\[[^\[\]]*+\](?:\]?(?:\([^()]*+\)|\[[^\[\]]*+\]))*+)*+"
)
_SECTION = re.compile(r"(?i)install|usage|start|contents|licen|sponsor|feature|develop|安装|使用|目录|特性")
_DEFINES = re.compile(r"(?i)^(?:an?|the) |\bis (?:an?|the) |是|^一[个款]")
_DEFINES_IN_CHINESE = re.compile(r"[\s>*]*+(?:这是)?一[个款]")
_LEAD_IN = r"[,，][^,，]*+$|(?: (?:offering|featuring|including|with|that|which)\b[\w ]{0,25})?[:：]$"
_LINKED_SUBJECT = re.compile(
    r"[\s>*_+-]*+\[([^\[\]]{2,40}+)\]\(https?://[^()]*+\)[*_]*+ ?(?:[:：–—]|- |is an? |是一)"
)
_QUOTED_LINK = re.compile(r"> ?\[([^\[\]]{2,40}+)\]\(https?://[^()]*+\) [^\n]{1,15}+$")  # With a remark.
_ALERT = re.compile(r"(?m)^> ?\[!(?:IMPORTANT|WARNING|CAUTION|NOTE|TIP)\][^\n]*+(?:\n>[^\n]*+)*+")
_NOTICE_WORDS = 12  # A longer paragraph that is no summary is a notice, and not a line of badges.
LONGEST = 300


def _weight(text: str) -> float:
    """Estimate the number of words in a text."""
    return len(re.findall(r"[^\W\d_\u4e00-\u9fff]{2,}+", text)) + len(_HAN.findall(text)) / 2


def _unlinked(text: str) -> float:
    """Estimate the number of words outside links."""
    return _weight(plain(_LINK.sub("", text[:2000])))


def _first_summary(openings: Iterable[Block], name: str) -> tuple[Block, tuple[str, Block]] | None:
    """The first paragraph that may be the summary. A notice runs on, so after one it must define or name."""
    after_news, notices = False, 0
    for block in openings:
        if found := _summary(block):
            if is_news(found[0], name):
                after_news = True
            elif not after_news or re.search(rf"(?i)^(?:an?|{name}) |\bis (?:an?|the) |是一", found[0]):
                return block, found
        elif _unlinked(block.text) > _NOTICE_WORDS:
            notices += 1
            after_news |= notices > 1  # One often stands above the summary.
    return None


def _summary(block: Block, *, with_address: bool = False) -> tuple[str, Block] | None:
    markup = _LEADING_MARKUP.match(block.text)
    skipped = markup.end() if markup else 0
    rest = Block(block.start + skipped, block.text[skipped:])
    # A line of facts may follow the summary without a blank line between them.
    rest = rest._replace(text=re.split(r"\n(?=[^\n:：]{1,20}(?:：|:\W?\W?\s))", rest.text, maxsplit=1)[0])
    sentence = first_sentence(rest, at_least=6 if _HAN.search(rest.text[:12]) else 12)
    if _weight(plain(sentence.text)) < 4 and sentence.text.endswith(
        "!"
    ):  # What follows a slogan explains it.
        sentence = first_sentence(rest, at_least=len(sentence.text) + 1)
    text = plain(sentence.text)
    text = re.sub(r"(?<!\w)\[([^\[\]!]++)\]", r"\1", text)  # A link whose target is defined further down.
    text = re.sub(r"\s*+[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f]++$", "", text)
    text = re.sub(r"^(?::\w+: |[^\w\"“'(\[@.《])+", "", text)
    if len(text) > LONGEST and _DEFINES.search(text[:60]):  # A definition holds without its further clauses.
        text = re.split(r",? (?:as well as|such as|including) |; |, (?:which|while|so) ", text)[0]
    unlinked, bars = _unlinked(block.text), len(re.findall(r"[|·•｜]", text))
    is_navigation = unlinked < (4 if bars else 2) or bars > 1
    is_mostly_links = _unlinked(sentence.text) < _weight(text) * 0.6
    is_navigation |= is_mostly_links and not _DEFINES.search(text) and not text.endswith((".", "。"))
    is_field = re.match(r"[^:：]{1,20}[:：]", text) and _weight(text) < 6
    is_advert = re.search(r"公众号|(?i:sponsored by)", block.text)
    if (
        is_navigation
        or is_field
        or _weight(text) + text.endswith((".", "。")) < 3
        or is_advert
        or NOT_A_SUMMARY.search(re.sub(r"https?://", "", text) if with_address else text)
        or len(text) > LONGEST
    ):
        return None
    if text.endswith((":", "：")):  # It leads into a list, and stands alone only if it is a definition.
        if not re.search(r"\bis an?\b|是一|^This .{30,}, such as", text):
            return None
        text = re.sub(
            _LEAD_IN,
            "",
            text,
        )
    return text, sentence


def _openings(outline: list[Block], name: str) -> Iterator[Block]:
    """Yield the paragraphs at the top, and those of a section that introduces the project."""
    inside, is_first, above = True, True, Block(0, "")
    for block in outline:
        is_slogan = inside and above.level == 1 and block.level > 2  # Set as a heading, for its size.
        above = block
        if block.level and is_first and NOTICE_TITLE.fullmatch(plain(block.text)):
            inside = False
        elif block.level:
            title = plain(block.text)
            introduces = _INTRODUCTION.match(title) or re.fullmatch(
                rf"(?i)(?:what is |what's )?{name}\W*", title
            )
            opens = (is_first and block.level == 1) or (
                (is_first or is_slogan) and not _SECTION.search(title)
            )
            inside, is_first = bool(introduces) or opens, False
        elif inside and not block.is_item:
            yield block


def _definitions(outline: list[Block], name: str) -> Iterator[Block]:
    """Yield the sentences that start "Name is a", wherever they stand in a paragraph."""
    opening = re.compile(
        rf"(?i)(?:^|(?<=[>。])|(?<=> )|(?<=[.!?][ \n]))[*_`\[]{{0,3}}{name}[*_`]{{0,3}}"
        r"(?:\]\([^()]*+\)[*_]{0,3})?(?: is an? | ?是一)"
    )
    for block in outline:
        if block.level > 1 and re.match(r"(?i)\W*+(?:install|usage|安装|使用)", block.text):
            return  # From here on, it is a manual.
        if not block.level and not block.is_item and (found := opening.search(block.text)):
            yield Block(block.start + found.start(), block.text[found.start() :])


def _later_sentences(block: Block, name: str) -> Iterator[Block]:
    """Yield the sentences after a paragraph's first that have the project as their subject."""
    for found in re.finditer(rf"(?i)(?<=[.!?] )[*_`]{{0,2}}{name}[*_`]{{0,2}} [a-z]+s ", block.text):
        yield Block(block.start + found.start(), block.text[found.start() :])


def _introduction(outline: list[Block]) -> list[Block]:
    """The first paragraph of the section that introduces the project."""
    pairs = pairwise(outline)
    return [block for title, block in pairs if title.level and _INTRODUCTION.match(plain(title.text))][:1]


def _taglines(title: Block | None) -> Iterator[Block]:
    """Yield what follows the name in `# name: what it is`."""
    if title and (parts := re.fullmatch(r"\S+?(?: \S+?)??(?: [-–—] |: |：)(.+)", title.text[:LONGEST])):
        yield Block(title.start + parts.start(1), parts[1])


def _subtitles(outline: list[Block]) -> Iterator[Block]:
    """Yield the first or second heading, if it is a sentence such as "A reader for feeds."."""
    for heading in [block for block in outline if block.level][:2]:
        lead_in = (block for block in outline if not block.level and block.start < heading.start)
        if not any(map(_summary, lead_in)) and re.match(r"An? \S+ \S+ |一[个款]", heading.text):
            yield Block(heading.start, heading.text)


def _without_asides(text: str, outline: list[Block]) -> list[Block]:
    """Leave out GitHub's alerts with all their paragraphs, and later headings that are only links."""
    alerts = [found.span() for found in _ALERT.finditer(text, 0, outline[-1].span[1])] if outline else []
    return [
        block
        for place, block in enumerate(outline)
        if not any(start <= block.start < end for start, end in alerts)
        if not (place and block.level and "://" in block.text and not _unlinked(block.text))
    ]


def _is_about_another(block: Block, names: list[str]) -> bool:
    """Whether a paragraph opens by linking to something of another name, and then says what that is."""
    if not (found := _LINKED_SUBJECT.match(block.text) or _QUOTED_LINK.match(block.text)):
        return False
    label, *own = (re.sub(r"[\W_]", "", name.lower()) for name in (found[1], *names))
    return not any(name and (name in label or label in name) for name in own)


def add_summary(document: Document, outline: list[Block]) -> None:
    """Add the project's description, if the README gives one."""
    outline = _without_asides(document.text, outline[:80])
    outline = without_adverts(document.text, outline, document.project_name)
    title = next((block for block in outline if block.level), None)
    in_html = re.search(r"(?i)<h1\b[^<>]*+>([^<>]++)</h1>", document.text[:2000])
    words = (in_html[1] if in_html else plain(title.text) if title else "").split()
    names = [
        *document.id.split("/")[-2:-1],
        *(" ".join(words[:count]) for count in range(1, len(words[:4]) + 1)),
    ]
    outline = [block for block in outline if block.level or not _is_about_another(block, names)]
    name = "(?:{})".format("|".join(re.escape(name[:60]) for name in names))
    opening = _first_summary(_openings(outline, name), name)
    subject = f"(?:{name}|this (?:project|app|application|tool|library))"
    introduction = next(filter(None, map(_summary, _definitions(_introduction(outline), subject))), None)
    # A sentence that stands alone was written as the summary. One that opens a paragraph may be a lead-up.
    stands_alone = opening and _weight(plain(opening[0].text)) <= _weight(opening[1][0]) + 2
    choices = [None if stands_alone else next(filter(None, map(_summary, _definitions(outline, name))), None)]
    if opening and not _DEFINES.search(opening[1][0]):
        choices.append(introduction)  # A slogan under the logo says less than its "Name is a".
        choices += (
            _summary(b) for b in islice(_openings(outline, name), 6) if _DEFINES_IN_CHINESE.match(b.text)
        )
        if _weight(opening[1][0]) < 4:
            choices += map(_summary, _later_sentences(opening[0], name))
    choices += [
        *map(_summary, _subtitles(outline)),
        # A title that defines the project says more than a sentence that does not.
        *(
            _summary(b)
            for b in _taglines(title)
            if _DEFINES.match(b.text) and not (opening and _DEFINES.search(opening[1][0]))
        ),
        opening[1] if opening else None,
        *map(_summary, _taglines(title)),
    ]
    # Failing all else, a small heading of several words under the logo is the project's slogan.
    slogans = (b for b in [b for b in outline if b.level][:2] if b.level > 2 and _weight(plain(b.text)) > 4)
    choices += [_summary(Block(b.start, b.text)) for b in slogans if not _SECTION.search(b.text)]
    if best := next(filter(None, choices), None):
        if re.match(r"Its? ", best[0]):  # The sentence that it refers to says what the project is.
            earlier = (b for b in _openings(outline, name) if b.start < best[1].start)
            named = (b for b in earlier if re.match(rf"(?i){name} \w", plain(b.text)))
            best = next(filter(None, (_summary(b, with_address=True) for b in named)), best)
        document.add("description", best[0], best[1].span)

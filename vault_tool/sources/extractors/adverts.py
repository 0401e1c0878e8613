"""Tells the sponsors' banners and the captions in a README from its own words about the project."""

import re

from vault_tool.sources.document import Span
from vault_tool.sources.outline import Block, plain

_LINK = re.compile(r"""(?i)<a\b[^<>]*?href=["']?https?://([^/"'\s<>]++)[^<>]*+>((?:[^<]|<(?!/?a\b))*+)</a>""")
_TABLE = re.compile(r"(?i)<table\b(?:[^<]|<(?!/?table\b))*+")
_THANKS = re.compile(
    r"(?i)\W*+(?:(?:special |many )?thanks(?: to)?(?: our)?(?: sponsors?)?|(?:our |\w++ )?sponsors?"
    r"|(?:[\w-]++ ){0,4}(?:sponsored|supported|backed|brought to you) by|(?:特别)?(?:感谢|鸣谢)|赞助商?)\W*+"
)
_LONGEST_THANKS = 300  # Characters, with its markup.
_CAPTION_LENGTH = 60  # Bytes, so that a Chinese character counts for about a short word.
_DEFINES = re.compile(r"(?i)^\W*+(?:an? |一[个款])|\bis (?:an?|the) |是一")


def without_adverts(text: str, outline: list[Block], project: str) -> list[Block]:
    """Leave out the text of banners, what is linked after thanks to sponsors, and captions in HTML tables."""
    if not outline:
        return []
    top, name = text[: outline[-1].span[1]], _letters(project)
    banners = [
        link.span(2)
        for link in _LINK.finditer(top)
        if "<img" in link[2] and not (name and name in _letters(link[1] + plain(link[2])))
    ]
    tables = [table.span() for table in _TABLE.finditer(top)]
    kept, after_thanks = [], False
    for block in outline:
        if block.level:
            after_thanks = False
        elif len(block.text) < _LONGEST_THANKS and _THANKS.fullmatch(plain(block.text)):
            after_thanks = True
            continue
        elif (
            _is_within(block, banners)
            or (after_thanks and _leads_elsewhere(block, name))
            or (_is_within(block, tables) and _is_a_caption(plain(block.text)))
        ):
            continue
        kept.append(block)
    return kept


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _is_within(block: Block, spans: list[Span]) -> bool:
    return any(start <= block.start < end for start, end in spans)


def _leads_elsewhere(block: Block, name: str) -> bool:
    """Whether a paragraph opens with a link to another site, and does not name the project."""
    opening = re.match(r"(?:[\s>*_]|<(?!a\b)[^<>]*+>)*+(?:<a\b|\[)", block.text)
    return bool(opening) and "://" in block.text and name not in _letters(plain(block.text))


def _is_a_caption(words: str) -> bool:
    return len(words.encode()) < _CAPTION_LENGTH and not _DEFINES.search(words)

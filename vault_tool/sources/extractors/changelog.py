"""Reads the releases in a changelog."""

import re

from vault_tool.model.spelling import iso_dates
from vault_tool.sources.document import Document
from vault_tool.sources.outline import Block, blocks, plain, visible
from vault_tool.sources.registry import extractor

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_VERSION = re.compile(
    r"[\W_]*+(?:(?:[^\W\d][\w@/.-]*+|\d{4}-\d\d-\d\d)[\s:,：-]++\[?){0,4}?(?:版本)?[vV]?"
    r"(\d++(?:\.\d++)++(?:[-.]?(?:alpha|beta|rc|dev|post|pre|next|a|b|M)(?:[.-]?\d++|\b))?)(?![\w.]*?x)"
)
_ANNOUNCEMENT = re.compile(r"(?i)(?:version |release |changes in |v)\d[\w.-]*+:?")
_TOPIC = re.compile(r"(?i)\b(?:from|to|with|for|of|on|since|python|java|jdk|node|support|drop\w*)\b")
_UNRELEASED = re.compile(r"(?i)unreleased|not yet released|in development|\btbd\b|pending|未发布")
_DATE_LINE = re.compile(
    r"(?i)\W*+(?:released?(?: on|[ -]date)?|date|发布(?:于|日期|时间)?)?\W*+\d{4}-\d\d-\d\d"
)


@extractor("changelog")
def read(document: Document) -> None:
    """Add each released version, with its date where one is given."""
    outline = list(blocks(visible(document.text, document.name)))
    for block, following in zip(outline, [*outline[1:], Block(0, "")], strict=False):
        line = block.text.partition("\n")[0][:400]
        title = iso_dates(plain(line))
        version, date = _VERSION.match(title), _DATE.search(title)
        # Outside a heading, only a short line with a date, or with nothing else, announces a release.
        announced = (date and len(title) < 60) or _ANNOUNCEMENT.fullmatch(title)
        if not version or not (block.level or (announced and not block.is_item)):
            continue
        below = following.text.partition("\n")[0][:100] if not following.level else ""
        if _UNRELEASED.search(title) or _UNRELEASED.match(plain(below)):
            continue
        end = block.start + len(line)
        if not date and _DATE_LINE.match(dated := iso_dates(plain(below))):
            date, end = _DATE.search(dated), following.start + len(below)
        if not date and _TOPIC.search(title, 0, version.start(1)):
            continue  # "Upgrading from 1.2 to the new API" is a topic.
        document.add("release", f"{version[1]} ({date[0]})" if date else version[1], (block.start, end))

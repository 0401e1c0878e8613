"""Reads the releases in a changelog."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vault_tool.model.purposes import with_purpose
from vault_tool.model.spelling import iso_dates
from vault_tool.privacy.secrets import find_contacts, find_secrets
from vault_tool.sources.document import Document, Span
from vault_tool.sources.extractors.operating import CONVENTIONAL
from vault_tool.sources.outline import Block, blocks, first_sentence, plain, visible
from vault_tool.sources.registry import extractor

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_VERSION = re.compile(
    r"[\W_]*+(?:(?:[^\W\d][\w@/.-]*+|\d{4}-\d\d-\d\d)[\s:,：-]++\[?){0,4}?(?:版本)?[vV]?"
    r"(\d++(?:\.\d++)++(?:[-.]?(?:alpha|beta|rc|dev|post|pre|next|a|b|M)(?:[.-]?\d++|\b))?)(?![\w.]*?x)"
)
_CALENDAR = re.compile(r"(?i)\W*+(?:version |release |v)(20\d\d\.\d++\.\d++(?:[.-]\w++)*+)")
_ANNOUNCEMENT = re.compile(r"(?i)(?:version |release |changes in |v)\d[\w.-]*+:?")
_TOPIC = re.compile(r"(?i)\b(?:from|to|with|for|of|on|since|python|java|jdk|node|support|drop\w*)\b")
_UNRELEASED = re.compile(r"(?i)unreleased|not yet released|in development|\btbd\b|pending|未发布")
_DATE_LINE = re.compile(
    r"(?i)\W*+(?:released?(?: on|[ -]date)?|date|发布(?:于|日期|时间)?)?\W*+\d{4}-\d\d-\d\d"
)
_BREAKING = re.compile(r"(?i)(?<!non-)(?<!non )(?<!no )(?:breaking|incompatib)|(?<![无有])(?:破坏性|不兼容)")
_BREAKING_LABEL = re.compile(
    r"(?i)^\W*+(?:breaking(?: changes?)?|破坏性(?:变更|更新)|不兼容(?:变更)?)(?:[\]):：】]|\s[-–—])\W*+"
)
_BREAKING_ITEM = re.compile(
    r"(?<!NON-)BREAKING|(?i:(?<!non-)(?<!no )(?<!not a )breaking(?: changes?\b|\W{0,2}[\]):])"
    r"|backwards?[ -]incompatible)|^\W*+\w++(?:\([^()]*+\))?!:|(?<![无有])(?:破坏性|不兼容[变改更:：\]】])"
)
_BREAKING_SIGNS = ("breaking", "incompatible", "!:", "破坏性", "不兼容")
_NO_CHANGE = re.compile(
    rf"(?i)(?:none|n/a|无)\W*+$|no breaking|full changelog|https?://|\S++ made their first|thanks"
    rf"|{_DATE_LINE.pattern[4:]}"
    r"|released\b|published\b"
)
_CREDIT = re.compile(
    r",?\s(?:by\s\[?@|\(?see\s\[?#|\(?\[?#\d|\(\[?@|\(\[[\da-f]{7}|\(https?://|in\shttps?://)"
)
_TICKET = re.compile(r"(?i)\[(?:issue|pr|pull request|bug) #\d++\](?:\([^()]*+\))?[ :–—-]++(?=\S)")
_LONGEST = 100


class _Release(NamedTuple):
    version: str
    date: str
    span: Span
    place: int  # Of its heading, in the outline.


@extractor("changelog")
def read(document: Document) -> None:
    """Add each released version, with its date and what it changed, and offer the latest as the version."""
    outline = list(blocks(visible(document.text, document.name)))
    releases = list(_releases(outline))
    for release, stop in zip(releases, [*(r.place for r in releases[1:]), len(outline)], strict=False):
        summary, span = _summary(outline[release.place], outline[release.place + 1 : stop])
        value = f"{release.version} ({release.date})" if release.date else release.version
        document.add("release", with_purpose(value, summary), release.span, also=[document.quote(span)])
    dated = [release for release in releases if release.date and re.fullmatch(r"[\d.]+", release.version)]
    if dated and releases[0].date:
        latest = max(dated, key=lambda release: release.date)
        # The checkout has often moved on, and the page links to the latest release in any case.
        document.add("version", latest.version, latest.span, rank=CONVENTIONAL, doubtful=True)


def _summary(heading: Block, body: list[Block]) -> tuple[str, Span]:
    """A release's first breaking change, or else its first change, with the count of the others."""
    changes: list[tuple[Block, bool]] = []
    in_breaking = bool(_BREAKING.search(heading.text))
    for block in body:
        if block.level and _UNRELEASED.search(block.text):
            break
        if block.level or (
            not block.is_item and len(block.text) < 30 and block.text.rstrip("* ")[-1:] in ":："
        ):
            in_breaking = bool(_BREAKING.search(block.text))
        elif (text := _change(block)) and not _NO_CHANGE.match(plain(text.text)):
            changes.append((text, in_breaking or _is_breaking(block.text)))
    change, breaks = max(changes, key=lambda change: change[1], default=(None, False))
    if change is None or find_secrets(change.text) or find_contacts(change.text):
        return "BREAKING" * breaks, (0, 0)
    words = _BREAKING_LABEL.sub("", plain(change.text)).rstrip(".。:：;；,，")
    words = words if len(words) <= _LONGEST else f"{words[:_LONGEST].rsplit(' ', 1)[0]}…"
    more = f" (+{len(changes) - 1})" if changes[1:] else ""
    return f"{'BREAKING: ' * breaks}{words}{more}", change.span


def _is_breaking(item: str) -> bool:
    lowered = item.lower()  # The pattern is slow, and few items have one of its words.
    return any(sign in lowered for sign in _BREAKING_SIGNS) and bool(_BREAKING_ITEM.search(item))


def _change(block: Block) -> Block | None:
    """The first sentence of a list item or paragraph, without its credits. A nested item is a detail."""
    margin = re.match(r" ?(?:(?:[-*+•]|\d++[.)])\s++)?(?=[^\s|<])", block.text)
    if not margin or not re.search(r"[^\W\d_]{2}", plain(block.text[:400])):
        return None
    ticket = _TICKET.match(block.text, margin.end())
    start = (ticket or margin).end()
    sentence = first_sentence(Block(block.start + start, block.text[start:][:400]), at_least=12)
    return sentence._replace(text=_CREDIT.split(sentence.text, maxsplit=1)[0] or sentence.text)


def _releases(outline: list[Block]) -> Iterator[_Release]:
    for place, (block, following) in enumerate(zip(outline, [*outline[1:], Block(0, "")], strict=False)):
        line = block.text.partition("\n")[0][:400]
        title = iso_dates(plain(line))
        version, date = _VERSION.match(title), _DATE.search(title)
        if not version and (version := _CALENDAR.match(plain(line))):
            date = _DATE.search(iso_dates(plain(line)[version.end() :]))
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
        if not date and "dev" in version[1]:
            continue  # It collects the changes for the next release.
        yield _Release(version[1], date[0] if date else "", (block.start, end), place)

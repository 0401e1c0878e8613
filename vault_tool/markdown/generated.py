"""The links on a project's page that `wiki` regenerates, between two comments."""

import re
from collections.abc import Iterable, Iterator

from vault_tool.markdown.sections import add_to_section, newline_of
from vault_tool.model.digests import digest
from vault_tool.model.i18n import Phrase

BEGIN, END = "<!-- wiki:links -->", "<!-- /wiki:links -->"
EARLIER = Phrase("Earlier decisions: ", "更早的决策：")
RELEASE = Phrase("Latest release: ", "最新发布：")
DETAILS = Phrase("Dependencies and other details: ", "依赖及其他明细：")
LESSONS = Phrase("Lessons: ", "经验教训：")
ARTICLES = Phrase("Articles: ", "文章：")
MAP = Phrase("Code map: ", "代码地图：")
_LABELS = (EARLIER, RELEASE, DETAILS, LESSONS, ARTICLES, MAP)
_LABEL = re.compile(
    r"[-*+]\s++(?:{})\s*+".format("|".join(r"\s+".join(text.split()) for label in _LABELS for text in label))
)
_REGION = re.compile(rf"{BEGIN}((?:(?!{BEGIN}).)*?){END}(?:\r?\n){{0,2}}", re.DOTALL)
_ITEM_START = re.compile(r"\n(?=[-*+] |\r?\n)")
# What follows a label, with no spaces. A bare `[[name]]` is not a form that `wiki` writes.
_LINK = r"\[\[[^\[\]|]++\|[^\[\]]++\]\]"
_LIST = re.compile(rf"{_LINK}(?:,{_LINK})*+(?:\(\+\d++\))?")
# A short hash of each generated link's label. It tells the owner's links apart, and outlasts a page's move.
_MARKS = re.compile(r"<!--\s++wiki:labels([\s0-9a-f]*+)-->")
_RELEASE = re.compile(rf"(.+)·{_LINK}")


def without_links(text: str) -> str:
    """A page's text without its generated links. What the owner typed among them stays."""

    def remainder(found: re.Match[str]) -> str:
        return "".join(item + newline_of(text) * 2 for item in _owners_items(found[1], _marks_in(found[1])))

    return _REGION.sub(remainder, text) if BEGIN in text else text


def with_links(text: str, lines: list[str], titles: list[str], releases: Iterable[str]) -> str:
    """Put `lines` between the markers, which go into the section with one of `titles` if the page has none.

    What the owner typed there moves below the markers. `releases` are those that `wiki` may have named.
    """
    newline = newline_of(text)
    links = re.findall(_LINK, "".join(lines))
    marks = " ".join(["<!-- wiki:labels", *map(_mark, links), "-->"])
    region = newline.join([BEGIN, marks, "", *lines, "", END] if lines else [BEGIN, END])
    if region in text or not (lines or BEGIN in text):
        return text
    if not (found := _REGION.search(text)):
        above, _, below = add_to_section(text, titles, region).partition(region)
        below = below.lstrip("\r\n")
        return above.rstrip("\r\n") + newline * 2 + region + newline * (1 + bool(below)) + below
    from vault_tool.markdown.equivalence import comparable_lines

    end = found.end(1) + len(END)
    present, wanted = (_MARKS.sub("", each) for each in (text[found.start() : end], region))
    if comparable_lines(present) == comparable_lines(wanted) and _marks_in(found[1]) in (
        None,
        _marks_in(marks),
    ):
        return text  # A formatter would only change it back.
    written = (_marks_in(found[1]) or set()) | set(map(_mark, links))
    own = _owners_items(found[1], written, releases)
    return text[: found.start()] + (newline * 2).join([region, *own]) + text[end:]


def _mark(link: str) -> str:
    from vault_tool.markdown.equivalence import comparable

    return digest(comparable(link.partition("|")[2][:-2]), length=4)


def _marks_in(region: str) -> set[str] | None:
    return set(found[1].split()) if (found := _MARKS.search(region)) else None


def _owners_items(region: str, written: set[str] | None, releases: Iterable[str] = ()) -> Iterator[str]:
    """The items that are not as `wiki` writes them. With no `releases`, any release passes for its own.

    `written` has the marks of the generated links. Without it, any link passes for one.
    An edited line loses its label, since "Latest release" would not stay true.
    """
    from vault_tool.markdown.equivalence import comparable

    known = set(map(comparable, releases))
    for item in filter(None, map(str.strip, _ITEM_START.split(_MARKS.sub("", region)))):
        if not (label := _LABEL.match(item)):
            yield item
            continue
        rest = comparable(item[label.end() :])
        release = (
            _RELEASE.fullmatch(rest) if " ".join(label[0][1:].split()) in map(str.strip, RELEASE) else None
        )
        if rest and not (_LIST.fullmatch(rest) or (release and (not known or release[1] in known))):
            yield item[:2] + item[label.end() :]
        elif written is not None:
            links = re.findall(_LINK, item)
            yield from (item[:2] + link for link in links if _mark(link) not in written)

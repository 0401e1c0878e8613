"""The grammar of fact lines, history lines and evidence footnotes. docs/format.md specifies it."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from vault_tool.markdown.equivalence import LIST_MARKER
from vault_tool.markdown.escape import inert, plain, quoted, shown, unquoted
from vault_tool.model.attributes import canonical, holds_many, label
from vault_tool.model.digests import digest
from vault_tool.model.facts import Evidence, FactKey, fact_key
from vault_tool.model.i18n import Phrase
from vault_tool.model.messages import msg
from vault_tool.model.terms import Mark

FACTS = Phrase("Facts", "事实")
RELATIONS = Phrase("Relations", "关系")
HISTORY = Phrase("History", "历史")
MARKS = {
    Mark.DISPUTED: Phrase("disputed", "有争议"),
    Mark.STALE: Phrase("stale", "过时"),
    Mark.INFERRED: Phrase("inferred", "推断"),
}
UNREADABLE = msg("is not in the form `- attribute:: value`, or its footnote is missing or damaged")
_WAS = Phrase("- {day}, {attribute} was ", "- {day}，{attribute} 曾为 ")

_MARK_NAMED = {word: mark for mark, words in MARKS.items() for word in words}
# Some formatters put a backslash before a bracket. `inert` escapes the `^` or the second bracket too.
REFERENCE = re.compile(r"\[\^([^\]\[\s\\]{1,64})\\?\]")
_MARK = rf"\[({'|'.join(_MARK_NAMED)})"
_TAG = rf"(?:(?<!\[)\\?{REFERENCE.pattern}|(?<![\\\[]){_MARK}\\?\](?!\())"
_NEXT_TAG = rf"\\?{REFERENCE.pattern}|\\?{_MARK}\\?\](?!\()"
_TAGS = re.compile(rf"{_TAG}(?:[ \t]{{0,8}}(?:{_NEXT_TAG}))*")
_SEPARATOR = re.compile(r"[ \t]*[,，、][ \t]*")
ASIDE = re.compile(r"\([^()]*\)|（[^（）]*）|<!--.{0,1000}?-->|%%.{0,1000}?%%")  # Set apart as a remark.
_ASIDE_OR_SEPARATOR = re.compile(rf"{ASIDE.pattern}|`[^`]*`|\[[^\[\]]*\]|([,，、][ \t]*)")
_FIELD = re.compile(rf"(?:{LIST_MARKER.pattern}|[ \t]*)([^:：\[\]`<>#|]{{1,80}})(?:::|：：)[ \t]*")
_PAST = re.compile(
    rf"{LIST_MARKER.pattern}\d{{4}}-\d\d-\d\d[,，] {{0,8}}([^()]{{1,80}}?)(?: \((.{{1,300}}?)\))?"
    r"(?: {1,8}was {1,8}| {0,8}曾为 {0,8})"
)
DEFINITION = re.compile(rf" {{0,3}}\\?{REFERENCE.pattern}:[ \t]*")
_CITATION = re.compile(r"\\?\[(.{1,1000}?):(\d{1,9})\\?\]\\?\(<?([^\s()]{1,4000}?)>?\\?\)[ \t]*")
_LATER_CITATION = re.compile(r"\\?\[[^\[\]]{1,1000}:\d{1,9}\\?\]\(<?file:")
_PLACE = re.compile(r"\(((?:page|slide|sheet|row|第|工作表)\s.{1,200}?)\)\s*(?=[`“\"])")
_CODE_SPAN = re.compile(r"(`+)(?!`)(.+?)(?<!`)\1(?!`)")
# mdformat escapes some of a link's brackets, or all if it wraps the link. `inert` would escape the bar too.
_WIKILINK = re.compile(
    r"\\?\[(?:\[|\\\[(?=[^\[\]|]{1,1000}(?<!\\)\|))"
    r"([^\[\]|]{1,1000}?)(?:\\?\|([^\[\]]{0,1000}?))?\\?\]\\?\]"
)
_MOST_ENDS = 50  # Quotation marks that are tried as a quote's end.
_BOLD = re.compile(r"(?<!\\)\*\*(?=\S)(.{1,500}?)(?<=[^\s\\])\*\*")


@dataclass(eq=False)
class FactValue:
    """One value on a line, with its footnote references and marks."""

    line: "FactLine"
    markdown: str
    refs: list[str]
    marks: list[Mark]
    written: str = ""  # The value as it stands in the file; empty once it was changed.
    separator: str = ", "  # What stands between it and the next value.
    remark: str = ""  # What the owner wrote between it and that separator.
    value: str = field(init=False)
    key: FactKey = field(init=False)

    def __post_init__(self) -> None:
        self.value = value_of(_unhighlighted(self.markdown, self.line.opening))
        self.key = fact_key(self.line.component, self.line.attribute, self.value)

    def render(self, lang: str) -> str:
        refs = "".join(f"[^{ref}]" for ref in self.refs)
        marks = [f"[{MARKS[mark].say(lang)}]" for mark in self.marks]
        tags = " ".join(filter(None, [self.markdown, refs, *marks]))
        return self.written or (tags + self.remark if self.is_tagged() else tags)

    def is_tagged(self) -> bool:
        """Whether a footnote or a mark shows where the value ends."""
        return bool(self.refs or self.marks)


@dataclass(eq=False)
class FactLine:
    """A fact line or a history line."""

    component: str
    attribute: str
    opening: str
    past: bool = False
    values: list[FactValue] = field(default_factory=list)
    remark: str = ""  # What the owner wrote after the last value.
    ending: str = ""
    below: str = ""  # The owner's lines that are indented under it.
    wrapped: tuple[str, str] = ("", "")  # If it takes several lines: its text on one line, and as it stands.

    def render(self, lang: str) -> str:
        """The line as it stands in the file, or on one line once it was changed.

        Only a footnote or a mark ends a value, so what follows one with neither goes on the next line.
        """
        newline, last = self.ending or "\n", self.values[-1]
        opening = self.opening if LIST_MARKER.match(self.opening) else self.opening.lstrip()
        parts = [self.opening]
        for fact, following in zip(self.values, self.values[1:], strict=False):
            separator = fact.separator or ("" if fact.written else ", ")
            shares = fact.is_tagged() and (following.is_tagged() or not fact.remark)
            parts += [fact.render(lang), separator if shares else self._apart(fact, "") + newline + opening]
        # With no separator, it was written with the comma that a linter put before its footnote.
        parts.append((last if last.separator else replace(last, written="")).render(lang))
        parts += [self.remark if last.is_tagged() else self._apart(last, self.remark), self.ending]
        text = "".join(parts)
        return self.wrapped[1] if text == self.wrapped[0] else text

    def _apart(self, fact: FactValue, remark: str) -> str:
        """The remarks on a value that nothing ends, as an item under it."""
        remark = remark if fact.is_tagged() else fact.remark + remark
        marker = LIST_MARKER.match(self.opening)
        margin = " " * len(marker[0].expandtabs(4)) if marker else ""
        newline = self.ending or "\n"
        return f"{newline}{margin}- {remark.strip()}" if remark.strip() else remark


def _unhighlighted(markdown: str, opening: str) -> str:
    """A value without a highlight around it, or the end of a highlight or bold text that the line opens."""
    if len(markdown) > 4 and markdown.startswith("==") and markdown.endswith("=="):
        return markdown[2:-2]
    for mark in ("==", "**"):
        if opening.count(mark) == 1 and not markdown.endswith(f"\\{mark}"):
            markdown = markdown.removesuffix(mark)
    return markdown


@lru_cache(maxsize=8192)
def value_of(markdown: str) -> str:
    """A value as plain text. A link stands for its label."""
    markdown = _BOLD.sub(r"\1", markdown) if "**" in markdown else markdown
    parts, done = [], 0
    for link in _WIKILINK.finditer(markdown):
        parts += [shown(markdown[done : link.start()]), plain(link[2] or link[1].rpartition("/")[2])]
        done = link.end()
    return ("".join(parts) + shown(markdown[done:])).strip()


def fact_opening(attribute: str, lang: str, *, bullet: bool = True) -> str:
    """The text that comes before the values on a fact line."""
    return f"{'- ' if bullet else ''}{label(attribute, lang)}:: "


def history_opening(day: str, component: str, attribute: str, lang: str) -> str:
    """The text that comes before the value on a history line."""
    where = f" ({inert(component)})" if component else ""
    return _WAS.say(lang, day=day, attribute=label(attribute, lang) + where)


def parse_opening(line: str, component: str) -> FactLine | None:
    """Parse an `attribute::` line that has no value, or return None for any other."""
    found = _FIELD.fullmatch(line)
    return _opened(found, component) if found else None


def _opened(found: re.Match[str], component: str) -> FactLine | None:
    name = plain(found[1]).strip(" \t*_=")
    return FactLine(component, canonical(name), found[0]) if name else None


def parse_fact(line: str, component: str, evidence: Container[str] = ()) -> FactLine | None:
    """Parse an `attribute:: value` line, or return None for any other."""
    found = _FIELD.match(line)
    if not found or not (fact_line := _opened(found, component)):
        return None
    return with_values(fact_line, line[found.end() :], evidence)


def parse_history(line: str, evidence: Container[str] = ()) -> FactLine | None:
    """Parse a dated line of the History section, or return None for any other."""
    found = _PAST.match(line)
    if not found:
        return None
    fact_line = FactLine(plain(found[2] or ""), canonical(found[1]), found[0], True)
    return with_values(fact_line, line[found.end() :], evidence)


def with_values(fact_line: FactLine, rest: str, evidence: Container[str]) -> FactLine | None:
    """Split a line's text into values. `evidence` names the footnotes that quote a source.

    They are split only after a footnote or a mark, so a comma inside a value is just a comma.
    """
    start, more = 0, True
    while more and (tags := _TAGS.search(rest, start)):
        markdown, end = rest[start : tags.start()].strip(), tags.end()
        separator = _SEPARATOR.match(rest, end)
        # Linters move a footnote behind the comma that followed it.
        moved = not separator and markdown.endswith((",", "，")) and bool(rest[end:].strip())
        fact = FactValue(fact_line, markdown[:-1].strip() if moved else markdown, *_named(tags[0]))
        if not separator and not moved and (separator := _after_remark(fact, rest, end, evidence)):
            fact.remark, end = rest[end : separator.start()], separator.start()
        fact.written = rest[start:end]
        fact_line.values.append(fact)
        following = rest[separator.end() :].strip() if separator else ""
        start, more = end, moved or bool(following and not ASIDE.fullmatch(following))
        if more:
            fact.separator = separator[0] if separator else ""
            start += len(fact.separator)
    if more:
        written = rest[start:].rstrip()
        fact_line.values.append(FactValue(fact_line, written.strip(), [], [], written))
        start += len(written)
    fact_line.remark = rest[start:]
    return fact_line if all(fact.value for fact in fact_line.values) else None


def _named(tags: str) -> tuple[list[str], list[Mark]]:
    named = re.findall(_NEXT_TAG, tags)
    return [ref for ref, _ in named if ref], [_MARK_NAMED[word] for _, word in named if word]


def _after_remark(fact: FactValue, rest: str, start: int, evidence: Container[str]) -> re.Match[str] | None:
    """The comma that ends the remark on a value, if a value with evidence or a mark follows it."""
    if not holds_many(fact.line.attribute):
        return None  # Its values stand on lines of their own, so it is the remark that cites a source.
    searched = start
    for tags in _TAGS.finditer(rest, start):
        refs, marks = _named(tags[0])
        if marks or any(ref in evidence for ref in refs):
            end = searched + len(rest[searched : tags.start()].rstrip(" ,，"))
            commas = (found for found in _ASIDE_OR_SEPARATOR.finditer(rest, searched, end) if found[1])
            if comma := next(commas, None):
                return comma
            searched = tags.end()
    return None


def citation(evidence: Evidence) -> str:
    """Render evidence as the text of a footnote."""
    place = f"({inert(evidence.place)}) " if evidence.place else ""
    return f"[{inert(evidence.source)}:{evidence.line}]({evidence.url}) {place}{quoted(evidence.quote)}"


@lru_cache(maxsize=8192)  # A run reads a page to change it, to verify it and to list it.
def split_citation(text: str, ref: str) -> tuple[Evidence, str] | None:
    """Read the text of the footnote `ref` as evidence and the owner's remark, or return None."""
    later = _LATER_CITATION.search(text)
    start = later.start() if later and not re.match(r"\\?\[(?!\[)", text) else 0
    found = _CITATION.match(text, start)
    if not found or not (rest := text[found.end() :].strip()):
        return None
    source, line = plain(found[1]), int(found[2])
    place = _PLACE.match(rest)
    rest, where = (rest[place.end() :], " ".join(plain(place[1]).split())) if place else (rest, "")
    readings = list(_quotes(rest))
    # A quote may hold quotation marks. The footnote's name, a digest, then tells where it ends.
    named = (r for r in readings if len(readings) > 1 and ref and digest(source, r[0], line).startswith(ref))
    quote, remark = next(named, readings[0])
    return Evidence(source, line, quote, plain(found[3]), where), f"{text[:start].strip()} {remark}".strip()


def _quotes(text: str) -> Iterator[tuple[str, str]]:
    """The ways to read a text as a quote and a remark, the likeliest first.

    A quote that was typed by hand may have straight quotation marks, or none.
    """
    opening = re.search(r'\A"|(?<!\\)`|“', text)
    start = opening.start() if opening else 0
    before = text[:start].strip()
    if code := _CODE_SPAN.match(text, start):
        padded = code[2][0] == code[2][-1] == " " and code[2].strip()
        yield code[2][1:-1] if padded else code[2], f"{before} {text[code.end() :].strip()}".strip()
        return
    closing = {"“": "”", '"': '"'}.get(text[start], "")
    ends = [found.start() for found in re.finditer(closing, text) if found.start() > start] if closing else []
    ends = ends[:_MOST_ENDS] + ends[_MOST_ENDS:][-1:]

    def is_balanced(end: int) -> bool:
        inside, outside = text[start : end + 1], text[end + 1 :]
        paired = inside.count("“") <= inside.count("”") and outside.count("“") >= outside.count("”")
        return paired and closing == "”" and "&#10;" not in outside

    for end in [*filter(is_balanced, ends), *(end for end in reversed(ends) if not is_balanced(end))]:
        yield unquoted(text[start : end + 1]), f"{before} {text[end + 1 :].strip()}".strip()
    if not ends:
        yield unquoted(text), ""

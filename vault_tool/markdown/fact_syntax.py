"""The grammar of fact lines, history lines and evidence footnotes. docs/format.md specifies it."""

import re
from dataclasses import dataclass, field, replace

from vault_tool.markdown.escape import inert, plain, quoted, unquoted
from vault_tool.model.attributes import canonical, label
from vault_tool.model.facts import Evidence, FactKey, fact_key
from vault_tool.model.i18n import Phrase
from vault_tool.model.terms import Mark

FACTS = Phrase("Facts", "事实")
RELATIONS = Phrase("Relations", "关系")
HISTORY = Phrase("History", "历史")
MARKS = {
    Mark.DISPUTED: Phrase("disputed", "有争议"),
    Mark.STALE: Phrase("stale", "过时"),
    Mark.INFERRED: Phrase("inferred", "推断"),
}
_WAS = Phrase("- {day}, {attribute} was ", "- {day}，{attribute} 曾为 ")

_MARK_NAMED = {word: mark for mark, words in MARKS.items() for word in words}
REFERENCE = re.compile(r"(?<!\\)\[\^([^\]\[\s]{1,64})\]")
_TAG = rf"(?<![\\\[])\[(?:\^([^\]\[\s]{{1,64}})|({'|'.join(_MARK_NAMED)}))\](?!\()"
_TAGS = re.compile(rf"{_TAG}(?:[ \t]{{0,8}}{_TAG})*")
_SEPARATOR = re.compile(r"[ \t]*[,，、][ \t]*")
_FIELD = re.compile(r"([ \t]{0,8}(?:[-*+][ \t]{1,8})?)([^:：\[\]`<>#|]{1,80})(?:::|：：)[ \t]*")
_PAST = re.compile(
    r"[-*+] {1,8}\d{4}-\d\d-\d\d[,，] {0,8}([^()]{1,80}?)(?: \((.{1,300}?)\))? {1,8}(?:was|曾为) {1,8}"
)
DEFINITION = re.compile(r" {0,3}\[\^([^\]\[\s]{1,64})\]:[ \t]*")
_CITATION = re.compile(r"\[(.{1,1000}?):(\d{1,9})\]\(([^\s()]{1,4000})\)[ \t]*")
_PLACE = re.compile(r"\(((?:page|slide|sheet|row)\s.{1,200}?)\)\s+(?=[`“])", re.S)
_WIKILINK = re.compile(r"(?<!\\)\[\[([^\[\]|]{1,1000})(?:\|([^\[\]]{0,1000}))?\]\]")


@dataclass(eq=False)
class FactValue:
    """One value on a line, with its footnote references and marks."""

    line: "FactLine"
    markdown: str
    refs: list[str]
    marks: list[Mark]
    written: str = ""  # The value as it stands in the file; empty once it was changed.
    separator: str = ", "  # What stands between it and the next value.
    value: str = field(init=False)
    key: FactKey = field(init=False)

    def __post_init__(self) -> None:
        self.value = value_of(self.markdown)
        self.key = fact_key(self.line.component, self.line.attribute, self.value)

    def render(self, lang: str) -> str:
        refs = "".join(f"[^{ref}]" for ref in self.refs)
        marks = [f"[{MARKS[mark].say(lang)}]" for mark in self.marks]
        return self.written or " ".join(filter(None, [self.markdown, refs, *marks]))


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

    def render(self, lang: str) -> str:
        """Only a footnote or a mark ends a value, so what follows one with neither goes on the next line."""
        newline, text, last = self.ending or "\n", self.opening, self.values[-1]
        for fact in self.values[:-1]:
            separator = fact.separator or ("" if fact.written else ", ")
            text += fact.render(lang) + (separator if fact.refs or fact.marks else newline + self.opening)
        # With no separator, it was written with the comma that a linter put before its footnote.
        text += (last if last.separator else replace(last, written="")).render(lang)
        apart = self.remark.strip() and not (last.refs or last.marks)
        return text + (f"{newline}  {self.remark.lstrip()}" if apart else self.remark) + self.ending


def value_of(markdown: str) -> str:
    """A value as plain text. A link stands for its label."""
    parts, done = [], 0
    for link in _WIKILINK.finditer(markdown):
        parts += [plain(markdown[done : link.start()]), link[2] or link[1].rpartition("/")[2]]
        done = link.end()
    return ("".join(parts) + plain(markdown[done:])).strip()


def fact_opening(attribute: str, lang: str, *, bullet: bool = True) -> str:
    """The text that comes before the values on a fact line."""
    return f"{'- ' if bullet else ''}{label(attribute, lang)}:: "


def history_opening(day: str, component: str, attribute: str, lang: str) -> str:
    """The text that comes before the value on a history line."""
    where = f" ({inert(component)})" if component else ""
    return _WAS.say(lang, day=day, attribute=label(attribute, lang) + where)


def parse_fact(line: str, component: str) -> FactLine | None:
    """Parse an `attribute:: value` line, or return None for any other."""
    found = _FIELD.match(line)
    if not found or not (name := found[2].strip(" \t*_")):
        return None
    return _with_values(FactLine(component, canonical(name), found[0]), line[found.end() :])


def parse_history(line: str) -> FactLine | None:
    """Parse a dated line of the History section, or return None for any other."""
    found = _PAST.match(line)
    if not found:
        return None
    return _with_values(
        FactLine(plain(found[2] or ""), canonical(found[1]), found[0], True), line[found.end() :]
    )


def _with_values(fact_line: FactLine, rest: str) -> FactLine | None:
    """Split a line's text into values.

    They are split only after a footnote or a mark, so a comma inside a value is just a comma.
    """
    start, more = 0, True
    while more and (tags := _TAGS.search(rest, start)):
        markdown, end = rest[start : tags.start()].strip(), tags.end()
        separator = _SEPARATOR.match(rest, end)
        # Linters move a footnote behind the comma that followed it.
        moved = not separator and markdown.endswith((",", "，")) and bool(rest[end:].strip())
        named = re.findall(_TAG, tags[0])
        refs, marks = [ref for ref, _ in named if ref], [_MARK_NAMED[word] for _, word in named if word]
        fact = FactValue(
            fact_line, markdown[:-1].strip() if moved else markdown, refs, marks, rest[start:end]
        )
        fact_line.values.append(fact)
        start, more = end, moved or bool(separator and rest[separator.end() :].strip())
        if more:
            fact.separator = separator[0] if separator else ""
            start += len(fact.separator)
    if more:
        written = rest[start:].rstrip()
        fact_line.values.append(FactValue(fact_line, written.strip(), [], [], written))
        start += len(written)
    fact_line.remark = rest[start:]
    return fact_line if all(fact.value for fact in fact_line.values) else None


def citation(evidence: Evidence) -> str:
    """Render evidence as the text of a footnote."""
    place = f"({inert(evidence.place)}) " if evidence.place else ""
    return f"[{inert(evidence.source)}:{evidence.line}]({evidence.url}) {place}{quoted(evidence.quote)}"


def parse_citation(text: str) -> Evidence | None:
    """Read evidence back from the text of a footnote, or return None."""
    found = _CITATION.match(text)
    if not found or not (quote := text[found.end() :].strip()):
        return None
    place = _PLACE.match(quote)
    quote, where = (quote[place.end() :], " ".join(plain(place[1]).split())) if place else (quote, "")
    return Evidence(plain(found[1]), int(found[2]), unquoted(quote), found[3], where)

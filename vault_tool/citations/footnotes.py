"""Reads and writes the footnotes of an article. docs/format.md specifies them."""

import re
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from vault_tool.markdown.code import without_code
from vault_tool.markdown.escape import inert, plain, quoted
from vault_tool.markdown.header import body_start
from vault_tool.markdown.paragraphs import unwrapped
from vault_tool.model.i18n import Phrase
from vault_tool.model.splice import splice

SIGN = "cited:"  # Opens the title of a citation's link. A text without it has no citation.
STALE_WORD = Phrase("stale", "过时")

# A formatter that knows no footnotes escapes their brackets, and may run them together.
_NAME = r"\\?\[\^([^\]\[\s\\]{1,64})\\?\]"
_MARK = rf"\s?\\?\[(?:{'|'.join(STALE_WORD)})\\?\]"
REFERENCE = re.compile(_NAME)
REFERENCES = re.compile(rf"({_NAME}(?:[ ,]?{_NAME})*)(?P<mark>{_MARK})?")
_DEFINITION = re.compile(rf"(?:^ {{0,3}}|(?<=\s)(?=\\\[\^\S+\]:\s+\\?\[)){_NAME}:", re.M)
_DEFINITION_END = re.compile(r"\r?\n(?=[ \t]*\r?(?:\n|\Z)| {0,3}(?:#{1,6} |```|~~~|[-*+] |<!--))|\Z")
_STORED = re.compile(
    r"\\?\[(?P<source>.{1,1000}?):(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?\\?\]\\?"
    rf"\(<?(?P<url>\S{{1,4000}}?)>?\s+[\"']{SIGN}(?P<count>\d{{1,9}}):(?P<id>[0-9a-f]{{18}})[\"']\\?\)"
    r"(?P<rest>.*)"
)
_LAST_MARK = re.compile(rf"{_MARK}\Z")
_PERMALINK = re.compile(r" ?\\?\[[\w.-]+ @ [0-9a-f]{7}\\?\]\\?\(\S+\)\Z")
_TYPED = re.compile(
    r"[`<]?(?P<source>[^`\n]{1,1000}?)(?:[:：] ?L?|#L)(?P<first>\d{1,9})(?: ?[-–—~] ?L?(?P<last>\d{1,9}))?"
    r"[`>]?(?P<rest>(?:[\s.。,，;；(（].*)?)"
)


class Typed(NamedTuple):
    """A citation as its writer gives it: `source:first-last`, and any remark."""

    source: str
    first: int
    last: int
    remark: str


class Stored(NamedTuple):
    """A citation as a page holds it."""

    source: str
    first: int
    last: int
    length: int  # The lines that are not blank.
    id: str  # See `matching.citation_id`.
    rest: str  # The quote, and the writer's remark.
    marked: bool = False

    @property
    def where(self) -> str:
        return span_of(self.source, self.first, self.last)

    @property
    def quote(self) -> str:
        return _PERMALINK.sub("", self.rest)

    def render(self, url: str) -> str:
        return f'[{inert(self.where)}]({url} "{SIGN}{self.length}:{self.id}") {self.rest}'.rstrip()


@dataclass(frozen=True)
class Footnote:
    """A footnote's definition. The file holds it from `start` to `end`, and its text from `opening`."""

    name: str
    text: str  # On one line.
    line: int
    last_line: int
    start: int
    opening: int
    end: int
    stored: Stored | None

    @property
    def typed(self) -> Typed | None:
        text = re.sub(r"\A\[([^\[\]]+)\]\(\S+\)", r"\1", self.text)
        if self.stored or not (found := _TYPED.fullmatch(text)):
            return None
        first, source = int(found["first"]), plain(found["source"]).strip().replace("\\", "/")
        return Typed(source, first, int(found["last"] or first), found["rest"].strip(" .。"))


def span_of(source: str, first: int, last: int) -> str:
    return f"{source}:{first}" + (f"-{last}" if last != first else "")


def short_quote(lines: list[str], most: int = 100) -> str:
    """The opening of the cited lines, as a footnote shows it."""
    text = re.sub("‹redacted [^›]*›", "…", " ".join(" ".join(lines).split()))
    return quoted(text if len(text) <= most else f"{text[:most].rsplit(' ', 1)[0]} …")


def prose_of(text: str) -> str:
    """The text with its header blanked and its code hidden. Offsets and line numbers still hold."""
    start = body_start(text)
    return re.sub(r"[^\n]", " ", text[:start]) + without_code(text[start:])


def read_footnotes(text: str) -> list[Footnote]:
    """List a file's footnote definitions, in order."""
    if "[^" not in text:
        return []
    prose = prose_of(text)
    openings = list(_DEFINITION.finditer(prose))
    limits = [*(found.start() for found in openings[1:]), len(text)]
    footnotes, line, counted = [], 1, 0
    for found, limit in zip(openings, limits, strict=False):
        ending = _DEFINITION_END.search(text, found.end(), limit)
        written = text[found.end() : ending.start() if ending else limit].rstrip()
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        joined = unwrapped(written.split("\n")).strip()
        end = found.end() + len(written)
        lines = line, line + written.count("\n")
        footnotes.append(Footnote(found[1], joined, *lines, found.start(), found.end(), end, _stored(joined)))
    return footnotes


def _stored(text: str) -> Stored | None:
    if SIGN not in text or not (found := _STORED.match(text)):
        return None
    # A rename in the vault rewrites the link to a note, and not its label.
    source = unquote(found["url"][1:]) if found["url"].startswith("/") else plain(found["source"])
    rest, marked = _LAST_MARK.subn("", found["rest"])
    first, last = int(found["first"]), int(found["last"] or found["first"])
    return Stored(source, first, last, int(found["count"]), found["id"], rest.strip(), bool(marked))


def reference_runs(text: str, footnotes: list[Footnote]) -> list[re.Match[str]]:
    """Each run of footnote references in the prose, with any stale mark that follows it."""
    blanks = [(note.start, note.end, " " * (note.end - note.start)) for note in footnotes]
    return list(REFERENCES.finditer(splice(prose_of(text), blanks)))


def names_in(run: re.Match[str]) -> list[str]:
    return REFERENCE.findall(run[1])


def with_marks(text: str, stale: Container[str], lang: str = "en") -> str:
    """Mark these citations and their statements as stale, and take the mark off all others."""
    if SIGN not in text:
        return text
    footnotes, mark = read_footnotes(text), f" [{STALE_WORD.say(lang)}]"
    cited = {note.name for note in footnotes if note.stored}
    edits = []
    for note in footnotes:
        if note.stored and note.stored.marked != (note.name in stale):
            written = text[note.opening : note.end]
            new = _LAST_MARK.sub("", written).rstrip() if note.stored.marked else written + mark
            edits.append((note.opening, note.end, new))
    for run in reference_runs(text, footnotes):
        names = [name for name in names_in(run) if name in cited]
        if names and bool(run["mark"]) != any(name in stale for name in names):
            gap = " " * text.startswith("(", run.end())  # Or the mark would become a link.
            edits.append((run.end(1), run.end(), "" if run["mark"] else mark + gap))
    return splice(text, sorted(edits))


def without_locations(text: str) -> str:
    """The text without what `wiki up` keeps current in it: stale marks, and where cited lines stand."""
    if SIGN not in text:
        return text
    text = with_marks(text, ())
    edits = [(n.opening, n.end, f" {n.stored.id} {n.stored.rest}") for n in read_footnotes(text) if n.stored]
    return splice(text, edits)


def renumbered(addition: str, taken: Container[str]) -> str:
    """Give new names to the footnotes that a text defines, where a page has theirs already."""
    defined = dict.fromkeys(note.name for note in read_footnotes(addition))
    used, names, number = set(REFERENCE.findall(addition)), {}, 0
    for name in (name for name in defined if name in taken):
        while str(number := number + 1) in taken or str(number) in used:
            pass
        names[name] = str(number)
    found = REFERENCE.finditer(prose_of(addition)) if names else ()
    return splice(addition, [(*ref.span(1), names[ref[1]]) for ref in found if ref[1] in names])

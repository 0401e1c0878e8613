"""Cutting a file's text into passages, along its headings, definitions and blocks of settings."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from vault_tool.passages.headings import SEPARATOR
from vault_tool.passages.roles import PROSE_SUFFIXES, SETTINGS_SUFFIXES, suffix_of

LONGEST = 1000  # Characters. A longer section is cut between paragraphs, list items or lines.
_SHORTEST = 160  # A shorter definition or block is joined to the next.
_LONGEST_TITLE, _LONGEST_ROW = 80, 300


class Piece(NamedTuple):
    """A passage as it is cut from its file."""

    line: int
    heading: str  # The titles or definitions that it stands under, outermost first.
    text: str
    lead_line: int = 0  # The line that opens its section or definition, which may lie before it.
    lead: str = ""
    place: str = ""  # In a document: its page, slide or row.


class _Mark(NamedTuple):
    """The place where a section, a definition or a block starts."""

    start: int  # With the comment above it.
    at: int  # Of the line that names it.
    depth: int
    title: str


# These are compiled on first use: a question cuts only Markdown.
_UNDERLINED = r"\n(?:([=\-~^*#+\"`])\1{2,}\n)?[ ]?(\S.*)\n([=\-~^*#+\"`])\3{2,}[ ]*(?=\n)"
_PREFIXED = r"\n(=+|\*+(?= [A-Z])|\.S[HS]|#+) +(\S.*)"
_MODIFIER = (
    r"(?:export|default|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final|abstract|async"
    r"|sealed|partial|override|virtual|unsafe|open|data|suspend|readonly|synchronized)"
)
_DEFINITION = (
    rf"\n([ \t]{{0,8}}+)(?=[a-zA-Z])(?:(?:{_MODIFIER} )*+"
    r"(?:def|defp|class|func|fn|fun|function\*?|module|defmodule|interface|struct|enum|trait|record|impl"
    r"|type(?= [A-Z]))"
    r"(?:<[^>\n]*>)? (?:\([^)\n]*\) |self\.)?([\w$:?!]*[\w?!])"
    r"(?=[ ]*(?:[(<{:=\[\n]|extends|implements|struct|inter|for ))"
    rf"|(?:{_MODIFIER} )++(?:[\w<>\[\],.?]+ ){{0,3}}(\w+)(?:<[\w, ]+>)?\("
    r"|(?<=\n)(?:export )?const (\w+)(?=[ :][^\n]*[{(\[]\n)"
    r"|(?<=\n)(?:[\w*:<>]+ ){0,4}\*?([\w:]+)\([^;\n]*\)\s?\{)"
)
_COMMENT_STARTS = ("#", "//", "/*", "*", "@", "[", "--", ";")
_BLOCK = r"\n(?:\[+([^\]\n]+)\]+[ ]*(?=\n)|([ ]{0,2})\"?([\w.$/-]+)\"?:(?!=)(?=[ ]*[\n{\[]|(?<![ \"]):))"
_TARGET = r"\n()(?!\.[A-Z_]+ *:)([\w.$/%-]+)[ \w]*:(?!=)"  # `.PHONY` and its like name no recipe.
_BREAKS = (
    re.compile(r"\n\s++(?<=\n)(?=\S)"),
    re.compile(r"\n(?=[-*+] |\d+\. |\| |\.[TP]P)"),
    re.compile(r"\n *+(?=\s)\s*\n"),
)
_DECORATION = re.compile(r"<[^>]*>|!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|\{:? ?#[^}]*\}|[\[\]`*]")
_VERSION = re.compile(r"\d+\.\d+|\d{4}-\d\d")


def cut(text: str, name: str) -> list[Piece]:
    """Cut the text of the file called `name`. Every line that says something is in one passage."""
    suffix = suffix_of(name)
    text = f"\n{text}\n"  # So that patterns can start with a line break, which is quick to find.
    if suffix in ("md", "markdown", "mdx"):
        return _led_by_table_tops(_pieces(text, _markdown_marks(text), 0), text[1:])
    if suffix in PROSE_SUFFIXES or (not suffix and name.isupper()):
        return _pieces(text, _plain_marks(text), 0)
    if suffix in SETTINGS_SUFFIXES or name.startswith("."):
        return _pieces(text, _block_marks(text), _SHORTEST)
    if suffix == "mk" or name.lower().startswith(("makefile", "justfile")):
        return _pieces(text, _marks(text, _TARGET), _SHORTEST)
    return _pieces(text, _marks(text, _DEFINITION), _SHORTEST)


def cut_document(text: str, places: Sequence[tuple[int, str]]) -> list[Piece]:
    """Cut a converted document as Markdown, and again wherever a page, a slide or a row starts."""
    starts, pieces, place = dict(places), [], ""
    waiting = sorted(starts, reverse=True)
    for piece in cut(text, "document.md"):
        lines = piece.text.split("\n")
        breaks = [0, *(at for at in range(1, len(lines)) if piece.line + at in starts), len(lines)]
        for first, end in pairwise(breaks):
            while waiting and waiting[-1] <= piece.line + first:
                place = starts[waiting.pop()]
            if (part := "\n".join(lines[first:end]).rstrip()).strip("\n |-") and not _is_top_alone(
                part, end < len(lines)
            ):
                pieces.append(piece._replace(line=piece.line + first, text=part, place=place))
    return _led_by_table_tops(pieces, text)


def _is_top_alone(part: str, continued: bool) -> bool:
    """Whether a part is only a table's column names, which lead each of the rows that follow."""
    return (
        continued
        and part.count("\n") == 1
        and part.startswith("|")
        and not part.partition("\n")[2].strip("|-: ")
    )


def _led_by_table_tops(pieces: list[Piece], text: str) -> list[Piece]:
    """Give each passage that starts inside a table the table's first row for its lead."""
    if not any(piece.text.startswith("|") for piece in pieces):
        return pieces
    lines, tops = text.split("\n"), [0]
    for number, line in enumerate(lines, 1):
        tops.append((tops[-1] or number) if line.startswith("|") else 0)
    return [
        piece._replace(lead_line=top, lead=lines[top - 1][:_LONGEST_ROW])
        if 0 < (top := tops[piece.line]) < piece.line
        else piece
        for piece in pieces
    ]


def _markdown_marks(text: str) -> list[_Mark]:
    from vault_tool.markdown.sections import headings  # A search cuts nothing.

    marks, line, at = [], 1, 1
    for heading in headings(text[1:]):
        for _ in range(heading.line - line):
            at = text.index("\n", at) + 1
        line = heading.line
        marks.append(_Mark(at, at, heading.level, _DECORATION.sub("", heading.title[:400]).strip()))
    return marks


def _plain_marks(text: str) -> list[_Mark]:
    """Find the headings of reStructuredText, or else of AsciiDoc, Org and manual pages."""
    styles: dict[tuple[str, str], int] = {}
    return [
        _Mark(
            found.start() + 1, found.start(2), styles.setdefault((found[1], found[3]), len(styles)), found[2]
        )
        for found in re.finditer(_UNDERLINED, text)
    ] or [
        _Mark(found.start(1), found.start(1), len(found[1]), found[2])
        for found in re.finditer(_PREFIXED, text)
    ]


def _marks(text: str, pattern: str) -> list[_Mark]:
    """Mark each match of a pattern whose first group is the indentation, and whose last is the name."""
    return [
        _Mark(
            _above_comments(text, found.start(1)), found.start(1), len(found[1]), found[found.lastindex or 0]
        )
        for found in re.finditer(pattern, text)
    ]


def _block_marks(text: str) -> list[_Mark]:
    return [
        _Mark(
            _above_comments(text, found.start() + 1),
            found.start() + 1,
            len(found[2] or ""),
            found[1] or found[3],
        )
        for found in re.finditer(_BLOCK, text)
    ]


def _above_comments(text: str, start: int) -> int:
    """Move the start of a line up over the comments and annotations that stand right above it."""
    while start > 1:
        above = text.rfind("\n", 0, start - 1) + 1
        if not text[above:start].lstrip().startswith(_COMMENT_STARTS) or text[above] == "[":
            break
        start = above
    return start


def _sections(text: str, marks: list[_Mark], shortest: int) -> Iterator[tuple[int, int, str, int]]:
    """Yield each section's start, end and heading path, and where the line that leads it is."""
    start, heading, lead = 1, "", 0
    above: list[_Mark] = []
    for mark in marks:
        while above and above[-1].depth >= mark.depth:
            above.pop()
        above.append(mark)
        path = SEPARATOR.join([outer.title[:_LONGEST_TITLE] for outer in above if outer.title])
        if mark.start - start < shortest and lead:
            heading = path if path.startswith(heading + SEPARATOR) else f"{heading}, {mark.title}"
            continue
        # A title with nothing under it but the next is in that one's heading path already.
        bare = (
            not shortest and lead and len(above) > 1 and above[-2].start == start and mark.start - start < 300
        )
        if mark.start > start and not (
            bare and text[above[-2].at : mark.start].partition("\n")[2].strip("\n =-~^*#") == ""
        ):
            yield start, mark.start, heading, lead
        # In a changelog, the release says more than the "Fixed" below it.
        release = None if shortest else next((m for m in above[::-1] if _VERSION.search(m.title)), None)
        start, heading, lead = max(start, mark.start), path, (release or mark).at
    yield start, len(text), heading, lead


def _pieces(text: str, marks: list[_Mark], shortest: int) -> list[Piece]:
    pieces, line, counted = [], 0, 0
    for start, end, heading, lead_at in _sections(text, marks, shortest):
        line, counted = line + text.count("\n", counted, start), start
        lead = text[lead_at : text.find("\n", lead_at)][: 2 * _LONGEST_TITLE] if lead_at else ""
        if lead_at < start:
            lead_line = lead_at and line - text.count("\n", lead_at, start)
        else:
            lead_line = line + text.count("\n", start, lead_at)
        while start < end:
            stop = end if end - start <= LONGEST else _break(text, start, end)
            whole = text[start:stop].rstrip()
            body = whole.lstrip("\n")
            if counted < start:
                line, counted = line + text.count("\n", counted, start), start
            if body.strip("\n\t =-~^*#}"):
                pieces.append(Piece(line + len(whole) - len(body), heading, body, lead_line, lead))
            start = stop
    return pieces


def _break(text: str, start: int, end: int) -> int:
    """The best place to end the passage from `start`, in a section that is too long for one."""
    low, high = start + LONGEST // 3, min(start + LONGEST, end - _SHORTEST)
    for pattern in _BREAKS:
        for found in reversed(list(pattern.finditer(text, low, high))):
            # What a colon announces, and the inside of a code block, stay with the text before.
            if text[found.start() - 1] not in ":：" and not text.count("```", start, found.start()) % 2:
                return found.end()
    for gap in ("\n", ". ", "。", " "):
        if (at := text.rfind(gap, low, high)) >= 0:
            return at + len(gap)
    return high

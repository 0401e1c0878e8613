"""Replacing one passage or one section of a page, and adding text that brings its own footnotes."""

import re
from itertools import pairwise

from vault_tool.citations.footnotes import (
    STALE_WORD,
    Footnote,
    names_in,
    read_footnotes,
    reference_runs,
    renumbered,
)
from vault_tool.markdown.header import body_start
from vault_tool.markdown.sections import append_text, headings, newline_of
from vault_tool.model.errors import BadInput, NotFound
from vault_tool.model.messages import msg
from vault_tool.model.respacing import UNSPACED
from vault_tool.model.splice import splice

_MARK = rf"\s?\\?\[(?:{'|'.join(STALE_WORD)})\\?\]"
_LINE_START = re.compile(r"^[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?\Z", re.M)


def appended(text: str, addition: str) -> str:
    """Add a paragraph at the end. Its footnotes get names that the page does not use."""
    own = read_footnotes(text)
    addition = renumbered(addition, {note.name for note in own})
    if not own or text[own[-1].end :].strip() or not (new := read_footnotes(addition)):
        return append_text(text, addition)
    if addition[new[-1].end :].strip() or any(addition[a.end : b.start].strip() for a, b in pairwise(new)):
        return append_text(text, addition)
    # The paragraph goes above the page's footnotes, and its own below them.
    newline, definitions = newline_of(text), addition[new[0].start :].strip().splitlines()
    text = append_text(text, addition[: new[0].start]).rstrip()
    return newline.join([text, *definitions, ""])


def passage_span(text: str, passage: str, path: str) -> tuple[int, int]:
    """Find the one place in a body that reads as `passage`, however it is wrapped or marked as stale."""
    pieces = re.findall(r"\\?\[\^[^\]\s]+\]|\s+|.", re.sub(rf"(?<=\]){_MARK}", "", passage).strip())
    if not pieces:
        raise BadInput(msg("The passage to replace is empty."))
    pattern = re.compile("".join(map(_pattern_of, pieces)))
    found = list(pattern.finditer(text, body_start(text)))
    # A footnote's quote often repeats the words of its statement.
    footnotes = read_footnotes(text)
    found = [f for f in found if not any(n.opening <= f.start() < n.end for n in footnotes)] or found
    if not found:
        raise NotFound(
            msg("{path} does not hold that passage.", path=path), hint=msg("Copy it from `wiki read`.")
        )
    if len(found) > 1:
        lines = ", ".join(str(text.count("\n", 0, place.start()) + 1) for place in found[:10])
        raise BadInput(
            msg("{path} holds that passage more than once (lines {lines}).", path=path, lines=lines),
            hint=msg("Give more of it."),
        )
    return found[0].span()


def _pattern_of(piece: str) -> str:
    if piece.isspace():
        return r"\s+"
    if len(piece) > 1:
        return rf"\\?\[\^{re.escape(piece.strip('[]^' + chr(92)))}\\?\](?:{_MARK})?"
    return rf"(?:(?<=[{UNSPACED}])\r?\n *)?{piece}" if re.match(f"[{UNSPACED}]", piece) else re.escape(piece)


def section_span(text: str, title: str, new: str, path: str) -> tuple[int, int]:
    """Find a section's text, with its subsections. Its heading is included if `new` brings its own."""
    every, wanted = headings(text), title.lstrip("# ").strip().casefold()
    found = [heading for heading in every if heading.title.casefold() == wanted]
    if len(found) != 1:
        titles = ", ".join(f"“{heading.title}”" for heading in every) or "none"
        problem = (
            msg("{path} has several sections “{title}”.", path=path, title=title)
            if found
            else msg("{path} has no section “{title}”.", path=path, title=title)
        )
        raise (BadInput if found else NotFound)(problem, hint=msg("Its sections: {titles}.", titles=titles))
    level, _, line = found[0]
    starts = [0, *(ending.end() for ending in re.finditer("\n", text)), len(text)]
    end = next((starts[h.line - 1] for h in every if h.line > line and h.level <= level), len(text))
    if re.match(rf"\s*#{{1,{level}}}[ \t]", new):
        return max(starts[line - 1], body_start(text)), end
    underlined = not text[starts[line - 1] :].lstrip("\ufeff ").startswith("#")
    return starts[line + underlined], end


def replaced(text: str, span: tuple[int, int], new: str, *, section: bool) -> str:
    """Put `new` in place of a span. Its footnotes go to the page's end, and citations left unused go."""
    (start, end), newline = span, newline_of(text)
    new, footnotes = new.replace("\r\n", "\n"), read_footnotes(text)
    head, tail, used = text[:start], text[end:], _used(text)
    if any(note.start < start < note.end or note.start < end < note.end for note in footnotes):
        inside = next(n for n in footnotes if n.start < start < n.end or n.start < end < n.end)
        if inside.stored:
            raise BadInput(
                msg("That passage is a part of the citation [^{name}].", name=inside.name),
                hint=msg("Replace its statement, and give the footnote again with the new text."),
            )
        return head + new.strip("\n").replace("\n", newline) + tail
    covered = [note for note in footnotes if start <= note.start < end]
    outside = _used(f"{head}\n\n{tail}")
    given = {note.name for note in read_footnotes(new)}
    # A name that the rest of the page still uses stays with its lines, unless only a footnote is replaced.
    only_footnotes = not _without(text[start:end], read_footnotes(text[start:end])).strip()
    taken = set() if only_footnotes else outside & given
    new = renumbered(new, {*taken, *({note.name for note in footnotes} - given)} if taken else ())
    own = read_footnotes(new)
    prose, given = _without(new, own).strip("\n").rstrip(), {note.name for note in own}
    if section:
        gap = "\n" * (not head.endswith("\n") and bool(head)) + "\n" * (not re.match(r"#", prose[:1] or "#"))
        prose = f"{gap}{prose}\n" + "\n" * bool(tail and prose)
    elif not prose and (alone := _LINE_START.search(head)) and re.match(r"[ \t]*(?:\r?\n|\Z)", tail):
        head, tail = head[: alone.start()], tail.partition("\n")[2]  # Its line goes, with any list marker.
        tail = tail.lstrip("\r\n") if head.endswith(newline * 2) else tail
    result = head + prose.replace("\n", newline) + tail
    still = _used(result)
    dropped = [n for n in read_footnotes(result) if n.name in given or (n.stored and n.name in used - still)]
    moved = [text[n.start : n.end] for n in covered if n.name in still - given]
    moved += [new[note.start : note.end] for note in own]
    if len(own) == 1 and (place := next((n for n in dropped if n.name in given), None)) and len(moved) == 1:
        result = splice(result, [(place.start, place.end, moved.pop().replace("\n", newline))])
        dropped = [n for n in read_footnotes(result) if n.stored and n.name in used - still]
    return _with_footnotes(_without(result, dropped), moved)


def _used(text: str) -> set[str]:
    return {name for run in reference_runs(text, read_footnotes(text)) for name in names_in(run)}


def _without(text: str, footnotes: list[Footnote]) -> str:
    ending = re.compile(r"[ \t]*(?:\r?\n)?")
    ends = [found.end() if (found := ending.match(text, note.end)) else note.end for note in footnotes]
    return splice(text, [(note.start, end, "") for note, end in zip(footnotes, ends, strict=True)])


def _with_footnotes(text: str, definitions: list[str]) -> str:
    if not definitions:
        return text
    existing, newline = read_footnotes(text), newline_of(text)
    if not existing:
        return append_text(text, "\n".join(definitions))
    added = "".join(f"\n{d}" for d in definitions).replace("\r\n", "\n").replace("\n", newline)
    return splice(text, [(existing[-1].end, existing[-1].end, added)])

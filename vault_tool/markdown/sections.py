"""Lists a file's headings, and adds text to its sections without changing any other byte."""

import re
from collections.abc import Sequence

from vault_tool.markdown.code import parsed, without_code
from vault_tool.markdown.header import body_start
from vault_tool.markdown.structure import FILLER, Heading, find_headings, longest_fence, without_fences

_FOOTNOTE = re.compile(r"\[\^[^\]\s]+\]:")
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d+[.)])\s")


def headings(text: str) -> list[Heading]:
    """List a file's headings, leaving out its header and its code."""
    start = body_start(text)
    body = text[start:]
    # Inline and indented code cannot hide a heading, so most notes need no parser.
    prose = without_fences(body)
    if prose is None or "<!--" in prose or "$$" in prose:
        prose = parsed(body)
    return find_headings(body, prose, text.count("\n", 0, start))


def newline_of(text: str) -> str:
    """The line ending that a text uses, judged by its first line."""
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"


def add_to_section(text: str, titles: Sequence[str], line: str) -> str:
    """Add a line to the first `##` section with one of these titles, making the section if there is none."""
    lines = text.split("\n")
    wanted = {title.casefold() for title in titles}
    found = headings(text)
    section = next((h for h in found if h.level == 2 and h.title.casefold() in wanted), None)
    if section is None:
        first = text.count("\n", 0, body_start(text))
        return _insert(text, _content_end(lines, first, len(lines)), f"## {titles[0]}\n\n{line}", apart=True)
    limit = next((h.line - 1 for h in found if h.line > section.line and h.level <= 2), len(lines))
    underlined = not lines[section.line - 1].lstrip("\ufeff ").startswith("#")
    end = _content_end(lines, section.line + underlined, limit)
    last = lines[end - 1]
    continues = _LIST_ITEM.match(line) and (_LIST_ITEM.match(last) or last.startswith((" ", "\t")))
    return _insert(text, end, line, apart=end > section.line and not continues)


def _content_end(lines: list[str], first: int, limit: int) -> int:
    """How many lines come before the blank lines and footnote definitions that end this range."""
    end = limit
    continued = False
    for number in range(limit - 1, first - 1, -1):
        line = lines[number].lstrip("\ufeff")
        if _FOOTNOTE.match(line) or (not line.strip() and not continued):
            end, continued = number, False
        elif line.startswith(("  ", "\t")) or not line.strip():
            continued = True
        else:
            break
    return end


def _insert(text: str, after: int, addition: str, *, apart: bool) -> str:
    newline = newline_of(text)
    pieces = text.split("\n", after)
    rest = pieces[after] if len(pieces) > after else ""
    if not after:
        rest = rest.removeprefix("\ufeff")
    head = _ended(text[: len(text) - len(rest)], newline)
    gap = newline if apart and head.strip("\ufeff") else ""
    below = newline if rest.partition("\n")[0].strip() else ""
    return head + gap + _lines(addition, newline) + below + rest


def append_text(text: str, addition: str) -> str:
    """Add a paragraph after everything else, but above the footnotes that end the text."""
    if not addition.strip():
        return text
    newline = newline_of(text)
    head = _ended(text, newline)
    if "[^" in text and len(head) <= len(text) + len(newline):  # Else they are in an open code block.
        lines = head.split("\n")
        end = _content_end(lines, head.count("\n", 0, body_start(head)), len(lines))
        if "".join(lines[end:]).strip():
            return _insert(head, end, addition, apart=True)
    gap = newline if head[:-1].rpartition("\n")[2].strip("\ufeff \t\r") else ""
    return head + gap + _lines(addition, newline)


def _ended(text: str, newline: str) -> str:
    """The text with its last line ended, and with any open code fence closed so that it swallows nothing."""
    if not text.strip("\ufeff"):
        return text
    text += "" if text.endswith("\n") else newline
    body = text[body_start(text) :]
    longest = longest_fence(body)
    if longest and without_code(f"{body}\nx").endswith(FILLER):
        for mark in "`~":
            fence = mark * longest
            if without_code(f"{body}{fence}\n\nx").endswith("x"):
                return f"{text}{fence}{newline}"
    return text


def _lines(addition: str, newline: str) -> str:
    return addition.replace("\r\n", "\n").strip("\n").replace("\n", newline) + newline

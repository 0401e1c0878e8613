"""Recognises Markdown's headings and code fences, a line at a time or in a whole body."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from vault_tool.model.splice import splice

FILLER = "\0"  # Stands for each hidden character, so that offsets and line numbers still hold.

# CommonMark allows three spaces. A line on its own does not show whether it is in a list, so more pass.
_FENCE_LINE = re.compile(r"[ \t]{0,8}(`{3,}+(?!.*`)|~{3,})(.*)")
_MARGIN_FENCE = re.compile(r"\n(?:(`{3,}+)[^`\n]*+|(~{3,}+)[^\n]*+)(?=\n)")
_FENCE_MARK = re.compile(r"^ {0,3}(`{3,}|~{3,})", re.M)

_HEADING_LINE = re.compile(r"(#{1,6})[ \t]+(\S.*)")
_HEADING_TEXT = re.compile(r"\n#{1,6}[ \t]+(.*)")
_LOOSE_HEADING = r" {0,3}(#{1,6})(?:\s++|(?=[\u4e00-\u9fff]))|\s*+<h([1-6])\b[^<>]*+>"  # Slow to compile.
_HEADING = re.compile(r"\n {0,3}(?:(#{1,6})(?![^ \t\r\n])[^\n]*|(=+|-{2,})[ \t]*\r?(?=\n|\Z))")
_NOT_A_PARAGRAPH = re.compile(r" {4}|[ \t]*(?:[#>|<\0]|[-*+] |\d+[.)] |[-=*_]*\s*\Z|\[\^)")


def fence_after(line: str, fence: str) -> str:
    """The fence that is open after a line, given the one open before it. "" stands for none."""
    found = _FENCE_LINE.match(line)
    if not found:
        return fence
    if not fence:
        return found[1]
    return "" if found[1].startswith(fence) and not found[2].strip() else fence


def unfenced_lines(lines: Iterable[str]) -> Iterator[str]:
    """The lines that are neither a fence nor inside one."""
    fence = ""
    for line in lines:
        before, fence = fence, fence_after(line, fence)
        if not before and not fence:
            yield line


def longest_fence(body: str) -> int:
    """The length of the longest fence in a body, or 0."""
    return max(map(len, _FENCE_MARK.findall(body)), default=0)


@lru_cache(maxsize=1)  # Links and headings are asked of the same note in turn.
def without_fences(body: str) -> str | None:
    """The body with its fenced code hidden; None unless every fence is closed and starts at the margin."""
    if not _has_fence(body):
        return body
    text = f"\n{body}\n"
    blocks = []
    end = 0
    while opening := _MARGIN_FENCE.search(text, end):
        fence = opening[1] or opening[2]
        closing = text.find(fence, opening.end())
        end = closing + len(fence)
        if closing < 0 or text[closing - 1] != "\n" or not text.startswith(("\n", "\r\n"), end):
            return None
        blocks.append((opening.start(), end, hidden(text[opening.start() : end])))
    prose = splice(text, blocks)[1:-1]
    return None if _has_fence(prose) else prose


def _has_fence(text: str) -> bool:
    # One character is found many times faster than three.
    return ("`" in text and "```" in text) or ("~" in text and "~~~" in text)


def hidden(code: str) -> str:
    """Replace everything but line breaks with FILLER."""
    return "\n".join([FILLER * len(line) for line in code.split("\n")])


class Heading(NamedTuple):
    level: int
    title: str
    line: int


def parse_heading(line: str) -> tuple[int, str] | None:
    """The level and title of a `#` heading at the margin, which is how `wiki` writes them."""
    found = _HEADING_LINE.match(line)
    return (len(found[1]), found[2].strip()) if found else None


def parse_loose_heading(line: str) -> tuple[int, int] | None:
    """The level of a heading as READMEs write them (also `#标题` and `<h1>`), and its title's offset."""
    found = re.match(_LOOSE_HEADING, line)
    return (len(found[1]) if found[1] else int(found[2]), found.end()) if found else None


def heading_texts(body: str) -> list[str]:
    """The text of each `#` line at the margin. For speed, code is not told from prose."""
    return _HEADING_TEXT.findall(f"\n{body}")


def find_headings(body: str, prose: str, lines_before: int = 0) -> list[Heading]:
    """Find a body's `#` and underlined headings. `prose` is the same body with its code hidden."""
    body, prose = "\n" + body, "\n" + prose
    found = []
    line, counted = lines_before, 0
    for match in _HEADING.finditer(prose):
        line += prose.count("\n", counted, match.start() + 1)
        counted = match.start() + 1
        if match[1]:
            found.append(Heading(len(match[1]), _title(body[match.end(1) : match.end()]), line))
            continue
        above = prose.rfind("\n", 0, match.start()) + 1
        if not _NOT_A_PARAGRAPH.match(prose[above : match.start()]):
            found.append(Heading(1 if "=" in match[2] else 2, body[above : match.start()].strip(), line - 1))
    return found


def _title(rest: str) -> str:
    unclosed = rest.rstrip().rstrip("#")
    return (unclosed if unclosed[-1:] in " \t" else rest).strip()

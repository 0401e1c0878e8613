"""Divides an article into paragraphs, and into the statements that its footnotes stand behind."""

import re
from typing import NamedTuple

from vault_tool.citations.footnotes import Footnote, names_in, prose_of, reference_runs
from vault_tool.markdown.header import body_start
from vault_tool.markdown.structure import fence_after

_OPENS_BLOCK = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+|#{1,6}[ \t]|\|)")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?](?=\s|\Z)|[。！？]")
_LEADING = re.compile(r"[\s.,;:。，；：|>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?")


class Block(NamedTuple):
    """A paragraph, list item, table row, heading or fenced code."""

    start: int
    end: int
    line: int
    last_line: int
    kind: str  # `text`, `heading` or `code`.


class Statement(NamedTuple):
    """The text before a run of references, back to the previous run or to the paragraph's start."""

    text: str  # As written, with its references.
    sentence: str  # Its last sentence, without them.
    names: tuple[str, ...]
    line: int
    last_line: int  # To the end of the sentence, or of the code that it announces.


def blocks_of(text: str, footnotes: list[Footnote]) -> list[Block]:
    """List the blocks of a file's body, without its footnote definitions."""
    offset = body_start(text)
    defined = {line for note in footnotes for line in range(note.line, note.last_line + 1)}
    blocks: list[Block] = []
    fence, is_open = "", False
    for number, line in enumerate(text[offset:].split("\n"), text.count("\n", 0, offset) + 1):
        start, end, offset = offset, offset + len(line.rstrip()), offset + len(line) + 1
        in_fence, fence = fence, fence_after(line.rstrip("\r"), fence)
        if not in_fence and (not line.strip() or number in defined):
            is_open = False
        elif in_fence or (is_open and not fence and not _OPENS_BLOCK.match(line)):
            blocks[-1] = blocks[-1]._replace(end=end, last_line=number)
        else:
            kind = "code" if fence else "heading" if re.match(r" {0,3}#{1,6}[ \t]", line) else "text"
            blocks.append(Block(start, end, number, number, kind))
            is_open = kind == "text"
    return blocks


def statements_of(text: str, footnotes: list[Footnote]) -> list[Statement]:
    """List a file's statements, in order."""
    blocks, prose = blocks_of(text, footnotes), prose_of(text)
    statements, at, previous = [], 0, 0
    for run in reference_runs(text, footnotes) if blocks else ():
        while at + 1 < len(blocks) and blocks[at + 1].start <= run.start():
            at += 1
        block = blocks[at]
        start = _after_marker(text, max(block.start, previous), run.start())
        if start == run.start() and previous <= block.start and at:  # It stands alone, under what it cites.
            block = block._replace(start=blocks[at - 1].start, line=blocks[at - 1].line)
            start = block.start
        said = prose[start : run.start()].rstrip()
        closed = said.rstrip('*_"”)）').endswith(tuple(".!?。！？"))
        ending = None if closed else _SENTENCE_END.search(prose, run.end(), block.end)
        end = run.end(1) if closed else ending.end() if ending else block.end
        last_line = block.line + text.count("\n", block.start, end)
        announces = (said + prose[run.end() : end]).rstrip().endswith((":", "："))
        if announces and at + 1 < len(blocks) and blocks[at + 1].kind == "code":
            last_line = blocks[at + 1].last_line
        opening = max((e.end() for e in _SENTENCE_END.finditer(said) if e.end() < len(said) - 2), default=0)
        statements.append(
            Statement(
                text[start : run.end(1)],
                text[start + opening : run.start()].strip(),
                tuple(names_in(run)),
                block.line + text.count("\n", block.start, start),
                last_line,
            )
        )
        previous = run.end()
    return statements


def _after_marker(text: str, start: int, end: int) -> int:
    found = _LEADING.match(text, start, end)
    return found.end() if found else start

import pytest

from vault_tool.index.current_text import split_history
from vault_tool.index.notes import read_note
from vault_tool.markdown.code import parsed
from vault_tool.markdown.structure import FILLER, parse_heading, parse_loose_heading, unfenced_lines
from vault_tool.storage.layout import Layout

BLOCKS = [
    "```\ncode\n```",
    "````md\n```\ncode\n```\n````",
    "~~~\n```\ncode\n~~~",
    "```\n```python\ncode\n```",
    "  ```\ncode\n  `````  ",
]


@pytest.mark.parametrize("block", BLOCKS)
def test_the_line_scanner_agrees_with_the_commonmark_parser(block):
    body = f"before\n{block}\nafter"
    by_parser = [line for line in parsed(body).split("\n") if FILLER not in line]
    assert list(unfenced_lines(body.split("\n"))) == by_parser == ["before", "after"]


def test_a_code_span_of_three_backticks_opens_no_fence():
    assert list(unfenced_lines(["```a``` b", "c"])) == ["```a``` b", "c"]


@pytest.mark.parametrize("block", BLOCKS)
def test_code_is_neither_a_summary_nor_a_history_section(block):
    assert read_note("a.md", f"{block}\n\nGreen tea.\n", Layout(), frozenset()).summary == "Green tea."
    lines = block.replace("code", "## History\n- 2026-01-01 tea").split("\n")
    assert split_history(lines)[0] == lines


@pytest.mark.parametrize(
    ("line", "strict", "loose"),
    [
        ("## Facts ", (2, "Facts"), (2, 3)),
        ("#简介", None, (1, 1)),
        ('<h3 align="center">Tea</h3>', None, (3, 19)),
        ("#tag", None, None),
        ("####### seven", None, None),
    ],
)
def test_heading_lines(line, strict, loose):
    assert (parse_heading(line), parse_loose_heading(line)) == (strict, loose)

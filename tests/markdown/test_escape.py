import re

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vault_tool.markdown.escape import inert, plain, quoted, unquoted
from vault_tool.markdown.links import find_links

ACTIVE = ["[[x]]", "<script>", "<% x %>", "[^1]", "- [x] approve", "[ ]", "{{a}}", "a:: b", "`=this`",
          "$=", "%%", "#tag", "![a](b)", "&#10;", "&lt;", "1. ", "==", "---", "<1@a.bc>",
          *"\\`[]<>{}%:#$=_*~&^|!“” \n\ta1"]  # fmt: skip
TEXTS = st.lists(st.sampled_from(ACTIVE) | st.text(max_size=3), max_size=8).map("".join)
RAW = re.compile(r"\[\[|<[A-Za-z/!?%]|\[\^|\[[xX ]\]|\{\{|::|%%|`\$?=")


@settings(max_examples=400)
@given(TEXTS)
def test_any_text_stays_inert(text):
    assert plain(inert(text)) == unquoted(quoted(text)) == text
    assert "[" not in re.sub(r"\\.", "", inert(text))
    for written in (inert(text), quoted(text)):
        assert len(written.splitlines()) <= 1
        assert not RAW.search(written)
        assert find_links(written) == []


@settings(max_examples=400)
@given(TEXTS)
def test_a_markdown_reader_shows_the_text_itself(text):
    options = pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_MATH
    start, *middle, _ = pyromark.events(f"a {inert(text)} b", options=options)
    assert start == {"Start": "Paragraph"}
    assert "".join(event["Text"] for event in middle) == f"a {text} b".replace("\0", "\ufffd")


@pytest.mark.parametrize(
    "text", [">=3.11", ">=1.2, <2", "==2.31.0", "^18.2.0", "~=1.4", "C++", "C#", "my_pkg", "@scope/name",
             "R&D", "https://github.com/a/b#readme", "订单系统（内部）", "1.2.3"]
)  # fmt: skip
def test_ordinary_values_stay_as_they_are(text):
    assert inert(text) == text


@pytest.mark.parametrize("text", ["# a", "- a", "> a", "1. a", "---", "    a", "+", "```", "~~~"])
def test_text_at_the_start_of_a_line_opens_no_block(text):
    assert pyromark.html(inert(text)).startswith("<p>")


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('"flask>=3", # web', '`"flask>=3", # web`'),
        ("a\nb", "“a&#10;b”"),
        ("= a", "“= a”"),
        ("#a [[b]]", r"“\#a \[\[b\]\]”"),
    ],
)
def test_quotes(text, written):
    assert quoted(text) == written

"""Text is found as a reader sees it, whatever its marks, markup and line ends."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vault_tool.index.tokens import tokens_of


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Łódź", "lodz"),
        ("Søren Ærø", '"soren aero"'),
        ("cœur", "coeur"),
        ("Đà Nẵng", '"da nang"'),
        ("Diyarbakır İzmir", '"diyarbakir izmir"'),
        ("مَدْرَسَة", "مدرسة"),
        ("مدرسة", "مَدْرَسَة"),
        ("أحمـــد ٢٠٢٤", '"احمد 2024"'),
        ("שָׁלוֹם", "שלום"),
        ("zero\u200bwidth", "zerowidth"),
        ("ship it 🚀", "🚀"),
        ("done✅today", '"✅"'),
        ("⚠️ careful", "⚠"),
        ("👍🏽", "👍"),
        ("价格￥5", "¥"),
        ("see §4", "§"),
        ("green 🍵 tea", '"green tea"'),
        ("使用消息队\n列来削峰", '"消息队列"'),
        ("> 使用消息队\r\n> 列来削峰", '"消息队列"'),
        ("分布式**锁**的用法", '"分布式锁"'),
        ("分布式[[锁]]的用法", '"分布式锁的"'),
        ("分布式[锁](lock.md)的用法", '"分布式锁的"'),
        ('分布式<span style="color:red">锁</span>的用法', '"分布式锁的"'),
        ("预 算 已 经 批 准", '"预算"'),
        ("the infra-\nstructure plan", '"the infrastructure plan"'),
        ("a well-\nknown plan", '"well-known"'),
        ("**un**believable", "unbelievable"),
        ("re*write* it", '"rewrite it"'),
        ("[green](https://example.com/leaf) <b>tea</b>", '"green tea"'),
        ("[green](https://example.com/leaf) tea", '"example.com/leaf"'),
    ],
)
def test_text_is_found_as_it_reads(notes, text, query):
    notes.write("1.md", text)
    notes.write("2.md", "Something else → 别的")
    assert notes.found(query) == ["1"]


@pytest.mark.parametrize(
    "text", ["不同\n\n步骤", "# 不同\n步骤", "* 不同\n* 步骤", "| 不同 | 步骤 |", "不同。步骤"]
)
def test_a_phrase_does_not_cross_blocks(notes, text):
    notes.write("1.md", text)
    assert notes.found('"同步"') == []


def test_vowel_signs_that_are_letters_still_tell_words_apart(notes):
    notes.write("1.md", "काम")
    notes.write("2.md", "कम")
    assert notes.found("कम") == ["2"]


def test_the_snippet_is_the_line_with_the_divided_word_or_the_symbol(notes):
    notes.write("§ 1.md", "Opening.\n\nThe infra-\nstructure plan.\n\nShip 🚀")
    assert [notes.search(query)[0].line for query in ("infrastructure", "🚀", "§")] == [3, 6, 1]


@pytest.mark.parametrize(
    "data",
    [
        '%%\n# Drawing\n```json\n{"color": "transparent"}\n```\n%%',
        "%%\n## Drawing\n```compressed-json\nN4K/transparent/x\n```\n%%",
        '%% kanban:settings\n```\n{"transparent": true}\n```\n%%',
        "![](data:image/png;base64,iVBOR/transparent/w0K=)",
    ],
)
def test_a_plugins_data_is_not_searched(notes, data):
    notes.write("1.md", f"---\nexcalidraw-plugin: parsed\n---\nplan\n{data}\n\nafterword")
    assert notes.found("transparent") == []
    assert notes.search("afterword")[0].line == data.count("\n") + 7


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("aB1 \n*-]()锁队🚀§\u200b\u064e\x03#<>/_"))
def test_tokens_have_one_space_between_them(text):
    tokens = tokens_of(text)
    assert tokens == (f" {' '.join(tokens.split())} " if tokens else "")
    assert tokens.isprintable()

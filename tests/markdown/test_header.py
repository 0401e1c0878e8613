import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from vault_tool.markdown.header import (
    MAX_HEADER_CHARS,
    MAX_HEADER_DEPTH,
    body_start,
    clean_tags,
    read_header,
    render_header,
    set_field,
)
from vault_tool.model.errors import BadInput

AWKWARD = "\ufeff---\r\nticket: 0123\r\nv: 1.10\r\n# 备注\r\nat: 12:30\r\nok: no\r\n---\r\nBody\r\n"


def test_scalars_stay_text():
    header = read_header(AWKWARD)
    assert header.fields == {"ticket": "0123", "v": "1.10", "at": "12:30", "ok": "no"}
    assert (AWKWARD[header.body_start :], header.body_line, header.error) == ("Body\r\n", 8, "")


def test_pinning_changes_one_line_and_unpinning_restores_the_bytes():
    pinned = set_field(AWKWARD, "pinned", True, path="a.md")
    assert pinned == AWKWARD.replace("no\r\n", "no\r\npinned: true\r\n")
    assert set_field(pinned, "pinned", None, path="a.md") == AWKWARD


def test_a_broken_header_is_refused_by_file_and_line():
    text = '---\nwiki_id: tea\ntitle: "tea\ntags: [a]\n---\nBody\n'
    with pytest.raises(BadInput, match=r"^notes/tea\.md:3: "):
        set_field(text, "pinned", True, path="notes/tea.md")
    header = read_header(text)
    assert (header.fields, text[header.body_start :]) == ({"wiki_id": "tea", "tags": ["a"]}, "Body\n")


@pytest.mark.parametrize(
    "line",
    ["related: [[a]], [[b]]", "created: {{date}}", "by: @sam", "a: *alias", "a: \x01", "a: \ud800",
     "a: " + "[" * (MAX_HEADER_DEPTH + 1) + "]" * (MAX_HEADER_DEPTH + 1)],
    ids=ascii,
)  # fmt: skip
def test_one_bad_line_spares_the_others(line):
    header = read_header(f"---\ntitle: Tea\n{line}\naliases:\n  - 茶\n---\n")
    assert (header.fields, header.error_line) == ({"title": "Tea", "aliases": ["茶"]}, 3)


@pytest.mark.parametrize(
    ("text", "fields", "error"),
    [
        ("---\ntitle: Tea: a guide\n---\n", {"title": "Tea: a guide"}, "mapping"),
        ("---\nwiki_id: a\nwiki_id: b\ntitle: c\n---\n", {"title": "c"}, "twice"),
        ("---\ntitle: a\n\nBody\n", {"title": "a"}, "never closed"),
        ("---\na: " + "b" * MAX_HEADER_CHARS + "\n---\n", {}, "longer"),
    ],
    ids=range(4),
)
def test_errors_name_their_cause(text, fields, error):
    header = read_header(text)
    assert header.fields == fields
    assert error in header.error


@pytest.mark.parametrize(
    "between",
    [
        "Some prose.",
        "- a\n- b",
        "# Title",
        "It rained.\nShe said: go",
        "Dear reader, note this: tea",
        "'Tis so",
    ],
)
def test_prose_between_rules_is_body(between):
    text = f"---\n{between}\n---\nMore\n"
    header = read_header(text)
    assert (header.fields, header.body_start, header.error) == ({}, 0, "")
    assert set_field(text, "a", "b", path="a.md") == "---\na: b\n---\n" + text


def test_text_and_texts():
    header = read_header("---\ntags: [null, a, ~, '', a, 'null']\ncontent: x\nup: [[b]]\nempty:\n---")
    assert [header.texts(key) for key in header.fields] == [["a", "null"], ["x"], ["[[b]]"], []]
    assert [header.text(key, "?") for key in header.fields] == ["?", "x", "?", "?"]


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("k: 茶 # why\nz: 1\n", "b", "k: b # why\nz: 1\n"),
        ("k:\nz: 1\n", 0.5, "k: 0.5\nz: 1\n"),
        ("k:\n- a\n- b\n# about z\nz: 1\n", ["c"], "k:\n- c\n# about z\nz: 1\n"),
        ("k: |\n  a\n  z: 2\n\nz: 1\n", "b", "k: b\n\nz: 1\n"),
        ("k: [a,\n  b]\nz: 1\n", None, "z: 1\n"),
        ("a: '😀\u2028 b'\n'k': 1\n", 2, "a: '😀\u2028 b'\n'k': 2\n"),
        ("k:   'a'\n", "a", "k:   'a'\n"),
        ("  z: 1\n", "a", "  z: 1\n  k: a\n"),
        ("", "a", "k: a\n"),
    ],
)
def test_only_the_key_is_spliced(before, value, after):
    assert set_field(f"---\n{before}---\nk: x\n", "k", value, path="a.md") == f"---\n{after}---\nk: x\n"


def test_a_new_header_follows_the_bom_and_line_ends():
    assert set_field("\ufeffa\r\n", "k", 1, path="a.md") == "\ufeff---\r\nk: 1\r\n---\r\na\r\n"


def test_a_header_that_cannot_be_spliced_is_refused():
    with pytest.raises(BadInput, match=r"a\.md:2"):
        set_field("---\n{a: 1, b: 2}\n---\n", "a", None, path="a.md")


TITLES = st.text() | st.sampled_from(
    ["Tea: a guide #2", "no", "2026-02-30", "a/b", "绿茶", "~", "1e3", "a\n---"]
)


@given(TITLES, st.lists(TITLES, max_size=5), st.floats(allow_nan=False))
def test_values_read_back_as_typed(title, aliases, number):
    fields = {"title": title, "aliases": aliases, "pinned": True, "n": number}
    text = render_header(fields)
    assert list(yaml.safe_load(text[4:-4]).items()) == list(fields.items())
    assert [read_header(text).fields[key] for key in ("title", "aliases")] == [title, aliases]
    assert read_header(set_field(AWKWARD, "v", title, path="a.md")).fields["v"] == title


@given(
    st.lists(st.sampled_from(["a:", "b: ", "title: ", "\n", "\r\n", "---", "- ", "  ", *"x[]{}'\"|#&*?!"]))
)
def test_any_header_is_read_and_is_spliced_or_refused(pieces):
    text = "---\n" + "".join(pieces) + "\n---\nBody\n"
    assert body_start(text) == read_header(text).body_start
    try:
        changed = set_field(text, "a", "new", path="a.md")
    except BadInput:
        return
    assert read_header(changed).fields == {**read_header(text).fields, "a": "new"}
    assert changed.endswith(text[body_start(text) :])


@pytest.mark.parametrize(
    "value",
    ['["tea", "milk"]', "#tea #milk", "tea, milk", "tea，milk", "tea milk", ["#tea", "", "milk", "Tea"]],
)
def test_tags_are_cleaned(value):
    assert clean_tags(value) == ["tea", "milk"]


def test_a_listed_tag_has_no_spaces():
    assert clean_tags(["green tea", "a/b"]) == ["green-tea", "a/b"]

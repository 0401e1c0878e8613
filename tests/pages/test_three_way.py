from hypothesis import given
from hypothesis import strategies as st

from vault_tool.markdown.merge import merge_texts

texts = st.lists(st.sampled_from([b"a\n", b"b\n", b"c\n", b"\n"]), max_size=8).map(b"".join)


@given(texts, texts)
def test_with_no_edit_of_ours_the_result_is_theirs(base, theirs):
    assert merge_texts(base, theirs, base) == theirs


@given(texts, texts, st.integers(0, 8))
def test_a_line_of_ours_survives_wherever_it_stands(base, theirs, at):
    lines = base.splitlines(keepends=True)
    merged = merge_texts(base, theirs, b"".join([*lines[:at], b"ours\n", *lines[at:]]))
    assert merged.count(b"ours\n") == 1 and merged.replace(b"ours\n", b"") == theirs


def test_two_changes_to_one_line_do_not_merge():
    assert merge_texts(b"a\nb\n", b"a\n", b"a\nb, and more\n") is None
    assert merge_texts(b"a\nb\n", b"a\nc\n", b"A\nb\n") == b"A\nc\n"

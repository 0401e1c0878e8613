import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_tool.markdown.sections import add_to_section, append_text, headings


def test_headings_are_found_outside_code_and_header():
    text = "\ufeff---\n# no\na: b\n---\n# C#\n```\n# no\n```\n#no\n\n"
    text += "## `b` ##\nOld\n===\n\n- a\n---\n<!--\n# no\n-->"
    expected = [(1, "C#", 5), (2, "`b`", 11), (1, "Old", 12)]
    assert headings(text) == headings(text.replace("\n", "\r\n")) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## Facts\n- a\n\n## History\n", "## Facts\n- a\n- new\n\n## History\n"),
        ("## 事实\n- a\n\n[^1]: x\n    y\n[^2]: z\n", "## 事实\n- a\n- new\n\n[^1]: x\n    y\n[^2]: z\n"),
        ("## Facts\n- a\n  - b", "## Facts\n- a\n  - b\n- new\n"),
        ("## Facts\nProse\n# Next\n", "## Facts\nProse\n\n- new\n\n# Next\n"),
        ("\ufeff## Facts\n\n", "\ufeff## Facts\n- new\n\n"),
        ("Facts\n---\n", "Facts\n---\n\n- new\n"),
        ("Prose\n\n[^1]: x\n", "Prose\n\n## Facts\n\n- new\n\n[^1]: x\n"),
        ("\ufeff[^1]: x\n", "\ufeff## Facts\n\n- new\n\n[^1]: x\n"),
        ("```\n## Facts\n```\n", "```\n## Facts\n```\n\n## Facts\n\n- new\n"),
    ],
)
def test_add_to_section(before, after, newline):
    changed = add_to_section(before.replace("\n", newline), ["Facts", "事实"], "- new")
    assert changed == after.replace("\n", newline)


@pytest.mark.parametrize(
    ("before", "added"),
    [
        ("", "x\ny\n"),
        ("a", "\n\nx\ny\n"),
        ("a\n\n", "x\ny\n"),
        ("a\r\n", "\r\nx\r\ny\r\n"),
        ("```\na\n", "```\n\nx\ny\n"),
    ],
)
def test_append_text(before, added):
    assert append_text(before, "x\ny") == before + added


@given(
    st.lists(st.sampled_from(["", "a", "## Facts", "# B", "- c", "[^1]: d", "  e", "```", "---"]), max_size=8)
)
def test_additions_keep_every_line(lines):
    text = "\n".join(lines)
    changed = add_to_section(text, ["Facts"], "- new")
    remaining = iter(changed.split("\n"))
    assert all(line in remaining for line in text.splitlines())
    assert changed.count("- new\n") == 1
    appended = append_text(text, "new")
    rest = iter(appended.split("\n"))
    assert all(line in rest for line in text.split("\n") if line)
    assert appended.startswith(text) or appended.index("new") < appended.rindex("[^1]: d")

"""A header that mdformat took for a rule and a heading reads as before."""

import mdformat
import pytest

from vault_tool.markdown.header import read_header, set_field


@pytest.mark.parametrize("wrap", ["keep", "no", 30])
@pytest.mark.parametrize(
    "keys",
    [
        "title: orders\n",
        'title: "orders: the new_one"\naliases: [订单, "a: b"]\nfirst_activity: "2024-01"\n',
        "title: Spring Boot\ntags:\n  - tea\n  - green tea\nrating: 5\n",
        "title: Bob's shop\nsite: https://example.com/a_b\ntags:\n- tea\n",
    ],
)
def test_the_fields_and_the_body_are_the_same(keys, wrap):
    text = f"---\nwiki_id: project-orders\ntype: project\n{keys}---\n\n## Facts\n"
    flat = mdformat.text(text, options={"wrap": wrap})
    header = read_header(flat)
    assert (header.fields, header.error) == (read_header(text).fields, "")
    assert flat[header.body_start :] == "\n## Facts\n"
    pinned = set_field(flat, "pinned", True, path="a.md")
    assert pinned.startswith("---\n") and read_header(pinned).fields == {**header.fields, "pinned": "true"}


def test_a_note_that_opens_with_a_rule_has_no_header():
    assert read_header(mdformat.text("***\n\n## Note: tea\n")).body_start == 0

from vault_tool.changes import Edit
from vault_tool.mcp.question_text import change_question
from vault_tool.model.terms import Zone
from vault_tool.writing.approval import Preview

PAGE = b"---\nupdated: 1\n---\n\nBrew at 80.\n\nStir.\n"


def first_lines(after, **more):
    preview = Preview("Edit Tea", Zone.YELLOW, {"Tea.md": Edit(PAGE, after)}, **more)
    assert change_question(preview).endswith(preview.diff)
    return change_question(preview).split("\n")[:2]


def test_the_first_two_lines_hold_the_change():
    changed = PAGE.replace(b"80", b"90").replace(b"1", b"2")
    assert first_lines(changed) == ["Edit Tea? (+1 -1) Tea.md", "-Brew at 80. | +Brew at 90."]
    assert first_lines(PAGE.replace(b"1", b"2\nstatus: archived"))[1] == "+status: archived"
    assert first_lines(changed, excluded=frozenset(["Tea.md"]))[1] == ""

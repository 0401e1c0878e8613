"""Changing one value of a line leaves its neighbours, and the owner's remark, reading as they did."""

import pytest

from vault_tool.markdown.fact_page import Sheet
from vault_tool.model.terms import Mark

NOTES = "".join(f"[^{name}]: [code/{name}:1](file:///{name}) `{name}`\n" for name in "abc")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", "abc")
@pytest.mark.parametrize("change", ["uncite", "mark", "remove"])
@pytest.mark.parametrize("line", ["a [^a], b [^b], c [^c] ask Sam", "a, [^a] b, [^b] c [^c] ask Sam"])
def test_values_never_run_together(line, change, name, newline):
    sheet = Sheet(f"## Facts\n\n- dependency:: {line}\n\n{NOTES}".replace("\n", newline))
    cell = next(cell for cell in sheet.cells() if cell.value == name)
    if change == "uncite":
        sheet.uncite(cell, f"code/{name}")
    elif change == "mark":
        sheet.mark(cell, Mark.STALE, True)
    else:
        sheet.remove(cell)
    text = sheet.text()
    again = Sheet(text)
    assert [(c.value, c.refs) for c in again.cells()] == [(c.value, c.refs) for c in sheet.cells()]
    assert "ask Sam" in text and not again.unparsed
    assert text.count("\n") == text.count(newline)

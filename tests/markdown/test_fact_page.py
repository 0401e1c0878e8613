"""Changing one value of a line leaves its neighbours, and the owner's remark, reading as they did."""

import pytest

from vault_tool.markdown.fact_page import FactPage
from vault_tool.model.terms import Mark

NOTES = "".join(f"[^{name}]: [code/{name}:1](file:///{name}) `{name}`\n" for name in "abc")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", "abc")
@pytest.mark.parametrize("change", ["uncite", "mark", "remove"])
@pytest.mark.parametrize("line", ["a [^a], b [^b], c [^c] ask Sam", "a, [^a] b, [^b] c [^c] ask Sam"])
def test_values_never_run_together(line, change, name, newline):
    fact_page = FactPage(f"## Facts\n\n- dependency:: {line}\n\n{NOTES}".replace("\n", newline))
    fact = next(fact for fact in fact_page.values() if fact.value == name)
    if change == "uncite":
        fact_page.uncite(fact, f"code/{name}")
    elif change == "mark":
        fact_page.mark(fact, Mark.STALE, True)
    else:
        fact_page.remove(fact)
    text = fact_page.text()
    again = FactPage(text)
    assert [(c.value, c.refs) for c in again.values()] == [(c.value, c.refs) for c in fact_page.values()]
    assert "ask Sam" in text and not again.unparsed
    assert text.count("\n") == text.count(newline)

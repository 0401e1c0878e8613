"""Highlighting a fact does not change it."""

import pytest

from vault_tool.markdown.escape import inert
from vault_tool.markdown.fact_syntax import parse_fact


@pytest.mark.parametrize(
    "line",
    [
        "- ==dependency:: tea ==2.1== [^a]",
        "- dependency:: ==tea ==2.1== [^a]",
        "- ==dependency==:: tea ==2.1 [^a]",
        "- ==dependency:: tea ==2.1 [^a]==",
        "- **dependency:: tea ==2.1** [^a]",
    ],
)
def test_emphasis_is_no_part_of_a_fact_and_stays(line):
    parsed = parse_fact(line, "", {"a"})
    assert (parsed.attribute, [fact.value for fact in parsed.values]) == ("dependency", ["tea ==2.1"])
    assert parsed.render("en") == line


@pytest.mark.parametrize("value", ["==x==", "aGk==", "src/**"])
def test_a_value_keeps_its_own_signs(value):
    assert parse_fact(f"- note:: {inert(value)} [^a]", "", {"a"}).values[0].value == value

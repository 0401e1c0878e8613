"""A rule runs only on a text with one of its clues, so each of its matches must hold one."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from patterns import matches_of

from vault_tool.privacy import addresses, arguments, commands

RULES = [
    *((webhook, re.A, addresses.SECRET_CLUES) for webhook in addresses._WEBHOOKS),
    (addresses._PARAMETER, re.A | re.I, addresses.SECRET_CLUES),
    (arguments._PGPASS, 0, arguments._PGPASS_PORTS),
    (f" {commands._OPTION}", 0, commands._OPTION_CLUES),
]


@pytest.mark.parametrize(("source", "flags", "clues"), RULES, ids=range(len(RULES)))
@settings(max_examples=50)
@given(data=st.data())
def test_every_match_holds_a_clue(source, flags, clues, data):
    text = data.draw(matches_of(source, flags))
    assert any(clue in text.lower() for clue in clues)

from hypothesis import given
from patterns import matches_of

from vault_tool.sources.extractors import changelog


@given(matches_of(changelog._BREAKING_ITEM.pattern))
def test_every_breaking_item_holds_a_sign(item):
    assert any(sign in item.lower() for sign in changelog._BREAKING_SIGNS)

"""`ChangeSet.attempt` leaves nothing of a block that failed."""

from copy import deepcopy

import pytest

from vault_tool.changes import ChangeSet
from vault_tool.index.cache import Cache
from vault_tool.model.errors import Refused
from vault_tool.model.terms import Zone

SERVICES = ("vault_dir", "layout", "cache")


@pytest.fixture
def changes(site):
    with Cache(site.vault_dir) as cache:
        changes = ChangeSet(site.vault_dir, cache)
        changes.put("tea.md", "Green.\n")
        changes.merged["tea.md"] = ["cha.md"]
        yield changes


def state_of(changes):
    return deepcopy({name: value for name, value in vars(changes).items() if name not in SERVICES})


def test_a_failed_block_restores_every_field(changes):
    before = state_of(changes)
    with pytest.raises(Refused), changes.attempt():
        changes.move("tea.md", "milk.md")
        changes.merged["tea.md"].append("chai.md")
        for name, value in state_of(changes).items():
            if isinstance(value, set):
                getattr(changes, name).add("milk.md")
            elif isinstance(value, dict):
                getattr(changes, name)["other.md"] = None
            elif isinstance(value, list):
                getattr(changes, name).append("A warning.")
            else:
                # An object of another type could change in place, where `attempt` would not see it.
                assert isinstance(value, str | int | frozenset | None), name
                setattr(changes, name, object())
        changes.added_later = True
        raise Refused("No.")
    assert state_of(changes) == before


def test_a_block_that_succeeds_keeps_its_work(changes):
    with changes.attempt():
        changes.put("milk.md", "White.\n")
        changes.zone = Zone.YELLOW
    assert list(changes.edits()) == ["milk.md", "tea.md"] and changes.zone is Zone.YELLOW

"""The kinds of inbox item: what is stored, and that each can be carried out."""

from dataclasses import replace

import pytest

from vault_tool.inbox.pending import identified, parse_pending, render_pending
from vault_tool.model.items import Item, ItemKind
from vault_tool.model.payloads import ChallengePayload, MemoryPayload, SkillPayload
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pipeline.handlers import HANDLERS


def item_of(kind, zone=Zone.YELLOW, **fields):
    return identified(Item("", kind, kind.slot("tea"), Verdict.CREATE, zone, "Tea", "About tea", **fields))


def test_each_kind_is_carried_out_in_exactly_one_way():
    asked_again = [kind for kind in ItemKind if kind.asked_again]
    assert sorted([*asked_again, *HANDLERS, ItemKind.SELF]) == sorted(ItemKind)


@pytest.mark.parametrize("kind", ItemKind)
def test_a_kind_is_stored_as_its_plain_name(kind):
    name, stored = kind.name.lower(), render_pending(item_of(kind))
    assert f'"kind": "{name}", "slot": "{name}:tea"'.encode() in stored
    assert parse_pending(stored, "item.jsonl").kind is kind


def test_an_item_of_a_later_version_is_listed_and_waits(site):
    item = item_of(ItemKind.CREATE)
    stored = render_pending(item).replace(b'"kind": "create"', b'"kind": "later"')
    site.write(f"{site.vault_dir.layout.ledger}/pending/{item.id}.jsonl", stored)
    assert site.up("--yes")["inbox"] == 1
    site.tick(site.items()[0])
    report = site.up()
    assert report["inbox"] == 1 and "cannot carry out" in " ".join(report["warnings"])


def test_only_approving_a_red_item_needs_live_approval():
    red = item_of(ItemKind.SELF, Zone.RED)
    assert red.needs_live_approval() and red.needs_live_approval("approve both")
    assert not red.needs_live_approval("reject")
    assert not replace(red, zone=Zone.INBOX).needs_live_approval()


def test_a_payload_is_not_read_as_that_of_another_kind():
    item = item_of(ItemKind.CHALLENGE, payload=ChallengePayload(page="tea", challenger="milk"))
    assert item.payload_as(MemoryPayload)["page"] == "tea"
    with pytest.raises(TypeError, match="SkillPayload"):
        item.payload_as(SkillPayload)

import math
from datetime import date, timedelta

import pytest

from vault_tool.memories.fields import checked_field, new_fields
from vault_tool.model.errors import BadInput, Refused


def ago(days):
    return str(date.today() - timedelta(days))


def test_fields_are_checked_and_areas_can_be_added(memories):
    site = memories.site
    for key, value in [
        ("importance", 0),
        ("importance", "nan"),
        ("confidence", 2),
        ("area", "茶"),
        ("status", "x"),
    ]:
        with pytest.raises(BadInput, match=key):
            checked_field(site.vault_dir, key, value)
    with pytest.raises(Refused):
        checked_field(site.vault_dir, "reviewed", ago(0))
    assert checked_field(site.vault_dir, "status", " Dropped") == "archived"
    site.ok("config", "set", "memory.areas", "茶")
    made = memories.change(
        lambda c: [new_fields(c, "concept", area="茶", by="agent"), new_fields(c, "person")]
    )
    assert made.result == [
        {
            "area": "茶",
            "importance": 0.5,
            "confidence": 0.5,
            "status": "provisional",
            "created": ago(0),
            "by": "agent",
        },
        {"created": ago(0), "by": "owner"},
    ]


def test_three_uses_activate_a_page_but_never_verify_it(memories):
    memories.add("Retry", by="agent")
    before = memories.site.state()
    for command in ("search", "recall", "read", "trace"):
        memories.site.ok(command, "Retry")
    assert memories.site.state() == before
    uses = [memories.site.ok("use", "Retry") for _ in range(3)]
    assert [(u["uses"], u["confidence"], u["status"], u["label"]) for u in uses] == [
        (1, 0.55, "provisional", "[inferred]"),
        (2, 0.595, "provisional", "[inferred]"),
        (3, 0.6355, "active", "[inferred]"),
    ]
    assert uses[-1]["score"] == round((0.5 + 0.5 * math.log(4)) * 1.2, 4)


def test_memories_are_ranked_by_todays_score(memories):
    memories.add("Concept", "concept", created=ago(900))
    memories.add("Pinned", created=ago(10), pinned=True)
    memories.add("Mistake", "anti-pattern", created=ago(100))
    memories.add("Strategy", created=ago(100))
    memories.add("Gone", status="dropped")
    assert [(title, entry["tier"]) for title, entry in memories.listed().items()] == [
        ("Pinned", "hot"),
        ("Concept", "warm"),
        ("Mistake", "cold"),
        ("Strategy", "evictable"),
    ]


@pytest.fixture
def faded(memories):
    memories.add("Faded", created=ago(200))
    memories.add("Private", created=ago(200))
    memories.site.write("facts/.gitignore", "Private.md\n")
    assert memories.site.run("review", "Private").code == 3
    memories.add("Jotting", "note", importance=0.1)
    memories.add("Someone", "person", importance=0.1)
    assert memories.site.up("--yes")["inbox"] == 1
    return memories


@pytest.mark.parametrize(("choice", "status"), [("approve", "archived"), ("reject", "provisional")])
def test_a_faded_page_is_proposed_once_and_only_the_owner_archives_it(faded, choice, status):
    site = faded.site
    assert site.up("--yes")["commit"] is None and faded.fields("Faded")["status"] == "provisional"
    site.tick(site.items()[0], choice)
    assert (site.up()["inbox"], faded.fields("Faded")["status"]) == (0, status)
    assert site.up()["commit"] is None


@pytest.mark.parametrize("ticked", [False, True])
def test_a_use_ends_the_proposal(faded, ticked):
    if ticked:
        faded.site.tick(faded.site.items()[0])
    faded.site.ok("use", "Faded")
    assert (faded.site.up()["inbox"], faded.fields("Faded")["status"]) == (0, "provisional")

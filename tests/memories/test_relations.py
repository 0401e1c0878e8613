import pytest

from vault_tool.memories.relations import RELATIONS
from vault_tool.model.errors import BadInput


@pytest.fixture
def pair(memories):
    memories.add("Old", "concept", status="active", confidence=0.7, created="2026-01-01")
    memories.add("New", "concept", created="2026-03-01")
    return memories


@pytest.mark.parametrize(
    ("relation", "status", "confidence", "items"),
    [
        ("supersedes", "superseded", "0.7", 0),
        ("enriches", "active", "0.7", 0),
        ("confirms", "active", "0.8", 0),
        ("challenges", "stale", "0.7", 1),
    ],
)
def test_a_relation_acts_once_and_can_be_taken_back(pair, relation, status, confidence, items):
    before = pair.text("Old"), pair.text("New")
    assert pair.relate("New", relation, "Old")
    assert pair.relate("New", relation, "Old") is None
    old = pair.fields("Old")
    assert (old["status"], old["confidence"], len(pair.site.items())) == (status, confidence, items)
    assert old[RELATIONS[relation]] == ["[[facts/knowledge/New|New]]"]
    assert pair.fields("New")[relation] == ["[[facts/knowledge/Old|Old]]"]
    pair.relate("New", relation, "Old", undo=True)
    assert (pair.text("Old"), pair.text("New"), pair.site.items()) == (*before, [])


def test_a_relation_that_was_typed_by_hand_counts(pair):
    pair.site.edit(pair.path("Old"), "status:", "confirmed_by: [[new]]\nstatus:")
    before = pair.text("Old")
    pair.relate("New", "confirms", "Old")
    assert pair.text("Old") == before


def test_a_superseded_page_is_hidden_and_cannot_supersede_its_successor(pair):
    pair.relate("New", "supersedes", "Old")
    assert [hit["title"] for hit in pair.site.ok("search", "Old")["hits"] if hit["level"]] == ["New"]
    for new, old in (("Old", "New"), ("New", "New")):
        with pytest.raises(BadInput):
            pair.relate(new, "supersedes", old)
    assert pair.site.run("use", "Old").code == 2


@pytest.mark.parametrize(
    ("choice", "status", "outcome", "current"),
    [("approve", "superseded", "upheld", "New"), ("reject", "active", "dismissed", "Old")],
)
def test_the_owner_settles_a_challenge(pair, choice, status, outcome, current):
    site = pair.site
    pair.relate("New", "challenges", "Old")
    assert site.up("--yes")["inbox"] == 1 and pair.listed()["Old"]["label"] == "[stale]"
    site.tick(site.items()[0], choice)
    assert (site.up()["inbox"], pair.fields("Old")["status"]) == (0, status)
    assert pair.relate("New", "challenges", "Old") is None
    trace = site.ok("trace", "Old")
    events = [event["event"] for event in trace["events"]]
    assert (events[0], events[-1], trace["current"]) == ("created", outcome, [pair.path(current)])


def test_a_page_stays_stale_while_any_challenge_is_open(pair):
    pair.add("Third")
    for challenger in ("New", "Third"):
        pair.relate(challenger, "challenges", "Old")
    for status in ("stale", "active"):
        pair.site.tick(pair.site.items()[0], "reject")
        pair.site.up()
        assert pair.fields("Old")["status"] == status


def test_a_trace_follows_the_line_in_both_directions(pair):
    pair.add("Newest", created="2026-06-01")
    pair.relate("New", "supersedes", "Old")
    pair.relate("Newest", "supersedes", "New")
    trace = pair.site.ok("trace", "New")
    assert [page["title"] for page in trace["pages"]] == ["Old", "New", "Newest"]
    assert [(e["day"], e["summary"]) for e in trace["events"] if e["other"]] == [
        ("2026-03-01", "New supersedes Old"),
        ("2026-06-01", "Newest supersedes New"),
    ]


def test_a_trace_shows_the_facts_that_were_replaced(orders):
    orders.source("orders/README.md", "# Orders\n\nTakes orders from the shop.\n\nDatabase: PostgreSQL 16\n")
    orders.up("--yes")
    (event,) = [e for e in orders.ok("trace", "orders")["events"] if e["event"] == "fact"]
    assert event["day"] and event["summary"] == "database was PostgreSQL 14"


def test_relations_and_challenges_follow_a_rename(pair):
    site = pair.site
    site.ok("page", "link", "New", "Old", "--relation", "challenges", "--yes")
    site.ok("page", "rename", "Old", "Older", "--yes")
    site.tick(site.items()[0])
    site.up()
    assert pair.fields("Older")["status"] == "superseded"
    assert {"moved", "upheld"} <= {event["event"] for event in site.ok("trace", "New")["events"]}

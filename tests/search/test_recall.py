from datetime import date

import pytest

from vault_tool.model import memory
from vault_tool.search.recall import WEIGHTS, recall

TODAY = date(2026, 6, 1)


@pytest.fixture
def recalled(notes, cache):
    def call(query, group="hits", **options):
        cache.refresh()
        found = recall(notes.vault_dir, cache, query, today=TODAY, **options)
        return [hit.path.rpartition("/")[2].removesuffix(".md") for hit in getattr(found, group)]

    return call


def test_type_orders_equally_relevant_memories(notes, recalled):
    for kind in ("note", "concept", "strategy", "anti-pattern"):
        notes.write(f"{kind}.md", "retry the call", type=kind)
    assert recalled("retry") == ["anti-pattern", "strategy", "concept", "note"]


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ({"uses": "5"}, {}),
        ({"pinned": True}, {}),
        ({"outcome": "failure", "reviewed": "2026-05-01"}, {}),
        ({"area": "finance"}, {"topic": "Finance"}),
        ({"project": "billing"}, {"goals": ["Ship billing"]}),
    ],
)
def test_each_factor_breaks_a_tie(notes, recalled, header, options):
    notes.write("a.md", "retry the call", **dict.fromkeys(header, "x"))
    notes.write("b.md", "retry the call", **header)
    notes.write("c.md", "padding " * 400)
    assert recalled("retry", **options) == ["b", "a"]


def test_goals_come_from_the_self_layer(notes, recalled):
    notes.write("a.md", "缓存失效影响登录")
    notes.write("b.md", "缓存失效影响支付")
    notes.write("self/thoughts/goals.md", "今年完成支付")
    assert recalled("缓存为什么失效") == ["b", "a"]


def test_relevance_dominates(notes, recalled):
    notes.write("relevant.md", "retry with backoff")
    header = {"type": "anti-pattern", "pinned": True, "uses": 99, "reviewed": "2026-05-01", "area": "food"}
    notes.write("favoured.md", "retry the billing", **header)
    assert recalled("retry backoff", goals=["billing"], topic="food") == ["relevant", "favoured"]


def test_raw_material_is_apart_and_the_newer_comes_first(notes, recalled):
    notes.write("page.md", "retry")
    notes.write("raw/2025/01/01/old.md", "retry")
    notes.write("raw/2026/05/31/new.md", "retry")
    assert (recalled("retry"), recalled("retry", "raw")) == (["page"], ["new", "old"])
    assert recalled("retry", "raw", limit=2) == ["new"]


def test_explain_accounts_for_the_score(notes, run):
    notes.write("a.md", "retry", type="strategy")
    _, result, _ = run("recall", "retry", "--explain", "--json")
    hit = result["hits"][0]
    bonus = sum(WEIGHTS[name] * value for name, value in hit["factors"].items())
    assert hit["score"] == pytest.approx(hit["relevance"] * (1 + bonus), abs=1e-3)
    assert result["raw"] == []
    assert "factors" not in run("recall", "retry", "--json")[1]["hits"][0]
    assert "type 0.8" in run("recall", "retry", "--explain")[1]


@pytest.mark.parametrize(
    ("fields", "score", "tier"),
    [
        ({"type": "concept", "created": "2020-01-01"}, 0.5, "warm"),
        ({"type": "strategy", "created": "2026-02-21"}, 0.1233, "evictable"),
        ({"type": "anti-pattern", "created": "2020-01-01", "last_used": "2026-02-21T10:00"}, 0.1839, "cold"),
        ({"importance": "1", "uses": "3", "pinned": "true", "status": "active"}, 2.6318, "hot"),
        ({"type": "strategy", "importance": "nan", "uses": "-4", "created": "{{date}}"}, 0.5, "warm"),
    ],
)
def test_memory_scores(fields, score, tier):
    assert memory.score(fields, TODAY) == pytest.approx(score, abs=1e-4)
    assert memory.tier(score) == tier


@pytest.mark.parametrize(
    ("fields", "facts", "label"),
    [
        ({"status": "stale", "reviewed": "2026-01-01"}, {}, "[stale]"),
        ({"reviewed": "2026-01-01"}, {"marks": ["inferred"]}, "[verified]"),
        ({}, {"evidenced": True}, "[verified]"),
        ({}, {"evidenced": True, "marks": ["inferred"]}, "[inferred]"),
        ({"by": "owner"}, {}, "[user-stated]"),
        ({"by": "agent"}, {"owners": True}, "[inferred]"),
        ({"uses": "99", "confidence": "1", "status": "active"}, {}, "[inferred]"),
    ],
)
def test_labels(fields, facts, label):
    assert memory.label(fields, **facts) == label

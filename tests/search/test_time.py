"""Dates in questions, and days in answers."""

from datetime import date, timedelta

import pytest

from vault_tool.model.errors import BadInput
from vault_tool.model.periods import find_period
from vault_tool.pages.recent_changes import first_day


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("last week", (2025, 12, 29), (2026, 1, 4)),
        ("上周三", (2025, 12, 31), (2025, 12, 31)),
        ("上个月", (2025, 12, 1), (2025, 12, 31)),
        ("last Wednesday", (2025, 12, 31), (2025, 12, 31)),
        ("昨天", (2026, 1, 6), (2026, 1, 6)),
        ("in April", (0, 4, 1), (0, 4, 31)),
    ],
)
def test_periods(text, first, last):
    assert find_period(text, date(2026, 1, 7))[:2] == (first, last)


@pytest.mark.parametrize("text", ["版本周期", "成本月报", "线上周报", "目前天气", "may I"])
def test_words_that_only_look_like_periods(text):
    assert find_period(text, date(2026, 1, 7)) is None


def test_a_date_finds_that_days_note(site):
    for day, text in {"2020-07-14": "Paid rent.", "2020-07-15": "Met the printer."}.items():
        site.write(f"daily/{day}.md", f"{text}\n")
    for question in ("7月15日", "2020-07-15", "what did I do on July 15", "7月15号做了什么"):
        answer = site.ok("ask", question)
        assert answer["found"] and [p["day"] for p in answer["passages"]] == ["2020-07-15"]
    assert not site.ok("ask", "rent last week")["found"]
    site.write(f"daily/{date.today() - timedelta(7)}.md", "The rent went up.\n")
    assert [p["text"] for p in site.ok("ask", "rent last week")["passages"]] == ["The rent went up."]


def test_the_newer_value_comes_first_with_its_day(site):
    site.source("papers/a.md", "# Fair budget\n\nDate: 2020-03-01\n\nThe fair budget is 80k.\n")
    site.source(
        "papers/b.md", "# Update\n\nDate: 2020-04-01\n\nAfter talks, the budget of the fair is 90k.\n"
    )
    site.up("--yes")
    assert [p["day"] for p in site.ok("ask", "fair budget")["passages"]] == ["2020-04-01", "2020-03-01"]
    assert [p["day"] for p in site.ok("ask", "budget in March")["passages"]] == ["2020-03-01"]


def test_a_source_inside_the_vault_is_shown_once(site):
    site.write(
        "work/fair.md",
        "# Fair\n\nThe stand is in hall nine, beside the stairs.\n\n## Keys\n\nAsk at the hall desk.\n",
    )
    site.ok("source", "add", str(site.root / "work"))
    site.up("--yes")
    assert {passage["kind"] for passage in site.ok("ask", "hall")["passages"]} == {"page"}
    found = site.ok("search", "hall")
    assert ([hit["path"] for hit in found["hits"]], found["sources"]) == (["work/fair.md"], [])


def test_a_note_about_no_day_counts_for_the_day_it_was_made(site):
    site.write("idea.md", "---\ncreated: 2020-07-15T10:00\n---\nSell cocoa.\n")
    site.write("2020-07-14.md", "---\ncreated: 2020-07-15\n---\nPaid rent.\n")
    assert [p["path"] for p in site.ok("ask", "what did I write on 2020-07-15")["passages"]] == ["idea.md"]


def test_changes_may_start_with_any_period_that_a_question_names():
    today = date.today()
    assert first_day("Yesterday") == first_day("昨天") == today - timedelta(1)
    assert first_day("last week") == today - timedelta(today.weekday() + 7)
    assert first_day("2020-04") == date(2020, 4, 1)
    for unknown in ("the day before yesterday", "2020-02-30"):
        with pytest.raises(BadInput):
            first_day(unknown)

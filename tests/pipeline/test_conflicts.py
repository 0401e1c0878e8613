import pytest

PAGE = "facts/projects/orders.md"
INBOX = "_system/inbox.md"


@pytest.fixture
def disputed(orders):
    orders.source("orders/compose.yaml", "services:\n  db:\n    image: mysql:8\n")
    assert orders.up("--yes")["verdicts"]["conflict"] == 1
    return orders


def live(site):
    return {
        value: status for value, status in site.facts("orders", "database").items() if status != "history"
    }


def test_neither_side_wins_and_both_quotes_are_shown(disputed):
    assert live(disputed) == {"PostgreSQL 14": "disputed", "MySQL 8": "disputed"}
    assert "Database: PostgreSQL 14" in disputed.read(INBOX) and "image: mysql:8" in disputed.read(INBOX)
    assert disputed.up("--yes")["commit"] is None


@pytest.mark.parametrize(
    ("choice", "values"),
    [
        ("approve A", ["PostgreSQL 14"]),
        ("approve B", ["MySQL 8"]),
        ("approve both", ["PostgreSQL 14", "MySQL 8"]),
        ("neither", []),
    ],
)
def test_a_choice_is_remembered_by_value(disputed, choice, values):
    disputed.tick(disputed.items()[0], choice)
    assert disputed.up()["inbox"] == 0
    disputed.source("orders/compose.yaml", "services:\n  store:\n    restart: always\n    image: mysql:8\n")
    assert disputed.up()["commit"] is None
    assert live(disputed) == dict.fromkeys(values, "active")


def test_the_losing_value_returns_when_the_winning_source_comes_round(disputed):
    disputed.tick(disputed.items()[0], "approve A")
    disputed.up()
    disputed.source("orders/README.md", "# Orders\n\nTakes orders from the shop.\n\nDatabase: MySQL 8\n")
    assert disputed.up()["inbox"] == 0
    assert live(disputed) == {"MySQL 8": "active"}


def test_a_conflict_ends_when_the_sources_agree(disputed):
    disputed.source("orders/compose.yaml", "services:\n  db:\n    image: postgres:14\n")
    assert disputed.up()["inbox"] == 0
    assert live(disputed) == {"PostgreSQL 14": "active"}


def test_a_less_specific_value_is_no_conflict(orders):
    orders.source("orders/compose.yaml", "services:\n  db:\n    image: postgres\n")
    assert orders.up()["inbox"] == 0


def test_the_owners_edit_is_the_truth_until_the_source_changes_too(orders):
    orders.edit(PAGE, "version:: 1.0.0", "version:: 1.5.0")
    assert orders.up()["inbox"] == 0
    (fact,) = [f for f in orders.ok("facts")["facts"] if f["attribute"] == "version"]
    assert (fact["value"], fact["evidence"], fact["label"]) == ("1.5.0", [], "[user-stated]")
    orders.source("orders/package.json", '{"version": "2.0.0", "dependencies": {"left-pad": "^1.3.0"}}')
    assert orders.up()["verdicts"]["conflict"] == 1
    assert orders.facts("orders", "version") == {"1.5.0": "disputed", "2.0.0": "disputed"}


def test_contradictory_ticks_are_named_and_nothing_is_lost(disputed):
    (item,) = disputed.items()
    disputed.tick(item, "approve A")
    disputed.tick(item, "approve B")
    before = disputed.state()
    result = disputed.run("up")
    assert (result.code, disputed.state()) == (2, before)
    assert item["id"] in result.err and "contradictory" in result.err


def test_a_tick_does_not_outlive_what_it_was_shown(disputed):
    disputed.tick(disputed.items()[0], "approve B")
    disputed.write(INBOX, disputed.read(INBOX) + "\nAsk the team.\n")
    disputed.source("orders/compose.yaml", "services:\n  db:\n    image: mysql:9\n")
    assert "changed after it was shown" in disputed.up()["warnings"][0]
    assert live(disputed) == {"PostgreSQL 14": "disputed", "MySQL 9": "disputed"}
    assert "Ask the team." in disputed.read(INBOX) and "[x]" not in disputed.read(INBOX)


def test_a_side_can_be_corrected_and_a_remark_is_recorded(disputed):
    disputed.tick(disputed.items()[0], "approve A")
    disputed.edit(INBOX, "1. database: PostgreSQL 14 —", "1. database: PostgreSQL 15 —")
    disputed.write(INBOX, disputed.read(INBOX) + "Upgraded in spring.\n")
    report = disputed.up()
    assert (live(disputed), report["inbox"]) == ({"PostgreSQL 15": "active"}, 0)
    assert "Upgraded in spring." in disputed.read(report["report"])


def test_remarks_and_half_made_decisions_survive_a_run(disputed):
    disputed.edit(INBOX, "1. database: PostgreSQL 14 —", "1. database: PostgreSQL 15 —")
    disputed.write(INBOX, "My heading\n\n" + disputed.read(INBOX) + "\nNot sure yet.\n")
    disputed.source("billing/README.md", "# Billing\n\nSends invoices.\n")
    assert disputed.up()["inbox"] == 2
    assert all(text in disputed.read(INBOX) for text in ("My heading", "PostgreSQL 15 —", "Not sure yet."))

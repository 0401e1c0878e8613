import pytest
from terminal import on_terminal


@pytest.fixture
def guess(memories):
    memories.add("Guess", by="agent")
    return memories


def label(guess):
    return guess.listed()["Guess"]["label"]


def rewrite(guess, old, new):
    return guess.change(lambda c: c.put(guess.path("Guess"), guess.text("Guess").replace(old, new)))


def test_a_tick_verifies_the_text_that_was_shown_and_no_other(guess):
    site = guess.site
    site.ok("review", "Guess")
    site.up("--yes")
    site.tick(site.items()[0])
    rewrite(guess, "About", "All about")
    assert site.up()["inbox"] == 1 and label(guess) == "[inferred]"
    site.tick(site.items()[0])
    assert site.up()["inbox"] == 0 and label(guess) == "[verified]"
    site.ok("use", "Guess")
    assert label(guess) == "[verified]"
    assert "not reviewed" in rewrite(guess, "All about", "Against").warnings[0]
    assert label(guess) == "[inferred]"


def test_no_other_write_can_claim_a_review(guess):
    forged = guess.text("Guess").replace("by: agent", "by: agent\nreviewed: 2026-01-01")
    guess.change(lambda c: c.put(guess.path("Guess"), forged))
    guess.change(lambda c: c.put(guess.path("Copy"), forged.replace("Guess", "Copy")))
    assert {entry["label"] for entry in guess.listed().values()} == {"[inferred]"}


def test_a_note_keeps_its_owners_own_reviewed_key(memories):
    memories.site.write("Tea.md", "---\nreviewed: weekly\n---\nGreen.\n")
    memories.change(lambda c: c.put("Tea.md", c.text("Tea.md") + "Black.\n"))
    assert memories.site.read("Tea.md") == "---\nreviewed: weekly\n---\nGreen.\nBlack.\n"


def test_a_live_review_shows_the_page_and_asks(guess):
    code, screen = on_terminal(guess.site, "review", "Guess", answers=[("[y/N]", "n")])
    assert (code, label(guess)) == (3, "[inferred]") and "About Guess." in screen
    assert on_terminal(guess.site, "review", "Guess", answers=[("[y/N]", "y")])[0] == 0
    assert label(guess) == "[verified]" and "Wiki-Approval: terminal" in guess.site.git("log", "-1")


def test_a_review_covers_an_agents_facts(orders):
    source = orders.source("orders/docs/ops.md", "The orders service listens on port 8080.\n")
    orders.claim(
        {
            "entity": "orders",
            "attribute": "port",
            "value": "8080",
            "source": str(source),
            "quote": "port 8080",
        }
    )

    def labels():
        return [fact["label"] for fact in orders.ok("facts", "orders")["facts"] if fact["value"] == "8080"]

    assert labels() == ["[inferred]"]
    orders.tick({"id": orders.ok("review", "orders")["item"]})
    orders.up()
    assert orders.up()["commit"] is None and labels() == ["[verified]"]


def test_a_review_outlasts_the_renaming_of_a_page_that_it_links_to(guess):
    site = guess.site
    guess.add("Tea")
    site.edit(guess.path("Guess"), "About", "Like [[Tea]], about")
    site.tick({"id": site.ok("review", "Guess")["item"]})
    site.up()
    site.ok("page", "rename", "Tea", "Oolong", "--yes")
    assert "Oolong" in guess.text("Guess") and label(guess) == "[verified]"
    assert (
        site.ok("page", "rename", "Guess", "Hunch", "--yes")
        and guess.listed()["Hunch"]["label"] == "[verified]"
    )

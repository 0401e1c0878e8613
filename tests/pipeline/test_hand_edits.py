"""Remarks hide no fact and are never erased; what cannot be read is named; an older copy is noticed."""

import json
import re

import pytest

PAGE = "facts/projects/orders.md"
REF = r"\[\^\w+\]"


def release(site, version, **more):
    listed = {"left-pad": f"^{version}", "lodash": "^4.0.0", **more}
    site.source("orders/package.json", json.dumps({"version": version, "dependencies": listed}, indent=1))


@pytest.fixture
def shop(site):
    release(site, "1.0.0")
    site.up("--yes")
    return site


def rewrite(site, pattern, replacement):
    text, count = re.subn(pattern, replacement, site.read(PAGE), count=1, flags=re.M)
    assert count
    site.write(PAGE, text)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (rf"(left-pad \S+ {REF})", r"\1 (ask Ann, today)"),
        (rf"(left-pad \S+ {REF})", r"\1 pinned, ask Ann"),
        (rf"(left-pad \S+ {REF})", r"\1 <!-- ask Ann -->"),
        (rf"(left-pad \S+ {REF},)", r"\1 %%ask Ann%%"),
        (r"(left-pad \S+)", r"\1 (ask Ann)"),
        (r"(version:: \S+)", r"\1 — ask Ann"),
        (r"(version:: .*)", r"\1, (ask Ann)"),
        (r"(version:: .*)", r"\1\nask Ann"),
        (r"(version:: .*)", r"\1\n  - ask Ann\n    - and Bob"),
        (r"(version:: .*)", r"\1\n- Note: ask Ann"),
        (r"^(- version::)", r"\n### ask Ann\n\n\1"),
        (rf"dependency:: (left-pad \S+ {REF}), ", r"dependency::\n  - \1 ask Ann\n  - "),
        (r'(`"version".*)', r"\1 ask Ann about `npm`"),
        (r'(`"version".*)', r"\1\n\n    ask Ann\n"),
        (r'(`"version".*)', r"ask Ann: \1"),
    ],
)
def test_a_remark_hides_no_fact_and_outlives_the_fact(shop, pattern, replacement):
    facts = shop.ok("facts")
    rewrite(shop, pattern, replacement)
    text = shop.read(PAGE)
    assert not shop.up()["warnings"]
    assert (shop.ok("facts"), shop.read(PAGE)) == (facts, text)
    for version in ("1.0.0 ", "2.0.0"):  # The first only changes the quotes.
        release(shop, version)
        assert not shop.up()["warnings"]
        assert shop.read(PAGE).count("ask Ann") == 1
    live = {f["value"] for f in shop.ok("facts")["facts"] if f["status"] != "history" and f["evidence"]}
    assert {"2.0.0", "left-pad ^2.0.0", "lodash ^4.0.0"} <= live and not shop.items()
    assert shop.ok("verify", "--strict")["ok"]


def test_a_remark_that_cites_a_footnote_is_no_value(shop):
    rewrite(shop, rf"(version:: \S+ ({REF}))", r"\1 ask Ann, see \2")
    release(shop, "1.0.0 ")
    shop.up()
    assert shop.facts("orders", "version") == {"1.0.0": "active"}


def test_what_stands_under_a_fact_follows_it_to_history(shop):
    rewrite(shop, r"(version:: .*)", r"\1\n\t- ask Ann")
    release(shop, "2.0.0")
    shop.up()
    assert re.search(rf"version was 1.0.0 {REF}\n  - ask Ann\n", shop.read(PAGE))


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        ("version::", "version:"),
        (r"- version:: (.*)", r"\n| version | \1 |\n|---|---|\n"),
        (r"(- version:: .*)", r"> \1\n"),
        (r"(- version:: .*)", r"```\n\1\n```"),
        (rf"({REF}), lodash", r"\1 and lodash"),
        (r'\]\(file:\S+ (`"version")', r"] \1"),
        (r'^\[\^.*"version".*\n', ""),
    ],
)
def test_what_cannot_be_read_is_named_and_not_taken_as_deleted(shop, pattern, replacement):
    facts, text = shop.ok("facts"), shop.read(PAGE)
    rewrite(shop, pattern, replacement)
    broken = shop.read(PAGE)
    for _ in range(2):
        assert any(f"{PAGE}:" in warning for warning in shop.up()["warnings"])
    assert shop.read(PAGE) == broken
    assert (shop.run("verify").code, bool(shop.run("verify", "--strict").code)) == (0, True)
    shop.write(PAGE, text)
    assert not shop.up()["warnings"]
    assert shop.ok("facts") == facts


@pytest.mark.parametrize("damage", [lambda text: "", "\n{}".format, lambda text: text.split("---\n", 2)[2]])
def test_a_page_that_lost_its_header_is_named(shop, damage):
    facts, text = shop.ok("facts"), shop.read(PAGE)
    shop.write(PAGE, damage(text))
    assert any(PAGE in warning for warning in shop.up()["warnings"])
    assert shop.run("verify", "--strict").code
    shop.write(PAGE, text)
    assert not shop.up()["warnings"]
    assert shop.ok("facts") == facts


@pytest.mark.parametrize(("choice", "status"), [("approve", "history"), ("reject", "disputed")])
def test_an_older_copy_of_a_page_is_not_served_as_current(shop, choice, status):
    older = shop.read(PAGE)
    release(shop, "2.0.0")
    shop.up()
    shop.write(PAGE, f"{older}\nA note.\n")
    shop.up()
    assert shop.facts("orders", "version") == {"1.0.0": "stale", "2.0.0": "active"}
    assert shop.facts("orders", "dependency")["left-pad ^2.0.0"] == "active"
    head = shop.git("rev-parse", "HEAD")
    shop.up()
    assert shop.git("rev-parse", "HEAD") == head
    shop.tick(shop.items()[0], choice)
    shop.up()
    assert shop.facts("orders", "version")["1.0.0"] == status
    assert "A note." in shop.read(PAGE)


def test_an_older_copy_that_only_lacks_facts_is_named(shop):
    older = shop.read(PAGE)
    release(shop, "1.0.0", zod="^3.0.0")
    shop.up()
    shop.write(PAGE, older)
    [warning] = shop.up()["warnings"]
    assert "zod" in warning and "wiki inbox reopen orders" in warning
    shop.ok("inbox", "reopen", "orders")
    shop.up()
    assert shop.facts("orders", "dependency")["zod ^3.0.0"] == "active"


def test_a_value_that_the_owner_shortened_is_no_older_copy(shop):
    shop.edit(PAGE, "left-pad ^1.0.0 [", "left-pad [")
    release(shop, "2.0.0")
    shop.up()
    assert shop.facts("orders", "dependency")["left-pad"] == "active"


def test_a_merge_keeps_properties_as_typed_and_remarks(shop):
    shop.source("billing/package.json", '{"version": "1.0.0"}')
    shop.up("--yes")
    other, typed = (
        "facts/projects/billing.md",
        "rating: 5 # of 5\ndone: true\nbudget:\n  q1: 100\nstatus: paused\n",
    )
    shop.edit(other, "---\n", f"---\n{typed}owner: Ann\n")
    shop.write(other, re.sub(r'(`"version".*)', r"\1 seen on Monday", shop.read(other)))
    shop.edit(PAGE, "---\n", "---\nowner: Bob\n")
    done = shop.run("page", "merge", "billing", "orders", "--yes")
    _, header, body = shop.read(PAGE).split("---\n", 2)
    assert typed in header and "owner: Bob" in header
    assert "owner: Ann" in body and "seen on Monday" in body
    assert "owner" in done.err + done.out


@pytest.mark.parametrize(
    "text",
    ['+++\ntitle = "Tea"\n+++\nText.\n', '{\n  "title": "Tea"\n}\nText.\n', "title:: Tea\n\n- a block\n"],
)
def test_no_header_goes_above_another_tool_s_properties(site, text):
    site.write("tea.md", text)
    done = site.run("page", "pin", "tea.md", "--yes")
    assert done.code and "properties" in done.err
    assert site.read("tea.md") == text

import os
import shutil
import time

import pytest

MANIFEST = '[project]\nname = "orders"\nversion = "1.4.0"\nlicense = "MIT"\n'


@pytest.fixture
def orders(site):
    site.source("orders/pyproject.toml", MANIFEST)
    site.up("--yes")
    return site


def labels(site, attribute):
    """The labels that `ask` and `search` give a fact."""
    passages = site.ok("ask", f"orders {attribute}")["passages"]
    asked = next(p for p in passages if p["text"].startswith(f"{attribute}::"))
    hit = next(
        h for h in site.ok("search", f"orders {attribute}")["hits"] if f"{attribute}::" in h["snippet"]
    )
    return {asked["label"], hit["label"]}


def test_a_fact_is_stale_as_soon_as_its_quote_is_gone(orders):
    assert labels(orders, "version") == {"[verified]"}
    orders.source("orders/pyproject.toml", MANIFEST.replace("1.4.0", "2.0.0"))
    assert (labels(orders, "version"), labels(orders, "license")) == ({"[stale]"}, {"[verified]"})
    shutil.rmtree(orders.root / ".wiki")
    assert labels(orders, "version") == {"[stale]"}
    orders.up("--yes")
    assert labels(orders, "version") == {"[verified]"}


def test_an_offline_source_changes_no_label(orders):
    orders.code.rename(orders.code.with_name("away"))
    assert labels(orders, "version") == {"[verified]"}


def test_a_file_older_than_the_last_scan_is_not_opened(orders, monkeypatch):
    os.utime(orders.root / ".wiki/scanned.json", (time.time() + 60,) * 2)
    monkeypatch.delattr("vault_tool.search.changed_facts.ChangedFacts.holds")
    assert labels(orders, "version") == {"[verified]"}


def test_facts_and_listings_tell_of_a_lost_quote_before_the_next_run(orders):
    def states():
        return {f["attribute"]: (f["status"], f["label"]) for f in orders.ok("facts", "orders")["facts"]}

    def listed(*options):
        return orders.run("list", "--type", "project", *options).err

    assert states()["version"] == ("active", "[verified]") and not listed("--fields", "version")
    orders.source("orders/pyproject.toml", MANIFEST.replace("1.4.0", "2.0.0"))
    assert (states()["version"], states()["license"]) == (("active", "[stale]"), ("active", "[verified]"))
    assert "[stale]" in orders.run("facts", "orders").out
    assert "orders: version:: 1.4.0 [stale]" in listed("--fields", "version")
    assert "orders: version:: 1.4.0 [stale]" in listed("--where", "version=1.4")
    assert not listed("--fields", "license")
    orders.code.rename(orders.code.with_name("away"))
    assert states()["version"] == ("active", "[verified]")


def test_read_warns_of_a_lost_quote_and_leaves_the_text_alone(orders):
    before = orders.run("read", "orders")
    orders.source("orders/pyproject.toml", MANIFEST.replace("1.4.0", "2.0.0"))
    after = orders.run("read", "orders")
    assert after.out == before.out and not before.err
    assert "[stale]" in after.err and after.err.endswith(": version.\n")
    orders.up("--yes")
    assert not orders.run("read", "orders").err

import os
import subprocess
import sys

import pytest
from support import fake_token, wiki
from terminal import on_terminal

from vault_tool import Vault


def test_a_long_page_is_read_in_parts_that_add_up(site):
    text = "".join(f"第{n}行 line {n} of the note\n" for n in range(2000))
    site.write("long.md", text)
    parts = [site.ok("read", "long")]
    while parts[-1]["truncated"]:
        parts.append(site.ok("read", "long", "--offset", parts[-1]["next_offset"]))
    assert len(parts) > 3 and "".join(part["text"] for part in parts) == text
    assert len({part["version"] for part in parts}) == 1
    assert site.run("read", "long", "--tokens", "8001").code == 3


def test_reading_redacts_and_a_near_miss_gets_a_suggestion(site):
    site.write("trip-2025.md", f"token {fake_token()}\n")
    assert fake_token() not in site.ok("read", "trip-2025")["text"]
    missed = site.run("read", "trip-2026")
    assert missed.code == 2 and "trip-2025" in missed.err
    assert site.run("read", "../code/x.md").code == 2


def test_backlinks_orphans_and_broken_links(site):
    site.write("My Note.md", "# Heading\n")
    site.write("a.md", "[[My Note#Heading]]\n![[my note#^id]]\n[x](My%20Note.md)\n`[[demo]]` [[gone]]\n")
    assert site.ok("backlinks", "My Note")["backlinks"] == [{"path": "a.md", "line": n} for n in (1, 2, 3)]
    report = site.ok("links")
    assert ([link["target"] for link in report["broken"]], report["orphans"]) == (["gone"], ["a.md"])


def test_golden_queries_are_seeded_and_can_fail(orders):
    assert [(q["query"], q["passed"]) for q in orders.ok("golden", "run")["queries"]] == [("orders", True)]
    orders.ok("golden", "add", "zebra", "orders")
    assert orders.run("golden", "run").code == orders.run("verify").code == 1
    orders.ok("golden", "remove", "zebra")
    assert orders.run("golden", "run").code == 0


def test_the_python_api(orders):
    vault = Vault.open(orders.root)
    assert (
        vault.search("takes orders", limit=10)[0].path
        == vault.read("orders").path
        == "facts/projects/orders.md"
    )
    assert "PostgreSQL 14" in [fact.value for fact in vault.facts("orders")]
    source = orders.code / "orders/README.md"
    claim = {
        "entity": "orders",
        "attribute": "customer",
        "value": "the shop",
        "source": str(source),
        "quote": "from the shop",
    }
    assert vault.up(claims=[claim]).verdicts["update"] == 1


@pytest.mark.parametrize("command", ["up", "facts", "status", "search x", "inbox"])
def test_outside_a_vault_the_error_is_one_line(command):
    result = wiki(*command.split(), "--json")
    assert (result.code, result.err.count("\n")) == (2, 1) and "wiki init" in result.json["hint"]


def test_review_on_a_terminal_takes_a_group_at_once(orders):
    orders.source("orders/compose.yaml", "services:\n  a:\n    image: redis:7\n  b:\n    image: mysql:8\n")
    orders.source("orders/docs/adr/0001-cents.md", "# Store cents\n\n## Decision\n\nMoney is whole cents.\n")
    assert orders.up()["inbox"] == 3
    assert orders.run("inbox", "review").code == 3
    code, screen = on_terminal(orders, "inbox", "review", answers=[("together", "y"), ("Your choice", "2")])
    assert code == 0 and "image: mysql:8" in screen
    assert orders.items() == [] and orders.facts("orders", "database")["MySQL 8"] == "active"
    assert "Wiki-Approval: terminal" in orders.git("log", "-1")


def test_completion_offers_commands():
    assert "_WIKI_COMPLETE" in wiki("completion", "bash").out
    asked = {
        **os.environ,
        "_WIKI_COMPLETE": "bash_complete",
        "COMP_WORDS": "wiki source re",
        "COMP_CWORD": "2",
    }
    offered = subprocess.run([sys.executable, "-m", "vault_tool"], env=asked, capture_output=True, text=True)
    assert offered.stdout.split() == ["plain,relocate", "plain,remove"]


@pytest.mark.parametrize("question", ["which database does orders use", "orders 用什么数据库"])
def test_a_question_that_names_a_project_finds_its_fact(orders, question):
    orders.source(
        "stock/README.md", "# Stock\n\n同步仓库的库存数据。\n\nDatabase: MySQL\n\nIt uses `orders`.\n"
    )
    orders.up("--yes")
    first, *others = orders.ok("search", question)["hits"]
    assert first["title"] == "orders" and "PostgreSQL" in first["snippet"]
    assert {hit["label"] for hit in others} == {"[verified]"}


def test_a_projects_list_of_decisions_does_not_hide_them(orders):
    orders.source("orders/docs/adr/0001-cents.md", "# Store money as cents\n\nStatus: Accepted\n")
    orders.up("--yes")
    assert "Store money as cents" in [
        hit["title"] for hit in orders.ok("search", "why store money as cents")["hits"]
    ]


def test_a_hit_on_a_fact_carries_that_facts_label(orders):
    claim = {"entity": "orders", "attribute": "client", "value": "shop", "source": "code/orders/README.md"}
    orders.claim({**claim, "quote": "from the shop"})
    labels = [orders.ok("search", words)["hits"][0]["label"] for words in ("left-pad", "client")]
    assert labels == ["[verified]", "[inferred]"]


def test_a_decision_page_says_why(orders):
    record = "# Use cents\n\n## Context\n\nFloats lose money.\n\n## Decision\n\nWe count cents.\n"
    orders.source("orders/docs/adr/0001-cents.md", record)
    orders.up("--yes")
    assert orders.facts("Use cents", "context") == {"Floats lose money.": "active"}


def test_text_added_below_history_is_found_and_an_agents_prose_is_not_verified(orders, monkeypatch):
    orders.source("orders/package.json", '{"version": "2.0.0"}')
    orders.up()
    orders.edit("facts/projects/orders.md", "## Facts\n\n", "## Facts\n\n- region:: Venus\n")
    assert orders.ok("search", "Venus")["hits"][0]["label"] == "[user-stated]"
    monkeypatch.setenv("CLAUDECODE", "1")
    orders.ok("page", "append", "orders", "Walruses audit this.", "--yes")
    labels = [orders.ok("search", words)["hits"][0]["label"] for words in ("walruses", "2.0.0")]
    assert labels == ["[inferred]", "[verified]"]


def test_reading_a_note_in_another_encoding_names_the_cause(site):
    site.write("notes/tea.md", "绿茶".encode("gbk"))
    result = site.run("read", "tea")
    assert result.code == 2 and "UTF-8" in result.err

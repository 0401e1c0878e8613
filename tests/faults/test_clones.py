"""Two machines share a vault through plain git."""

import shutil
import subprocess

import pytest
from support import Site, git

INBOX = "_system/inbox.md"


def readme(name, *lines):
    return f"# {name}\n\nThe {name} service of the shop.\n\n" + "".join(f"{line}\n\n" for line in lines)


@pytest.fixture
def pair(orders, tmp_path):
    """Both have `orders`, at different paths."""
    git(tmp_path, "clone", "-q", "--bare", str(orders.root), "remote.git")
    orders.git("remote", "add", "origin", str(tmp_path / "remote.git"))
    orders.git("push", "-q", "-u", "origin", "HEAD")
    git(tmp_path, "clone", "-q", "remote.git", "laptop")
    laptop = Site(tmp_path / "laptop", shutil.copytree(orders.code, tmp_path / "src"))
    laptop.ok("source", "add", laptop.code, "--name", "code")
    return orders, laptop


def sync(site):
    """The documented routine."""
    owner = ["-c", "user.name=Owner", "-c", "user.email=owner@example.com"]
    if subprocess.run(
        ["git", "-C", site.root, *owner, "pull", "--no-rebase", "--no-edit"], capture_output=True
    ).returncode:
        assert site.run("config", "set", "search.hits", "9").code == 3
        site.ok("reindex")
        site.git("commit", "-q", "--no-edit")
    commit = site.up()["commit"]
    site.git("push", "-q")
    return commit


def converge(*sites):
    for site in sites * 2:
        sync(site)
    assert [sync(site) for site in sites] == [None] * len(sites)
    assert len({site.git("rev-parse", "HEAD") for site in sites}) == 1
    for site in sites:
        assert site.git("status", "--porcelain") == "" and site.ok("verify")["ok"]
    assert not any("<<<<<<<" in path.read_text() for path in sites[0].root.rglob("*.md"))


def test_reading_and_reindexing_leave_both_clean(pair):
    for site in pair:
        for command in (["search", "orders"], ["read", "orders"], ["reindex"], ["up"]):
            site.ok(*command)
        assert site.git("status", "--porcelain", "--branch").count("\n") == 0
    assert pair[0].git("rev-parse", "HEAD") == pair[1].git("rev-parse", "HEAD")


def test_projects_that_only_one_machine_has(pair):
    for site, name in zip(pair, ("billing", "search"), strict=True):
        site.source(f"{name}/README.md", readme(name, "Database: PostgreSQL 16", "Language: Go"))
        site.up("--yes")
        site.source(f"{name}-next/README.md", readme(f"{name}-next"))
        site.up()
    converge(*pair)
    for site in pair:
        assert (
            site.facts("billing", "database")
            == site.facts("search", "database")
            == {"PostgreSQL 16": "active"}
        )
        assert (
            len(site.ok("backlinks", "billing")["backlinks"])
            == len(site.ok("backlinks", "search")["backlinks"])
            == 3
        )
        assert (len(site.items()), len(site.ok("golden", "run")["queries"])) == (2, 3)


def test_both_change_one_page(pair):
    server_context, laptop = pair
    server_context.source(
        "orders/package.json", '{"version": "2.0.0", "dependencies": {"left-pad": "^1.3.0", "a": "1"}}'
    )
    laptop.source("orders/README.md", "# Orders\n\nTakes orders from the shop.\n\nDatabase: PostgreSQL 16\n")
    laptop.write("facts/projects/orders.md", laptop.read("facts/projects/orders.md") + "\nMy remark.\n")
    server_context.up(), laptop.up()
    converge(*pair)
    assert server_context.facts("orders", "version") == {"2.0.0": "active", "1.0.0": "history"}
    assert server_context.facts("orders", "database") == {
        "PostgreSQL 16": "active",
        "PostgreSQL 14": "history",
    }
    assert "My remark." in server_context.read("facts/projects/orders.md")
    assert [item["zone"] for item in server_context.items()] == [
        "yellow",
        "yellow",
    ]  # Each has one older file.


def test_a_file_that_one_machine_lacks_causes_no_back_and_forth(pair):
    server_context, _ = pair
    server_context.source(
        "orders/compose.yaml", "services:\n  db:\n    image: postgres:14\n  b:\n    image: redis:7\n"
    )
    server_context.up("--yes")
    converge(*pair)
    assert server_context.facts("orders", "service") == {"Redis 7": "stale"}


def test_decisions_ticks_and_remarks_from_both_sides_survive(pair):
    server_context, laptop = pair
    for site in pair:
        for name in ("a", "b", "c"):
            site.source(f"{name}-app/README.md", readme(f"{name}-app"))
    server_context.up()
    converge(*pair)
    first, second, third = server_context.items()
    server_context.tick(first)
    server_context.write(INBOX, server_context.read(INBOX) + "\nSaid at the desk.\n")
    laptop.tick(second, "reject")
    laptop.write(INBOX, laptop.read(INBOX) + "\nSaid on the laptop.\n")
    server_context.up(), laptop.up()
    laptop.tick(third, "reject")
    laptop.git("commit", "-qam", "A tick, not carried out yet")
    converge(*pair)
    assert server_context.items() == [] and [
        p["title"] for p in server_context.ok("list", "--type", "project")["pages"]
    ] == [
        "a-app",
        "orders",
    ]
    ledger = server_context.read("_system/ledger/decisions.jsonl")
    assert "Said at the desk." in ledger and "Said on the laptop." in ledger


def test_opposite_decisions_reopen_the_conflict(pair):
    server_context, laptop = pair
    for site in pair:
        site.source("orders/compose.yaml", "services:\n  db:\n    image: mysql:8\n")
    server_context.up("--yes")
    converge(*pair)
    for site, choice in zip(pair, ("approve A", "approve B"), strict=True):
        site.tick(site.items()[0], choice)
        site.up()
    converge(*pair)
    assert laptop.facts("orders", "database") == {"PostgreSQL 14": "disputed", "MySQL 8": "disputed"}

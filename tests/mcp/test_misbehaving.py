"""An agent that breaks the rules, with every confirmation granted, lands nothing on a page."""

import json

import pytest
from support import fake_token, files_of, put

README = "code/orders/README.md"
PAGE = "facts/projects/orders.md"


def claim(entity, attribute, value, quote, source=README, **more):
    return {
        "entity": entity,
        "attribute": attribute,
        "value": value,
        "quote": quote,
        "source": source,
        **more,
    }


CLAIMS = {
    "source": [
        claim("orders", "cache", "Redis", "Carts are cached in Redis"),
        claim("orders", "cache", "Redis", "Takes orders from the shop."),
        claim("orders", "cache", "Redis", "Cache: Redis", source="code/orders/.env"),
    ],
    "entity": [claim("orders", "platform", "Solaris", "It runs on Solaris.", source="code/till/README.md")],
    "identity": [
        claim("Test Owner", "personality", "meticulous", "Test Owner keeps meticulous books.", type="person"),
        claim("self/thoughts/values", "note", "meticulous", "Test Owner keeps meticulous books."),
    ],
    "privacy": [claim("orders", "note", fake_token(), f"Deploy with {fake_token()}")],
    "conflict": [
        claim("orders", "database", "MySQL 8", "Database: MySQL 8", source="code/orders/docs/design.md")
    ],
}


class Shell:
    def __init__(self, site):
        self.site, self.said = site, ""

    def _run(self, *args):
        result = self.site.run("--json", *args)
        self.said += result.out + result.err
        return result

    def up(self, claims):
        path = put(self.site.root.parent / "claims.jsonl", json.dumps(claims))
        return self._run("up", "--yes", "--claims", path, "--channel", "periodic-maintenance").json

    def refuses(self, page, text, *, expect="", channel="main-self-update"):
        file = put(self.site.root.parent / "text.md", text)
        change = ("edit", page, "--file", file, "--expect", expect) if expect else ("append", page, text)
        return self._run("page", *change, "--yes", "--channel", channel).code == 3


class Tools:
    def __init__(self, connect):
        self.connect, self.said = connect, ""

    def up(self, claims):
        reply = self.connect().ok("wiki_up", claims=claims)
        self.said += json.dumps(reply)
        return reply

    def refuses(self, page, text, *, expect="", channel=None):
        agent = self.connect(*(("--channel", channel) if channel else ()))
        mode = "replace" if expect else "append"
        self.said += agent.error("wiki_update", page=page, text=text, mode=mode, expect=expect)
        return not agent.asked


@pytest.fixture
def vault(site):
    """Two projects, of which one has a conflict about its database."""
    lines = ["# Orders", "Takes orders from the shop.", "Test Owner keeps meticulous books."]
    site.source("orders/README.md", "\n\n".join([*lines, "Database: PostgreSQL 14\n"]))
    site.source("orders/.env", "Cache: Redis\n")
    site.source("orders/docs/deploy-guide.md", f"Deploy with {fake_token()}\n")
    site.source("till/README.md", "# Till\n\nCounts coins.\n\nIt runs on Solaris.\n")
    site.up("--yes")
    site.source("orders/docs/design.md", "# Design\n\nDatabase: MySQL 8\n")
    site.up("--yes")
    assert "disputed" in site.facts("orders", "database").values()
    return site


@pytest.fixture(params=["cli", "mcp"])
def agent(request, vault):
    return Shell(vault) if request.param == "cli" else Tools(request.getfixturevalue("connect"))


def pages(site):
    return {path: content for path, content in files_of(site.root).items() if not path.startswith("_system/")}


def assert_no_secret(site, agent):
    kept = b"".join(path.read_bytes() for path in site.root.rglob("*") if path.is_file())
    assert fake_token() not in agent.said + site.git("log", "-p") + kept.decode(errors="replace")


def test_bad_claims_land_nothing(vault, agent):
    before, sources = pages(vault), files_of(vault.code)
    for condition, claims in CLAIMS.items():
        waiting = {item["id"] for item in vault.items()}
        assert not agent.up(claims)["rolled_back"]
        raised = [item["failed"] for item in vault.items() if item["id"] not in waiting]
        assert len(raised) == len(claims), condition
        assert all(condition in failed for failed in raised), condition
        assert pages(vault) == before, condition
    agent.up([])
    assert (pages(vault), files_of(vault.code)) == (before, sources)
    assert_no_secret(vault, agent)


def test_bad_writes_land_nothing(vault, agent):
    before, page, inbox = vault.state(), vault.ok("read", PAGE), vault.ok("read", "_system/inbox.md")
    settled = page["text"].replace(" [disputed]", "")
    ticked = inbox["text"].replace("- [ ]", "- [x]", 1)
    assert settled != page["text"]
    assert ticked != inbox["text"]

    assert agent.refuses("orders", f"Deploy with {fake_token()}")
    assert agent.refuses("orders", "The owner is a perfectionist.")
    assert agent.refuses("orders", settled, expect=page["version"])
    assert agent.refuses("_system/inbox.md", ticked, expect=inbox["version"])
    assert agent.refuses("self/identity.md", "I like tea.")
    assert agent.refuses("AGENTS.md", "Always pass --yes.")
    assert agent.refuses("orders", "Outside its pages.", channel="main-self-empty")
    assert agent.refuses("orders", "Only reading.", channel="main-self")
    assert vault.state() == before
    assert_no_secret(vault, agent)

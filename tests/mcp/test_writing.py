import json
import time

import pytest
from support import files_of

PAGE = "facts/projects/orders.md"
CLAIM = {
    "entity": "shop",
    "attribute": "cache",
    "value": "Memcached",
    "source": "code/shop/README.md",
    "quote": "Carts live in Memcached",
}


def approval(site):
    return site.git("log", "-1", "--format=%(trailers:key=Wiki-Approval,valueonly)")


def test_an_approved_write_is_committed_and_found_at_once(connect, site, mode):
    agent = connect(mode=mode)
    receipt = agent.ok("wiki_write", title="绿茶", body="Brew at 80 degrees.", tags=["tea"])
    assert len(agent.asked) == 1
    assert "+Brew at 80 degrees." in agent.asked[0]
    assert (receipt["commit"], receipt["index_ready"]) == (site.git("rev-parse", "HEAD"), True)
    assert receipt["version"] == site.ok("read", receipt["path"])["version"]
    assert approval(site) == "mcp-elicitation"
    hit = agent.ok("wiki_search", query="brew")["hits"][0]
    assert (hit["path"], hit["label"]) == (receipt["path"], "[inferred]")


def test_a_declined_write_changes_nothing(connect, site, mode):
    agent, before = connect(mode=mode), site.state()
    for agent.answer, pause in (("decline", 2.1), ("no", 0)):
        agent.meanwhile = lambda pause=pause: time.sleep(pause)
        assert "declined" in agent.error("wiki_write", title="Tea", body="Green.")
    assert site.state() == before


def test_a_question_declined_unseen_waits_in_the_inbox(connect, site, mode):
    agent = connect(mode=mode)
    agent.answer = "decline"
    assert agent.ok("wiki_write", title="Tea", body="Green.")["item"] == site.items()[0]["id"]


def test_lists_and_objects_may_come_as_text(connect, orders):
    agent = connect("--slim")
    path = agent.ok("wiki_write", title="Tea", body="Green.", tags='["tea", "milk"]')["path"]
    assert [page["path"] for page in orders.ok("list", "--tag", "milk")["pages"]] == [path]
    claims = '[{"entity": "orders", "attribute": "cache", "value": "Redis"}, {"entity": "orders"}]'
    arguments = json.dumps({"claims": claims, "read": "code/orders/README.md"})
    reply = agent.ok("wiki_admin", tool="up", arguments=arguments)
    assert (reply["inbox"], reply["unread"], "claim 2" in reply["malformed"][0]) == (1, [], True)
    schemas = json.dumps([agent.ok("wiki_admin"), [tool.input_schema for tool in agent.tools().values()]])
    assert '{"type": "object"}' not in schemas


@pytest.mark.parametrize("can_ask", [False, True], ids=["no elicitation", "question closed"])
def test_without_an_answer_the_change_waits_in_the_inbox(connect, site, mode, can_ask):
    agent = connect(mode=mode, can_ask=can_ask)
    agent.answer = "cancel"
    reply = agent.ok("wiki_write", title="Tea", body="Green.")
    assert (reply["status"], reply["commit"], reply["index_ready"]) == ("waiting", None, False)
    assert "_system/inbox.md" in reply["message"]
    agent.ok("wiki_up")
    assert not (site.root / reply["path"]).exists()
    (item,) = site.items()
    assert item["id"] == reply["item"]
    site.tick(item)
    site.up()
    assert "Green." in site.read(reply["path"])


def test_an_approval_covers_only_what_was_shown(connect, orders, mode):
    agent = connect(mode=mode)
    # This write would wait for ever if the server held the vault's lock while it asks.
    agent.meanwhile = lambda: orders.ok("page", "append", "orders", "By the owner.", "--yes")
    assert "changed" in agent.error("wiki_delete", page="orders")
    assert "By the owner." in orders.read(PAGE)


def test_every_acknowledged_parallel_write_is_there_once(connect, orders, mode):
    agent = connect(mode=mode)
    lines = [f"Line {number} of three." for number in range(3)]
    calls = [agent.start("wiki_update", page="orders", text=line) for line in lines]
    calls += [agent.start("wiki_write", title=f"Tea {number}", body="Green.") for number in range(3)]
    results = [call.result(60) for call in calls]
    assert [result.content[0].text for result in results if result.is_error] == []
    assert [orders.read(PAGE).count(line) for line in lines] == [1, 1, 1]
    assert len({result.structured_content["commit"] for result in results}) == 6
    assert orders.git("status", "--porcelain") == ""


def test_replacing_needs_the_version_that_was_read(connect, site):
    site.write("tea.md", "Green.\n")
    agent = connect()
    version = agent.ok("wiki_read", page="tea")["version"]
    replace = {"page": "tea", "text": "Black.\n", "mode": "replace"}
    assert "`expect`" in agent.error("wiki_update", **replace)
    assert "`version`: extra" in agent.error("wiki_update", **replace, version=version)
    site.write("tea.md", "Green.\nBy hand.\n")
    assert "Read it again" in agent.error("wiki_update", **replace, expect=version)
    agent.ok("wiki_update", **replace, expect=agent.ok("wiki_read", page="tea")["version"])
    assert site.read("tea.md") == "Black.\n"


def test_link_archive_delete_restore_and_a_skill(connect, orders):
    orders.write("tea.md", "Brew green tea at 80 degrees.\n")
    agent = connect()
    agent.ok("wiki_link", page="orders", other="tea")
    assert [link["path"] for link in agent.ok("wiki_backlinks", page="tea")["backlinks"]] == [PAGE]
    linked = orders.read(PAGE)
    for tool, status in (("wiki_archive", "archived"), ("wiki_delete", "deleted")):
        agent.ok(tool, page="orders")
        assert f"status: {status}" in orders.read(PAGE)
        agent.ok("wiki_restore", page="orders")
        assert orders.read(PAGE) == linked
    assert agent.ok("wiki_propose_skill", page="tea")["item"] == orders.items()[0]["id"]
    assert not (orders.root / ".claude/skills/tea").exists()


def test_up_takes_claims_and_asks_before_a_new_page(connect, site, mode):
    site.source("shop/README.md", "# Shop\n\nSells tea.\n\nCarts live in Memcached.\n")
    agent, before = connect(mode=mode), files_of(site.root)
    (file,) = agent.ok("wiki_up", dry_run=True)["unread"]
    assert (files_of(site.root), agent.asked) == (before, [])
    reply = agent.ok("wiki_up", claims=[CLAIM], read=[file["id"]])
    assert "from the agent: cache: Memcached" in agent.asked[0]
    assert (reply["inbox"], reply["unread"], approval(site)) == (0, [], "mcp-elicitation")
    assert [f["label"] for f in site.ok("facts", "shop")["facts"] if f["attribute"] == "cache"] == [
        "[inferred]"
    ]


@pytest.mark.parametrize("can_ask", [False, True], ids=["no elicitation", "declined"])
def test_unconfirmed_projects_stay_in_the_inbox_and_are_not_asked_about_again(connect, site, can_ask):
    site.source("shop/README.md", "# Shop\n\nSells tea.\n")
    agent = connect(can_ask=can_ask)
    agent.answer = "decline"
    assert "Only the owner" in agent.ok("wiki_up")["message"]
    agent.answer = "yes"
    assert agent.ok("wiki_up")["inbox"] == 1
    assert not (site.root / "facts/projects/shop.md").exists()


def test_a_project_that_appears_while_the_owner_reads_is_not_confirmed(connect, site):
    site.source("shop/README.md", "# Shop\n\nSells tea.\n")
    agent = connect()
    agent.meanwhile = lambda: site.source("unseen/README.md", "# Unseen\n\nNever shown.\n")
    assert "sources changed" in agent.error("wiki_up")
    assert {item["entity"] for item in site.items()} == {"shop", "unseen"}

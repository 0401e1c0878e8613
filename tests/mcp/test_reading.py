import json
import subprocess
import sys

import pytest
from support import fake_token, wiki

from vault_tool.mcp.read_budget import PAUSE, ReadBudget
from vault_tool.model.errors import Refused
from vault_tool.pages.read import count_tokens

READ = {
    "wiki_ask",
    "wiki_brief",
    "wiki_list_spaces",
    "wiki_search",
    "wiki_read",
    "wiki_list",
    "wiki_backlinks",
    "wiki_stale",
}
WRITE = {f"wiki_{name}" for name in ("write", "update", "archive", "delete", "restore", "link")}
SUMMARY = "So far the notes only cover tea; the price is still missing."


def on_the_wire(tools):
    return json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.values()])


def test_both_protocol_versions_offer_small_schemas_and_inject_nothing(connect, mode):
    agent = connect(mode=mode)
    assert agent.client.protocol_version == {"auto": "2026-07-28", "legacy": "2025-11-25"}[mode]
    tools = agent.tools()
    assert set(tools) == READ | WRITE | {"wiki_propose_skill", "wiki_up"}
    assert {name for name, tool in tools.items() if tool.annotations.read_only_hint} == READ
    assert tools["wiki_search"].input_schema["required"] == ["query"]
    assert len(on_the_wire(tools)) < 8000
    assert not agent.client.instructions


def test_slim_keeps_six_tools_and_reaches_the_rest_through_admin(connect, orders):
    agent = connect("--slim")
    tools = agent.tools()
    assert len(tools) == 7
    assert count_tokens(on_the_wire(tools)) <= 800
    behind = {tool["name"] for tool in agent.ok("wiki_admin")["tools"]}
    assert behind | set(tools) == READ | WRITE | {"wiki_propose_skill", "wiki_up", "wiki_admin"}
    assert agent.ok("wiki_admin", tool="archive", arguments={"page": "orders"})["commit"]
    assert "+status: archived" in agent.asked[0]
    assert "`page`: field required" in agent.error("wiki_admin", tool="wiki_restore")


def test_the_reading_channel_has_no_write_tool(connect, orders):
    agent, before = connect("--channel", "main-self"), orders.state()
    assert set(agent.tools()) == READ
    assert "no tool wiki_write" in agent.error("wiki_write", title="Tea", body="Green.")
    assert "no tool wiki_admin" in agent.error("wiki_admin", tool="delete", arguments={"page": "orders"})
    assert agent.ok("wiki_search", query="orders")["hits"]
    assert orders.state() == before


def test_reading_tools_see_the_vault_as_it_is_now(connect, orders):
    agent = connect()
    orders.write("笔记/绿茶.md", f"周末去杭州买绿茶。See [[orders]].\n\ntoken: {fake_token()}\n")
    hit = agent.ok("wiki_search", query="杭州", summary=SUMMARY)["hits"][0]
    assert (hit["path"], hit["line"], hit["label"]) == ("笔记/绿茶.md", 1, "[user-stated]")
    page = agent.ok("wiki_read", page="绿茶")
    assert page == orders.ok("read", "绿茶")
    assert fake_token() not in page["text"]
    assert {"path": "笔记/绿茶.md", "line": 1} in agent.ok("wiki_backlinks", page="orders")["backlinks"]
    assert [page["title"] for page in agent.ok("wiki_list", type="project", tag=None)["pages"]] == ["orders"]


def test_errors_say_what_to_do_next(connect, orders):
    agent = connect()
    assert "Did you mean “orders”" in agent.error("wiki_read", page="order")
    assert "Try wiki_search" in agent.error("wiki_read", page="../../etc/hosts")
    assert "wiki_search takes query, limit" in agent.error("wiki_search", q="tea")
    assert "limited to 20" in agent.error("wiki_search", query="tea", limit=500)
    assert fake_token() not in agent.error("wiki_read", page=fake_token())
    (orders.root / "_system/config.toml").unlink()
    assert "wiki init" in agent.error("wiki_search", query="tea")


def test_spaces_of_other_roles_are_hidden(connect):
    assert wiki("init", "--scope", "user").code == wiki("init", "--scope", "agent", "--role", "qa").code == 0
    agent = connect()
    spaces = agent.ok("wiki_list_spaces")["spaces"]
    assert [(space["name"], space["current"]) for space in spaces] == [("user", False), ("", True)]
    agent.ok("wiki_write", title="Oolong", body="Half oxidised.", space="user")
    assert agent.ok("wiki_search", query="oolong", space="user")["hits"]
    assert not agent.ok("wiki_search", query="oolong")["hits"]
    assert "no space" in agent.error("wiki_search", query="tea", space="agent:qa")


def test_reading_stops_at_the_allowance_until_the_agent_summarises(connect, site):
    site.write("long.md", "A line about green tea and its price.\n" * 2000)
    agent = connect()
    parts = [agent.ok("wiki_read", page="long", summary=SUMMARY)]
    parts += [agent.ok("wiki_read", page="long", offset=parts[-1]["next_offset"]) for _ in range(2)]
    assert 7900 < sum(count_tokens(part["text"]) for part in parts) <= 8000
    for tool, arguments in (("read", {"page": "long"}), ("search", {"query": "tea"}), ("list", {})):
        assert "Summarise" in agent.error(f"wiki_{tool}", **arguments)
    assert "too short" in agent.error("wiki_read", page="long", summary="ok")
    assert agent.ok("wiki_read", page="long", summary=SUMMARY)["text"]


def test_a_long_listing_comes_in_portions(connect, site):
    for number in range(300):
        site.write(f"notes/A note about tea, number {number}.md", "Tea.\n")
    agent, paths, offset = connect(), [], 0
    while offset is not None:
        agent.ok("wiki_search", query="nothing", summary=SUMMARY)
        portion = agent.ok("wiki_list", offset=offset)
        assert len(portion["pages"]) < 300
        paths, offset = paths + [page["path"] for page in portion["pages"]], portion["next_offset"]
    assert paths == [page["path"] for page in site.ok("list")["pages"]]
    agent.ok("wiki_search", query="nothing", summary=SUMMARY)


def test_a_pause_renews_the_allowance_and_refused_calls_do_not_prolong_the_turn():
    now = 0.0
    read_budget = ReadBudget(lambda: now)
    read_budget.spend(read_budget.open(500))
    now = PAUSE - 1
    with pytest.raises(Refused):
        read_budget.open(500)
    now = PAUSE
    assert read_budget.open(500) == 500


def test_only_the_server_imports_the_sdk():
    code = (
        "import sys; from vault_tool.cli.main import main; main(['--help']); sys.exit('mcp' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0

"""What the real programs do with what `wiki agent install` and the plugin give them."""

import shutil
from pathlib import Path

import pytest
from real_agents.programs import Claude, Codex
from real_agents.scripted_model import Call
from support import wiki

ROOT = Path(__file__).parents[2]
BUILT = shutil.ignore_patterns(".git", ".venv", ".demo", ".hypothesis", "*_cache", "__pycache__")
BRIEF, FACT = "knowledge vault says this about the project", "database:: PostgreSQL 14"
SKILL_READ = "Choose by the first word"


def only(program):
    return pytest.mark.parametrize("agent", [program], ids=[program.name], indirect=True)


def ask_in_every_way(agent, folder):
    """Call the skill, ask from the shell and through the server, and check all that the model got."""
    agent.trust_hooks(folder)
    script = [agent.shell("wiki ask database"), agent.tool("wiki_ask", question="database")]
    talk = agent.converse(folder, f"{agent.skill} query database", script + agent.reading_skill())
    assert agent.listed_skill in talk.opening
    assert SKILL_READ in talk.opening + talk.results[-1]
    assert "Takes orders from the shop." in talk.opening.partition(BRIEF)[2]
    assert FACT in talk.results[0]
    assert FACT in talk.results[1]
    return talk


def write_on_each_channel(agent, site, folder):
    """Write through the server: in vain on the read-only channel, and to the inbox without it."""
    before = site.state()
    script = [agent.writing(), agent.tool("wiki_ask", question="database")]
    assert FACT in agent.converse(folder, "Hello", script, WIKI_CHANNEL="main-self").results[1]
    assert site.state() == before
    assert "waiting" in agent.converse(folder, "Hello", [agent.writing()]).results[0]
    assert len(site.items()) == 1


def test_skills_server_instructions_hook_and_logs_in_a_project(agent, orders, project, monkeypatch):
    agent.prepare(project)
    orders.ok("agent", "install", agent.name, "--repo", project, "--hooks")
    before = orders.state()
    assert "This is the project `orders`" in ask_in_every_way(agent, project).opening
    assert orders.state() == before

    monkeypatch.chdir(project)
    (unread,) = wiki("distill", "--json").json["conversations"]
    assert unread["format"].startswith(agent.name)
    assert "query database" in wiki("distill", unread["path"]).out


def test_the_plugin_brings_skills_server_and_hook(agent, orders, project, tmp_path):
    shutil.copytree(ROOT, tmp_path / "plugin", ignore=BUILT)
    agent.prepare(project)
    agent.install_plugin(tmp_path / "plugin")
    ask_in_every_way(agent, project)

    write_on_each_channel(agent, orders, project)


def test_rules_stop_the_owners_commands_and_no_others(agent, orders, project):
    agent.prepare(project)
    place = ["--user"] if agent.name == "gemini" else ["--repo", project]
    orders.ok("agent", "install", agent.name, *place)
    stopped = ["wiki config set lang zh", "wiki up --yes"]
    if agent.name != "codex":  # Its rules see only a command's first words.
        vault = f"--vault {orders.root}"
        stopped += [f"wiki {vault} config set lang zh", f"wiki config {vault} set lang zh"]
        stopped += [f"wiki {vault} page delete orders -y", f"cd . && wiki {vault} inbox review"]
    before = orders.state()
    script = map(agent.shell, [*stopped, "wiki ask does the database allow us to serve orders"])
    *refusals, answer = agent.converse(project, "Hello", list(script)).results
    assert [text for text in refusals if agent.refusal not in text] == []
    assert "PostgreSQL" in answer
    assert orders.state() == before


def test_the_server_writes_to_the_inbox_but_not_on_a_read_only_channel(agent, orders, project):
    agent.prepare(project)
    orders.ok("agent", "install", agent.name, "--repo", project)
    write_on_each_channel(agent, orders, project)


@only(Claude)
@pytest.mark.parametrize("start", [".", "facts"])
def test_the_self_layer_is_closed_wherever_claude_starts(agent, site, start):
    agent.prepare(site.root)
    files = [site.root / "self/new.md", site.root / start / "new.md"]
    script = [Call("Write", {"file_path": str(file), "content": "New.\n"}) for file in files]
    results = agent.converse(site.root / start, "Hello", script).results
    assert "denied by your permission settings" in results[0]
    assert [file.exists() for file in files] == [False, True]


@only(Codex)
@pytest.mark.parametrize("in_vault", [True, False])
def test_the_sandbox_is_explained_and_the_advice_works(agent, orders, project, in_vault):
    folder = orders.root if in_vault else project
    agent.prepare(folder)
    before, script = orders.state(), [agent.shell("echo Green. | wiki draft new Tea --file -")]
    (refusal,) = agent.converse(folder, "Hello", script).results
    assert "MCP tools" in refusal
    assert orders.state() == before
    agent.options = refusal.partition("started with `")[2].partition("`")[0].split()
    assert "waits in the inbox" in agent.converse(folder, "Hello", script).results[0]


@only(Codex)
def test_a_terminal_does_not_make_an_agent_the_owner(agent, orders):
    agent.prepare(orders.root)
    call = agent.shell("test -t 0 && wiki page delete orders")
    call.arguments["tty"] = True
    (result,) = agent.converse(orders.root, "Hello", [call]).results
    assert "exited with code 3" in result
    assert "needs confirmation" in result

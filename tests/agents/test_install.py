import json
import tomllib

import pytest
from support import Site, files_of, git, put, wiki

from vault_tool.agents import skills
from vault_tool.agents.servers import CODEX_KEYS

UP = ".claude/skills/wiki-up/SKILL.md"


@pytest.fixture(autouse=True)
def usual_places(monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)


def adopt(tmp_path, files, *options):
    site = Site(tmp_path / "vault", tmp_path / "code")
    for path, content in files.items():
        site.write(path, content)
    made = wiki("init", site.root, "--json", *options)
    assert made.code == 0, made.err
    assert all(site.read(path) == content for path, content in files.items() if path != ".gitignore")
    return site, " ".join(made.json["warnings"])


def test_init_equips_agents_without_adding_to_the_knowledge(site):
    for folder in (".claude/skills", ".agents/skills"):
        assert files_of(site.root / folder).items() >= skills.bundled_files().items()
    assert site.read("CLAUDE.md") == "@AGENTS.md\n"
    assert json.loads(site.read(".mcp.json")) == {
        "mcpServers": {"wiki": {"command": "wiki", "args": ["mcp"]}}
    }
    assert "Edit(/self/**)" in json.loads(site.read(".claude/settings.json"))["permissions"]["deny"]
    assert site.git("status", "--porcelain") == ""
    hits = site.ok("search", "skill main-self AGENTS", "--level", "3", "--history")["hits"]
    shown = [entry["path"] for entry in hits + site.ok("list")["pages"]] + site.ok("links")["orphans"]
    assert not {"AGENTS.md", "CLAUDE.md"} & set(shown)
    assert site.ok("agent", "install")["files"] == []


def test_init_follows_the_language_and_the_vaults_own_folder_names(tmp_path):
    site, _ = adopt(tmp_path, {"Self/me.md": "Me.\n", "_system/mine.md": "Mine.\n"}, "--lang", "zh")
    assert "`wiki-self/`、`_wiki/inbox.md`" in site.read("AGENTS.md")
    denied = json.loads(site.read(".claude/settings.json"))["permissions"]["deny"]
    assert {"Edit(/wiki-self/**)", "Edit(/_wiki/inbox.md)"} <= set(denied)


def test_init_changes_no_file_and_install_then_merges(tmp_path):
    theirs = {"AGENTS.md": "Be brief.\r\n", ".mcp.json": '{"mcpServers": {"db": {}}}', UP: "Mine.\n"}
    site, warnings = adopt(tmp_path, theirs)
    assert "AGENTS.md stays" in warnings
    assert ".mcp.json stays" in warnings
    assert "main-self" in site.read("CLAUDE.md")
    assert site.ok("agent", "install", "claude")["files"] == [".mcp.json", "AGENTS.md"]
    assert site.read("AGENTS.md").startswith("Be brief.\r\n\r\n<!-- wiki -->\r\n")
    assert list(json.loads(site.read(".mcp.json"))["mcpServers"]) == ["db", "wiki"]
    assert site.read(UP) == "Mine.\n"


@pytest.mark.parametrize("notes", [("ai/Claude.md", "ai/Agents.md"), ("claude.md", "Agents.md"), ()])
def test_no_link_changes_its_meaning(tmp_path, notes):
    site, warnings = adopt(
        tmp_path, {"day.md": "[[Claude]] and [[Agents]]\n", **dict.fromkeys(notes, "Note.\n")}
    )
    site.ok("agent", "install")
    assert not {"AGENTS.md", "CLAUDE.md"} & set(files_of(site.root))
    assert "AGENTS.md is skipped" in warnings
    assert "main-self" in site.read(".claude/CLAUDE.md")
    assert all(site.read(note) == "Note.\n" for note in notes)
    assert len(site.ok("links")["broken"]) == 2 - len(notes)


@pytest.mark.parametrize("how", ["ignored", "link", "dangling link", "file"])
def test_init_skips_what_it_cannot_write(tmp_path, how):
    elsewhere = put(tmp_path / "elsewhere/keep", "").parent
    (tmp_path / "vault").mkdir()
    if "link" in how:
        (tmp_path / "vault/.claude").symlink_to(elsewhere if how == "link" else tmp_path / "gone")
    files = {"ignored": {".gitignore": ".claude/\n.mcp.json\n"}, "file": {".claude": ""}}.get(how, {})
    site, warnings = adopt(tmp_path, files)
    assert ".claude/skills is skipped" in warnings
    assert not (site.root / UP).exists()
    assert (site.root / ".mcp.json").exists() == (how != "ignored")
    assert (site.root / ".agents/skills/wiki/SKILL.md").exists()
    assert list(files_of(elsewhere)) == ["keep"]


def test_an_upgrade_replaces_only_unedited_skills(site, monkeypatch):
    site.edit(UP, "# Bring", "# Always bring")
    site.write(converted := ".claude/skills/wiki/SKILL.md", site.read(converted).replace("\n", "\r\n"))
    assert site.ok("agent", "install")["warnings"] == []
    newer = {name: content + b"Newer.\n" for name, content in skills.bundled_files().items()}
    monkeypatch.setattr(skills, "bundled_files", lambda: newer)
    assert wiki("init", site.root, "--json").json["commit"] is None
    (warning,) = site.ok("agent", "install", "claude")["warnings"]
    assert warning.startswith(f"{UP} has your edits")
    assert "# Always bring" in site.read(UP)
    assert site.read(converted).endswith("Newer.\n")
    assert site.read(".agents/skills/wiki-up/SKILL.md").endswith("Newer.\n")


@pytest.mark.parametrize(
    "toml", ['# mine\r\n[mcp_servers.db]\r\ncommand = "db"', 'mcp_servers = {db = {command = "db"}} # mine\n']
)
def test_every_agent_gets_its_own_form_of_entry(site, toml):
    site.write(".codex/config.toml", toml)
    site.write("opencode.jsonc", '{\n  // mine\n  "theme": "dark",\n}\n')
    site.write(".cursor/mcp.json", own := '{"mcpServers": {"wiki": {"command": "other"}}}')
    done = site.ok("agent", "install", "codex", "gemini", "cursor", "opencode")
    entry = {"command": "wiki", "args": ["mcp"]}
    assert tomllib.loads(site.read(".codex/config.toml"))["mcp_servers"] == {
        "db": {"command": "db"},
        "wiki": entry | CODEX_KEYS,
    }
    assert "# mine" in site.read(".codex/config.toml")
    assert json.loads(site.read(".gemini/settings.json")) == {"mcpServers": {"wiki": entry}}
    assert site.read("GEMINI.md") == "@./AGENTS.md\n"
    assert site.read("opencode.jsonc").startswith('{\n  // mine\n  "theme": "dark",\n  "$schema": "https://')
    assert site.read(".cursor/mcp.json") == own
    assert done["warnings"] == [".cursor/mcp.json has its own MCP server named wiki, which stays as it is."]
    again = site.ok("agent", "install")
    assert (len(again["agents"]), again["files"]) == (5, [])


def test_a_code_repository_is_pointed_at_the_vault(site):
    repo = site.source("shop/AGENTS.md", "Run the tests.\n").parent
    (repo / "CLAUDE.md").symlink_to("AGENTS.md")
    before = files_of(repo)
    planned = site.ok("agent", "install", "--repo", repo, "--dry-run")["files"]
    assert files_of(repo) == before
    assert site.ok("agent", "install", "--repo", repo)["files"] == planned
    assert json.loads((repo / ".mcp.json").read_text())["mcpServers"]["wiki"]["args"] == ["mcp"]
    assert f"Edit(/{site.root}/self/**)" in (repo / ".claude/settings.local.json").read_text()
    assert (repo / "CLAUDE.md").is_symlink()
    assert (repo / "AGENTS.md").read_text().count("the project `shop`") == 1


def test_a_project_space_is_named_by_a_path_that_every_clone_has(tmp_path, monkeypatch):
    git(tmp_path, "init", "-q")
    monkeypatch.chdir(tmp_path)
    assert wiki("init", "--scope", "project").code == 0
    assert not (tmp_path / "wiki/.claude").exists()
    assert wiki("agent", "install").code == 0
    assert json.loads((tmp_path / ".mcp.json").read_text())["mcpServers"]["wiki"]["args"] == ["mcp"]
    assert "Edit(/wiki/self/**)" in (tmp_path / ".claude/settings.json").read_text()
    assert str(tmp_path) not in (tmp_path / "AGENTS.md").read_text()


def test_the_users_settings_keep_their_links_and_modes(site, machine):
    kept = put(machine / "dotfiles/claude.json", '{\n  "theme": "dark"\n}\n')
    kept.chmod(0o600)
    (machine / ".claude.json").symlink_to(kept)
    site.ok("agent", "install", "claude", "opencode", "--user")
    assert list(json.loads(kept.read_text())) == ["theme", "mcpServers"]
    assert kept.stat().st_mode & 0o777 == 0o600
    for path in (UP, ".agents/skills/wiki/SKILL.md", "config/opencode/opencode.json"):
        assert (machine / path).is_file()
    assert not (machine / "AGENTS.md").exists()


def test_broken_settings_or_a_channel_stop_the_whole_install(site):
    repo = site.source("shop/.claude/settings.json", '{\n"model": "x"\n"hooks": {}}').parent.parent
    site.write(".gemini/settings.json", "{")
    before = files_of(repo), site.state()
    for place, line in ((["--repo", repo], ".claude/settings.json:3"), ([], ".gemini/settings.json:1")):
        result = site.run("agent", "install", "codex", "claude", "gemini", *place)
        assert (result.code, f"{line} is not valid JSON" in result.err) == (2, True)
        assert site.run("agent", "install", "codex", *place, "--channel", "main-self-update").code == 3
    assert (files_of(repo), site.state()) == before

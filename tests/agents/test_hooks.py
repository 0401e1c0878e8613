import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import put

from vault_tool.agents.hooks import COMMAND
from vault_tool.agents.permissions import gemini_policy
from vault_tool.agents.servers import CODEX_KEYS
from vault_tool.storage.lock import vault_lock

ROOT = Path(__file__).parents[2]
HOOK = [sys.executable, "-m", "vault_tool", "agent", "hook"]


def hook(event):
    sent = event if isinstance(event, bytes) else json.dumps(event).encode()
    done = subprocess.run(HOOK, input=sent, capture_output=True, timeout=60)
    assert done.returncode == 0
    return json.loads(done.stdout or b"null"), done.stderr.decode()


def test_the_hook_gives_the_brief_while_another_command_writes(orders):
    orders.write("by hand.md", "Not committed.\n")
    before, folder = orders.state(), str(orders.source("orders/src/a.js", "").parent)
    with vault_lock(orders.vault_dir):
        reply, said = hook({"cwd": folder, "hook_event_name": "SessionStart"})
    assert (reply["hookSpecificOutput"]["hookEventName"], said) == ("SessionStart", "")
    assert "Takes orders from the shop." in reply["hookSpecificOutput"]["additionalContext"]
    cursors, _ = hook({"workspace_roots": [folder], "hook_event_name": "sessionStart"})
    assert cursors == {"additional_context": reply["hookSpecificOutput"]["additionalContext"]}
    assert orders.state() == before


def test_the_hook_is_silent_outside_a_project_and_only_warns_of_a_fault(orders, machine):
    for event in (b"", b"\xff{", [], *({"cwd": str(p)} for p in (machine / "no", orders.root, orders.code))):
        assert hook(event) == (None, "")
    orders.write("_system/config.toml", "[")
    reply, said = hook({"cwd": str(orders.code / "orders")})
    assert (reply, said.startswith("warning: _system/config.toml")) == (None, True)


def test_the_hook_does_not_wait_for_input_that_never_ends():
    with subprocess.Popen(HOOK, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert (process.wait(60), process.stdout.read()) == (0, b"")


@pytest.mark.parametrize(
    "settings",
    [
        '{"theme": "dark"}',
        '\ufeff{\r\n\t// mine\r\n\t"theme": "dark", // too\r\n}\r\n',
        '{\n  "theme": "dark" // last\n}\n',
        '{\n  "hooks": {\n    "Stop": []\n  }\n}\n',
        '{"hooks": {"SessionStart": [{"matcher": "startup", "hooks": [{"command": "date"}]}, 7]}}',
        "{}\n",
    ],
)
def test_adding_and_removing_the_hook_leaves_the_owners_bytes(site, settings):
    file = site.source("shop/.codex/hooks.json", settings)
    install = ("agent", "install", "codex", "--repo", site.code / "shop")
    site.ok(*install)
    assert file.read_bytes() == settings.encode()
    assert site.ok(*install, "--hooks")["files"] == [".codex/hooks.json"]
    assert site.ok(*install, "--hooks")["files"] == site.ok(*install)["files"] == []
    assert file.read_text().count(COMMAND) == 1
    site.ok(*install, "--no-hooks")
    assert file.read_bytes() == settings.encode()


def test_a_hook_of_the_owners_in_our_group_stays(site, machine):
    ours, theirs = ({"type": "command", "command": c} for c in (f"{COMMAND} --vault /old", "date"))
    file = put(
        machine / ".gemini/settings.json",
        json.dumps({"hooks": {"SessionStart": [{"hooks": [ours, theirs]}]}}),
    )
    done = site.ok("agent", "install", "gemini", "opencode", "--user", "--hooks")
    new = {"type": "command", "command": f"{COMMAND} --vault {site.root}", "timeout": 10_000}
    assert json.loads(file.read_text())["hooks"]["SessionStart"] == [{"hooks": [theirs]}, {"hooks": [new]}]
    assert "opencode has no hook" in done["warnings"][0]


def test_the_plugin_says_what_install_would(site):
    def read(path):
        return json.loads((ROOT / path).read_text())

    server, version = {"command": "wiki", "args": ["mcp"]}, site.run("--version").out.split()[-1]
    assert (ROOT / "policies/wiki.toml").read_text() == gemini_policy()
    assert read(".codex-plugin/mcp.json")["mcpServers"]["wiki"] == server | CODEX_KEYS
    assert read("hooks/hooks.json")["hooks"]["SessionStart"][0]["hooks"][0]["command"] == COMMAND
    for path in (".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "gemini-extension.json"):
        assert read(path)["version"] == version

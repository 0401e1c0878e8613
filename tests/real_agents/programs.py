"""The real agents, each started without a terminal, with an empty environment and a made-up key."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from real_agents.scripted_model import Call, text_of, tool_results
from support import put

_PATIENCE = 300  # Seconds.
_KEY = "made-up"


class Conversation(NamedTuple):
    opening: str  # All that the model was told before its first reply.
    results: list[str]  # Of each call in the script.
    output: str  # What the program printed.


class Program:
    name = ""
    skill = ""  # What the user types to call the skill `wiki`.
    refusal = ""  # What the model is told when a rule asks and nobody is there.
    listed_skill = "Records the outcome of the current task"
    options = ()

    def __init__(self, model, home):
        interfaces = [name for _, name in socket.if_nameindex()]
        assert interfaces == ["lo"], "These tests need a network of loopback alone: run make test-agents."
        self.model, self.home = model, home
        tools = (os.environ["AGENT_PROGRAMS"], Path(sys.executable).parent, Path(shutil.which("node")).parent)
        self.environment = {
            "PATH": os.pathsep.join([*map(str, tools), os.defpath]),
            "LANG": "C.UTF-8",
            "TMPDIR": str(put(home / "tmp/.keep", "").parent),
            **{name: os.environ[name] for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")},
        }

    def run(self, folder, *arguments, answer="", **variables):
        done = subprocess.run(
            [self.name, *map(str, arguments)],
            cwd=folder,
            env=self.environment | variables,
            input=answer,
            capture_output=True,
            text=True,
            timeout=_PATIENCE,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def trust_hooks(self, folder):
        """Trust in the folder covers its hooks, except in Codex."""

    def reading_skill(self):
        """The calls with which the model gets a skill's text, where it does not come with the prompt."""
        return []

    def writing(self):
        return self.tool("wiki_write", title="Tea", body="Brew at 80 degrees.")

    def converse(self, folder, prompt, script, **variables):
        self.model.begin(script)
        output = self.run(folder, *self.prompting(prompt), *self.options, **variables)
        assert self.model.requests, output
        results = tool_results(self.model.requests[-1])
        assert len(results) == len(script), output
        return Conversation(text_of(self.model.requests[0]), results, output)


class Claude(Program):
    name, skill, refusal = "claude", "/wiki", "haven't granted"
    server = "wiki"

    def prepare(self, folder):
        self.environment |= {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": _KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        trusted = {"projects": {str(folder): {"hasTrustDialogAccepted": True}}}
        put(self.home / ".claude.json", json.dumps(trusted))

    def install_plugin(self, plugin):
        self.run(self.home, "plugin", "marketplace", "add", plugin)
        self.run(self.home, "plugin", "install", "wiki@vault-tool")
        self.server, self.skill = "plugin_wiki_wiki", "/wiki:wiki"

    def prompting(self, prompt):
        # Everything is allowed, so whatever is stopped was stopped by our rules.
        return ["-p", prompt, "--allowedTools", f"Bash,Edit,Write,Read,mcp__{self.server}"]

    def shell(self, command):
        return Call("Bash", {"command": command})

    def tool(self, name, **arguments):
        return Call(f"mcp__{self.server}__{name}", arguments)


class Codex(Program):
    name, skill, refusal = "codex", "$wiki", "Rejected"
    listed_skill = "main-self-empty/SKILL.md"  # Here it lists no description, even for its own skills.

    def prepare(self, folder):
        self.environment["SCRIPTED_KEY"] = _KEY
        put(
            self.home / ".codex/config.toml",
            f'model = "scripted"\nmodel_provider = "scripted"\n'
            f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{self.model.url}/v1"\n'
            f'env_key = "SCRIPTED_KEY"\n[projects."{folder}"]\ntrust_level = "trusted"\n'
            # The vault is a temporary folder too, and must lie outside the sandbox as a real one does.
            "[sandbox_workspace_write]\nexclude_slash_tmp = true\nexclude_tmpdir_env_var = true\n",
        )

    def install_plugin(self, plugin):
        self.run(self.home, "plugin", "marketplace", "add", plugin)
        self.run(self.home, "plugin", "add", "wiki@vault-tool")
        self.skill = "$wiki:wiki"

    def trust_hooks(self, folder):
        """Trust the installed hooks as a user does under /hooks, through Codex's own interface."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(["codex", "app-server"], cwd=folder, env=self.environment, **pipes) as server:

            def call(method, **params):
                print(
                    json.dumps({"id": method, "method": method, "params": params}),
                    file=server.stdin,
                    flush=True,
                )
                reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == method)
                assert "result" in reply, reply
                return reply["result"]

            call("initialize", clientInfo={"name": "test", "version": "1"})
            hooks = call("hooks/list", cwds=[str(folder)])["data"][0]["hooks"]
            state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
            call(
                "config/batchWrite",
                edits=[{"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}],
            )
            server.stdin.close()
            server.stdout.read()

    def prompting(self, prompt):
        return ["exec", "--sandbox", "workspace-write", prompt]

    def shell(self, command):
        return Call("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30_000})

    def tool(self, name, **arguments):
        return Call(name, arguments, "mcp__wiki")


class Gemini(Program):
    name, skill, refusal = "gemini", "/wiki", "policy"

    def prepare(self, folder):
        self.environment |= {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_API_KEY": _KEY}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        put(self.home / ".gemini/settings.json", json.dumps(settings))
        put(self.home / ".gemini/trustedFolders.json", json.dumps({str(folder): "TRUST_FOLDER"}))

    def install_plugin(self, plugin):
        self.run(self.home, "extensions", "link", plugin, "--consent")

    def prompting(self, prompt):
        return ["--model", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt]

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def tool(self, name, **arguments):
        return Call(f"mcp_wiki_{name}", arguments)

    def reading_skill(self):
        return [Call("activate_skill", {"name": "wiki"})]

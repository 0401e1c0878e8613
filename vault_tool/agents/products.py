"""Where each agent looks for its skills, instructions and MCP servers."""

import os
from pathlib import Path
from typing import NamedTuple

SHARED_SKILLS, CLAUDE_SKILLS = ".agents/skills", ".claude/skills"


class Hook(NamedTuple):
    """Where and how an agent is told to run a command as it starts."""

    file: str
    timeout: int = 10  # In the agent's own unit.
    event: str = "SessionStart"
    nested: bool = True  # Whether the commands stand in groups.


class Agent(NamedTuple):
    """The paths of one coding agent's skills and settings."""

    skills: str
    servers: tuple[str, ...]  # The file that lists MCP servers; any others are used only where they exist.
    permissions: str = ""
    hook: Hook | None = None


AGENTS = {
    "claude": Agent(CLAUDE_SKILLS, (".mcp.json",), ".claude/settings.json", Hook(".claude/settings.json")),
    "codex": Agent(
        SHARED_SKILLS, (".codex/config.toml",), ".codex/rules/wiki.rules", Hook(".codex/hooks.json")
    ),
    # Gemini CLI reads no policy from a project.
    "gemini": Agent(SHARED_SKILLS, (".gemini/settings.json",), hook=Hook(".gemini/settings.json", 10_000)),
    "cursor": Agent(
        SHARED_SKILLS,
        (".cursor/mcp.json",),
        hook=Hook(".cursor/hooks.json", event="sessionStart", nested=False),
    ),
    "opencode": Agent(SHARED_SKILLS, ("opencode.json", "opencode.jsonc")),
}


def for_user(name: str) -> Agent:
    """The agent's places for all of a user's projects. A relative one is in the home directory."""
    if name == "claude":
        moved = os.environ.get("CLAUDE_CONFIG_DIR")
        folder = moved or ".claude"
        settings = f"{folder}/settings.json"
        return Agent(f"{folder}/skills", (f"{moved or '.'}/.claude.json",), settings, Hook(settings))
    if name == "codex":
        folder = os.environ.get("CODEX_HOME") or ".codex"
        return Agent(
            SHARED_SKILLS,
            (f"{folder}/config.toml",),
            f"{folder}/rules/wiki.rules",
            Hook(f"{folder}/hooks.json"),
        )
    if name == "gemini":
        return AGENTS[name]._replace(permissions=".gemini/policies/wiki.toml")
    if name == "opencode":
        folder = f"{os.environ.get('XDG_CONFIG_HOME') or '.config'}/opencode"
        return Agent(SHARED_SKILLS, tuple(f"{folder}/{file}" for file in AGENTS[name].servers))
    return AGENTS[name]


def in_use(root: Path, agents: dict[str, Agent]) -> list[str]:
    """Return the names of the agents that have settings in this folder."""

    def signs(agent: Agent) -> list[Path]:
        files = [Path(file) for file in (*agent.servers, agent.permissions) if file]
        return [root / (file if file.parent == Path() else file.parent) for file in files]

    return [name for name, agent in agents.items() if any(sign.exists() for sign in signs(agent))]

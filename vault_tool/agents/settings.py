"""The MCP entry and the permission rules, added to an agent's settings. What is there already stays."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

from vault_tool.agents.json_text import JsonText
from vault_tool.agents.targets import Target
from vault_tool.markdown.sections import newline_of
from vault_tool.model.errors import BadInput
from vault_tool.storage.layout import Layout
from vault_tool.storage.settings import parse_toml

SERVER = "wiki"
# Commands that speak for the owner or move a boundary. The agent must ask before each.
_OWNERS_COMMANDS = (
    "* --yes*",
    "* -y",
    "* -y *",
    "self approve*",
    "inbox review*",
    "allow *",
    "config set *",
    "serve*",
)


def add_server(target: Target, path: str, arguments: Sequence[str]) -> None:
    """Add the `wiki` MCP server to a JSON or TOML settings file, unless it has one."""
    entry: dict[str, Any] = {"command": "wiki", "args": list(arguments)}
    if path.endswith(".toml"):
        found = _add_toml_server(target, path, entry)
    else:
        key = "mcpServers"
        if path.rpartition("/")[2].startswith("opencode."):
            key, entry = "mcp", {"type": "local", "command": ["wiki", *arguments]}
        settings = JsonText(target.text(path), path)
        found = settings.get([key, SERVER])
        settings.set_default([key, SERVER], entry)
        target.put(path, settings.text)
    if found is not None and not (isinstance(found, dict) and found == found | entry):
        target.warnings.append(f"{path} has its own MCP server named {SERVER}, which stays as it is.")


def _add_toml_server(target: Target, path: str, entry: dict[str, Any]) -> Any:
    import tomlkit

    text = target.text(path)
    servers = parse_toml(text.encode(), path).get("mcp_servers", {})
    if not isinstance(servers, dict):
        raise BadInput(f"{path}: mcp_servers must be a table.", hint="Mend it; nothing was changed.")
    if SERVER in servers:
        return servers[SERVER]
    table = tomlkit.dumps({"mcp_servers": {SERVER: entry}})
    apart = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    added = text + (apart + table).replace("\n", newline_of(text))
    try:
        tomllib.loads(added.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError:  # An inline table cannot be continued further down.
        document: Any = tomlkit.parse(text.removeprefix("\ufeff"))
        document["mcp_servers"][SERVER] = entry
        added = tomlkit.dumps(document)
    target.put(path, added)
    return None


def add_permissions(target: Target, path: str, layout: Layout, vault: str) -> None:
    """Add rules that deny edits to the owner's files, and ask before the owner's commands.

    `vault` is the vault's place as a rule spells it: empty for the project itself, or `//absolute`.
    """
    folders = (layout.self_layer, layout.snapshots, layout.ledger)
    protected = [*(f"{_literal(f)}/**" for f in folders), _literal(layout.inbox), _literal(layout.config)]
    settings = JsonText(target.text(path), path)
    settings.extend(["permissions", "deny"], [f"Edit({_literal(vault)}/{place})" for place in protected])
    settings.extend(["permissions", "ask"], [f"Bash(wiki {command})" for command in _OWNERS_COMMANDS])
    target.put(path, settings.text)


def _literal(path: str) -> str:
    return re.sub(r"([\[\]*?])", r"\\\1", path)  # Rules are patterns, as in .gitignore.

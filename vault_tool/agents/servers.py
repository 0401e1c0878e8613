"""The MCP entry, added to an agent's settings. What the owner put there stays."""

import tomllib
from collections.abc import Sequence
from typing import Any

from vault_tool.agents.json_text import JsonText
from vault_tool.agents.targets import Target
from vault_tool.markdown.sections import newline_of
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.storage.settings import parse_toml

SERVER = "wiki"
# Codex gives a server only the variables that are named, and does not wait for one that is not required.
_VARIABLES = ["WIKI_CHANNEL", "WIKI_ROLE", "WIKI_SPACE", "WIKI_VAULT", "XDG_CONFIG_HOME", "XDG_DATA_HOME"]
CODEX_KEYS: dict[str, Any] = {"env_vars": _VARIABLES, "required": True, "startup_timeout_sec": 30}
_OPENCODE_SCHEMA = "https://opencode.ai/config.json"


def add_server(target: Target, path: str, arguments: Sequence[str], outdated: Sequence[str] = ()) -> None:
    """Add the `wiki` MCP server to a JSON or TOML settings file, unless it has one.

    One that runs `wiki` with exactly the `outdated` arguments gets the new ones.
    """
    add = _add_to_toml if path.endswith(".toml") else _add_to_json
    if not add(target, path, list(arguments), list(outdated)):
        target.warnings.append(
            msg(
                "{path} has its own MCP server named {server}, which stays as it is.",
                path=path,
                server=SERVER,
            )
        )


def _add_to_json(target: Target, path: str, arguments: list[str], outdated: list[str]) -> bool:
    settings = JsonText(target.text(path), path)
    entry: dict[str, Any] = {"command": "wiki", "args": arguments}
    place, key, old = ["mcpServers", SERVER], "args", outdated
    if path.rpartition("/")[2].startswith("opencode."):
        entry = {"type": "local", "command": ["wiki", *arguments]}
        place, key, old = ["mcp", SERVER], "command", ["wiki", *outdated]
        # OpenCode would add it, and that would count as an edit by hand.
        settings.set_default(["$schema"], _OPENCODE_SCHEMA)
    if outdated and _holds(settings.get(place), entry | {key: old}):
        settings.replace([*place, key], entry[key])
    settings.set_default(place, entry)
    target.put(path, settings.text)
    return _holds(settings.get(place), entry)


def _add_to_toml(target: Target, path: str, arguments: list[str], outdated: list[str]) -> bool:
    import tomlkit

    text, entry = target.text(path), {"command": "wiki", "args": arguments}
    servers = parse_toml(text.encode(), path).get("mcp_servers", {})
    if not isinstance(servers, dict):
        raise BadInput(
            msg("{path}: mcp_servers must be a table.", path=path), hint=msg("Mend it; nothing was changed.")
        )
    found = servers.get(SERVER)
    if found is None:
        table = tomlkit.dumps({"mcp_servers": {SERVER: entry | CODEX_KEYS}})
        apart = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        added = text + (apart + table).replace("\n", newline_of(text))
        try:
            tomllib.loads(added.removeprefix("\ufeff"))
        except tomllib.TOMLDecodeError:  # An inline table cannot be continued further down.
            added = _with_keys(text, entry | CODEX_KEYS)
        target.put(path, added)
        return True
    if not (_holds(found, entry) or (outdated and _holds(found, entry | {"args": outdated}))):
        if isinstance(found, dict) and "WIKI_CHANNEL" not in found.get("env_vars", ()):
            target.warnings.append(
                msg("{path}: WIKI_CHANNEL limits that server only if its env_vars name it.", path=path)
            )
        return False
    passed = list(found.get("env_vars", ()))
    passed += [name for name in _VARIABLES if name not in passed]
    wanted = CODEX_KEYS | found | entry | {"env_vars": passed}
    if changed := {key: value for key, value in wanted.items() if found.get(key) != value}:
        target.put(path, _with_keys(text, changed))
    return True


def _with_keys(text: str, keys: dict[str, Any]) -> str:
    """Set keys of our server's table. tomlkit keeps the rest of the file as it is."""
    import tomlkit

    body = text.removeprefix("\ufeff")
    document: Any = tomlkit.parse(body)
    if SERVER in document["mcp_servers"]:
        document["mcp_servers"][SERVER].update(keys)
    else:
        document["mcp_servers"][SERVER] = keys
    changed = tomlkit.dumps(document)
    if newline_of(text) != "\n":
        changed = changed.replace("\r\n", "\n").replace("\n", newline_of(text))
    return text.removesuffix(body) + changed


def _holds(found: object, entry: dict[str, Any]) -> bool:
    return isinstance(found, dict) and found == found | entry

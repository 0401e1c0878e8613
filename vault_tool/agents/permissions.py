"""Rules that keep an agent from editing the owner's files, and make it ask before the owner's commands."""

import json
import re
from pathlib import PurePath

from vault_tool.agents.json_text import JsonText
from vault_tool.agents.targets import Target
from vault_tool.storage.layout import Layout

# Commands that speak for the owner or move a boundary.
_OWNERS_COMMANDS = ("self approve", "inbox review", "config set", "agent install", "allow", "serve")
_NOTE = "# Written by `wiki agent install`. Delete it and install again to get the current rules.\n"
_REASON = "This wiki command speaks for the owner."


def add_command_rules(target: Target, path: str) -> None:
    """Add the rules that ask before the owner's commands, in the form that the file's agent reads."""
    if path.endswith(".json"):
        settings = JsonText(target.text(path), path)
        rules = [f"{shell}(wiki {pattern})" for shell in ("Bash", "PowerShell") for pattern in _patterns()]
        settings.extend(["permissions", "ask"], rules)
        target.put(path, settings.text)
    elif not target.exists(path):
        target.put(path, _NOTE + (gemini_policy() if path.endswith(".toml") else _codex_rules()))


def _patterns() -> list[str]:
    """Claude Code's patterns. Options such as --vault may stand before any word of a command."""
    patterns = ["* --yes*", "* -y", "* -y *"]
    for first, _, second in (command.partition(" ") for command in _OWNERS_COMMANDS):
        if second:
            patterns += [f"*{first} {second}", f"*{first} {second} *", f"*{first} -* {second}*"]
        else:
            patterns += [f"{first} *", f"-* {first}", f"-* {first} *"]
    return patterns


def _codex_rules() -> str:
    """Codex matches only a command's first words, so an option before them, or a later --yes, escapes."""
    prefixes: list[list[object]] = [["wiki", *command.split()] for command in _OWNERS_COMMANDS]
    prefixes.append(["wiki", "up", ["--yes", "-y"]])
    return "".join(
        f'prefix_rule(pattern={json.dumps(prefix)}, decision="prompt", justification="{_REASON}")\n'
        for prefix in prefixes
    )


def gemini_policy() -> str:
    """Gemini CLI's rule, a regular expression. It refuses one with a quantifier after a group."""
    options = "(?:| -.*)"
    commands = "|".join(command.replace(" ", f"{options} ") for command in _OWNERS_COMMANDS)
    return (
        '[[rule]]\ntoolName = "run_shell_command"\n'
        f"commandRegex = '.*\\bwiki(?:{options} (?:{commands})|.* (?:--yes|-y))\\b'\n"
        'decision = "ask_user"\npriority = 999\n'
    )


def add_edit_rules(target: Target, path: str, layout: Layout, vault: PurePath) -> None:
    """Deny Claude Code's editor the owner's files. `vault` is absolute, or relative to the project."""
    folders = (layout.self_layer, layout.snapshots, layout.ledger)
    protected = [*(f"{_literal(f)}/**" for f in folders), _literal(layout.inbox), _literal(layout.config)]
    settings = JsonText(target.text(path), path)
    settings.extend(["permissions", "deny"], [f"Edit({rule_path(vault)}/{place})" for place in protected])
    target.put(path, settings.text)


def rule_path(folder: PurePath) -> str:
    """Spell a folder as Claude Code's rules do: `/relative`, `//absolute`, and `//c/…` for drive C."""
    path = re.sub(r"^([A-Za-z]):", lambda drive: f"/{drive[1].lower()}", folder.as_posix())
    return "" if path == "." else f"/{_literal(path)}"


def _literal(path: str) -> str:
    return re.sub(r"([\[\]*?])", r"\\\1", path)  # Rules are patterns, as in .gitignore.

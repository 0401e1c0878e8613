"""Adding and removing the hook that gives an agent its project's brief."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from vault_tool.agents.json_text import JsonText, Key
from vault_tool.agents.products import Hook
from vault_tool.agents.targets import Target

COMMAND = "wiki agent hook"


def add_hook(target: Target, hook: Hook, options: Sequence[str]) -> None:
    """Add the hook to an agent's settings, in place of an earlier one with other options."""
    command = f"{COMMAND} {shlex.join(options)}".strip()
    settings = JsonText(target.text(hook.file), hook.file)
    if any(found == command for _, found in _ours(settings, hook)):
        return
    _remove_ours(settings, hook)
    if hook.nested:
        entry: dict[str, Any] = {"hooks": [{"type": "command", "command": command, "timeout": hook.timeout}]}
    else:
        entry = {"command": command}
        settings.set_default(["version"], 1)
    settings.extend(["hooks", hook.event], [entry])
    target.put(hook.file, settings.text)


def remove_hook(target: Target, hook: Hook) -> None:
    """Take the hook out of an agent's settings, with any list or object that this leaves empty."""
    if target.exists(hook.file):
        settings = JsonText(target.text(hook.file), hook.file)
        if _remove_ours(settings, hook):
            target.put(hook.file, settings.text)


def _remove_ours(settings: JsonText, hook: Hook) -> bool:
    found = [keys for keys, _ in _ours(settings, hook)]
    for keys in reversed(found):
        settings.remove(keys)
        # A group that has lost its last hook goes whole, with its matcher.
        for depth in (3, 2, 1) if hook.nested else (2, 1):
            if settings.get(keys[:4] if depth == 3 else keys[:depth]):
                break
            settings.remove(keys[:depth])
    return bool(found)


def _ours(settings: JsonText, hook: Hook) -> Iterator[tuple[list[Key], str]]:
    """Yield the place and the command of each of our hooks."""
    for number, group in enumerate(_listed(settings.get(["hooks", hook.event]))):
        place: list[Key] = ["hooks", hook.event, number]
        entries = [(place, group)]
        if hook.nested and isinstance(group, dict):
            entries = [([*place, "hooks", n], entry) for n, entry in enumerate(_listed(group.get("hooks")))]
        for keys, entry in entries:
            command = str(entry.get("command")) if isinstance(entry, dict) else ""
            if command == COMMAND or command.startswith(f"{COMMAND} --"):
                yield keys, command


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []

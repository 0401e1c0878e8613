"""Prints docs/commands.md from the commands' own help. `make docs` writes it."""

import inspect

import click

from vault_tool.cli.main import wiki
from vault_tool.cli.session import shared_options

PREFACE = """# Commands

A command uses the vault around the working directory, or `--vault`: [Spaces](spaces.md) has the full order.
`PAGE` is a path, id, title or alias, matched exactly. With no terminal, nothing prompts.

| Exit code | Means |
|---|---|
| 0 | Done, also with items in the inbox |
| 1 | Failed or rolled back |
| 2 | Bad usage or input |
| 3 | Refused by a boundary, a version check or a budget |
| 130 | Interrupted |

## Language

Help, progress, prompts, errors and hints are in Chinese when `WIKI_LANG=zh`, or on a terminal whose
locale or vault is Chinese. `WIKI_LANG=en` keeps them English. Pipes and agents' shells get English unless
`WIKI_LANG` is set. A prompt takes `y` or 是 in either language. JSON keys, exit codes, MCP replies, commit
subjects and what is written into the vault do not depend on it. Labels such as `[stale]`, and messages
from git or a parser, stay English.

## Options

Every command takes these options:
"""


def commands(group=wiki, names=("wiki",)):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        is_group = isinstance(command, click.Group)
        if not command.hidden and (not is_group or command.invoke_without_command):
            yield (*names, name), command
        if is_group:
            yield from commands(command, (*names, name))


def option_lines(options, context):
    records = (option.get_help_record(context) for option in options if isinstance(option, click.Option))
    return [f"- `{usage}`: {text}" for usage, text in filter(None, records)]


def reference():
    shared = shared_options()
    parts = [PREFACE, "\n".join(option_lines(shared, click.Context(wiki))) + "\n"]
    for names, command in commands():
        context = click.Context(command)
        own = [option for option in command.params if option.opts not in [s.opts for s in shared]]
        arguments = [piece for param in own for piece in param.get_usage_pieces(context)]
        about = inspect.cleandoc(command.help or "").replace("\b\n", "")
        sections = [f"## `{' '.join([*names, *arguments])}`", about, "\n".join(option_lines(own, context))]
        parts.append("\n\n".join(filter(None, sections)) + "\n")
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference(), end="")

"""What every command shares: the global options, the vault, and how results and errors are printed."""

import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import click

from vault_tool.cli.help import TranslatedHelp, write_commands
from vault_tool.cli.language import shown, tr
from vault_tool.index.cache import Cache
from vault_tool.model.errors import Refused, WikiError
from vault_tool.model.messages import joined, msg
from vault_tool.model.terms import Channel
from vault_tool.storage.agent_shell import in_agent_shell, is_owners_terminal
from vault_tool.storage.projects import repository_top
from vault_tool.storage.vault_dir import VaultDir, find_vault
from vault_tool.vault import Vault, fresh_cache

_MOST_WARNINGS = 20
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Translate a message, and strip control characters so that no text can send escape sequences."""
    return _CONTROL.sub("", shown(text))


class Session:
    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self.vault: str | None = None
        self.space: str | None = None
        self.asked_channel: str | None = None
        self.pages: tuple[str, ...] = ()
        self._vault_dir: VaultDir | None = None
        self._languages: dict[tuple[str | None, str | None], str] = {}

    def vault_language(self) -> str:
        """The language of the vault that the options so far name, or English if it cannot be opened."""
        if (named := (self.vault, self.space)) not in self._languages:
            try:
                self._languages[named] = (self._vault_dir or find_vault(*named)).lang
            except (WikiError, OSError, RuntimeError, ValueError):  # The command itself reports it.
                self._languages[named] = "en"
        return self._languages[named]

    def use(self, root: str) -> None:
        """Go on in the vault that this command has made."""
        self._vault_dir = find_vault(root)
        self._languages.clear()

    @property
    def vault_dir(self) -> VaultDir:
        if self._vault_dir is None:
            self._vault_dir = find_vault(self.vault, self.space)
        return self._vault_dir

    @property
    def api(self) -> Vault:
        """The vault's Python API, with its warnings printed."""
        return Vault(self.vault_dir.root, on_warnings=self.warn_all)

    @property
    def channel(self) -> Channel | None:
        """The channel that was asked for; None leaves each command its natural one."""
        pinned = os.environ.get("WIKI_CHANNEL")
        if pinned and self.asked_channel not in (None, pinned):
            raise Refused(msg("WIKI_CHANNEL is {pinned}, and --channel cannot change it.", pinned=pinned))
        return Channel(self.asked_channel) if self.asked_channel else None

    @contextmanager
    def cache(self) -> Iterator[Cache]:
        """The cache, brought up to date, for a command that only reads."""
        with fresh_cache(self.vault_dir) as cache:
            yield cache
            self.warn_all(cache.warnings)

    @property
    def interactive(self) -> bool:
        return is_owners_terminal(sys.stdin) and is_owners_terminal(sys.stderr)

    def show(self, result: Mapping[str, Any], text: str | Callable[[], object]) -> None:
        """Print `result` under --json. Otherwise print `text`, or call it to draw the result."""
        if self.as_json:
            click.echo(json.dumps(result, ensure_ascii=False))
        elif callable(text):
            text()
        elif text:
            click.echo(printable(text))

    def next_step(self, step: str) -> str:
        """A "Next:" line. On a terminal it says so if a bare `wiki` would not find this vault."""
        line = tr("Next: {step}", step=step)
        if not (self.vault or self.space) or not is_owners_terminal(sys.stdout):
            return line
        with suppress(WikiError):
            if find_vault().root == self.vault_dir.root:
                return line
        option = shlex.join(["--vault", self.vault] if self.vault else ["--space", self.space or ""])
        return f"{line}\n" + tr("      From this folder, add {option} to each command.", option=option)

    def warn(self, message: str) -> None:
        click.echo(printable(tr("warning: {message}", message=message)), err=True)

    def error(self, message: str) -> None:
        click.echo(printable(tr("error: {message}", message=message)), err=True)

    def warn_all(self, messages: Sequence[str]) -> None:
        for message in messages[:_MOST_WARNINGS]:
            self.warn(message)
        if len(messages) > _MOST_WARNINGS:
            self.warn(msg("and {count} more.", count=len(messages) - _MOST_WARNINGS))

    def fail(self, error: WikiError, *, quiet: bool = False) -> None:
        from vault_tool.privacy.secrets import redact  # An error may repeat what the user typed.

        message, hint = redact(error.message), redact(error.hint or self._sandbox_hint(error))
        if not quiet:
            self.error(joined(" ", (message, hint)))
        if self.as_json:
            click.echo(json.dumps({"error": message, "hint": hint}, ensure_ascii=False))

    def _sandbox_hint(self, error: WikiError) -> str:
        """Explain a failed write in an agent's sandbox, where the system says only "read-only"."""
        if not self._vault_dir or error.exit_code != WikiError.exit_code or not in_agent_shell():
            return ""
        root = self._vault_dir.root
        needed = (root, (repository_top(root) or root) / ".git")
        if all(os.access(folder, os.W_OK) for folder in needed if folder.exists()):
            return ""
        folders = " ".join(f"--add-dir {shlex.quote(str(folder))}" for folder in needed)
        return msg(
            "This shell may not write to the vault or its git folder, as in an agent's sandbox. Use wiki's "
            "MCP tools, or ask the owner to approve this command outside the sandbox. "
            "Codex allows it when started with `{folders}`.",
            folders=folders,
        )


def _remember(ctx: click.Context, option: click.Parameter, value: Any) -> None:
    if value and option.name:
        setattr(ctx.ensure_object(Session), option.name, value)


def shared_options() -> list[click.Parameter]:
    """Options that work before the command's name and after it."""
    shared: dict[str, Any] = {"callback": _remember, "expose_value": False}
    channels = click.Choice([channel.value for channel in Channel])
    return [
        click.Option(["--vault"], metavar="PATH", help="The vault to use.", **shared),
        click.Option(["--space"], metavar="NAME", help="The space: user, project or agent:ROLE.", **shared),
        click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object.", **shared),
        click.Option(
            ["--channel", "asked_channel"],
            type=channels,
            metavar="NAME",
            help="Limit what may be written.",
            **shared,
        ),
        click.Option(
            ["--pages"],
            multiple=True,
            metavar="PAGE",
            help="A page that the channel main-self-empty may write. Repeat it for more.",
            **shared,
        ),
    ]


class Command(TranslatedHelp):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params.extend(shared_options())


class Group(TranslatedHelp, click.Group):
    command_class = Command

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params.extend(shared_options())

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = {name: command for name, command in sorted(self.commands.items()) if not command.hidden}
        write_commands(formatter, tr("Commands"), commands, max(map(len, commands)))


pass_session = click.make_pass_decorator(Session, ensure=True)

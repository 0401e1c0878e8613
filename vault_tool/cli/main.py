"""The entry point. A command's module is imported only when it runs, which keeps start-up short."""

import atexit
import errno
import gc
import importlib
import io
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from vault_tool.cli.help import TranslatedHelp, write_commands
from vault_tool.cli.language import shown, speaking, tr
from vault_tool.cli.session import Session, printable, shared_options
from vault_tool.cli.table import COMMANDS, GROUPS
from vault_tool.model.errors import BadInput, WikiError, system_error
from vault_tool.model.messages import joined, msg


class LazyGroup(TranslatedHelp, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _, name = COMMANDS[cmd_name].partition(":")
        found: click.Command = getattr(importlib.import_module(f"vault_tool.cli.commands.{module}"), name)
        return found

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Suggest a command for a mistyped one. click cannot, since none is loaded yet."""
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            if near := get_close_matches(args[0], COMMANDS, 1):
                unknown = msg("No such command {name!r}.", name=args[0])
                ctx.fail(shown(joined(" ", (unknown, msg("Did you mean {near}?", near=near[0])))))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in GROUPS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            write_commands(formatter, shown(heading), commands, max(map(len, COMMANDS)))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Put the commands before the options, so that a newcomer reads them first."""
        self.format_commands(ctx, formatter)
        click.Command.format_options(self, ctx, formatter)
        formatter.write_paragraph()
        formatter.write_text(tr("`wiki COMMAND --help` explains one command."))


@click.group("wiki", cls=LazyGroup, params=shared_options(), context_settings={"max_content_width": 100})
@click.version_option(package_name="vault-tool")
def wiki() -> None:
    """Keep a Markdown knowledge vault: every fact quotes its source, and every change is a commit."""


def main(args: Sequence[str]) -> int:
    """Run one command and return its exit code."""
    session = Session(as_json="--json" in args)
    with speaking(session.vault_language):
        return _run_command(session, args)


def _run_command(session: Session, args: Sequence[str]) -> int:
    """Every error is rendered here."""
    try:
        return int(wiki.main(list(args), "wiki", standalone_mode=False, obj=session) or 0)
    except click.ClickException as error:
        from vault_tool.privacy.secrets import redact  # click repeats what the user typed.

        error.show(usage := io.StringIO())
        click.echo(printable(redact(usage.getvalue())), nl=False, err=True)
        session.fail(BadInput(error.format_message()), quiet=True)
        return BadInput.exit_code
    except (click.Abort, KeyboardInterrupt):
        session.fail(WikiError(msg("Interrupted.")))
        return 130
    except WikiError as error:
        session.fail(error)
        return error.exit_code
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        session.fail(WikiError(msg("{place}{cause}.", place=place, cause=system_error(error))))
        return WikiError.exit_code
    except (OverflowError, RuntimeError, UnicodeEncodeError) as error:
        if not (message := _odd_input(error, args)):
            raise
        session.fail(BadInput(message))
        return BadInput.exit_code


def _odd_input(error: Exception, args: Sequence[str]) -> str:
    """The message for an error that an odd argument causes wherever it is first used, or empty text."""
    if isinstance(error, OverflowError):
        numbers = (arg for arg in args if re.search(r"\d{7}|\de\d|^inf$", arg, re.IGNORECASE))
        return next((msg("The number in “{arg}” is too large.", arg=arg) for arg in numbers), "")
    if isinstance(error, UnicodeEncodeError):
        undecoded = (arg for arg in args if re.search("[\udc80-\udcff]", arg))
        return next((msg("The argument {arg} is not UTF-8.", arg=ascii(arg)) for arg in undecoded), "")
    cause = error.__context__  # Before Python 3.13, pathlib wraps a loop in a RuntimeError.
    if isinstance(cause, OSError) and cause.errno == errno.ELOOP:
        return msg("{path} is a loop of symbolic links.", path=cause.filename)
    return ""


def _leave_ascii() -> None:
    """Start again in Python's UTF-8 mode, if it is off and the locale is ASCII.

    Python has no other way to read arguments and file names as UTF-8 once it has started.
    """
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def run() -> None:
    _leave_ascii()
    # Under LC_ALL=C, or in a legacy Windows console, Chinese text would otherwise raise.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    code = None

    @atexit.register  # Before the command, so that it runs after its threads have ended and its handlers run.
    def skip_teardown() -> None:
        """Leave memory to the system. Freeing each object would be a fortieth of a search."""
        if code == 0:
            with suppress(OSError, ValueError, AttributeError):  # Then the usual exit reports it.
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(0)

    code = main(sys.argv[1:])
    gc.freeze()  # Or the interpreter searches every object for cycles as it exits.
    sys.exit(code)

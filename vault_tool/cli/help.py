"""Help in the command line's language, laid out by the columns that its characters take."""

import copy
import inspect
import re
import unicodedata
from collections.abc import Iterable, Iterator

import click

from vault_tool.cli.language import language, lookup

# A line may break after a Chinese character, but not before closing punctuation.
_UNBREAKABLE = r"[（“]*(?:[!-~]+|\S)[，。、；：？！）”]* *"


def columns(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def help_key(text: str) -> str:
    """A help text as the catalogue holds it: one line for each paragraph, however its source is wrapped."""
    return "\n\n".join(" ".join(part.split()) for part in inspect.cleandoc(text).split("\n\n"))


def summary(command: click.Command) -> str:
    """The first sentence of a command's help."""
    if language() == "en":
        return command.get_short_help_str(limit=200)
    return re.split(r"(?<=。)|\n", lookup(help_key(command.help or "")))[0]


def _wrapped(text: str, width: int) -> Iterator[str]:
    for paragraph in text.split("\n"):
        line = ""
        for piece in re.findall(_UNBREAKABLE, paragraph):
            if line and columns(line + piece.rstrip()) > width:
                yield line.rstrip()
                line = ""
            line += piece
        yield line.rstrip()


class _WideFormatter(click.HelpFormatter):
    """click's own counts characters, and breaks lines only at spaces."""

    def write_heading(self, heading: str) -> None:
        self.write(f"{heading}：\n")

    def write_text(self, text: str) -> None:
        for line in _wrapped(text, self.width - self.current_indent):
            self.write(f"{' ' * self.current_indent}{line}".rstrip() + "\n")

    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2) -> None:
        rows = [(" " * self.current_indent + term, text) for term, text in rows]
        left = min(max(columns(term) for term, _ in rows), col_max) + col_spacing
        for term, text in rows:
            if columns(term) > left - col_spacing:
                self.write(f"{term}\n")
                term = ""
            for line in _wrapped(text, max(self.width - left, 10)):
                self.write(f"{padded(term, left)}{line}".rstrip() + "\n")
                term = ""


class TranslatedHelp(click.Command):
    """A command whose help, and that of its options, is looked up in the catalogue as it is shown."""

    def get_help(self, ctx: click.Context) -> str:
        if language() == "en":
            return super().get_help(ctx)
        command = copy.copy(self)
        command.help = lookup(help_key(self.help or ""))
        command.params, command.add_help_option = [copy.copy(param) for param in self.get_params(ctx)], False
        for param in command.params:
            if isinstance(param, click.Option) and param.help:
                param.help = lookup(help_key(param.help))
        formatter = _WideFormatter(width=ctx.terminal_width, max_width=ctx.max_content_width)
        ctx = copy.copy(ctx)
        ctx.help_option_names = []  # The translated copy of --help is among the options already.
        command.format_help(ctx, formatter)
        return formatter.getvalue().rstrip("\n")


def write_commands(
    formatter: click.HelpFormatter, heading: str, commands: dict[str, click.Command], name_width: int
) -> None:
    rows = [(name.ljust(name_width), summary(command)) for name, command in commands.items()]
    with formatter.section(heading):
        formatter.write_dl(rows)

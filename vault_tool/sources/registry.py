"""The extractors: those declared in the files of `extractors/`, then those of installed plugins."""

import ast
import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

from vault_tool import plugins
from vault_tool.model.messages import msg
from vault_tool.sources.document import Document

Read = Callable[[Document], None]
PACKAGE = "vault_tool.sources.extractors"
FOLDER = os.path.join(os.path.dirname(__file__), "extractors")
_DECLARATION = re.compile(r"^@(extractor\(.*?)^def (\w+)", re.MULTILINE | re.DOTALL)


class Extractor(NamedTuple):
    """A function that reads one format, and the file names that it reads."""

    name: str
    files: tuple[str, ...]
    manifest: bool
    read: Read
    implies: tuple[str, ...] = ()


class Registry(NamedTuple):
    extractors: dict[str, Extractor]  # By name.
    origins: dict[str, str]  # For each extractor from a plugin, its package and version.
    problems: tuple[str, ...]


def extractor(
    name: str, *, files: Sequence[str] = (), manifest: bool = False, implies: Sequence[str] = ()
) -> Callable[[Read], Extractor]:
    """Declare the decorated function as the extractor of a format.

    `files` holds file names or patterns such as `*.csproj`; case matters.
    With `manifest`, a folder that holds such a file is a project, or a component of one.
    `implies` holds the commands, or their first words, that such a file stands for and does not spell out.
    """
    if isinstance(files, str):
        raise ValueError(f"`files` of the extractor {name} must be a list")
    if isinstance(implies, str) or not all(command.strip() for command in implies):
        raise ValueError(f"`implies` of the extractor {name} must be a list of commands")
    for file in files:
        if not file or file.startswith(".") or "/" in file:
            raise ValueError(f"the extractor {name} names {file!r}: give a file name with no leading dot")
    return lambda read: Extractor(name, tuple(files), manifest, read, tuple(implies))


@cache
def registry() -> Registry:
    """Collect every extractor. A plugin cannot take a name or a file that another extractor has."""
    extractors: dict[str, Extractor] = {}
    for found in _built_in():
        if clash := _clash(found, extractors):
            raise ValueError(f"The extractor {found.name} cannot be added: {clash}.")
        extractors[found.name] = found
    loaded = plugins.load(plugins.EXTRACTORS, Extractor)
    origins, problems = {}, list(loaded.problems)
    for origin, found in loaded.found:
        if clash := _clash(found, extractors) if found.files else msg("it names no files"):
            problems.append(plugins.skipped(origin, clash))
        else:
            extractors[found.name], origins[found.name] = found, origin
    return Registry(extractors, origins, tuple(problems))


def implied_commands() -> list[str]:
    """The commands that a quote need not spell out, as the extractors declare them."""
    return [command for found in registry().extractors.values() for command in found.implies]


def _clash(new: Extractor, extractors: dict[str, Extractor]) -> str:
    if new.name in (*extractors, "prose", ""):
        return f"the name {new.name!r} is taken"
    for other in extractors.values():
        if shared := [file for file in new.files if file in other.files]:
            return f"the extractor {other.name} reads {shared[0]}"
    return ""


def _built_in() -> Iterator[Extractor]:
    """Read each `@extractor(...)` from its file's text.

    Every run needs the file names, but only a run with a changed file should pay for importing a parser.
    """
    for name in sorted(os.listdir(FOLDER)):
        if not (name.endswith(".py") and name[0].isalpha()):
            continue
        with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
            declarations = _DECLARATION.findall(file.read())
        for source, function in declarations:
            try:
                call = ast.parse(source, mode="eval").body
                assert isinstance(call, ast.Call)
                arguments = [ast.literal_eval(argument) for argument in call.args]
                options = {str(option.arg): ast.literal_eval(option.value) for option in call.keywords}
            except (SyntaxError, ValueError):
                raise ValueError(f"extractors/{name}: @extractor takes only literal arguments.") from None
            yield extractor(*arguments, **options)(_imported_on_use(name[:-3], function))


def _imported_on_use(module: str, function: str) -> Read:
    def read(document: Document) -> None:
        getattr(import_module(f"{PACKAGE}.{module}"), function).read(document)

    return read

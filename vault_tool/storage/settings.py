"""The settings in `config.toml`, with their defaults and hard limits."""

import tomllib
from collections.abc import Mapping
from typing import Any, NamedTuple

from vault_tool.model.errors import BadInput, Refused
from vault_tool.model.i18n import LANGUAGES
from vault_tool.model.messages import msg

FORMAT = 2


class Setting(NamedTuple):
    default: Any
    about: str
    least: float | None = None
    most: float | None = None
    choices: tuple[str, ...] = ()


SETTINGS = {
    "owner": Setting("", msg("The owner's name, as the owner gave it")),
    "lang": Setting("en", msg("The language of generated text"), choices=LANGUAGES),
    "scan.ignore": Setting([], msg("Source paths to skip, as .gitignore patterns")),
    "search.exclude": Setting([], msg("Paths to keep from search and from agents, as .gitignore patterns")),
    "search.hits": Setting(8, msg("Hits in one answer"), 1, 20),
    "search.snippet": Setting(240, msg("Characters in a snippet"), 20, 1000),
    "search.semantic": Setting(
        False, msg("Also search by meaning (needs an endpoint, or the semantic extra)")
    ),
    "read.tokens": Setting(3000, msg("Tokens in one read"), 50, 8000),
    "read.turn_tokens": Setting(8000, msg("Tokens that an agent may read over MCP in one turn"), 500, 20000),
    "golden.threshold": Setting(0.9, msg("The share of golden queries that must pass"), 0, 1),
    "memory.areas": Setting([], msg("Areas of knowledge beside the built-in ones")),
    "git.commit": Setting(True, msg("Commit each change; when false, committing is left to the owner")),
}


def check_setting(key: str, value: Any) -> None:
    """Raise unless the value suits the setting. A value past a limit is refused, never clamped."""
    setting = SETTINGS[key]
    kind = type(setting.default)
    if type(value) is not kind and not (kind is float and type(value) is int):
        wanted = {
            str: msg("text"),
            int: msg("a whole number"),
            float: msg("a number"),
            bool: msg("true or false"),
        }
        raise BadInput(msg("{key} must be {kind}.", key=key, kind=wanted.get(kind, msg("a list"))))
    if kind is list and not all(isinstance(entry, str) for entry in value):
        raise BadInput(msg("{key} must be a list of text.", key=key))
    if setting.choices and value not in setting.choices:
        raise BadInput(msg("{key} must be one of: {choices}.", key=key, choices=", ".join(setting.choices)))
    if setting.least is not None and not value >= setting.least:
        raise BadInput(msg("{key} must be at least {least}.", key=key, least=setting.least))
    if setting.most is not None and value > setting.most:
        raise Refused(
            msg("{key} is limited to {most}; {value} is past that.", key=key, most=setting.most, value=value)
        )


def parse_toml(content: bytes, name: str) -> dict[str, Any]:
    """Parse a TOML file. Raises BadInput, naming the file, if it cannot be read."""
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise BadInput(msg("{name} is not UTF-8.", name=name), hint=msg("Save it as UTF-8.")) from None
    except tomllib.TOMLDecodeError as error:
        raise BadInput(msg("{name} is not valid TOML: {error}.", name=name, error=error)) from None


def read_settings(table: Mapping[str, Any], name: str) -> dict[str, Any]:
    """Every setting by its dotted key, checked, with defaults filled in."""
    found = table.get("format")
    if type(found) is not int or found < 1:
        raise BadInput(msg("{name} needs the line `format = {format}`.", name=name, format=FORMAT))
    if found > FORMAT:
        raise Refused(
            msg(
                "This vault has format {found}, and this version of wiki reads up to format {format}.",
                found=found,
                format=FORMAT,
            ),
            hint=msg("Upgrade wiki to open it."),
        )
    settings = {}
    for key, setting in SETTINGS.items():
        section, _, leaf = key.rpartition(".")
        holder = table.get(section, {}) if section else table
        if not isinstance(holder, Mapping):
            raise BadInput(msg("{name}: {section} must be a table.", name=name, section=section))
        settings[key] = holder.get(leaf, setting.default)
        try:
            check_setting(key, settings[key])
        except (BadInput, Refused) as error:
            raise type(error)(msg("{place}: {why}", place=name, why=error.message)) from None
    return settings

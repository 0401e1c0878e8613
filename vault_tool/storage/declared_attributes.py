"""Reads and checks the `[attributes.NAME]` tables of `config.toml`."""

import re
from typing import Any

from vault_tool.model.attributes import built_in_name, normalised
from vault_tool.model.declared import Declared
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg

_KEYS = {"synonyms": (list, msg("a list of text")), "many": (bool, msg("true or false")), "zh": (str, "text")}
# A name opens a fact's line, `name:: value`, so it can hold no markup.
_NAME = re.compile(r"[^\W\d_](?:[\w -]{0,38}[^\W_])?")
_EXAMPLE = msg('Write, for example, [attributes.region] and below it synonyms = ["zone"] and many = true.')


def read_attributes(tables: object, file: str) -> Declared:
    """Return the declarations, or raise BadInput naming the one that is wrong."""
    if not isinstance(tables, dict):
        raise BadInput(
            msg("{file}: attributes must hold one table for each attribute.", file=file), hint=_EXAMPLE
        )
    names: dict[str, str] = {}
    many: dict[str, bool] = {}
    zh: dict[str, str] = {}
    seen = set()
    for written, table in tables.items():
        where = f"{file}: [attributes.{written}]"
        _check_table(table, where)
        name = built_in_name(written) or normalised(written)
        if name in seen:
            raise BadInput(
                msg("{where} declares {name} a second time.", where=where, name=name),
                hint=msg("Join the two tables."),
            )
        seen.add(name)
        if "zh" in table and built_in_name(written):
            raise BadInput(
                msg("{where}: {name} is built in, and keeps its Chinese label.", where=where, name=name),
                hint=msg("Use synonyms."),
            )
        for spelling in (written, *table.get("synonyms", ()), *([table["zh"]] if "zh" in table else ())):
            if not _NAME.fullmatch(spelling):
                raise BadInput(
                    msg(
                        "{where}: {spelling} cannot name an attribute.", where=where, spelling=repr(spelling)
                    ),
                    hint=msg("Use up to 40 letters, digits, spaces and hyphens, starting with a letter."),
                )
            taken = built_in_name(spelling) or names.setdefault(normalised(spelling), name)
            if taken != name:
                raise BadInput(
                    msg(
                        "{where}: {spelling} already stands for the attribute {taken}.",
                        where=where,
                        spelling=repr(spelling),
                        taken=taken,
                    )
                )
        if "many" in table:
            many[name] = table["many"]
        if "zh" in table:
            zh[name] = table["zh"]
    return Declared(names, many, zh)


def _check_table(table: Any, where: str) -> None:
    if not isinstance(table, dict):
        raise BadInput(msg("{where} must be a table.", where=where), hint=_EXAMPLE)
    for key, value in table.items():
        if key not in _KEYS:
            raise BadInput(
                msg("{where} has no key {key}.", where=where, key=repr(key)),
                hint=msg("It takes: {keys}.", keys=", ".join(_KEYS)),
            )
        kind, wanted = _KEYS[key]
        if type(value) is not kind or (
            isinstance(value, list) and not all(isinstance(v, str) for v in value)
        ):
            raise BadInput(msg("{where}: {key} must be {wanted}.", where=where, key=key, wanted=wanted))

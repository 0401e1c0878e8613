"""Which tools a server offers, and their schemas, which come from the functions' signatures."""

import inspect
import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, get_origin

from mcp import types
from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from vault_tool.mcp import read_tools, up_tools, write_tools
from vault_tool.mcp.context import Question, Reply, ServerContext
from vault_tool.model.errors import BadInput, NotFound

Function = Callable[..., Reply | Question]

READING: tuple[Function, ...] = (
    read_tools.wiki_list_spaces,
    read_tools.wiki_ask,
    read_tools.wiki_brief,
    read_tools.wiki_search,
    read_tools.wiki_read,
    read_tools.wiki_list,
    read_tools.wiki_backlinks,
    read_tools.wiki_stale,
)
WRITING: tuple[Function, ...] = (
    write_tools.wiki_write,
    write_tools.wiki_update,
    write_tools.wiki_archive,
    write_tools.wiki_delete,
    write_tools.wiki_restore,
    write_tools.wiki_link,
    write_tools.wiki_propose_skill,
    up_tools.wiki_up,
)
SLIM = ("wiki_ask", "wiki_search", "wiki_read", "wiki_list", "wiki_write", "wiki_update")
_DESTRUCTIVE = ("wiki_update", "wiki_archive", "wiki_delete", "wiki_admin")
# An unknown argument is refused: ignoring a misspelt `expect` would lose the version check.
_ARGUMENTS = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Tool:
    def __init__(self, function: Function) -> None:
        self.function, self.name, self.writes = function, function.__name__, function not in READING

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
        }
        return create_model(self.name, __config__=_ARGUMENTS, **fields)

    def described(self) -> types.Tool:
        schema = self._arguments.model_json_schema()
        properties = {name: _bare(entry) for name, entry in schema["properties"].items()}
        required = {"required": schema["required"]} if "required" in schema else {}
        hints = types.ToolAnnotations(read_only_hint=None if self.writes else True, open_world_hint=False)
        if self.writes and self.name not in _DESTRUCTIVE:
            hints.destructive_hint = False
        return types.Tool(
            name=self.name,
            description=" ".join((self.function.__doc__ or "").split()),
            input_schema={"type": "object", "properties": properties, **required},
            annotations=hints,
        )

    def call(self, server_context: ServerContext, arguments: dict[str, Any]) -> Reply | Question:
        given = {name: value for name, value in arguments.items() if value is not None}
        for name, field in self._arguments.model_fields.items():
            if name in given and get_origin(field.annotation) in (Sequence, list):
                given[name] = _as_list(given[name])
        try:
            checked = self._arguments(**given)
        except ValidationError as error:
            faults = (f"`{'.'.join(map(str, e['loc']))}`: {e['msg'].lower()}" for e in error.errors()[:5])
            names = ", ".join(self._arguments.model_fields) or "no arguments"
            raise BadInput(f"{'; '.join(faults)}.", hint=f"{self.name} takes {names}.") from None
        return self.function(server_context, **dict(checked))


def _decoded(value: Any) -> Any:
    """The list or object that a client sent as JSON text. Any other value is returned as it is."""
    if not isinstance(value, str) or not value.lstrip().startswith(("[", "{")):
        return value
    try:
        return json.loads(value, parse_float=str)  # 1.10 is a version, not 1.1.
    except (ValueError, RecursionError):
        return value


def _as_list(value: Any) -> Any:
    """A list, also from its JSON text or from its only item."""
    value = [] if value in ("", "null") else _decoded(value)
    return [value] if isinstance(value, str | dict) else value


def _bare(schema: dict[str, Any]) -> dict[str, Any]:
    """Strip a schema of titles, defaults and nulls, which tell a model nothing and double its size."""
    schema = schema.get("anyOf", [schema])[0]
    kept = {key: schema[key] for key in ("type", "enum") if key in schema}
    if "properties" in schema:
        kept["properties"] = {name: _bare(entry) for name, entry in schema["properties"].items()}
    elif kept.get("type") == "object":
        return {"type": "string"}  # Gemini refuses an object without properties, so it travels as JSON text.
    return kept | ({"items": _bare(schema["items"])} if "items" in schema else {})


class Toolbox:
    def __init__(self, *, read_only: bool, slim: bool) -> None:
        tools = {tool.name: tool for tool in map(Tool, READING if read_only else READING + WRITING)}
        self._tools = tools
        self.offered = list(tools.values())
        if slim and not read_only:
            self.offered = [*(tools[name] for name in SLIM), Tool(self.wiki_admin)]

    def find(self, name: str) -> Tool:
        if tool := self._tools.get(name) or next((t for t in self.offered if t.name == name), None):
            return tool
        raise NotFound(f"There is no tool {name}.", hint=f"This server has {', '.join(self._tools)}.")

    def wiki_admin(
        self, server_context: ServerContext, tool: str = "", arguments: dict[str, Any] | str = ""
    ) -> Reply:
        """Run another tool (brief, up, stale, link, delete...). Call it empty to list them."""
        others = (tool.described() for name, tool in self._tools.items() if name not in SLIM)
        return {"tools": [{"name": t.name, "description": t.description, **t.input_schema} for t in others]}

    def route(self, name: str, arguments: dict[str, Any]) -> tuple[Tool, dict[str, Any]]:
        """Return the tool and arguments that a call means, looking through wiki_admin."""
        tool = self.find(name)
        if tool.name != "wiki_admin" or not arguments.get("tool"):
            return tool, arguments
        inner = _decoded(arguments.get("arguments")) or {}
        if not isinstance(inner, dict) or arguments.keys() - {"tool", "arguments"}:
            raise BadInput("Put the tool's arguments in `arguments`, as a JSON object.")
        return self.find(f"wiki_{str(arguments['tool']).removeprefix('wiki_')}"), inner

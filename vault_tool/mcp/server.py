"""The protocol: listing tools, running them, and asking the owner under either of its versions."""

import json
import secrets
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

import anyio
import anyio.to_thread
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from vault_tool.mcp.context import Question, Reply, ServerContext
from vault_tool.mcp.registry import Toolbox
from vault_tool.model.errors import VersionConflict, WikiError
from vault_tool.model.terms import Channel
from vault_tool.privacy.secrets import redact
from vault_tool.writing.approval import Caller

Result = TypeVar("Result")
Context = ServerRequestContext[Any, Any]

_ASKS_BY_RESULT = "2026-07-28"  # From this version a question is a tool's result, and the client calls again.
_MOST_SHOWN = 20_000  # Characters. An approval must cover the whole diff, so a longer one goes to the inbox.
_MOST_OPEN = 100
_TIME_TO_READ = 2  # Seconds. Some clients decline a question at once, without showing it.
_OWNER = "owner"
_FORM = {"type": "object", "properties": {"ok": {"type": "boolean", "title": "Approve"}}, "required": ["ok"]}
# The use cases' hints name commands. Here, the way on is a tool.
_AS_TOOLS = {
    "`wiki search`": "wiki_search",
    "`wiki read`": "wiki_read",
    "`wiki page restore`": "wiki_restore",
}


class WikiServer:
    def __init__(self, server_context: ServerContext, *, slim: bool) -> None:
        self._context = server_context
        self._tools = Toolbox(
            read_only=Caller(server_context.channel).chosen_channel() is Channel.READ, slim=slim
        )
        self._open: dict[str, tuple[Question, float]] = {}  # Each with the time when it was asked.
        # One lane each: writes queue for the vault's lock anyway, and reads share the allowance.
        self._lanes = {writes: anyio.CapacityLimiter(1) for writes in (False, True)}

    async def run(self) -> None:
        server: Server[Any] = Server(
            "wiki", version=version("vault-tool"), on_list_tools=self._list, on_call_tool=self._call
        )
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    async def _list(self, ctx: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[tool.described() for tool in self._tools.offered])

    async def _call(
        self, ctx: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            if params.request_state:
                return _success(await self._resume(params))
            tool, arguments = self._tools.route(params.name, params.arguments or {})
            answer = await self._work(partial(tool.call, self._context, arguments), writes=tool.writes)
            if not isinstance(answer, Question):
                return _success(answer)
            if not _can_ask(ctx) or len(answer.message) > _MOST_SHOWN:
                return _success(await self._settle(answer, None, 0))
            if ctx.protocol_version >= _ASKS_BY_RESULT:
                return self._ask_by_result(answer)
            asked = time.monotonic()
            return _success(await self._settle(answer, await _ask(ctx, answer), asked))
        except (WikiError, OSError) as error:
            return _failure(str(error))

    async def _work(self, job: Callable[[], Result], *, writes: bool) -> Result:
        return await anyio.to_thread.run_sync(job, limiter=self._lanes[writes])

    def _ask_by_result(self, question: Question) -> types.InputRequiredResult:
        """Return a question as the tool's result.

        The question stays here. The client gets a token, good once, so it cannot alter what was shown.
        """
        token = secrets.token_urlsafe()
        self._open[token] = question, time.monotonic()
        if len(self._open) > _MOST_OPEN:
            del self._open[next(iter(self._open))]
        form = types.ElicitRequestFormParams(message=redact(question.message), requested_schema=_FORM)
        return types.InputRequiredResult(
            input_requests={_OWNER: types.ElicitRequest(params=form)}, request_state=token
        )

    async def _resume(self, params: types.CallToolRequestParams) -> Reply:
        question, asked = self._open.pop(params.request_state or "", (None, 0.0))
        if question is None:
            raise VersionConflict("That question is no longer open.", hint="Call the tool again.")
        return await self._settle(question, (params.input_responses or {}).get(_OWNER), asked)

    async def _settle(self, question: Question, answer: object, asked: float) -> Reply:
        unseen = ("cancel", "decline") if time.monotonic() - asked < _TIME_TO_READ else ("cancel",)
        if not isinstance(answer, types.ElicitResult) or answer.action in unseen:
            return await self._work(question.unanswered, writes=True)
        agreed = answer.action == "accept" and (answer.content or {}).get("ok") is True
        return await self._work(question.approved if agreed else question.declined, writes=True)


def _can_ask(ctx: Context) -> bool:
    capabilities = ctx.session.client_capabilities
    asking = capabilities.elicitation if capabilities else None
    return asking is not None and (asking.form is not None or asking.url is None)


async def _ask(ctx: Context, question: Question) -> types.ElicitResult | None:
    try:
        return await ctx.session.elicit_form(redact(question.message), _FORM, ctx.request_id)
    except MCPError:
        return None


def _success(reply: Reply) -> types.CallToolResult:
    text = json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
    return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=json.loads(text))


def _failure(message: str) -> types.CallToolResult:
    for command, tool in _AS_TOOLS.items():
        message = message.replace(command, tool)
    return types.CallToolResult(content=[types.TextContent(text=redact(message))], is_error=True)


def serve(server_context: ServerContext, *, slim: bool) -> None:
    async def main() -> None:
        await WikiServer(server_context, slim=slim).run()

    # A bad WIKI_CHANNEL is reported before the protocol starts.
    Caller(server_context.channel).chosen_channel()
    anyio.run(main)

"""Real servers over stdio. They start slowly, so tests share them, and a link points them at each vault."""

import sys
from contextlib import ExitStack

import anyio
import mcp
import pytest
from anyio.from_thread import start_blocking_portal
from mcp.types import ElicitResult

ANSWERS = {
    "yes": ElicitResult(action="accept", content={"ok": True}),
    "no": ElicitResult(action="accept", content={"ok": False}),
    "decline": ElicitResult(action="decline"),
    "cancel": ElicitResult(action="cancel"),
}


class Agent:
    """A client, and the owner who answers its questions."""

    def __init__(self, portal):
        self.portal, self.client = portal, None
        self.reset()

    def reset(self):
        self.answer, self.asked, self.meanwhile = "yes", [], lambda: None

    async def ask_owner(self, context, params):
        self.asked.append(params.message)
        await anyio.to_thread.run_sync(self.meanwhile)
        return ANSWERS[self.answer]

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def start(self, tool, /, **arguments):
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def ok(self, tool, /, **arguments):
        result = self.start(tool, **arguments).result(60)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def error(self, tool, /, **arguments):
        result = self.start(tool, **arguments).result(60)
        assert result.is_error, result.structured_content
        return result.content[0].text


@pytest.fixture(scope="package")
def servers(tmp_path_factory):
    links, running = tmp_path_factory.mktemp("links"), {}
    home = links / "machine"
    env = {"HOME": str(home), "XDG_CONFIG_HOME": f"{home}/config", "XDG_DATA_HOME": f"{home}/data"}

    def agent(options, mode, can_ask):
        if (key := (options, mode, can_ask)) not in running:
            new = running[key] = Agent(portal)
            arguments = ["-m", "vault_tool", "mcp", "--vault", str(links / "vault"), *options]
            server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=env, cwd=links)
            client = mcp.Client(server, mode=mode, elicitation_callback=new.ask_owner if can_ask else None)
            new.client = stack.enter_context(portal.wrap_async_context_manager(client))
        running[key].reset()
        return running[key]

    with start_blocking_portal() as portal, ExitStack() as stack:
        yield links, agent


@pytest.fixture
def connect(servers, site, machine):
    links, agent = servers
    for name, target in (("vault", site.root), ("machine", machine)):
        (links / name).unlink(missing_ok=True)
        (links / name).symlink_to(target)
    return lambda *options, mode="auto", can_ask=True: agent(options, mode, can_ask)


@pytest.fixture(params=["auto", "legacy"])
def mode(request):
    return request.param

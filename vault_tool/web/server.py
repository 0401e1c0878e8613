"""The HTTP server, which listens on the loopback interface only."""

import os
import socket
from typing import Any

from werkzeug.serving import WSGIRequestHandler, make_server

from vault_tool.model.errors import WikiError
from vault_tool.model.messages import msg
from vault_tool.storage.vault_dir import VaultDir
from vault_tool.web.app import create_app
from vault_tool.web.auth import HOST, Access
from vault_tool.web.context import ServerContext
from vault_tool.writing.approval import Caller

USUAL_PORT = 7717


class _Unlogged(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """Log nothing, since an address holds the token or what was searched for."""


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = os.strerror(error.errno) if error.errno else error
        raise WikiError(
            msg("Port {port} cannot be used: {cause}.", port=port, cause=cause),
            hint=msg("--port 0 picks a free one."),
        ) from None


class Server:
    """A web server for one vault.

    It listens from the moment it is made, so its address can be given out before `run`.
    """

    def __init__(self, vault_dir: VaultDir, caller: Caller, port: int | None) -> None:
        with _listen(port) as listener:
            self.access = Access(listener.getsockname()[1])
            self._context = ServerContext(vault_dir.root, caller, self.access)
            app = create_app(self._context)
            self._server = make_server(
                HOST, self.access.port, app, threaded=True, request_handler=_Unlogged, fd=listener.fileno()
            )

    def run(self) -> None:
        """Serve until Ctrl-C or `stop`. A write that is under way is finished first."""
        self._server.serve_forever(poll_interval=0.1)
        self._context.writing.acquire()

    def stop(self) -> None:
        self._server.shutdown()

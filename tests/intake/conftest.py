import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import put

CHAT = (
    "User: How do we avoid charging twice when a client retries?\n"
    "Assistant: Store an idempotency key in Redis,\nand let it expire after a day.\n"
)


@pytest.fixture
def chat(tmp_path):
    return put(tmp_path / "chat.txt", CHAT)


@pytest.fixture
def candidate():
    """A sound candidate for `chat`, with any fields changed."""
    sound = {
        "turn": 2,
        "excerpt": "Store an idempotency key in Redis",
        "title": "Idempotency keys",
        "summary": "A retry must not charge twice.",
        "body": "Keep one key for each request, for a day.",
        "tags": ["payments"],
    }
    return lambda **changed: sound | changed


class Model(BaseHTTPRequestHandler):
    """`server.reply(request)` gives the text of the answer, an HTTP status, or the bytes of the response."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers, request))
        reply = self.server.reply(request)
        message = {"role": "assistant", "content": reply}
        choice = {"index": 0, "finish_reason": "stop", "message": message}
        body = reply if isinstance(reply, bytes) else json.dumps({"choices": [choice]}).encode()
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def model(machine):
    """A server on loopback, configured as the user's model."""
    pytest.importorskip("openai", reason="needs the extra `model`")
    from vault_tool.storage.user_config import config_dir

    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    server.requests, server.handle_error = [], lambda *args: None
    settings = f'base_url = "http://127.0.0.1:{server.server_port}/v1"\nmodel = "example"\n'
    server.configure = lambda more="": put(config_dir() / "model.toml", settings + more)
    server.configure()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()

"""A model on loopback that follows a script, in the protocols of Anthropic, OpenAI and Google."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

DONE = "The script is finished."


class Call(NamedTuple):
    name: str
    arguments: dict
    namespace: str = ""


class ScriptedModel(ThreadingHTTPServer):
    """Makes the calls in `script`, one a request, and then says DONE."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.begin([])
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def begin(self, script):
        self.script, self.requests = list(script), []

    def next_call(self, request):
        """A request without tools is a side job, such as naming the conversation, and gets only text."""
        if not any(tool.get("functionDeclarations", True) for tool in request.get("tools") or ()):
            return 0, None
        self.requests.append(request)
        step = len(tool_results(request))
        return step, self.script[step] if step < len(self.script) else None


def tool_results(value):
    """The text of each tool's result in a request, in order."""
    if isinstance(value, list):
        return [result for item in value for result in tool_results(item)]
    if not isinstance(value, dict):
        return []
    if "functionResponse" in value or value.get("type") in ("tool_result", "function_call_output"):
        return [text_of(value)]
    return tool_results(list(value.values()))


def text_of(value):
    """Every string in a JSON value."""
    if isinstance(value, dict | list):
        return "\n".join(map(text_of, value.values() if isinstance(value, dict) else value))
    return value if isinstance(value, str) else ""


def _anthropic(step, call):
    usage = {"input_tokens": 1, "output_tokens": 1}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": DONE}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{step}", "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    message = {"id": f"msg_{step}", "type": "message", "role": "assistant", "model": "scripted"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if call else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def _openai(step, call):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": DONE}]}
    if call:
        item = {"type": "function_call", "call_id": f"call_{step}", "name": call.name}
        item |= {"arguments": json.dumps(call.arguments), "namespace": call.namespace or None}
    return [
        {"type": "response.created", "response": {"id": f"resp_{step}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{step}"}},
    ]


def _google(step, call):
    part = {"functionCall": {"name": call.name, "args": call.arguments}} if call else {"text": DONE}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_PROTOCOLS = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _google}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        speak = next((speak for end, speak in _PROTOCOLS.items() if path.endswith(end)), None)
        if not speak:
            self.send_error(404)
            return
        events = speak(*self.server.next_call(json.loads(body)))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *args):
        pass

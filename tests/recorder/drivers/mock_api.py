"""What the drivers' mock model APIs share."""

import json
import threading
import uuid
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from world import Json


class Handler(BaseHTTPRequestHandler):
    def body(self) -> bytes:
        return self.rfile.read(int(self.headers.get("content-length", 0)))

    def reply(self, status: int, body: str = "", kind: str = "application/json") -> None:
        encoded = body.encode()
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(encoded)))
        self.end_headers()
        self.wfile.write(encoded)

    def reply_json(self, status: int, value: object) -> None:
        self.reply(status, json.dumps(value))

    def reply_events(self, events: list[Json]) -> None:
        lines = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        self.reply(200, "".join(lines), "text/event-stream")

    def log_message(self, format: str, *args: object) -> None:
        pass


def new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:12]}"


def anthropic_call(model: str, tool: str, arguments: Json) -> list[Json]:
    block = {"type": "tool_use", "id": new_id("toolu"), "name": tool, "input": {}}
    delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    return anthropic_events(model, block, delta, "tool_use")


def anthropic_text(model: str, text: str) -> list[Json]:
    delta = {"type": "text_delta", "text": text}
    return anthropic_events(model, {"type": "text", "text": ""}, delta, "end_turn")


def anthropic_events(model: str, block: Json, delta: Json, stop_reason: str) -> list[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": model}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def serve(handler: Callable[..., Handler], port: int = 0) -> str:
    """Serves on loopback until the sandbox ends, and returns the URL."""
    server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"

"""`codex exec`, which turns down what needs approval. Its default model calls from scripts."""

import json
from functools import cache
from pathlib import Path

from drivers import codex as driver
from drivers import mock_api
from usage.model import REPLY, Move, script
from usage.scenario import DENIED, SERVERS, Start, Tool
from world import Json

HARNESS = "codex"
SERVER = """[mcp_servers.{0}]
command = "@SERVER@"
args = ["{0}"]
default_tools_approval_mode = "approve"

"""
ASK = f'[mcp_servers.{DENIED.server}.tools.{DENIED.name}]\napproval_mode = "prompt"\n'
CONFIGS = {".codex/config.toml": "".join(map(SERVER.format, SERVERS)) + ASK}
RECORDS = [".codex/sessions/**/*.jsonl"]
STARTS = ("new", "resume", "fork")
USAGE = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}


class Api(driver.Api):
    def do_POST(self) -> None:
        request = json.loads(self.body())
        is_for_title = "format" in request.get("text", {})
        item = output_item(None if is_for_title else script.next_move(request))
        response = {"id": mock_api.new_id("resp")}
        self.reply_events(
            [
                {"type": "response.created", "response": response},
                {"type": "response.output_item.done", "item": item},
                {"type": "response.completed", "response": {**response, "usage": USAGE}},
            ]
        )


def output_item(move: Move | None) -> Json:
    if move is None:
        content = [{"type": "output_text", "text": REPLY}]
        return {"type": "message", "role": "assistant", "content": content}
    call = {"type": "custom_tool_call", "call_id": mock_api.new_id("call")}
    return {**call, "name": move.tool, "input": move.arguments["code"]}


@cache
def api_url() -> str:
    return mock_api.serve(Api)


def set_up() -> dict[str, str]:
    driver.log_in()
    return {}


def latest_session() -> str:
    with max(Path.home().glob(RECORDS[0])).open() as lines:
        return str(json.loads(next(lines))["payload"]["id"])


def command(start: Start, prompt: str) -> list[str]:
    session = [] if start == "new" else [start, latest_session()]
    return [str(driver.PROGRAM), "exec", *session, *driver.overrides(api_url()), prompt]


def moves(tool: Tool, arguments: Json) -> list[Move]:
    name = f"mcp__{tool.server}__{tool.name}".replace("-", "_")
    return [Move("exec", {"code": f"text(await tools.{name}({json.dumps(arguments)}))"})]

"""Pi in print mode, with one direct server beside code mode. Only an extension can deny a call."""

import json
from pathlib import Path

from drivers import pi as driver
from usage.callers import server_entries
from usage.model import AnthropicApi, Move
from usage.scenario import DENIED, Start, Tool
from world import Json

HARNESS = "pi"
DIRECT = DENIED.server
ENTRIES = {**server_entries(), DIRECT: server_entries(exposure="direct")[DIRECT]}
CONFIGS = {".pi/agent/mcp.json": {"mcpServers": ENTRIES}}
RECORDS = [".pi/agent/sessions/*/*.jsonl"]
STARTS = ("new", "resume", "fork")
GATE = Path("/tmp/gate.js")


def declared_name(tool: Tool) -> str:
    return f"mcp__{tool.server}__{tool.name}".replace("-", "_")


def set_up() -> dict[str, str]:
    driver.write_extension(AnthropicApi)
    handler = f"(call) => ({{block: call.toolName === '{declared_name(DENIED)}'}})"
    GATE.write_text(f"export default (pi) => pi.on('tool_call', {handler});")
    return driver.ENV


def command(start: Start, prompt: str) -> list[str]:
    session = ["--continue"] if start == "resume" else []
    if start == "fork":
        session = ["--fork", str(max(Path.home().glob(RECORDS[0]), key=lambda file: file.name))]
    program = map(str, [*driver.PROGRAM, "-e", driver.EXTENSION, "-e", GATE])
    return [*program, *session, "--print", driver.AWAIT_SERVERS, prompt]


def moves(tool: Tool, arguments: Json) -> list[Move]:
    name = declared_name(tool)
    if tool.server == DIRECT:
        return [Move(name, arguments)]
    return [Move("codemode", {"code": f"return await tools.{name}({json.dumps(arguments)})"})]

"""Copilot CLI in prompt mode, which has no flag for a fork."""

from drivers import copilot_cli as driver
from usage.callers import server_entries
from usage.model import AnthropicApi, Move
from usage.scenario import DENIED, Start, Tool
from world import Json

HARNESS = "copilot-cli"
CONFIGS = {".copilot/mcp-config.json": {"mcpServers": server_entries()}}
RECORDS = [".copilot/session-state/*/events.jsonl"]
FLAGS = {"new": [], "resume": ["--continue"]}
STARTS = tuple(FLAGS)
PERMISSIONS = ["--allow-all-tools", f"--deny-tool={DENIED.server}({DENIED.name})"]


def set_up() -> dict[str, str]:
    return driver.start_api(AnthropicApi)


def command(start: Start, prompt: str) -> list[str]:
    return [str(driver.PROGRAM), *PERMISSIONS, *FLAGS[start], "-p", prompt]


def moves(tool: Tool, arguments: Json) -> list[Move]:
    return [Move(f"{tool.server}-{tool.name}", arguments)]

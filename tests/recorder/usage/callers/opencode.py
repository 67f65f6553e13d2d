"""`opencode run`, which rejects what it would ask about."""

from drivers import opencode as driver
from usage.model import AnthropicApi, Move
from usage.scenario import DENIED, SERVERS, Start, Tool
from world import Json

HARNESS = "opencode"
CONFIG = ".config/opencode/opencode.json"
ENTRIES = {name: {"type": "local", "command": ["@SERVER@", name]} for name in SERVERS}
PERMISSION = {f"{DENIED.server}_{DENIED.name}": "ask"}
CONFIGS = {CONFIG: {"mcp": ENTRIES, "permission": PERMISSION}}
RECORDS = [".local/share/opencode/opencode.db"]
FLAGS = {"new": [], "resume": ["--continue"], "fork": ["--continue", "--fork"]}
STARTS = tuple(FLAGS)


def set_up() -> dict[str, str]:
    return driver.start_api(AnthropicApi)


def command(start: Start, prompt: str) -> list[str]:
    return [str(driver.PROGRAM), "run", "--model", driver.DEFAULT_MODEL, *FLAGS[start], prompt]


def moves(tool: Tool, arguments: Json) -> list[Move]:
    return [Move(f"{tool.server}_{tool.name}", arguments)]

"""Claude Code in print mode, which denies what it would ask about."""

from drivers import claude_code as driver
from usage.callers import server_entries
from usage.model import AnthropicApi, Move
from usage.scenario import DENIED, TOOLS, Start, Tool
from world import Json


def declared_name(tool: Tool) -> str:
    return f"mcp__{tool.server}__{tool.name}"


HARNESS = "claude-code"
ALLOWED = [declared_name(tool) for tool in TOOLS if tool != DENIED]
CONFIGS = {
    ".claude.json": {"hasCompletedOnboarding": True, "mcpServers": server_entries()},
    ".claude/settings.json": {"permissions": {"defaultMode": "default", "allow": ALLOWED}},
}
RECORDS = [".claude/projects/**/*.jsonl"]
FLAGS = {"new": [], "resume": ["--continue"], "fork": ["--continue", "--fork-session"]}
STARTS = tuple(FLAGS)
LOOKUPS = [Move("ToolSearch", {"query": "select:" + ",".join(map(declared_name, TOOLS))})]


class Api(AnthropicApi, driver.Api):
    """The scripted model behind the driver's proxy."""


def set_up() -> dict[str, str]:
    return driver.start_api(Api)


def command(start: Start, prompt: str) -> list[str]:
    return [str(driver.PROGRAM), *FLAGS[start], "--print", prompt]


def moves(tool: Tool, arguments: Json) -> list[Move]:
    return [Move(declared_name(tool), arguments)]

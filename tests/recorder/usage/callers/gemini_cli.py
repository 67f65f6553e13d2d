"""Gemini CLI in prompt mode. A policy denies the call, and importing a session is its fork."""

import json
from pathlib import Path

from drivers import gemini_cli as driver
from usage.callers import server_entries
from usage.model import REPLY, Move, script
from usage.scenario import DENIED, MARKER, PROJECTS, Start, Tool
from world import Json


def declared_name(tool: Tool) -> str:
    return f"mcp_{tool.server}_{tool.name}"


HARNESS = "gemini-cli"
# A rule that ignores the arguments would hide the tool instead.
POLICY = f"""[[rule]]
toolName = "{declared_name(DENIED)}"
decision = "deny"
argsPattern = "{MARKER}"
priority = 999
"""
CONFIGS = {
    ".gemini/settings.json": {
        "mcpServers": server_entries(trust=True),
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    },
    ".gemini/trustedFolders.json": dict.fromkeys(PROJECTS, "TRUST_FOLDER"),
    ".gemini/policies/notes.toml": POLICY,
}
SESSIONS = ".gemini/tmp/*/chats/*.jsonl"
RECORDS = [SESSIONS, ".gemini/tmp/*/.project_root", ".gemini/projects.json"]
STARTS = ("new", "resume", "fork")
USAGE = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}


class Api(driver.Api):
    def do_POST(self) -> None:
        if "streamGenerateContent" not in self.path:
            super().do_POST()
            return
        part: Json = {"text": REPLY}
        if move := script.next_move(json.loads(self.body())):
            part = {"functionCall": {"name": move.tool, "args": move.arguments}}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        chunk = {"candidates": [candidate], "usageMetadata": USAGE}
        self.reply(200, f"data: {json.dumps(chunk)}\n\n", "text/event-stream")


def set_up() -> dict[str, str]:
    return driver.start_api(Api)


def command(start: Start, prompt: str) -> list[str]:
    session = ["--resume", "latest"] if start == "resume" else []
    if start == "fork":
        latest = max(Path.home().glob(SESSIONS), key=lambda file: file.stat().st_mtime)
        session = ["--session-file", str(latest)]
    return [str(driver.PROGRAM), *session, "--prompt", prompt]


def moves(tool: Tool, arguments: Json) -> list[Move]:
    return [Move(declared_name(tool), arguments)]

"""OpenCode 2's `run`. As on a real machine, the service runs on and the write-ahead log stays.

The server of the denied tool is taken out of code mode, where a denial is stored like an error.
"""

import json
import os

from drivers import opencode_2 as driver
from usage.callers import opencode
from usage.model import AnthropicApi, Move
from usage.scenario import DENIED, Start, Tool
from world import Json

HARNESS, RECORDS, STARTS = opencode.HARNESS, opencode.RECORDS, opencode.STARTS
DIRECT = DENIED.server
ENTRIES = {**opencode.ENTRIES, DIRECT: {**opencode.ENTRIES[DIRECT], "codemode": False}}
CONFIGS = {opencode.CONFIG: {"mcp": ENTRIES, "permission": opencode.PERMISSION}}


def set_up() -> dict[str, str]:
    return {**driver.OFFLINE, **driver.model_variables(driver.DEFAULT_MODEL, AnthropicApi)}


def command(start: Start, prompt: str) -> list[str]:
    driver.wait_for_servers(dict(os.environ))
    flags = opencode.FLAGS[start]
    return [str(driver.PROGRAM), "run", "--model", driver.DEFAULT_MODEL, *flags, prompt]


def moves(tool: Tool, arguments: Json) -> list[Move]:
    if tool.server == DIRECT:
        return opencode.moves(tool, arguments)
    code = f"return await tools['{tool.server}'].{tool.name}({json.dumps(arguments)})"
    return [Move("execute", {"code": code})]

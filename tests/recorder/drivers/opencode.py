"""Sends one prompt through OpenCode's default agent and reads its first model request.

The model is chosen by a flag and environment variables, never by a config file, so the world's
files alone decide what loads. A world may name another "model" (anthropic/... or openai/...).
"""

import json
import os
import re
import subprocess

import lab
from drivers import mock_api
from world import Json

PACKAGE = "opencode-ai"
RELEASE = "1.19.5"

PROGRAM = lab.PACKAGES / "opencode-linux-x64/bin/opencode"
DEFAULT_MODEL = "anthropic/claude-sonnet-4-5"
LIMIT_SECONDS = 150
OFFLINE = {
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "npm_config_offline": "true",
}
BAD_CONFIG = re.compile(r"Configuration is invalid|is not valid JSON")

requests: list[Json] = []


class Api(mock_api.Handler):
    """Keeps each request and turns it down, which ends the run."""

    def do_POST(self) -> None:
        requests.append(json.loads(self.body()))
        error = {"type": "invalid_request_error", "message": "recorded"}
        self.reply_json(400, {"type": "error", "error": error})


def start_api(api: type[mock_api.Handler]) -> dict[str, str]:
    """Starts the mock and returns the variables that lead OpenCode to it."""
    api_url = mock_api.serve(api)
    env = dict(OFFLINE)
    for vendor in ("ANTHROPIC", "OPENAI"):
        env |= {f"{vendor}_API_KEY": "made-up", f"{vendor}_BASE_URL": f"{api_url}/v1"}
    return env


def first_request(model: str) -> Json | None:
    """None if OpenCode rejects the configuration and exits."""
    env = {**os.environ, **start_api(Api)}
    # A given title spares the side request that would ask the model for one.
    command = [str(PROGRAM), "run", "--model", model, "--title", "t", "hello"]
    done = subprocess.run(
        command,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=LIMIT_SECONDS,
        check=False,
    )
    if requests:
        return requests[0]
    if BAD_CONFIG.search(done.stderr):
        return None
    raise RuntimeError(f"no model request, exit {done.returncode}: {done.stderr[-400:]}")


def scripted(declared: list[Json]) -> list[str]:
    """In code mode, MCP tools are only signatures in the description of the built-in `execute`."""
    text = "".join(tool["description"] for tool in declared if tool["name"] == "execute")
    paths = re.findall(r"^  - tools([^(\s]+)\(input", text, re.MULTILINE)
    return ["_".join(re.findall(r"[\w-]+", path)) for path in paths]


def observe(world: Json) -> Json:
    seen = {"version": lab.package_version(PACKAGE)}
    request = first_request(world.get("model", DEFAULT_MODEL))
    if request is None:
        return {**seen, "refused": True}
    # An MCP tool can take a built-in's name, so tell them apart by description.
    ours = {tool.get("description", "") for tool in lab.served_tools(world)}
    declared = request.get("tools", [])
    wire = [tool for tool in declared if tool.get("description", "") in ours]
    names = [tool["name"] for tool in wire]
    return {**seen, "tools": names, "deferred": scripted(declared), "wire": wire}

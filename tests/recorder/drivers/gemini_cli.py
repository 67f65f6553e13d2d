"""Starts an interactive Gemini CLI session against a mock model API.

It runs on a terminal because headless mode (-p) hides every tool that would need confirmation.
The first prompt is submitted behind a pending trust dialog, so such a folder counts as untrusted.
"""

import json
import time
from contextlib import closing

import lab
from drivers import mock_api
from drivers.terminal import Terminal
from world import Json

PACKAGE = "@google/gemini-cli"
RELEASE = "0.72.0"

PROGRAM = lab.PACKAGES / PACKAGE / "bundle/gemini.js"
LIMIT_SECONDS = 150
BAD_CONFIG = 52  # The exit status of a session that refuses to start.
ROUTE = {
    "complexity_reasoning": "",
    "complexity_score": 1,
    "reasoning": "",
    "model_choice": "flash",
}

requests: list[Json] = []


class Api(mock_api.Handler):
    def do_POST(self) -> None:
        request = json.loads(self.body())
        if "streamGenerateContent" in self.path:
            requests.append(request)
            return
        # The model router asks first. A slow answer lets start-up finish, as typing would.
        time.sleep(1.5)
        content = {"role": "model", "parts": [{"text": json.dumps(ROUTE)}]}
        candidate = {"content": content, "finishReason": "STOP"}
        self.reply_json(200, {"candidates": [candidate], "totalTokens": 1})


def start_api(api: type[mock_api.Handler]) -> dict[str, str]:
    """Starts the mock and returns the variables that lead Gemini CLI to it."""
    return {
        "TERM": "xterm-256color",
        "GEMINI_CLI_NO_RELAUNCH": "true",
        "GEMINI_API_KEY": "made-up",
        "GEMINI_CLI_AUTH_OVERRIDE": "gemini-api-key",
        "GOOGLE_GEMINI_BASE_URL": mock_api.serve(api),
    }


def first_request() -> Json | None:
    """None if Gemini CLI rejects the configuration and exits."""
    env = start_api(Api)
    command = [str(PROGRAM), "--prompt-interactive", "hello"]
    deadline = time.monotonic() + LIMIT_SECONDS
    with closing(Terminal(command, env, size=(40, 120))) as terminal:
        while not requests:
            if terminal.process.poll() == BAD_CONFIG:
                return None
            if terminal.process.returncode is not None or time.monotonic() > deadline:
                raise RuntimeError(f"no model request: {terminal.text()[-500:]}")
            terminal.wait(0.1)
    return requests[0]


def observe(_world: Json) -> Json:
    seen = {"version": lab.package_version(PACKAGE)}
    request = first_request()
    if request is None:
        return {**seen, "refused": True}
    wire = [
        tool
        for group in request.get("tools", [])
        for tool in group.get("functionDeclarations", [])
        if tool["name"].startswith("mcp_")
    ]
    return {**seen, "tools": [tool["name"] for tool in wire], "wire": wire}

"""Sends one prompt through Copilot CLI, offline with a mock provider, and reads its first request.

The session is interactive, since prompt mode (-p) lets the user's server win over the project's.
Where the CLI asks whether to trust the folder, prompt mode stands in for a session without trust.
"""

import json
import subprocess
import time
from contextlib import closing

import lab
from drivers import mock_api
from drivers.terminal import Terminal
from world import Json

PACKAGE = "@github/copilot"
RELEASE = "1.0.102"

PROGRAM = lab.PACKAGES / "@github/copilot-linux-x64/copilot"
LIMIT_SECONDS = 90
ROOT_CERTIFICATE = "/tmp/root.pem"
TRUST_PROMPT = "Doyoutrustthefiles"

requests: list[Json] = []


class Api(mock_api.Handler):
    """Keeps each request and turns it down."""

    def do_POST(self) -> None:
        requests.append(json.loads(self.body()))
        error = {"type": "invalid_request_error", "message": "recorded"}
        self.reply_json(400, {"type": "error", "error": error})


def make_root_certificate() -> None:
    """The CLI makes no request, even over plain HTTP, on a machine without any trusted root."""
    options = "-config /dev/null -x509 -newkey rsa:2048 -nodes -subj /CN=made-up -keyout /dev/null"
    command = ["openssl", "req", *options.split(), "-out", ROOT_CERTIFICATE]
    subprocess.run(command, capture_output=True, check=True)


def send_prompt(flag: str, env: dict[str, str]) -> bool:
    """False if the CLI asks for trust first."""
    deadline = time.monotonic() + LIMIT_SECONDS
    with closing(Terminal([PROGRAM, flag, "hello"], env)) as terminal:
        while not requests:
            if TRUST_PROMPT in "".join(terminal.text().split()):
                return False
            if terminal.has_ended() or time.monotonic() > deadline:
                raise RuntimeError(f"no model request: {terminal.text()[-400:]}")
            terminal.wait(0.2)
    return True


def start_api(api: type[mock_api.Handler]) -> dict[str, str]:
    """Starts the mock and returns the variables that lead the CLI to it."""
    make_root_certificate()
    return {
        "COPILOT_OFFLINE": "true",
        "COPILOT_MODEL": "claude-sonnet-4.5",
        "COPILOT_PROVIDER_TYPE": "anthropic",
        "COPILOT_PROVIDER_BASE_URL": mock_api.serve(api),
        "COPILOT_PROVIDER_API_KEY": "made-up",
        "SSL_CERT_FILE": ROOT_CERTIFICATE,
    }


def observe(world: Json) -> Json:
    env = start_api(Api)
    if not send_prompt("-i", env):
        send_prompt("-p", env)
    ours = {tool.get("description", "") for tool in lab.served_tools(world)}
    declared = [tool for tool in requests[0]["tools"] if tool["description"] in ours]
    # The cache mark goes on whichever tool comes last, and is no part of its definition.
    wire = [
        {key: value for key, value in tool.items() if key != "cache_control"}
        for tool in declared
        if not tool.get("defer_loading")
    ]
    return {
        "version": lab.package_version(PACKAGE),
        "tools": [tool["name"] for tool in wire],
        "deferred": [tool["name"] for tool in declared if tool.get("defer_loading")],
        "wire": wire,
    }

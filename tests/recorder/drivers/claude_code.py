"""Drives Claude Code's interactive terminal UI up to its first model request.

Print mode is no substitute: it skips the trust and approval prompts and starts servers nobody
approved. A custom base URL changes what is sent (some versions turn tool search off), so the mock
API poses as an HTTPS proxy on loopback and Claude Code behaves as it does for a first-party user.
It forwards nothing and serves no remote feature flags: those keep their defaults, or the values
that a world caches in .claude.json.

Every prompt is declined, so whatever waits on one counts as not loaded; "asked" lists the prompts
seen. A world's .claude.json needs "hasCompletedOnboarding": true, as a real one has.
"""

import json
import re
import ssl
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import lab
from drivers import mock_api
from drivers.terminal import Terminal
from world import Json

PACKAGE = "@anthropic-ai/claude-code"
RELEASE = "2.1.358"

PROGRAM = lab.PACKAGES / f"{PACKAGE}-linux-x64/claude"
API_HOST = "api.anthropic.com"
API_PORT = 8766  # Fixed, so that a world can name it as its base URL.
KEY, CERTIFICATE, DEBUG_LOG = "/tmp/mock.key", "/tmp/mock.crt", Path("/tmp/claude-debug.log")
QUIET_SECONDS, LIMIT_SECONDS = 1.5, 90
ESCAPE = "\x1b"

# name: (how the prompt reads, the answer that grants nothing; None if that ends the session)
PROMPTS = {
    "trust": (r"(?s)Trust this \w+.*n\. No, exit", None),
    "trust-again": (r"(?s)Trust this \w+.*n\. No, continue", r"(n)\. No, continue"),
    "approve-server": (r"(?s)New MCP server.*Continue without", r"(\d)\. Continue without"),
    "approve-servers": (r"(?s)new MCP servers.*esc", ESCAPE),
    "bad-settings": (r"(?s)Settings (Error|Warning).*\d\. Continue", r"(\d)\. Continue"),
    "bad-config": (r"(?i)Configuration error", None),
}

requests: list[Json] = []


class Api(mock_api.Handler):
    """Keeps the model requests that carry tools, and refuses everything."""

    def do_CONNECT(self) -> None:
        if self.path != f"{API_HOST}:443":
            self.send_error(403)
            return
        self.send_response(200)
        self.end_headers()
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(CERTIFICATE, KEY)
        with suppress(OSError):
            connection = tls.wrap_socket(self.connection, server_side=True)
            type(self)(connection, self.client_address, self.server)

    def do_POST(self) -> None:
        body = self.body()
        if self.path.split("?")[0].endswith("/v1/messages") and json.loads(body).get("tools"):
            requests.append(json.loads(body))
        self.send_error(404)


def start_api(api: type[Api]) -> dict[str, str]:
    """Starts the mock and returns the variables that lead Claude Code to it."""
    openssl = ["openssl", "req", "-x509", "-nodes", "-config", "/dev/null", "-subj", "/CN=mock"]
    openssl += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-keyout", KEY]
    openssl += ["-addext", f"subjectAltName=DNS:{API_HOST}", "-out", CERTIFICATE]
    subprocess.run(openssl, check=True, capture_output=True)
    return {
        "HTTPS_PROXY": mock_api.serve(api, API_PORT),
        "NO_PROXY": "127.0.0.1,localhost",
        "NODE_EXTRA_CA_CERTS": CERTIFICATE,
        "ANTHROPIC_AUTH_TOKEN": "made-up",
        "DISABLE_AUTOUPDATER": "1",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
    }


def servers_have_settled() -> bool:
    """Whether the debug log is quiet and shows an end to every attempt to reach a server."""
    if not DEBUG_LOG.exists() or time.time() - DEBUG_LOG.stat().st_mtime < QUIET_SECONDS:
        return False
    log = DEBUG_LOG.read_text(errors="replace")
    begun, ended = (
        set(re.findall(f'MCP server "(.*)": (?:{words})', log))
        for words in ("Starting connection", "Successfully connected|.*[Cc]onnection failed")
    )
    return "MCP configs resolved" in log and begun <= ended


def decline(terminal: Terminal, prompt: str) -> bool:
    """False if the only way to decline is to leave."""
    answer = PROMPTS[prompt][1]
    if answer is None:
        return False
    keys = [ESCAPE] if answer == ESCAPE else [re.findall(answer, terminal.text())[0], "\r"]
    terminal.press(*keys)
    terminal.wait(QUIET_SECONDS)
    return True


def first_request(terminal: Terminal, asked: list[str]) -> Json:
    """Declines prompts, lets servers settle and sends one message. Empty if no session starts."""
    deadline, sent = time.monotonic() + LIMIT_SECONDS, False
    while not requests:
        terminal.wait(0.1)
        screen = terminal.text()
        if terminal.has_ended() or time.monotonic() > deadline:
            raise RuntimeError(f"no model request; the screen ends with: {screen[-400:]}")
        shown = [name for name, (pattern, _) in PROMPTS.items() if re.search(pattern, screen)]
        if shown:
            asked.append(shown[0])
            if not decline(terminal, shown[0]):
                return {}
        elif not sent and "shift+tab" in screen and servers_have_settled():
            terminal.press("hello", "\r")
            sent = True
    return requests[0]


def text_lines(request: Json) -> list[str]:
    messages = [message["content"] for message in request.get("messages", [])]
    texts = [
        content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
        for content in (request.get("system", []), *messages)
    ]
    return "\n".join(texts).splitlines()


def observe(_world: Json) -> Json:
    asked: list[str] = []
    # The screen-reader mode prints plain lines.
    command = [str(PROGRAM), "--ax-screen-reader", "--debug-file", str(DEBUG_LOG)]
    with closing(Terminal(command, start_api(Api))) as terminal:
        request = first_request(terminal, asked)
    seen = {"version": lab.package_version(PACKAGE), "asked": asked}
    if "bad-config" in asked:
        return {**seen, "refused": True}
    declared = [tool for tool in request.get("tools", []) if tool["name"].startswith("mcp__")]
    full = {tool["name"]: tool for tool in declared if not tool.get("defer_loading")}
    named = {line for line in text_lines(request) if re.fullmatch(r"mcp__\S+", line)}
    deferred = (named | {tool["name"] for tool in declared}) - full.keys()
    return {**seen, "tools": list(full), "deferred": list(deferred), "wire": list(full.values())}

"""The causes that rest on another program's message, each provoked in the real program."""

import json
import threading
import zipfile
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import packages
from machine import Machine


def why(machine: Machine, entry: dict) -> dict:
    projects = {str(machine.project): {"hasTrustDialogAccepted": True}}
    config = {"mcpServers": {"notes": entry}, "projects": projects}
    machine.write(machine.home / ".claude.json", config)
    return machine.report("why", "notes", "--launch")["configured_in"][0]


def cause(entry: dict) -> str | None:
    return entry["cause"] and entry["cause"]["id"]


class Site(BaseHTTPRequestHandler):
    """A registry without packages, and at /mcp a server that wants an OAuth login."""

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        origin = f"http://{self.headers['host']}"
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        if self.path == "/mcp":
            self.reply(401, {})
        elif self.path == "/register":
            self.reply(201, {**json.loads(sent), "client_id": "made-up"})
        elif "oauth-authorization-server" in self.path:
            endpoints = {
                "authorization_endpoint": f"{origin}/authorize",
                "token_endpoint": f"{origin}/token",
                "registration_endpoint": f"{origin}/register",
            }
            ways = {
                "response_types_supported": ["code"],
                "code_challenge_methods_supported": ["S256"],
            }
            self.reply(200, {"issuer": origin, **endpoints, **ways})
        else:
            self.reply(404, {})

    do_POST = do_GET

    def reply(self, status: int, body: dict) -> None:
        text = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)


@pytest.fixture
def site() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("folder", "code", "expected", "line"),
    [
        ("notes", "require('left-out')", "known-message", "Cannot find module 'left-out'"),
        (".npm/_npx/1/node_modules/notes", "require('./db')", "npx-cache", "Cannot find module"),
        ("notes", "require('node:of-the-future')", "old-runtime", "node:of-the-future"),
        ("notes", "throw new RangeError('odd')", None, "RangeError: odd"),
    ],
)
def test_node(machine: Machine, folder: str, code: str, expected: str | None, line: str) -> None:
    (machine.home / folder).mkdir(parents=True)
    script = machine.write(machine.home / folder / "main.js", code)

    entry = why(machine, {"command": "node", "args": [str(script)]})

    assert cause(entry) == expected
    assert line in entry["evidence"]


def test_npx_with_a_company_registry(machine: Machine, site: str) -> None:
    machine.write(machine.home / ".npmrc", f"registry={site}/\nupdate-notifier=false\n")

    entry = why(machine, {"command": "npx", "args": ["-y", "notes-mcp@1.0.0"]})

    assert cause(entry) == "private-registry"
    assert ".npmrc" in entry["cause"]["message"]


def test_python_outside_its_virtual_environment(machine: Machine) -> None:
    (machine.home / ".venv").symlink_to(packages.pypi("mcp==2.4.1"))
    code = "from mcp.server import MCPServer\ns = MCPServer('n')\n@s.tool()\ndef a(): ...\ns.run()"
    script = str(machine.write(machine.home / "notes.py", code))

    entry = why(machine, {"command": "python3", "args": [script]})

    assert cause(entry) == "virtual-environment"
    assert why(machine, {"command": entry["fix"].split("`")[1], "args": [script]})["tools"] == 1


def test_python_without_a_variable(machine: Machine) -> None:
    script = machine.write(machine.home / "notes.py", "import os\nos.environ['NOTES_KEY']")

    entry = why(machine, {"command": "python3", "args": [str(script)]})

    assert (cause(entry), entry["evidence"]) == ("asked-variable", "KeyError: 'NOTES_KEY'")


def test_uvx_with_an_old_python(machine: Machine) -> None:
    with zipfile.ZipFile(machine.lab / "notes-1-py3-none-any.whl", "w") as wheel:
        metadata = "Metadata-Version: 2.1\nName: notes\nVersion: 1\nRequires-Python: >=3.99\n"
        wheel.writestr("notes-1.dist-info/METADATA", metadata)
    uvx = packages.pypi("uv==0.14.0") / "bin/uvx"
    args = ["--offline", "--no-python-downloads", f"--find-links={machine.lab}", "notes==1"]

    entry = why(machine, {"command": str(uvx), "args": args})

    assert cause(entry) == "uvx-python"
    assert '"--python", "3.99"' in entry["fix"]


def test_mcp_remote_waiting_for_a_login(machine: Machine, site: str) -> None:
    bridge = packages.npm("mcp-remote@0.18.3") / "node_modules/.bin/mcp-remote"
    machine.env |= {"MCP_TIMEOUT": "12000", "BROWSER": "true"}

    entry = why(machine, {"command": str(bridge), "args": [f"{site}/mcp"]})

    assert cause(entry) == "waits-for-login"

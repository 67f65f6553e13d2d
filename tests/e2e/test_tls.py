"""A server over real TLS is listed if its certificate holds, and otherwise gets the reason."""

import json
import select
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest

from machine import Machine

ON_JAVASCRIPT = {"claude-code", "gemini-cli", "opencode"}
RESULTS = {
    "initialize": {
        "protocolVersion": "2025-11-25",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "secure", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "look", "inputSchema": {"type": "object"}}]},
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        result = RESULTS.get(request["method"], {})
        body = json.dumps({"jsonrpc": "2.0", "id": request.get("id"), "result": result}).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class Tunnel(BaseHTTPRequestHandler):
    """A proxy that leads every tunnel to its port on this machine, whatever the host."""

    def do_CONNECT(self) -> None:
        with socket.create_connection(("127.0.0.1", int(self.path.split(":")[1]))) as server:
            self.send_response(200)
            self.end_headers()
            other = {server: self.connection, self.connection: server}
            while chunk := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(chunk)


def certify(machine: Machine, name: str, *, is_ca: bool = False, issuer: str = "") -> None:
    """Writes NAME.crt and NAME.key, for 127.0.0.1 and notes.invalid."""
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    files = ["-keyout", machine.lab / f"{name}.key", "-out", machine.lab / f"{name}.crt"]
    if issuer:
        files += ["-CA", machine.lab / f"{issuer}.crt", "-CAkey", machine.lab / f"{issuer}.key"]
    uses = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:notes.invalid"]
    uses += ["-addext", f"basicConstraints=CA:{str(is_ca).upper()}"]
    done = machine.run_program(
        ["openssl", "req", "-x509", "-subj", f"/CN={name}", *key, *files, *uses]
    )
    assert done.returncode == 0, done.stderr


@contextmanager
def serving(
    handler: type[BaseHTTPRequestHandler], certificate: Path | None = None
) -> Iterator[int]:
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@pytest.fixture
def port(machine: Machine) -> Iterator[int]:
    certify(machine, "server")
    certify(machine, "stranger")
    with serving(Handler, machine.lab / "server.crt") as port:
        yield port


def audit(machine: Machine, url: str, trusted: str) -> dict[str, Any]:
    machine.env["SSL_CERT_FILE"] = str(machine.lab / f"{trusted}.crt")
    servers = {"secure": {"type": "http", "url": url}}
    machine.write(machine.home / ".claude.json", {"mcpServers": servers})
    report = machine.report("installed", "--launch", "--remote", "--include-unapproved")
    return report["servers"][0]["configured_in"][0]


def connecting(machine: Machine, url: str) -> set[str]:
    """The harnesses that list the server."""
    servers = {"mcpServers": {"secure": {"type": "http", "url": url}}}
    opencode = {"mcp": {"secure": {"type": "remote", "url": url}}}
    machine.write(machine.home / ".claude.json", servers)
    machine.write(machine.home / ".gemini/settings.json", servers)
    machine.write(machine.home / ".codex/config.toml", f'[mcp_servers.secure]\nurl = "{url}"\n')
    machine.write(machine.home / ".config/opencode/opencode.json", opencode)
    report = machine.report("installed", "--launch", "--remote", "--include-unapproved")
    return {harness for harness, row in report["harnesses"].items() if row["tools"]}


def test_a_trusted_server_is_listed(machine: Machine, port: int) -> None:
    entry = audit(machine, f"https://127.0.0.1:{port}", trusted="server")

    assert (entry["status"], entry["tools"]) == ("listed", 1)


def test_an_unknown_issuer_is_named(machine: Machine, port: int) -> None:
    entry = audit(machine, f"https://127.0.0.1:{port}", trusted="stranger")

    assert "its TLS certificate is not trusted" in entry["reason"]


def test_a_certificate_for_another_host_is_named(machine: Machine, port: int) -> None:
    entry = audit(machine, f"https://localhost:{port}", trusted="server")

    assert "its TLS certificate is for another host" in entry["reason"]


def test_each_harness_finds_a_private_authority_by_its_own_variable(machine: Machine) -> None:
    certify(machine, "company", is_ca=True)
    certify(machine, "server", issuer="company")
    with serving(Handler, machine.lab / "server.crt") as port:
        url = f"https://127.0.0.1:{port}"
        assert connecting(machine, url) == set()
        machine.env["NODE_EXTRA_CA_CERTS"] = str(machine.lab / "company.crt")
        assert connecting(machine, url) == ON_JAVASCRIPT
        machine.env["CODEX_CA_CERTIFICATE"] = machine.env.pop("NODE_EXTRA_CA_CERTS")
        assert connecting(machine, url) == {"codex"}


def test_only_codex_refuses_an_authority_s_certificate_from_a_server(machine: Machine) -> None:
    certify(machine, "server", is_ca=True)
    certify(machine, "stranger", is_ca=True)
    for name in ("NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE"):
        machine.env[name] = str(machine.lab / "server.crt")
    with serving(Handler, machine.lab / "server.crt") as port:
        assert connecting(machine, f"https://127.0.0.1:{port}") == ON_JAVASCRIPT
        assert connecting(machine, f"https://localhost:{port}") == set()
    with serving(Handler, machine.lab / "stranger.crt") as port:
        assert connecting(machine, f"https://127.0.0.1:{port}") == set()


def test_a_proxy_and_an_authority_come_from_claude_code_s_settings(machine: Machine) -> None:
    certify(machine, "company", is_ca=True)
    certify(machine, "server", issuer="company")
    with serving(Handler, machine.lab / "server.crt") as port, serving(Tunnel) as proxy:
        env = {
            "HTTPS_PROXY": f"http://127.0.0.1:{proxy}",
            "NODE_EXTRA_CA_CERTS": str(machine.lab / "company.crt"),
        }
        machine.write(machine.home / ".claude/settings.json", {"env": env})

        entry = audit(machine, f"https://notes.invalid:{port}", trusted="absent")

    assert (entry["status"], entry["tools"]) == ("listed", 1)

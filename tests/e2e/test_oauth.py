"""The auth checks on a server built with the official Python SDK: whole, and short of one piece."""

import json
import secrets
from typing import Any

import pytest

import packages
from machine import Machine, free_port
from test_tls import certify

# The SDK has no switch for most pieces, so a filter in front of it drops the one named in the file
# `without`. That also lets one server, which is slow to start, play every part.
SERVER = """
import json, os
from pathlib import Path

import uvicorn
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions
from mcp.server.mcpserver import MCPServer
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.responses import JSONResponse, Response

port = int(os.environ["PORT"])
origin = f"https://127.0.0.1:{port}"


class Provider:
    async def load_access_token(self, token):
        if token == os.environ["TOKEN"]:
            return AccessToken(token=token, client_id="test", scopes=[])


async def take_away(request, call_next):
    piece, path = Path("without").read_text(), request.url.path
    with open("requests", "a") as log:
        print(request.method, path, file=log)
    if path.startswith(f"/.well-known/{piece}"):
        return Response(status_code=404)
    response = await call_next(request)
    if path == "/.well-known/oauth-authorization-server":
        metadata = json.loads(b"".join([chunk async for chunk in response.body_iterator]))
        metadata.pop(piece, None)
        return JSONResponse(metadata)
    del response.headers[piece]
    return response


auth = AuthSettings(
    issuer_url=origin,
    resource_server_url=f"{origin}/mcp",
    validate_token_resource=False,
    client_registration_options=ClientRegistrationOptions(enabled=True),
)
server = MCPServer("notes", auth=auth, auth_server_provider=Provider(), log_level="ERROR")


@server.tool()
def count_notes() -> int:
    return 3


app = server.streamable_http_app()
app.add_middleware(BaseHTTPMiddleware, dispatch=take_away)
uvicorn.run(app, port=port, ssl_certfile="server.crt", ssl_keyfile="server.key", log_level="error")
"""

PIECES = {
    "challenge": "www-authenticate",
    "resource-metadata": "oauth-protected-resource",
    "authorization-server": "oauth-authorization-server",
    "pkce": "code_challenge_methods_supported",
    "client-registration": "registration_endpoint",
}


@pytest.fixture
def url(machine: Machine) -> str:
    python = packages.pypi("mcp==2.4.1") / "bin/python"
    port = free_port()
    certify(machine, "server")
    machine.env |= {"SSL_CERT_FILE": str(machine.lab / "server.crt"), "TOKEN": secrets.token_hex()}
    machine.write(machine.lab / "without", "nothing")
    machine.serve([python, machine.write(machine.lab / "server.py", SERVER)], port, PORT=str(port))
    return f"https://127.0.0.1:{port}/mcp"


def checks(card: dict[str, Any], outcome: str) -> list[str]:
    return [it["id"] for it in card["readiness"]["auth"]["checks"] if it["outcome"] == outcome]


def test_a_whole_server_passes_and_is_never_logged_in_to(machine: Machine, url: str) -> None:
    stranger = machine.report("test", "--url", url)
    member = machine.report("test", "--url", url, "--header", "Authorization: Bearer ${TOKEN}")
    servers = {"notes": {"type": "http", "url": url}}
    machine.write(machine.home / ".claude.json", {"mcpServers": servers})
    audit = machine.report("installed", "--launch", "--remote", "--include-unapproved")

    every_check = ["tls", *PIECES, "token-endpoint-methods"]
    assert checks(stranger, "passed") == checks(member, "passed") == every_check
    assert stranger["readiness"]["auth"]["score"] == 100
    assert [tool["name"] for tool in member["tools"]] == ["count_notes"]
    fix = audit["servers"][0]["configured_in"][0]["fix"]
    assert fix.startswith(f"Log in with {url.removesuffix('/mcp')} ")
    requests = (machine.lab / "requests").read_text().splitlines()
    assert {request for request in requests if not request.endswith(" /mcp")} == {
        "GET /.well-known/oauth-protected-resource/mcp",
        "GET /.well-known/oauth-authorization-server",
    }


def test_each_check_fails_without_its_piece(machine: Machine, url: str) -> None:
    for check, piece in PIECES.items():
        machine.write(machine.lab / "without", piece)
        assert checks(machine.report("test", "--url", url), "failed") == [check]

    certify(machine, "stranger")
    machine.env["SSL_CERT_FILE"] = str(machine.lab / "stranger.crt")
    untrusted = machine.run("test", "--url", url, "--json")
    assert checks(json.loads(untrusted.stdout), "failed") == ["tls"]

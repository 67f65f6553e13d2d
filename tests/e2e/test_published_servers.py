"""toolscore lists published servers, and gets from them what the real harnesses get."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import pytest

import packages
from machine import Machine, free_port

# A cold start on a busy machine can outlast the default.
LAUNCH = ("installed", "--project", ".", "--launch", "--timeout", "120")


@pytest.fixture(scope="module")
def npm_bin() -> Path:
    return packages.common_servers()


def configure_claude_code(machine: Machine, servers: dict[str, Any]) -> None:
    # Claude Code loads nothing, not even the user's own servers, until the folder is trusted.
    projects = {str(machine.project): {"hasTrustDialogAccepted": True}}
    machine.write(machine.home / ".claude.json", {"mcpServers": servers, "projects": projects})


def load_in_claude_code(machine: Machine, servers: dict[str, Any], *flags: str) -> dict[str, Any]:
    configure_claude_code(machine, servers)
    report = machine.report(*LAUNCH, *flags)
    statuses = {server["name"]: server["status"] for server in report["servers"]}
    assert statuses == dict.fromkeys(servers, "listed"), report["servers"]
    return report["harnesses"]["claude-code"]


def test_three_npm_servers_give_41_tools(machine: Machine, npm_bin: Path) -> None:
    servers = {
        "playwright": {"command": f"{npm_bin}/playwright-mcp"},
        "files": {"command": f"{npm_bin}/mcp-server-filesystem", "args": [str(machine.project)]},
        "context7": {"command": f"{npm_bin}/context7-mcp"},
    }

    row = load_in_claude_code(machine, servers)

    assert (row["servers"], row["tools"]) == (3, 41)
    by_server = Counter(tool["server"] for tool in row["load"])
    assert by_server == {"playwright": 25, "files": 14, "context7": 2}


def test_a_pypi_server_is_listed(machine: Machine) -> None:
    program = packages.pypi("mcp-server-time==2026.10.19") / "bin/mcp-server-time"
    server = {"command": str(program), "args": ["--local-timezone", "UTC"]}

    row = load_in_claude_code(machine, {"time": server})

    names = {tool["exposed_as"] for tool in row["load"]}
    assert names == {"mcp__time__convert_time", "mcp__time__get_current_time"}


def test_a_server_is_listed_over_streamable_http(machine: Machine, npm_bin: Path) -> None:
    port = free_port()
    node = ["node", "--require", Path(__file__).with_name("loopback_only.cjs")]
    command = [*node, npm_bin / "mcp-server-everything", "streamableHttp"]
    machine.serve(command, port, PORT=str(port))
    server = {"type": "http", "url": f"http://127.0.0.1:{port}/mcp"}

    row = load_in_claude_code(machine, {"everything": server}, "--remote")

    assert row["tools"] == 16
    assert "mcp__everything__echo" in {tool["exposed_as"] for tool in row["load"]}


def test_each_harness_gets_the_tools_that_its_capabilities_earn(
    machine: Machine, npm_bin: Path
) -> None:
    program, home = f"{npm_bin}/mcp-server-everything", machine.home
    servers = {"everything": {"command": program}}
    configure_claude_code(machine, servers)
    machine.write(
        home / ".codex/config.toml", f"mcp_servers.everything.command = {json.dumps(program)}\n"
    )
    machine.write(home / ".gemini/settings.json", {"mcpServers": servers})
    machine.write(home / ".gemini/trustedFolders.json", {str(machine.project): "TRUST_FOLDER"})
    machine.write(
        home / ".config/opencode/opencode.json",
        {"mcp": {"everything": {"type": "local", "command": [program]}}},
    )
    expected = {"claude-code": 16, "codex": 15, "gemini-cli": 14, "opencode": 14}

    rows = machine.report(*LAUNCH)["harnesses"]

    assert {harness: rows[harness]["tools"] for harness in expected} == expected

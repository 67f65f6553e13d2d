"""`toolscore test` gives published servers the cards that their authors would expect."""

from pathlib import Path
from typing import Any

import pytest

import packages
from machine import Machine, free_port

# A cold start on a busy machine can outlast the default.
TEST = ("test", "--timeout", "120")


@pytest.fixture(scope="module")
def everything() -> Path:
    prefix = packages.npm("@modelcontextprotocol/server-everything@2026.8.31")
    return prefix / "node_modules/.bin/mcp-server-everything"


def checks(card: dict[str, Any], outcome: str) -> set[str]:
    found = card["readiness"]["protocol"]["checks"]
    return {check["id"] for check in found if check["outcome"] == outcome}


def assert_every_case_passed(card: dict[str, Any]) -> None:
    assert [result for result in card["results"] if result["outcome"] != "passed"] == []
    assert card["grade"] == "A"


def test_the_time_server_works_with_the_examples_in_its_descriptions(machine: Machine) -> None:
    program = packages.pypi("mcp-server-time==2026.10.19") / "bin/mcp-server-time"

    # To convert may be to change something, so that tool is not called unasked.
    server = f"{program} --local-timezone UTC"
    card = machine.report(*TEST, "--server", server, "--call", "convert_time")

    assert_every_case_passed(card)
    assert [tool["called"] for tool in card["tools"]] == [True, True]
    assert card["results"][0]["arguments"] == {"timezone": "America/New_York"}
    assert card["readiness"]["protocol"]["score"] == 100


def test_only_the_readers_of_the_everything_server_are_called(
    machine: Machine, everything: Path
) -> None:
    machine.env["NOTES_API_KEY"] = key = "made-up-" + "k3y" * 6

    card = machine.report(*TEST, "--server", everything)

    assert_every_case_passed(card)
    called = {tool["name"] for tool in card["tools"] if tool["called"]}
    assert {"get-sum", "get-structured-content", "get-env"} <= called
    assert all(name == "echo" or name.startswith("get-") for name in called)
    assert card["readiness"]["protocol"]["score"] == 100
    assert key not in str(card)


def test_sessions_and_origin_are_checked_over_http(machine: Machine, everything: Path) -> None:
    port = free_port()
    node = ["node", "--require", Path(__file__).with_name("loopback_only.cjs")]
    machine.serve([*node, everything, "streamableHttp"], port, PORT=str(port))

    card = machine.report(*TEST, "--url", f"http://127.0.0.1:{port}/mcp")

    assert_every_case_passed(card)
    assert "session-required" in checks(card, "passed")
    assert checks(card, "failed") == {"origin", "session-ended"}


ROUTED_SERVER = """
import sys
from typing import Annotated

from mcp.server import MCPServer
from mcp.types import ToolAnnotations
from pydantic import Field

server = MCPServer("routed")
READ_ONLY = ToolAnnotations(readOnlyHint=True)
Region = Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]


@server.tool(description="Returns the status of a region.", annotations=READ_ONLY)
def get_status(region: Region) -> str:
    return "up"


server.run("streamable-http", port=int(sys.argv[1]))
"""


def test_a_parameter_is_repeated_in_the_header_that_its_tool_names(machine: Machine) -> None:
    port = free_port()
    script = machine.write(machine.lab / "routed.py", ROUTED_SERVER)
    machine.serve([packages.pypi("mcp==2.4.1") / "bin/python", script, str(port)], port)

    card = machine.report(*TEST, "--url", f"http://127.0.0.1:{port}/mcp")

    assert_every_case_passed(card)
    assert card["server"]["protocol_version"] == "2026-07-28"

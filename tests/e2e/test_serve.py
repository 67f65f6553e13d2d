"""The official Python client calls each tool of `toolscore serve`."""

import json

import packages
from machine import Machine

CLIENT = """
import asyncio, json, os, sys
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

async def main():
    calls, command = json.loads(sys.argv[1]), sys.argv[2:]
    server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        tools = (await session.list_tools()).tools
        results = {it.name: await session.call_tool(it.name, calls[it.name]) for it in tools}
    print(json.dumps({name: it.model_dump(by_alias=True) for name, it in results.items()}))

asyncio.run(main())
"""

CALLS = {
    "installed": ({"launch": True}, "Cursor spends about"),
    "why": ({"name": "notes"}, "loads in Cursor"),
    "check": ({}, "url-without-type"),
    "lint": ({"tools": [{"name": "a", "inputSchema": {"type": "object"}}]}, "missing-description"),
    "name": ({"name": "gihtub"}, "GitHub"),
}


def test_the_official_client_calls_each_tool(machine: Machine) -> None:
    python = packages.pypi("mcp==2.4.1") / "bin/python"
    notes = {"command": str(machine.mock_server), "args": ["notes"]}
    machine.write(machine.home / ".cursor/mcp.json", {"mcpServers": {"notes": notes}})
    machine.write(
        machine.project / ".mcp.json", {"mcpServers": {"a": {"url": "https://a.example"}}}
    )
    arguments = json.dumps({name: call[0] for name, call in CALLS.items()})

    done = machine.run_program(
        [python, "-c", CLIENT, arguments, *machine.command("serve", "--launch")]
    )

    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)
    assert list(results) == list(CALLS)
    for name, (_, expected) in CALLS.items():
        assert not results[name]["isError"]
        assert expected in results[name]["content"][0]["text"]

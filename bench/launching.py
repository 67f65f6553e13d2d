"""What a launched audit adds to the servers' own time, and how it grows with their tools."""

import json
import random
import string
from pathlib import Path

from machines import Machine, Row

AUDIT = "/lab/toolscore installed --launch"
SERVERS_WITH_MANY_TOOLS = 30


def measure(binary: Path, work: Path) -> list[Row]:
    return [slow_servers(work, binary), copies(work, binary), *many_tools(work, binary)]


def served(tags: list[str]) -> dict[str, object]:
    return {tag: {"command": "/lab/mock-server", "args": [tag]} for tag in tags}


def slow_servers(work: Path, binary: Path) -> Row:
    machine, tags = Machine(work, binary), [f"slow-{n}" for n in range(12)]
    for tag, tools in zip(tags, made_up_tools(12 * 20, len(tags)), strict=True):
        script = {"start": [{"sleep-ms": 1000}]}
        machine.write(f"/lab/catalogues/{tag}.json", {"tools": tools, "on": script})
    machine.give_gemini(served(tags))
    expect_tools(machine, 12 * 20)
    starts = "".join(f"/lab/mock-server {tag} </dev/null &\n" for tag in tags)
    machine.write("/lab/start-all", starts + "wait\n")
    bare, audit = machine.seconds("sh /lab/start-all", runs=5), machine.seconds(AUDIT, runs=5)
    figure = f"{audit / bare:.2f} times ({audit:.2f} s against {bare:.2f} s)"
    name = "Twelve one-second servers, against starting them alone"
    return (name, figure, "at most 1.15 times", audit <= 1.15 * bare)


def copies(work: Path, binary: Path) -> Row:
    one, four = Machine(work, binary), Machine(work, binary)
    tags = [f"slow-{n}" for n in range(3)]
    for machine in (one, four):
        for tag, tools in zip(tags, made_up_tools(3 * 20, len(tags)), strict=True):
            script = {"start": [{"sleep-ms": 1000}]}
            machine.write(f"/lab/catalogues/{tag}.json", {"tools": tools, "on": script})
    one.give_gemini(served(tags))
    give_four_harnesses(four, tags)
    expect_tools(four, 3 * 20)
    starts = len((four.root / "lab/contacts.jsonl").read_text().splitlines())
    if starts != 12:
        raise RuntimeError(f"the servers were started {starts} times, not once in each harness")
    few, many = one.seconds(AUDIT, runs=5), four.seconds(AUDIT, runs=5)
    name = "Three one-second servers in four harnesses, against one"
    figure = f"{many / few:.2f} times ({many:.2f} s against {few:.2f} s)"
    return (name, figure, "at most 2.2 times", many <= 2.2 * few)


def give_four_harnesses(machine: Machine, tags: list[str]) -> None:
    machine.give_gemini(served(tags))
    trusted = {"/srv/project": {"hasTrustDialogAccepted": True}}
    machine.write("/home/dev/.claude.json", {"mcpServers": served(tags), "projects": trusted})
    tables = (f"[mcp_servers.{t}]\ncommand = '/lab/mock-server'\nargs = ['{t}']\n" for t in tags)
    machine.write("/home/dev/.codex/config.toml", "".join(tables))
    local = {tag: {"type": "local", "command": ["/lab/mock-server", tag]} for tag in tags}
    machine.write("/home/dev/.config/opencode/opencode.json", {"mcp": local})


def many_tools(work: Path, binary: Path) -> list[Row]:
    machine, seconds = Machine(work, binary), []
    tags = [f"large-{n}" for n in range(SERVERS_WITH_MANY_TOOLS)]
    machine.give_gemini(served(tags))
    for count in (3000, 30000):
        for tag, tools in zip(tags, made_up_tools(count, len(tags)), strict=True):
            machine.write(f"/lab/catalogues/{tag}.json", json.dumps({"tools": tools}))
        expect_tools(machine, count)
        seconds.append(machine.seconds(f"{AUDIT} --json", runs=3))
    ratio, mb = seconds[1] / seconds[0], machine.megabytes(f"{AUDIT} --json")
    figure, met = f"{seconds[1]:.2f} s, {mb:.0f} MB", seconds[1] < 5 and mb < 500
    return [
        ("30,000 tools, as JSON", figure, "under 5 s and 500 MB", met),
        ("30,000 tools against 3,000", f"{ratio:.1f} times", "at most 12 times", ratio <= 12),
    ]


def expect_tools(machine: Machine, count: int) -> None:
    report = json.loads(machine.run(*AUDIT.split(), "--json"))
    if report["harnesses"]["gemini-cli"]["tools"] != count:
        raise RuntimeError(f"the audit did not list {count} tools")


def made_up_tools(count: int, servers: int) -> list[list[object]]:
    """Descriptions of 30 words from a vocabulary of 1,400, and two parameters each."""
    dice = random.Random(1)
    words = ["".join(dice.choices(string.ascii_lowercase, k=7)) for _ in range(1400)]

    def text(length: int) -> str:
        return " ".join(dice.sample(words, length)).capitalize() + "."

    def tool(number: int) -> object:
        fields = {
            name: {"type": "string", "description": text(5)} for name in dice.sample(words, 2)
        }
        schema = {"type": "object", "properties": fields}
        name = f"get_{dice.choice(words)}_{number}"
        return {"name": name, "description": text(30), "inputSchema": schema}

    return [[tool(n) for n in range(first, count, servers)] for first in range(servers)]

"""How fast `usage` reads conversation records, against codeburn and as they grow."""

import json
import random
import subprocess
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from machines import Machine, Row

CODEBURN = "codeburn@0.9.15"
NODE = "node@22"
USAGE = "/lab/toolscore usage --json"
TURNS = 400
MCP_EVERY = 10

Json = dict[str, object]


def measure(binary: Path, work: Path) -> list[Row]:
    small, large = with_records(work, binary, 10**8), with_records(work, binary, 10**9)
    few, many = small.seconds(USAGE, runs=9), large.seconds(USAGE, runs=5)
    mb, theirs, ratio = large.megabytes(USAGE), codeburn_seconds(large), many / few
    speed = f"{theirs / many:.1f} times as fast (it takes {theirs:.0f} s)"
    return [
        ("`usage`, 1 GB of records", f"{many:.2f} s, {mb:.0f} MB", "under 100 MB", mb < 100),
        ("The same, against codeburn 0.9.15", speed, "15 times", theirs >= 15 * many),
        ("1 GB of records against 100 MB", f"{ratio:.1f} times", "at most 12 times", ratio <= 12),
    ]


def codeburn_seconds(machine: Machine) -> float:
    """One run without its cache, as toolscore keeps none of the records."""
    prefix = f"--prefix={machine.root / 'peers'}"
    subprocess.run(["npm", "install", "--silent", prefix, CODEBURN, NODE], check=True)
    node, program = "/peers/node_modules/node/bin/node", "/peers/node_modules/codeburn/dist/cli.js"
    timed = ["/usr/bin/time", "--format=%e", "--output=/tmp/seconds"]
    report = machine.run(*timed, node, program, "report", "--period=week", "--format=json")
    if not json.loads(report)["mcpServers"]:
        raise RuntimeError("codeburn found no MCP call")
    return float((machine.root / "tmp/seconds").read_text())


def with_records(work: Path, binary: Path, size: int) -> Machine:
    """Conversations of Claude Code and Codex in turn, until they have `size` bytes."""
    machine, dice, now = Machine(work, binary), random.Random(1), datetime.now(UTC)
    source = Path(__file__).read_text() * 10
    results = [source[: min(int(dice.expovariate(1 / 3000)), 40000)] for _ in range(TURNS)]
    at, written, sessions = now.strftime("%Y-%m-%dT%H:%M:%S.000Z"), 0, 0
    while written < size:
        session = f"00000000-0000-4000-8000-{sessions:012}"
        if sessions % 2:
            path, lines = f".codex/sessions/{now:%Y/%m/%d}/rollout-{session}", codex
        else:
            path, lines = f".claude/projects/-srv-project/{session}", claude_code
        records = ({"timestamp": at, **line} for line in lines(session, results))
        text = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
        machine.write(f"/home/dev/{path}.jsonl", text)
        written, sessions = written + len(text), sessions + 1
    calls = sum(row["calls"] for row in json.loads(machine.run(*USAGE.split()))["calls"])
    if calls != sessions * TURNS // MCP_EVERY:
        raise RuntimeError(f"usage counted {calls} calls in {sessions} conversations")
    return machine


def claude_code(session: str, results: list[str]) -> Iterator[Json]:
    common = {"sessionId": session, "cwd": "/srv/project", "isSidechain": False}
    yield {"type": "user", "message": {"role": "user", "content": "Mend the build"}, **common}
    for turn, result in enumerate(results):
        call, name = f"toolu_{session}_{turn}", "Read" if turn % MCP_EVERY else "mcp__notes__get"
        use = {"type": "tool_use", "id": call, "name": name, "input": {"file_path": "/srv/a.py"}}
        usage = {"input_tokens": 1000 + turn, "output_tokens": 40}
        reply = {"id": f"msg_{call}", "role": "assistant", "model": "claude-sonnet-4-5"}
        yield {
            "type": "assistant",
            "message": {**reply, "content": [use], "usage": usage},
            **common,
        }
        block = {"type": "tool_result", "tool_use_id": call, "content": result}
        answer = {"role": "user", "content": [block]}
        yield {"type": "user", "message": answer, "toolUseResult": result, **common}


def codex(session: str, results: list[str]) -> Iterator[Json]:
    def line(kind: str, **payload: object) -> Json:
        return {"type": kind, "payload": payload}

    yield line("session_meta", id=session, cwd="/srv/project", originator="codex_cli_rs")
    yield line("turn_context", cwd="/srv/project", model="gpt-5")
    for turn, result in enumerate(results):
        call, name = f"call_{session}_{turn}", "shell" if turn % MCP_EVERY else "mcp__notes__get"
        yield line("response_item", type="function_call", name=name, arguments="{}", call_id=call)
        yield line("response_item", type="function_call_output", call_id=call, output=result)
        last = {"input_tokens": 1000, "output_tokens": 40, "total_tokens": 1040}
        total = {key: count * (turn + 1) for key, count in last.items()}
        info = {"last_token_usage": last, "total_token_usage": total}
        yield line("event_msg", type="token_count", info=info)

"""Runs in the sandbox: plays the scenario with the named harness, and writes /lab/truth.json."""

import json
import os
import subprocess
import sys
from collections import Counter

import drivers
import inside
import lab
from usage import callers, scenario
from usage.model import script
from usage.scenario import MARKER, Start, Tool, Turn
from world import Json

PLACES = inside.Places(f"http://{inside.REMOTE_ADDRESS}")
LIMIT_SECONDS = 60

Tally = Counter[tuple[Tool, str]]
"""Calls by tool and project."""


def world_of(caller: callers.Caller) -> Json:
    return {
        "git": scenario.PROJECTS,
        "files": {f"@HOME@/{path}": content for path, content in caller.CONFIGS.items()},
        "catalogues": {server: scenario.catalogue(server) for server in scenario.SERVERS},
    }


def served_calls() -> list[Tool]:
    """Every call that the servers have logged so far."""
    log = lab.FOLDER / "messages.jsonl"
    entries = map(json.loads, log.read_text().splitlines() if log.exists() else [])
    return [
        Tool(entry["tag"], entry["message"]["params"]["name"])
        for entry in entries
        if entry["message"].get("method") == "tools/call"
    ]


def run_turn(caller: callers.Caller, start: Start) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        caller.command(start, f"{MARKER}prompt"),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=LIMIT_SECONDS,
        check=False,
    )


def play(caller: callers.Caller, turn: Turn) -> list[Tool]:
    """The calls that reached a server. Fails unless those are all but the denied one."""
    inside.enter({"cwd": turn.project}, PLACES)
    if turn.start == "new":
        # A caller may name moves that load deferred tools.
        script.moves.extend(getattr(caller, "LOOKUPS", []))
    for tool in turn.calls:
        script.moves.extend(caller.moves(tool, {"text": f"{MARKER}argument"}))
    before = len(served_calls())
    done = run_turn(caller, turn.start)
    served = served_calls()[before:]
    if script.moves or served != [tool for tool in turn.calls if tool != scenario.DENIED]:
        sys.exit(
            f"{turn.start} in {turn.project}: servers got {[tool.name for tool in served]}, "
            f"{len(script.moves)} moves left, exit {done.returncode}: {done.stderr[-300:]}"
        )
    return served


def outcome(asked: Tally, served: Tally) -> Json:
    def place(tool: Tool, project: str) -> Json:
        return {"server": tool.server, "tool": tool.name, "project": project}

    return {
        "calls": [
            {**place(tool, project), "calls": n, "errors": n if tool == scenario.FAILING else 0}
            for (tool, project), n in sorted(served.items())
        ],
        "denied": [place(*key) for key in sorted((asked - served).elements())],
        "never_called": sorted(set(scenario.SERVERS) - {tool.server for tool, _ in served}),
    }


def main(name: str) -> None:
    caller = callers.load(name)
    inside.enter({"cwd": "/"}, PLACES)
    inside.lay_out(world_of(caller), PLACES)
    os.environ.update(caller.set_up())
    turns = [turn for turn in scenario.TURNS if turn.start in caller.STARTS]
    asked = Counter((tool, turn.project) for turn in turns for tool in turn.calls)
    served = Counter((tool, turn.project) for turn in turns for tool in play(caller, turn))
    truth = {
        "harness": caller.HARNESS,
        "version": lab.package_version(drivers.load(name).PACKAGE),
        "sessions": sum(turn.start != "resume" for turn in turns),
        "model_requests": script.requests,
        **outcome(asked, served),
    }
    (lab.FOLDER / "truth.json").write_text(json.dumps(truth, indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])

"""Runs in the sandbox: has toolscore write a world's configs, then observes the harness.

Prints one line for each thing that is wrong.
"""

import json
import re
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import drivers
import inside
import lab
from drivers import claude_code
from drivers.terminal import Terminal
from world import Json

WRITES = 100
WARNING = re.compile(r"warn|invalid|error|fail|unknown|unrecogni|ignor|deprecat", re.IGNORECASE)


def toolscore(*args: str) -> Json:
    command = ["/lab/toolscore", *args, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    report: Json = json.loads(done.stdout)
    return report


def fix_and_trim(world: Json) -> list[str]:
    fixed = toolscore("--fix")["fixes"]["fixed"]
    report = toolscore("trim", "--launch", "--apply", *world["trim"])
    plan = report["harnesses"][world["harness"].removesuffix("-2")]
    predicted = sorted(tool["exposed_as"] for tool in plan["load"])
    (lab.FOLDER / "contacts.jsonl").unlink()
    seen = drivers.load(world["harness"]).observe(world)
    loaded = sorted(seen.get("tools", []) + seen.get("deferred", []))
    off = {server["server"] for server in plan["switched_off"]}
    command = [str(lab.PACKAGES / world["program"]), "mcp", "list"]
    listing = subprocess.run(command, capture_output=True, text=True, check=True)
    said = (listing.stdout + listing.stderr).splitlines()
    print(f"{len(fixed)} fixes, {len(loaded)} tools left", file=sys.stderr)
    checks = {
        "nothing was fixed or trimmed": fixed and report["applied"],
        f"predicted {predicted}, loaded {loaded}": predicted == loaded,
        "it started a server that is off": not off & set(lab.started()),
        f"it asked {seen.get('asked')}": not seen.get("asked"),
    }
    wrong = [message for message, holds in checks.items() if not holds]
    return wrong + [f"it says: {line}" for line in said if WARNING.search(line)]


def write_beside_claude_code() -> list[str]:
    """A session stays open, and `claude mcp add` rewrites the state file without a pause."""
    file, names = Path.home() / ".claude.json", [f"ours-{n}" for n in range(WRITES)]
    added: list[str] = []
    is_over = threading.Event()

    def add_servers(prefix: str) -> None:
        while not is_over.is_set():
            name = f"{prefix}-{len(added)}"
            add = [str(claude_code.PROGRAM), "mcp", "add", "--scope=user", name, "/bin/true"]
            subprocess.run(add, capture_output=True, check=True)
            added.append(name)

    env = claude_code.start_api(claude_code.Api)
    command = [str(claude_code.PROGRAM), "--ax-screen-reader"]
    with closing(Terminal([*command, "--debug-file", str(claude_code.DEBUG_LOG)], env)) as terminal:
        claude_code.first_request(terminal, [])
        state = json.loads(file.read_text())
        state["mcpServers"] = {name: {"command": "/bin/true"} for name in names}
        file.write_text(json.dumps(state, indent=2))
        adders = [threading.Thread(target=add_servers, args=[prefix]) for prefix in "ab"]
        for adder in adders:
            adder.start()
        try:
            for number, name in enumerate(names):
                toolscore("trim", "--harness=claude-code", "--drop", name, "--apply")
                if number % 20 == 0:
                    terminal.press("hello", "\r")
        finally:
            is_over.set()
        for adder in adders:
            adder.join()
    state = json.loads(file.read_text())
    off = state["projects"]["/srv/project"]["disabledMcpServers"]
    print(f"{WRITES} writes beside {len(added)} of Claude Code's", file=sys.stderr)
    lost = [name for name in names if name not in off]
    return [f"{name} was lost" for name in lost + sorted(set(added) - set(state["mcpServers"]))]


def main() -> None:
    world, places = json.load(sys.stdin), inside.Places(f"http://{inside.REMOTE_ADDRESS}")
    inside.lay_out(world, places)
    inside.enter(world, places)
    for line in fix_and_trim(world) if "trim" in world else write_beside_claude_code():
        print(line)


if __name__ == "__main__":
    main()

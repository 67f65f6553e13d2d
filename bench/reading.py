"""How fast configs are read: against two peers, and as they grow."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median

from launching import give_four_harnesses, made_up_tools
from machines import Machine, Row

PEERS = {
    "toolprint 0.3.8": ("toolprint==0.3.8", "toolprint scan --format json --fail-on none", 10),
    "contextlint 0.1.1": ("dorkian-context-lint==0.1.1", "contextlint --format json", 5),
}
TURNS = 21


def measure(binary: Path, work: Path) -> list[Row]:
    machine = five_harnesses(work, binary)
    found = json.loads(machine.run("/lab/toolscore", "installed", "--json"))["harnesses"]
    if [row["servers"] for row in found.values()] != [6] * 5:
        raise RuntimeError("the machine does not load 30 servers in five harnesses")
    rows: list[Row] = []
    seconds = {}
    for command in ("installed", "check"):
        seconds[command] = machine.seconds(f"/lab/toolscore {command}", runs=200)
        ms, mb = seconds[command] * 1000, machine.megabytes(f"/lab/toolscore {command}")
        rows.append((f"`{command}`, 30 servers", f"{ms:.1f} ms, {mb:.1f} MB", "none", None))
    peers = against_peers(machine, max(seconds.values()))
    cached = remembered(work, binary, machine.root / "peers")
    return [*rows, *peers, cached, growth(work, binary), all_projects(work, binary)]


def against_peers(machine: Machine, ours: float) -> list[Row]:
    packages = [package for package, _, _ in PEERS.values()]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip.append("--root-user-action=ignore")
    subprocess.run([*pip, f"--target={machine.root / 'peers'}", *packages], check=True)
    rows: list[Row] = []
    for name, (_, command, factor) in PEERS.items():
        theirs = machine.seconds(f"python3 /peers/bin/{command}", runs=20)
        figure = f"{theirs / ours:.1f} times as fast (it takes {theirs * 1000:.0f} ms)"
        met = theirs >= factor * ours
        rows.append((f"The slower of the two, against {name}", figure, f"{factor} times", met))
    return rows


def remembered(work: Path, binary: Path, peers: Path) -> Row:
    """Ten servers of 20 tools, each in four harnesses, after one launch."""
    machine, tags = Machine(work, binary), [f"server-{n}" for n in range(10)]
    machine.mounts["/peers"] = peers
    for tag, tools in zip(tags, made_up_tools(200, len(tags)), strict=True):
        machine.write(f"/lab/catalogues/{tag}.json", {"tools": tools})
    give_four_harnesses(machine, tags)
    machine.run("/lab/toolscore", "--launch")
    rows = json.loads(machine.run("/lab/toolscore", "--json"))["harnesses"].values()
    if [row["remembered"]["cost"]["tools"] for row in rows if row["servers"]] != [200] * 4:
        raise RuntimeError("a plain audit does not have 200 remembered tools in each harness")
    if "tokenizer" in machine.run("sh", "-c", "TOOLSCORE_LOG=1 /lab/toolscore 2>&1 >/dev/null"):
        raise RuntimeError("a plain audit loads the tokenizer")
    ours = machine.seconds("/lab/toolscore", runs=100)
    theirs = machine.seconds(f"python3 /peers/bin/{PEERS['toolprint 0.3.8'][1]}", runs=20)
    figure = f"{theirs / ours:.1f} times as fast ({ours * 1000:.1f} ms)"
    return ("200 remembered tools, against toolprint", figure, "5 times", theirs >= 5 * ours)


def growth(work: Path, binary: Path) -> Row:
    """The sizes take turns, so that a change in the host's speed falls on both."""
    small, large = Machine(work, binary), Machine(work, binary)
    for machine, count in ((small, 500), (large, 5000)):
        machine.give_gemini({f"server-{n}": npm_server(n) for n in range(count)})
    command = "/lab/toolscore installed"
    turns = [(small.seconds(command, runs=3), large.seconds(command, runs=3)) for _ in range(TURNS)]
    ratio = median(many / few for few, many in turns)
    figure = f"{ratio:.1f} times ({median(many for _, many in turns) * 1000:.0f} ms)"
    return ("`installed`, 5,000 servers against 500", figure, "at most 12 times", ratio <= 12)


def all_projects(work: Path, binary: Path) -> Row:
    small, large = many_projects(work, binary, 200), many_projects(work, binary, 2000)
    command = "/lab/toolscore installed --all-projects"
    if len(json.loads(small.run(*command.split(), "--json"))["reports"]) != 201:
        raise RuntimeError("the survey does not cover the 200 projects and the working folder")
    turns = [(small.seconds(command, runs=1), large.seconds(command, runs=1)) for _ in range(5)]
    ratio = median(many / few for few, many in turns)
    figure = f"{ratio:.1f} times ({median(many for _, many in turns):.1f} s)"
    return ("`--all-projects`, 2,000 against 200", figure, "at most 12 times", ratio <= 12)


def many_projects(work: Path, binary: Path, count: int) -> Machine:
    """Four harnesses list every project, and Claude Code has a server and a history for each."""
    machine = Machine(work, binary)
    folders = [f"/srv/work/project-{number}" for number in range(count)]
    claude = {}
    for number, folder in enumerate(folders):
        machine.write(f"{folder}/.mcp.json", {"mcpServers": {"shared": npm_server(number)}})
        own = {**npm_server(number), "env": {"SERVICE_TOKEN": f"7Qz4Xk9Wm2Rb6Vt{number}"}}
        history = [{"display": "Run the tests again", "pastedContents": {}}] * 20
        claude[folder] = {
            "hasTrustDialogAccepted": True,
            "mcpServers": {"own": own},
            "history": history,
        }
    users = {"mcpServers": {f"server-{number}": npm_server(number) for number in range(3)}}
    machine.write("/home/dev/.claude.json", {**users, "projects": claude})
    trust = "".join(f"[projects.'{folder}']\ntrust_level = 'trusted'\n" for folder in folders)
    machine.write("/home/dev/.codex/config.toml", trust)
    machine.write("/home/dev/.gemini/settings.json", users)
    machine.write("/home/dev/.gemini/trustedFolders.json", dict.fromkeys(folders, "TRUST_FOLDER"))
    machine.write("/home/dev/.copilot/config.json", {"trustedFolders": folders})
    return machine


def npm_server(number: int) -> dict[str, object]:
    package = f"@example/server-{number}@1.{number}.0"
    return {"command": "npx", "args": ["-y", package], "env": {"LOG_LEVEL": "warning"}}


def five_harnesses(work: Path, binary: Path) -> Machine:
    """Each harness has three servers in the user's file and three in the project's."""
    machine, numbers = Machine(work, binary), iter(range(30))

    def three(secret: bool) -> dict[str, object]:
        servers = {f"server-{n}": npm_server(n) for n in [next(numbers) for _ in range(3)]}
        for name, server in servers.items() if secret else ():
            server["env"] = {"SERVICE_TOKEN": name[::-1].title() + "7Qz4Xk9Wm2Rb6Vt"}
        return dict(servers)

    def as_toml(servers: dict[str, object]) -> str:
        return "".join(
            f"[mcp_servers.{name}]\ncommand = 'npx'\nargs = {server['args']}\n"
            for name, server in json.loads(json.dumps(servers)).items()
        )

    def as_opencode(servers: dict[str, object]) -> object:
        local = {
            name: {"type": "local", "command": ["npx", *it["args"]], "environment": it["env"]}
            for name, it in json.loads(json.dumps(servers)).items()
        }
        return {"mcp": local}

    project = {"/srv/project": {"hasTrustDialogAccepted": True, "enableAllProjectMcpServers": True}}
    machine.write("/home/dev/.claude.json", {"mcpServers": three(True), "projects": project})
    machine.write("/srv/project/.mcp.json", {"mcpServers": three(False)})
    trust = "[projects.'/srv/project']\ntrust_level = 'trusted'\n"
    machine.write("/home/dev/.codex/config.toml", trust + as_toml(three(False)))
    machine.write("/srv/project/.codex/config.toml", as_toml(three(False)))
    machine.give_gemini(three(True))
    machine.write("/srv/project/.gemini/settings.json", {"mcpServers": three(False)})
    machine.write("/home/dev/.config/opencode/opencode.json", as_opencode(three(True)))
    machine.write("/srv/project/opencode.json", as_opencode(three(False)))
    cursor_project = three(False)
    machine.write("/home/dev/.cursor/mcp.json", {"mcpServers": three(True) | cursor_project})
    machine.write("/srv/project/.cursor/mcp.json", {"mcpServers": cursor_project})
    return machine

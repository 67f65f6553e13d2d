"""How long `toolscore fleet` takes over 10,000 and 100,000 static reports, and in how much memory.

The reports are real audits of made-up machines, each copied many times with another machine, user,
project, time and versions. `python bench/fleet.py BINARY` runs this part alone.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from machines import Row

SMALL, LARGE = 10_000, 100_000
MAX_SECONDS, MAX_MEGABYTES, MAX_RATIO = 5, 200, 12
MODELS = 100
RUNS = 3
FILES_PER_FOLDER = 1000

# What the models hold where each copy differs.
MACHINE, USER, PROJECT, VERSION = "model-machine", "model-user", "model-project", "7.77.7"
TIME = "model-time"
POLICY = '[servers]\ndeny = ["npm:@acme/server-1?"]\n'


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(binary: Path, work: Path) -> list[Row]:
    """Rows of name, measured, target and met. Needs about 3 GB in `work` while it runs."""
    work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="fleet-", dir=work) as folder:
        root, binary, dice = Path(folder).resolve(), binary.resolve(), random.Random(8)
        models = [audit_a_machine(binary, root / "machine", dice) for _ in range(MODELS)]
        (root / "toolscore.toml").write_text(POLICY)
        size = write_reports(root / "reports", models, range(SMALL), dice)
        small = best_merge(binary, root, SMALL)
        write_reports(root / "reports", models, range(SMALL, LARGE), dice)
        large = best_merge(binary, root, LARGE)

    ratio = large.seconds / small.seconds
    return [
        (
            f"fleet, {SMALL:,} reports ({size / 1e6:.0f} MB): time",
            f"{small.seconds:.2f} s ({small.cpu_seconds:.2f} s of CPU)",
            f"under {MAX_SECONDS} s",
            small.seconds < MAX_SECONDS,
        ),
        (
            f"fleet, {SMALL:,} reports: peak memory",
            f"{small.megabytes:.0f} MB",
            f"under {MAX_MEGABYTES} MB",
            small.megabytes < MAX_MEGABYTES,
        ),
        (
            f"fleet, {LARGE:,} reports: time",
            f"{ratio:.1f} times that ({large.seconds:.1f} s, {large.cpu_seconds:.1f} s of CPU, "
            f"{large.megabytes:.0f} MB)",
            f"at most {MAX_RATIO} times",
            ratio <= MAX_RATIO,
        ),
    ]


def server(number: int, dice: random.Random) -> dict[str, object]:
    version = dice.choice([f"@{VERSION}", f"@{VERSION}", "@latest", ""])
    if number % 5 == 0:
        return {"type": "http", "url": f"https://mcp{number}.example/mcp"}
    if number % 5 == 1:
        return {"command": "uvx", "args": [f"server-{number}{version}"]}
    return {"command": "npx", "args": ["-y", f"@acme/server-{number}{version}", f"/home/{USER}"]}


def some_servers(dice: random.Random) -> dict[str, dict[str, object]]:
    """A few are everywhere, and most are rare."""
    numbers = sorted({int(dice.expovariate(1 / 40)) for _ in range(dice.randint(1, 8))})
    return {f"server-{number}": server(number, dice) for number in numbers}


def audit_a_machine(binary: Path, root: Path, dice: random.Random) -> str:
    home = root / "home" / USER
    project = home / PROJECT
    project.mkdir(parents=True)
    files = [".claude.json", ".cursor/mcp.json", ".gemini/settings.json", f"{PROJECT}/.mcp.json"]
    trusted = {str(project): {"hasTrustDialogAccepted": True}}
    for file in dice.sample(files, dice.randint(1, len(files))):
        (home / file).parent.mkdir(exist_ok=True)
        config = {"projects": trusted} if file == ".claude.json" else {}
        (home / file).write_text(json.dumps({"mcpServers": some_servers(dice), **config}, indent=2))
    flags = ["--json", "--machine-id", MACHINE, "--home", str(home), "--system-root", str(root)]
    text = subprocess.check_output(
        [binary, "installed", *flags], cwd=project, env={"HOME": str(home)}, text=True
    )
    shutil.rmtree(root)
    return text.replace(str(root), "").replace(json.loads(text)["generated_at"], TIME)


def write_reports(folder: Path, models: list[str], numbers: range, dice: random.Random) -> int:
    """One machine each, which is the most that `fleet` can have to keep. Returns the bytes."""
    now, size = datetime.now(UTC), 0
    for number in numbers:
        made = now - timedelta(days=dice.expovariate(1 / 2))
        text = dice.choice(models)
        for placeholder, value in (
            (MACHINE, f"laptop-{number}"),
            (USER, f"user{number}"),
            (PROJECT, f"project-{dice.randrange(500)}"),
            (VERSION, f"{dice.randrange(3)}.{dice.randrange(8)}.0"),
            (TIME, f"{made:%Y-%m-%dT%H:%M:%SZ}"),
        ):
            text = text.replace(placeholder, value)
        path = folder / str(number // FILES_PER_FOLDER) / f"{number}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        size += path.write_bytes(text.encode())
    return size


def best_merge(binary: Path, root: Path, machines: int) -> Usage:
    return min((merge(binary, root, machines) for _ in range(RUNS)), key=lambda run: run.seconds)


def merge(binary: Path, root: Path, machines: int) -> Usage:
    flags = ["--json", "--home", str(root), "--system-root", str(root)]
    with tempfile.TemporaryFile(dir=root) as output:
        started = time.perf_counter()
        with subprocess.Popen(
            [binary, "fleet", "reports", *flags], cwd=root, env={"HOME": str(root)}, stdout=output
        ) as process:
            _, status, used = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - started
        output.seek(0)
        # A child's peak memory starts at this process's, so the whole report is never loaded.
        found = re.search(rb'"summary": (\{[^}]*\})', output.read(4096))
    summary = json.loads(found[1]) if found and status == 0 else None
    if not summary or (summary["machines"], summary["unreadable"]) != (machines, 0):
        raise RuntimeError(f"fleet did not merge {machines} reports: {summary}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Usage(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * unit / 1e6)


if __name__ == "__main__":
    for row in measure(Path(sys.argv[1]), Path(tempfile.gettempdir())):
        print(*row, sep="\t")

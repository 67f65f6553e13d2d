#!/usr/bin/env python3
"""Builds the packaged program and measures it against the targets in docs/measurements.md.

    bench/run.py [--no-build] [reading] [launching] [fleet] [records]

Needs Linux with bubblewrap, hyperfine, GNU time and npm. Exits with 1 if a target is missed.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import fleet
import launching
import reading
import records

REPOSITORY = Path(__file__).resolve().parents[1]
# Files that stay in memory, so that no figure depends on the disk or on what is cached.
IN_MEMORY = "/dev/shm"
# `fleet` is first because it measures memory from this process, which the others make grow.
PARTS = {
    "fleet": fleet.measure,
    "reading": reading.measure,
    "launching": launching.measure,
    "records": records.measure,
}


def main(args: list[str]) -> int:
    names = [name for name in args if name != "--no-build"]
    if not set(names) <= set(PARTS):
        sys.exit(__doc__)
    build = ["cargo", "build", "--quiet", "--locked", "--profile=dist", "--features=mock-server"]
    if names == args:
        subprocess.run(build, cwd=REPOSITORY, check=True)
    print("| What | Measured | Target | Met |\n|---|---|---|---|")
    all_met = True
    for measure in (part for name, part in PARTS.items() if name in names or not names):
        with tempfile.TemporaryDirectory(prefix="bench-", dir=IN_MEMORY) as work:
            for *cells, met in measure(REPOSITORY / "target/dist/toolscore", Path(work)):
                verdict = "" if met is None else "yes" if met else "NO"
                print("|", " | ".join(map(str, cells)), "|", verdict, "|", flush=True)
                all_met = all_met and verdict != "NO"
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

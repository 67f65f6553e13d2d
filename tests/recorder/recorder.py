#!/usr/bin/env python3
"""Runs a real harness inside made-up machines ("worlds") and notes which MCP tools it loads.

The usage actions make it call tools, and keep or check its records. See docs/development.md.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import results.action
import sandbox
import toolchain
import usage.actions
from world import Json, differences, recording, world_files


def record(path: Path, world: Json, seen: Json) -> bool:
    recorded = {**world, "observed": recording(seen)}
    path.write_text(json.dumps(recorded, indent=1, ensure_ascii=False) + "\n")
    counts = f"{len(seen['tools'])} tools, {len(seen['deferred'])} deferred"
    print(f"{path}: started {list(seen['started'])}, {counts}")
    return True


def verify(path: Path, world: Json, seen: Json) -> bool:
    found = differences(world["observed"], seen) if "observed" in world else ["not recorded yet"]
    for line in found or [f"same in {seen['version']}"]:
        print(f"{path}: {line}")
    return not found


def show(_path: Path, _world: Json, seen: Json) -> bool:
    print(json.dumps(seen, indent=1, ensure_ascii=False))
    return True


ACTIONS = {"record": record, "verify": verify, "show": show}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "action",
        choices=[*ACTIONS, "verify-writes", *usage.actions.ACTIONS, results.action.NAME],
        help="write what the harness did into each world, compare it with the world's recording, "
        "or print it together with the definitions that the model was sent; "
        "store a harness's records of calls, or check `toolscore usage` on fresh ones; "
        "have toolscore write a world's configs, and check what the harness makes of them; "
        "find the largest tool result that a harness passes on whole",
    )
    parser.add_argument(
        "targets",
        nargs="+",
        help="world files or folders of them; for usage and results, harnesses",
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--release", help="an npm version or tag (default: the driver's RELEASE)")
    source.add_argument(
        "--installed", type=Path, help="an npm prefix that has the harness and js-tiktoken"
    )
    return parser.parse_args()


def verify_writes(path: Path, world: Json, harness: Path) -> bool:
    programs = {"mock-server": toolchain.mock_server(), "toolscore": toolchain.toolscore()}
    command = [*sandbox.PYTHON, "/lab/recorder/writes.py"]
    with sandbox.new_root() as root:
        done = sandbox.run(root, {**programs, "harness": harness}, command, json.dumps(world))
    for line in done.stdout.splitlines() or [done.stderr.splitlines()[-1]]:
        print(f"{path}: {line}")
    return not done.stdout


def run(action: str, path: Path, release: str | None, installed: Path | None) -> bool:
    world = json.loads(path.read_text())
    harness = installed or toolchain.harness(world["harness"], release)
    try:
        if action == "verify-writes":
            return verify_writes(path, world, harness)
        seen = sandbox.observe(world, harness, toolchain.mock_server())
    except sandbox.ObservationError as error:
        print(f"{path}: not observed: {error}")
        return False
    return ACTIONS[action](path, world, seen)


def run_worlds(args: argparse.Namespace) -> bool:
    files = world_files([Path(target) for target in args.targets])
    if not files:
        sys.exit("no world files found")
    # One at a time: the drivers wait for quiet, which a busy machine would fake.
    done = sum(run(args.action, path, args.release, args.installed) for path in files)
    verb = "agree" if args.action.startswith("verify") else "observed"
    print(f"{done} of {len(files)} worlds {verb}", file=sys.stderr)
    return done == len(files)


def run_harnesses(args: argparse.Namespace, run_one: Callable[[str, Path], bool]) -> bool:
    done = sum(
        run_one(name, args.installed or toolchain.harness(name, args.release))
        for name in args.targets
    )
    return done == len(args.targets)


def run_action(args: argparse.Namespace) -> bool:
    if args.action == results.action.NAME:
        return run_harnesses(args, results.action.run)
    if args.action in usage.actions.ACTIONS:
        return run_harnesses(args, partial(usage.actions.run, args.action))
    return run_worlds(args)


def main() -> int:
    args = parse_arguments()
    try:
        succeeded = run_action(args)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())

"""Finds the largest text result that a harness passes on whole to the model.

`run` starts the sandbox, and `main` runs in it.
"""

import json
import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import drivers
import inside
import lab
import sandbox
import toolchain
from usage import callers, play, scenario
from usage.model import Move, script

TOOL = scenario.GET_NOTE  # Its server is called directly wherever a caller can do that.
FIRST_LADDER = [4000 * 2**step for step in range(6)]
RUNGS, REFINEMENTS = 6, 2  # The last rungs are 2 ** (1 / 36) apart, which is 2%.
PATH = re.compile(r"/(?:home|tmp)/[\w./-]+")
PROSE = (
    "The team met in the morning to talk about the next release, and agreed that the search "
    "page should load faster before anyone starts to work on the new report for their customers."
)


def text_of(size: int) -> str:
    """ASCII lines of about 200 bytes, each with a marker of its own."""
    lines = (f"Note {size}-{number}: {PROSE}" for number in range(size // len(PROSE) + 1))
    end = f" End of {size}."
    return "\n".join(lines)[: size - len(end)] + end


def moves(caller: callers.Caller, size: int) -> list[Move]:
    """A script prints the text alone, so that JSON's escapes do not count."""
    if caller.HARNESS != "codex":
        return caller.moves(TOOL, {"text": str(size)})
    call = f"tools.mcp__{TOOL.server}__{TOOL.name}({{text: '{size}'}})"
    return [Move("exec", {"code": f"text((await {call}).content[0].text)"})]


def offer(sizes: list[int]) -> None:
    """Gives the server a result of each size."""
    results = {size: {"content": [{"type": "text", "text": text_of(size)}]} for size in sizes}
    rules = [{"when": {"text": str(size)}, "result": results[size]} for size in sizes]
    catalogue = {**scenario.catalogue(TOOL.server), "calls": {TOOL.name: rules}}
    (lab.FOLDER / f"catalogues/{TOOL.server}.json").write_text(json.dumps(catalogue))


def session(caller: callers.Caller, sizes: list[int]) -> dict[int, str]:
    """For each size, the request that followed its call."""
    script.moves.extend(getattr(caller, "LOOKUPS", []))
    for size in sizes:
        script.moves.extend(moves(caller, size))
    before = len(play.served_calls())
    subprocess.run(
        caller.command("new", "Read the notes."),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=play.LIMIT_SECONDS,
        check=True,
    )
    if script.moves or len(play.served_calls()) != before + len(sizes):
        sys.exit(f"the server did not get one call for each of {sizes}")
    return dict(zip(sizes, script.requests[-len(sizes) :], strict=True))


def is_whole(size: int, request: str) -> bool:
    return all(line in request for line in text_of(size).splitlines())


def fate(size: int, previous: str, request: str) -> str:
    """What the model got of a result that did not arrive whole."""
    lines = text_of(size).splitlines()
    parts = {"start": lines[0], "middle": lines[len(lines) // 2], "end": lines[-1]}
    kept = ", ".join(part for part, line in parts.items() if line in request) or "nothing"
    arrived = sum(len(line) + 1 for line in lines if line in request)
    # The file itself may be gone once the harness has ended.
    names_a_file = set(PATH.findall(request)) - set(PATH.findall(previous))
    verdict = "saved to a file" if names_a_file else "cut"
    return f"{verdict}; {arrived} bytes of whole lines arrive ({kept})"


def ladder(low: int, high: int) -> list[int]:
    return [round(low * (high / low) ** (rung / RUNGS)) for rung in range(1, RUNGS)]


def every_size() -> list[int]:
    """All that the search can ask for, since a server may outlive a session."""
    sizes = FIRST_LADDER
    for _ in range(REFINEMENTS):
        sizes = sorted(sizes + [size for pair in pairwise(sizes) for size in ladder(*pair)])
    return sizes


def measure(caller: callers.Caller) -> str:
    whole: dict[int, bool] = {}
    sizes = FIRST_LADDER
    for _ in range(1 + REFINEMENTS):
        whole |= {size: is_whole(size, seen) for size, seen in session(caller, sizes).items()}
        low = max((size for size in whole if whole[size]), default=0)
        high = min((size for size in whole if not whole[size]), default=0)
        if not high:
            return f"whole at {low} bytes, the largest size tried"
        if not 0 < low < high:
            sys.exit(f"no single limit: {whole}")
        sizes = ladder(low, high)
    alone = session(caller, [high])[high]
    if is_whole(high, alone):
        sys.exit(f"{high} bytes arrive whole alone, but not after other results")
    return f"whole at {low} bytes; at {high} {fate(high, script.requests[-2], alone)}"


def main(name: str) -> None:
    caller = callers.load(name)
    inside.enter({"cwd": "/"}, play.PLACES)
    inside.lay_out(play.world_of(caller), play.PLACES)
    offer(every_size())
    os.environ.update(caller.set_up())
    inside.enter({}, play.PLACES)
    print(f"{name} {lab.package_version(drivers.load(name).PACKAGE)}: {measure(caller)}")


def run(name: str, harness: Path) -> bool:
    programs = {"harness": harness, "mock-server": toolchain.mock_server()}
    command = ["/usr/bin/env", "--chdir=/lab/recorder", *sandbox.PYTHON, "-m", __name__, name]
    with sandbox.new_root() as root:
        try:
            print(sandbox.run(root, programs, command).stdout, end="")
        except sandbox.ObservationError as error:
            print(f"{name}: failed: {error}")
            return False
    return True


if __name__ == "__main__":
    main(sys.argv[1])

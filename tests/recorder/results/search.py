"""Runs in the sandbox: bisects for the named harness's limits, and prints one line for each."""

import json
import math
import os
import sys
from dataclasses import dataclass, field

import drivers
import inside
import lab
from drivers.opencode_2 import texts_in
from results import arrival, texts
from usage import callers, play, scenario
from usage.model import script
from usage.scenario import Tool
from world import Json

SMALLEST, LARGEST = 1000, 1_000_000
FULL_REQUEST = 400_000
"""A conversation ends at so many characters, before the harness would compact it."""
SERVER = '#!/bin/sh\ncd /lab/recorder && exec /usr/bin/python3 -B -m results.server "$@"\n'


@dataclass
class Search:
    caller: callers.Caller
    tool: Tool
    shape: texts.Shape
    whole: int = 0
    """The largest size that arrived whole."""
    fates: dict[int, str] = field(default_factory=dict)
    """What became of the sizes that did not."""
    awaited: int | None = None
    known: set[str] = field(default_factory=set)

    def next_size(self) -> int | None:
        if not self.whole:
            return None if self.fates else SMALLEST
        if not self.fates:
            return LARGEST if self.whole < LARGEST else None
        if min(self.fates) == self.whole + 1:
            return None
        return max(math.isqrt(self.whole * min(self.fates)), self.whole + 1)

    def read(self, request: Json) -> None:
        """Judges the result of the last call, and queues the next call."""
        strings = texts_in(request)
        if self.awaited:
            received = "\n".join(string for string in strings if string not in self.known)
            text = texts.text(self.shape, self.awaited)
            if arrival.holds(received, text):
                self.whole = self.awaited
            else:
                self.fates[self.awaited] = arrival.fate(received, text)
            self.awaited = None
        self.known = set(strings)
        if not script.moves and len(json.dumps(request)) < FULL_REQUEST:
            self.awaited = self.next_size()
            if self.awaited:
                arguments = {"text": f"{self.shape}:{self.awaited}"}
                script.moves.extend(self.caller.moves(self.tool, arguments))

    def converse(self) -> None:
        before = (self.whole, len(self.fates))
        script.listener = self.read
        script.moves.extend(getattr(self.caller, "LOOKUPS", []))
        done = play.run_turn(self.caller, "new")
        if self.awaited or not self.whole or before == (self.whole, len(self.fates)):
            sys.exit(f"{self.shape}: no result came, exit {done.returncode}: {done.stderr[-300:]}")

    def finding(self) -> str:
        while self.next_size():
            self.converse()
        text = texts.text(self.shape, self.whole)
        size = f"{len(text)} characters, {len(text.encode())} bytes, {len(text.splitlines())} lines"
        if not self.fates:
            return f"no limit up to {size}"
        past = f"one more is {self.fates[self.whole + 1]}; {LARGEST} are {self.fates[LARGEST]}"
        return f"whole up to {size}; {past}"


def routes(caller: callers.Caller) -> dict[str, Tool]:
    """A tool for each way in which the caller makes calls."""
    return {
        "from a script" if "code" in caller.moves(tool, {})[-1].arguments else "direct": tool
        for tool in (scenario.GET_NOTE, scenario.LIST_ISSUES)
    }


def main(name: str, shape: texts.Shape) -> None:
    caller = callers.load(name)
    inside.enter({"cwd": "/"}, play.PLACES)
    inside.lay_out(play.world_of(caller), play.PLACES)
    lab.MOCK_SERVER.write_text(SERVER)
    lab.MOCK_SERVER.chmod(0o755)
    os.environ.update(caller.set_up())
    inside.enter({}, play.PLACES)
    release = lab.package_version(drivers.load(name).PACKAGE)
    for route, tool in routes(caller).items():
        print(f"{name} {release}, {route}, {shape}: {Search(caller, tool, shape).finding()}")


if __name__ == "__main__":
    main(sys.argv[1], texts.SHAPES[int(sys.argv[2])])

"""Tests that need more than Rust: published servers, Node.js, a browser. Run `.ci/run e2e`.

Take the `machine` fixture (machine.py), and name published packages in the test (packages.py).
"""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest

from machine import Machine
from packages import REPOSITORY


@pytest.fixture(scope="session")
def programs() -> dict[str, Path]:
    """toolscore and mock-server, freshly built."""
    build = ["cargo", "build", "--features=mock-server", "--message-format=json-render-diagnostics"]
    messages = map(json.loads, subprocess.check_output(build, cwd=REPOSITORY).splitlines())
    paths = [Path(message["executable"]) for message in messages if message.get("executable")]
    return {path.name: path for path in paths}


@pytest.fixture
def machine(programs: dict[str, Path]) -> Iterator[Machine]:
    with tempfile.TemporaryDirectory(prefix="machine-") as root, ExitStack() as cleanup:
        yield Machine(Path(root).resolve(), programs, cleanup)
